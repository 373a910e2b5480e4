use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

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
    let (action, agent, hook) = (local("action"), local("agent"), local("hook"));

    // Every use of an undeclared action fails at one span, so that rustc reports it once.
    let declared = |variant: &Variant, item: TokenStream| {
        let path = variant.path;
        let declared = located_at(
            quote!(#runtime::__private::Declared<#agent_type>),
            variant.span(),
        );
        quote_spanned!(variant.span()=> <#path as #declared>::#item)
    };
    // The methods that the set forwards to `Declared`, and their signatures.
    let (live, private, extra) = (
        quote!(#runtime::Live<'_, #agent_type>),
        quote!(#runtime::__private),
        local("extra"),
    );
    let (boolean, number) = (
        quote!(::core::primitive::bool),
        quote!(::core::primitive::f64),
    );
    let drawn = quote!(::core::result::Result<#private::Sampled, #runtime::BadParameter>);
    let destination = quote!(::core::option::Option<#private::Destination>);
    let context = quote!(&impl #runtime::Context<Model = <#agent_type as #private::Member>::Model>);
    let (rng, request) = (
        Some(quote!(&mut #runtime::Rng)),
        Some(quote!(&mut #private::Request)),
    );
    let methods = [
        ("destination", context, None, &destination),
        ("priority", quote!(&#live), None, &number),
        ("interruptible", quote!(&#live), None, &boolean),
        ("can_start", quote!(&#live), None, &boolean),
        ("can_complete", quote!(&#live), None, &boolean),
        ("preempts", quote!(&#live), None, &boolean),
        (
            "is_ready",
            quote!(&#runtime::View<'_, #agent_type>),
            None,
            &boolean,
        ),
        ("draw_duration", quote!(&#live), rng.clone(), &drawn),
        ("draw_patience", quote!(&#live), rng, &drawn),
        ("needs", quote!(&#live), request.clone(), &quote!(())),
        ("releases", quote!(&#live), request, &quote!(())),
        (
            "follow",
            quote!(&mut #live),
            Some(quote!(#private::Trigger)),
            &boolean,
        ),
    ];
    let forwarded = methods.map(|(name, handle, extra_type, output)| {
        let name = format_ident!("{name}");
        let argument = extra_type.as_ref().map(|_| &extra);
        let parameter = extra_type.map(|extra_type| quote!(#extra: #extra_type));
        let body = variants.dispatch(&quote!(ref #action), |variant| {
            let method = declared(variant, quote!(#name));
            quote!(#method(#action, #agent, #argument))
        });
        quote! {
            #[inline(always)]
            fn #name(&self, #agent: #handle, #parameter) -> #output { #body }
        }
    });
    let call = variants.dispatch(&quote!(ref mut #action), |Variant { path, .. }| {
        quote!(#runtime::__private::ActionProbe::<#path, #agent_type>::call(#action, #agent, #hook))
    });
    let names = variants
        .all
        .iter()
        .map(|variant| declared(variant, quote!(NAME)));
    let outlines = variants
        .all
        .iter()
        .map(|variant| declared(variant, quote!(OUTLINE)));
    let members = variants.all.iter().map(|variant| member(host, variant));
    let definition = variants.definition(&private, &quote!(ByFields));
    let (listed, kind) = (variants.names(), variants.kind());

    quote! {
        #definition

        #[allow(unused_variables, clippy::unused_unit)]
        impl #runtime::__private::ActionSet<#agent_type> for __Actions {
            const LISTED: &'static [&'static ::core::primitive::str] = #listed;
            const NAMES: &'static [&'static ::core::primitive::str] = &[#(#names),*];
            const OUTLINES: &'static [#private::Outline] = &[#(#outlines),*];

            #[inline(always)]
            fn kind(&self) -> ::core::primitive::u16 { #kind }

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
        impl #runtime::bounds::ActionOf<#agent_type> for #path {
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
        impl #runtime::bounds::Startable<#agent_type> for #path {
            #[inline(always)]
            fn into_incoming(self) -> #runtime::__private::Incoming<#agent_type> {
                #runtime::__private::Incoming::new(self)
            }
        }
    }
}
