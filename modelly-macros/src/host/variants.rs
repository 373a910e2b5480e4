use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::spanned::Spanned;
use syn::{Ident, Path};

use crate::syntax::{last_name, local};

/// An enum with a variant for each listed type.
pub struct Variants<'a> {
    pub name: Ident,
    pub all: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub path: &'a Path,
    pub ident: Ident,
    pub kind: Literal,
}

impl Variant<'_> {
    pub fn span(&self) -> Span {
        self.path.span()
    }
}

impl<'a> Variants<'a> {
    pub fn new(name: &str, paths: &'a [Path]) -> Self {
        let all = paths.iter().enumerate().map(|(kind, path)| Variant {
            path,
            ident: format_ident!("Kind{kind}"),
            kind: Literal::usize_unsuffixed(kind),
        });
        Self {
            name: format_ident!("{name}"),
            all: all.collect(),
        }
    }

    /// The types as they are listed, as an array of strings.
    pub fn names(&self) -> TokenStream {
        let names = self.all.iter().map(|variant| last_name(variant.path));
        quote!(&[#(#names),*])
    }

    /// A `match` on `*self`, whose arms bind the value as `binding` does.
    pub fn dispatch(
        &self,
        binding: &TokenStream,
        arm: impl Fn(&Variant) -> TokenStream,
    ) -> TokenStream {
        let arms = self.all.iter().map(|variant| {
            let (ident, body) = (&variant.ident, arm(variant));
            quote!(Self::#ident(#binding) => #body)
        });
        quote!(match *self { #(#arms,)* })
    }

    pub fn kind(&self) -> TokenStream {
        self.dispatch(&quote!(_), |Variant { kind, .. }| quote!(#kind))
    }

    /// The enum. With `for<'a>`, a type that is not `Clone` leaves the enum without, and is no error.
    pub fn definition(&self) -> TokenStream {
        let (name, value) = (&self.name, local("value"));
        let idents = self.all.iter().map(|variant| &variant.ident);
        let paths: Vec<_> = self.all.iter().map(|variant| variant.path).collect();
        let clone = self.dispatch(
            &quote!(ref #value),
            |Variant { ident, .. }| quote!(Self::#ident(::core::clone::Clone::clone(#value))),
        );
        quote! {
            pub enum #name { #(#idents(#paths),)* }

            impl ::core::clone::Clone for #name where #(for<'a> #paths: ::core::clone::Clone,)* {
                fn clone(&self) -> Self { #clone }
            }
        }
    }
}
