use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::Host;
use super::variants::{Variant, Variants};
use crate::syntax::{local, located_at};
use quote::ToTokens;

pub fn generate(host: &Host) -> TokenStream {
    let Host {
        runtime,
        ident: host_type,
        ..
    } = host;
    let variants = Variants::new("__Events", &host.events);
    let (event, live, visit) = (local("event"), local("host"), local("visit"));

    let as_event = |variant: &Variant, item: TokenStream| {
        let path = variant.path;
        let event = located_at(quote!(#runtime::Event<#host_type>), variant.span());
        quote_spanned!(variant.span()=> <#path as #event>::#item)
    };
    let rules = variants
        .all
        .iter()
        .map(|variant| as_event(variant, quote!(RULE)));
    let fire = variants.dispatch(&quote!(ref mut #event), |variant| {
        let fire = as_event(variant, quote!(fire));
        quote!(#fire(#event, #live))
    });
    let count = variants.all.len();
    let kinds = variants.all.iter().map(|variant| &variant.kind);
    let members = variants.all.iter().map(|Variant { path, ident, kind }| {
        quote! {
            #[diagnostic::do_not_recommend]
            impl #runtime::bounds::EventOf<#host_type> for #path {
                const KIND: ::core::primitive::u8 = #kind;

                #[inline(always)]
                fn wrap(self) -> __Events {
                    __Events::#ident(self)
                }
            }
        }
    });
    let definition = variants.definition(
        &quote!(#runtime::__private),
        &quote!(Whole),
        &local("kind").into_token_stream(),
    );
    let (names, kind) = (variants.names(), variants.kind());

    quote! {
        #definition

        #[allow(unused_variables, unused_mut)]
        impl #runtime::__private::EventSet<#host_type> for __Events {
            const NAMES: &'static [&'static ::core::primitive::str] = #names;
            const RULES: &'static [::core::option::Option<#runtime::__private::Rule<#host_type>>] =
                &[#(#rules),*];

            type Each<__T> = [__T; #count];

            fn defaults<__T: ::core::default::Default>() -> [__T; #count] {
                ::core::array::from_fn(|_| __T::default())
            }

            #[inline(always)]
            fn kind(&self) -> ::core::primitive::u8 { #kind }

            #[inline(always)]
            fn fire(&mut self, #live: &mut #runtime::Live<'_, #host_type>) { #fire }

            #[inline(always)]
            fn each_kind(mut #visit: impl ::core::ops::FnMut(::core::primitive::u8)) {
                #(#visit(#kinds);)*
            }
        }

        #(#members)*
    }
}
