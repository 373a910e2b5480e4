//! `#[watch]`: the copy of the marked fields that conditions read.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Field, Ident};

use crate::host::Host;
use crate::syntax::{Mistakes, cfgs, checked, local, take_marked, without_self};

/// The name of the copy, which the compiler's messages show.
pub fn type_name(host: &Host) -> Ident {
    format_ident!(
        "WatchedFieldsOf{}",
        host.ident,
        span = proc_macro2::Span::call_site()
    )
}

pub fn generate(host: &Host, item: &mut DeriveInput, mistakes: &mut Mistakes) -> TokenStream {
    let Host {
        runtime,
        ident: model_type,
        ..
    } = host;
    let private = quote!(#runtime::__private);
    let (model, changed) = (local("model"), local("changed"));
    let (watched, copy_type) = (take_marked(item, "watch"), type_name(host));

    let [
        mut aliases,
        mut fields,
        mut copies,
        mut duplicates,
        mut refreshes,
        mut methods,
    ] = [const { Vec::new() }; 6];
    for (position, marked) in watched.iter().enumerate() {
        let Field {
            attrs,
            vis,
            ident: Some(name),
            ty,
            ..
        } = &marked.field
        else {
            mistakes.at(
                &marked.mark,
                "a watched field needs a name; write the model with `{ .. }`",
            );
            continue;
        };
        let (cfgs, bit) = (cfgs(attrs), 1_u64 << (position % 64));
        let alias = format_ident!("__Watched{position}");
        let definition = checked(runtime, &alias, "check_watchable", ty);
        aliases.push(quote!(#cfgs #definition));
        let watchable = quote!(<#alias as #private::Watchable>);
        let lend = quote!(<#ty as #private::Lend<{ #private::CopyProbe::<#ty>::COPY }>>);
        // The copy's own name is hidden, so that reading it as a field is told to call the method.
        let copy = format_ident!("__{position}");
        fields.push(quote!(#cfgs #copy: #ty));
        copies.push(quote!(#cfgs #copy: #watchable::copy(&#model.#name)));
        duplicates.push(quote!(#cfgs #copy: #watchable::copy(&self.#copy)));
        refreshes.push(quote!(#cfgs if #watchable::refresh(&mut self.#copy, &#model.#name) { #changed |= #bit; }));
        methods.push(quote! {
            #cfgs
            #[inline(always)]
            #vis fn #name(&self) -> #lend::Output<'_> {
                self.__reads.set(self.__reads.get() | #bit);
                #lend::lend(&self.#copy)
            }
        });
    }
    let is_unwatched = |field: &&Field| {
        watched
            .iter()
            .all(|marked| marked.field.ident != field.ident)
    };
    if let Data::Struct(data) = &item.data {
        methods.extend(
            data.fields
                .iter()
                .filter(is_unwatched)
                .filter_map(|field| refusal(&private, model_type, field)),
        );
    }
    let any = !watched.is_empty();

    quote! {
        #[allow(unused_imports)]
        use #private::NotCopy as _;

        #(#aliases)*

        #[doc(hidden)]
        pub struct #copy_type {
            __reads: ::core::cell::Cell<::core::primitive::u64>,
            #(#fields,)*
        }

        #[allow(dead_code, clippy::pedantic, clippy::wrong_self_convention, clippy::len_without_is_empty)]
        impl #copy_type { #(#methods)* }

        #[allow(unused_variables, unused_mut)]
        impl #private::Watched<#model_type> for #copy_type {
            const ANY: ::core::primitive::bool = #any;

            fn copy(#model: &#model_type) -> Self {
                Self { __reads: ::core::cell::Cell::new(0), #(#copies,)* }
            }

            fn duplicate(&self) -> Self {
                Self { __reads: ::core::cell::Cell::new(0), #(#duplicates,)* }
            }

            #[inline(always)]
            fn refresh(&mut self, #model: &#model_type) -> ::core::primitive::u64 {
                let mut #changed = 0;
                #(#refreshes)*
                #changed
            }

            #[inline(always)]
            fn reads(&self) -> &::core::cell::Cell<::core::primitive::u64> { &self.__reads }
        }
    }
}

/// A method that cannot be called, so that the compiler says to watch the field.
fn refusal(private: &TokenStream, model: &Ident, field: &Field) -> Option<TokenStream> {
    let (name, cfgs) = (field.ident.as_ref()?, cfgs(&field.attrs));
    let ty = without_self(&field.ty, model);
    Some(quote! {
        #cfgs
        pub fn #name<'a>(&'a self) -> #ty where &'a Self: #private::IsWatched {
            ::core::unreachable!()
        }
    })
}
