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

    /// The enum, whose variants are copied and saved in the way that `how` names. With `for<'a>`, a
    /// type that cannot be leaves the enum without the trait, and is no error. `position` finds a variant from
    /// the local `kind`.
    pub fn definition(
        &self,
        private: &TokenStream,
        how: &TokenStream,
        position: &TokenStream,
    ) -> TokenStream {
        let (name, value, kind) = (&self.name, local("value"), local("kind"));
        let idents: Vec<_> = self.all.iter().map(|variant| &variant.ident).collect();
        let paths: Vec<_> = self.all.iter().map(|variant| variant.path).collect();
        let kinds = self.all.iter().map(|variant| &variant.kind);
        let (copied, saved) = (
            quote!(#private::Copied<#private::#how>),
            quote!(#private::Saved<#private::#how>),
        );
        let binding = quote!(ref #value);
        let clone = self.dispatch(
            &binding,
            |Variant { ident, .. }| quote!(Self::#ident(<_ as #copied>::copied(#value))),
        );
        let save = self.dispatch(&binding, |_| quote!(<_ as #saved>::save(#value)));
        let (option, result) = (
            quote!(::core::option::Option),
            quote!(::core::result::Result),
        );
        quote! {
            pub enum #name { #(#idents(#paths),)* }

            impl ::core::clone::Clone for #name where #(for<'a> #paths: #copied,)* {
                fn clone(&self) -> Self { #clone }
            }

            #[allow(unused_variables)]
            impl #private::SavedSet for #name where #(for<'a> #paths: #saved,)* {
                fn save(&self) -> #result<#private::Blob, ::std::string::String> { #save }

                fn load(#kind: ::core::primitive::u16, #value: &#private::Blob)
                    -> #option<#result<Self, ::std::string::String>>
                {
                    match #position {
                        #(#kinds => #option::Some(<_ as #saved>::load(#value).map(Self::#idents)),)*
                        _ => #option::None,
                    }
                }
            }
        }
    }
}
