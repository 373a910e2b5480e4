//! `#[derive(Part)]`, which `#[model]` does too: finds the handles among a struct's fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput};

use crate::syntax::{Mistakes, Options, Style, cfgs, enclose, local};

pub fn derive(item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let generated = mistakes.keep(syn::parse2::<DeriveInput>(item)).map(|item| {
        let ours = item
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("part"));
        let options =
            ours.filter_map(|attribute| Some(attribute.meta.require_list().ok()?.tokens.clone()));
        let known = &[("crate", "crate = ::renamed")];
        let runtime =
            Options::parse(options.collect(), Style::Equals, known, &mut mistakes).runtime;
        if !matches!(item.data, Data::Struct(_)) || !item.generics.params.is_empty() {
            mistakes.at(
                &item.ident,
                "`Part` is derived for a struct without generic parameters",
            );
            return TokenStream::new();
        }
        enclose(&generate(&runtime, &item))
    });
    quote! { #mistakes #generated }
}

pub fn generate(runtime: &TokenStream, item: &DeriveInput) -> TokenStream {
    let (ident, parts, owner) = (&item.ident, local("parts"), local("owner"));
    let mut joins = Vec::new();
    if let Data::Struct(data) = &item.data {
        for (field, member) in data.fields.iter().zip(data.fields.members()) {
            let (ty, cfgs, name) = (
                &field.ty,
                cfgs(&field.attrs),
                member.to_token_stream().to_string(),
            );
            joins.push(quote! {
                #cfgs #runtime::__private::PartProbe::<#ty>::join(&mut self.#member, #parts, #owner, #name);
            });
        }
    }
    quote! {
        #[allow(unused_imports)]
        use #runtime::__private::NotAPart as _;

        #[allow(unused_variables, clippy::used_underscore_binding)]
        impl #runtime::Part for #ident {
            fn join(&mut self, #parts: &mut #runtime::__private::Parts, #owner: &::core::primitive::str) {
                #(#joins)*
            }
        }
    }
}
