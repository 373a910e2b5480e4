use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::Host;
use super::variants::{Variant, Variants};
use crate::syntax::{local, located_at};

pub fn generate(host: &Host) -> TokenStream {
    let Host {
        runtime,
        ident: agent_type,
        ..
    } = host;
    let variants = Variants::new("__Actions", &host.actions);
    let (action, agent, rng, hook) = (local("action"), local("agent"), local("rng"), local("hook"));

    // Every use of an undeclared action fails at one span, so that rustc reports it once.
    let declared = |variant: &Variant, item: TokenStream| {
        let path = variant.path;
        let declared = located_at(
            quote!(#runtime::__private::Declared<#agent_type>),
            variant.span(),
        );
        quote_spanned!(variant.span()=> <#path as #declared>::#item)
    };
    let forward = |method: TokenStream, output: TokenStream| {
        let body = variants.dispatch(&quote!(ref #action), |variant| {
            let method = declared(variant, method.clone());
            quote!(#method(#action, #agent))
        });
        quote! {
            #[inline(always)]
            fn #method(&self, #agent: &#runtime::Live<'_, #agent_type>) -> ::core::primitive::#output { #body }
        }
    };
    let forwarded = [
        forward(quote!(priority), quote!(f64)),
        forward(quote!(interruptible), quote!(bool)),
        forward(quote!(can_start), quote!(bool)),
        forward(quote!(can_complete), quote!(bool)),
    ];
    let duration = variants.dispatch(&quote!(ref #action), |variant| {
        let method = declared(variant, quote!(draw_duration));
        quote!(#method(#action, #agent, #rng))
    });
    let call = variants.dispatch(&quote!(ref mut #action), |Variant { path, .. }| {
        quote!(#runtime::__private::ActionProbe::<#path, #agent_type>::call(#action, #agent, #hook))
    });
    let names = variants
        .all
        .iter()
        .map(|variant| declared(variant, quote!(NAME)));
    let members = variants.all.iter().map(|variant| member(host, variant));
    let (definition, listed, kind) = (variants.definition(), variants.names(), variants.kind());

    quote! {
        #definition

        #[allow(unused_variables)]
        impl #runtime::__private::ActionSet<#agent_type> for __Actions {
            const LISTED: &'static [&'static ::core::primitive::str] = #listed;
            const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];

            #[inline(always)]
            fn kind(&self) -> ::core::primitive::u16 { #kind }

            #[inline(always)]
            fn duration(
                &self,
                #agent: &#runtime::Live<'_, #agent_type>,
                #rng: &mut #runtime::Rng,
            ) -> ::core::result::Result<::core::primitive::f64, #runtime::BadParameter> {
                #duration
            }

            #(#forwarded)*

            #[inline(always)]
            fn call(&mut self, #agent: &mut #runtime::Live<'_, #agent_type>, #hook: #runtime::__private::Hook) {
                #call
            }
        }

        #(#members)*
    }
}

fn member(host: &Host, variant: &Variant) -> TokenStream {
    let Host {
        runtime,
        ident: agent_type,
        ..
    } = host;
    let Variant { path, ident, kind } = variant;
    let (actions, action) = (local("actions"), local("action"));
    quote! {
        #[diagnostic::do_not_recommend]
        impl #runtime::ActionOf<#agent_type> for #path {
            const KIND: ::core::primitive::u16 = #kind;

            #[inline(always)]
            fn wrap(self) -> __Actions {
                __Actions::#ident(self)
            }

            #[inline(always)]
            #[allow(unreachable_patterns)]
            fn within(#actions: &__Actions) -> ::core::option::Option<&Self> {
                match #actions {
                    __Actions::#ident(#action) => ::core::option::Option::Some(#action),
                    _ => ::core::option::Option::None,
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl #runtime::Startable<#agent_type> for #path {
            #[inline(always)]
            fn into_incoming(self) -> #runtime::__private::Incoming<#agent_type> {
                #runtime::__private::Incoming::new(self)
            }
        }
    }
}
