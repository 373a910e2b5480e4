//! `#[derive(Part)]`, which `#[model]` does too: finds the handles among a struct's fields.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput};

use crate::syntax::{Mistakes, Options, Style, cfgs, enclose, local, skipped_fields};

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

/// A method of this name that joins each field of a struct, and an expression for whether any is a part.
pub fn join(
    runtime: &TokenStream,
    item: &DeriveInput,
    method: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (private, parts, owner) = (quote!(#runtime::__private), local("parts"), local("owner"));
    let (mut joins, mut tests) = (Vec::new(), Vec::new());
    if let Data::Struct(data) = &item.data {
        for (field, member) in data.fields.iter().zip(data.fields.members()) {
            let (ty, cfgs, name) = (
                &field.ty,
                cfgs(&field.attrs),
                member.to_token_stream().to_string(),
            );
            joins.push(quote!(#cfgs #private::PartProbe::<#ty>::join(&mut self.#member, #parts, #owner, #name);));
            tests.push(quote!(#cfgs let #parts = #parts || #private::PartProbe::<#ty>::IS_PART;));
        }
    }
    let probe = quote!(#[allow(unused_imports)] use #private::NotAPart as _;);
    let method = quote! {
        #[inline]
        #[allow(unused_variables, clippy::used_underscore_binding)]
        fn #method(&mut self, #parts: &mut #private::Parts, #owner: ::core::fmt::Arguments<'_>) {
            #probe #(#joins)*
        }
    };
    (
        method,
        quote!({ #probe let #parts = false; #(#tests)* #parts }),
    )
}

pub fn generate(runtime: &TokenStream, item: &DeriveInput) -> TokenStream {
    let (ident, (join, _)) = (&item.ident, join(runtime, item, &quote!(join)));
    let list_fields = list_fields(runtime, item, &quote!(list_fields));
    quote! {
        impl #runtime::Part for #ident {
            #join

            #list_fields
        }
    }
}

/// A function of this name that enters each field, of any variant, in the runtime's catalogue.
pub fn list_fields(runtime: &TokenStream, item: &DeriveInput, name: &TokenStream) -> TokenStream {
    let (private, catalogue) = (quote!(#runtime::__private), local("catalogue"));
    let owner = item.ident.to_string();
    let groups = match &item.data {
        Data::Struct(data) => vec![(owner, TokenStream::new(), &data.fields)],
        Data::Enum(data) => (data.variants.iter())
            .map(|one| {
                (
                    format!("{owner}::{}", one.ident),
                    cfgs(&one.attrs),
                    &one.fields,
                )
            })
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    let mut entries = Vec::new();
    for (owner, outer, fields) in groups {
        for (field, member) in fields.iter().zip(fields.members()) {
            let (ty, cfgs, name) = (&field.ty, cfgs(&field.attrs), quote!(#member).to_string());
            let probe = quote!(#private::PartProbe::<#ty>);
            entries.push(quote! {
                #outer #cfgs
                #catalogue.enter((#owner, #name), [#probe::list_fields, #probe::add_copier, #probe::add_codec]);
            });
        }
    }
    let skipped = skipped_fields(item);
    quote! {
        #[allow(unused_variables, unused_imports)]
        fn #name(#catalogue: &mut #private::Catalogue) {
            use #private::NotAPart as _;
            #(#entries)*
            #catalogue.note_skipped(&#skipped);
        }
    }
}
