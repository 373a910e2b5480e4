//! How a fork copies a pathway and a checkpoint stores it. A model that does neither owes no bounds.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use crate::syntax::local;

/// A struct, or one variant of an enum.
pub struct Shape {
    pub path: TokenStream,
    /// Tells it from the other variants in a file.
    pub name: String,
    /// Each with its type, and whether it is an action and not a variable.
    pub fields: Vec<(Ident, TokenStream, bool)>,
}

pub fn generate(runtime: &TokenStream, ty: &Ident, shapes: &[Shape]) -> TokenStream {
    let (private, blob) = (quote!(#runtime::__private), local("blob"));
    let how = |is_action| {
        if is_action {
            quote!(#private::ByFields)
        } else {
            quote!(#private::Whole)
        }
    };
    let (mut types, mut ways, mut copies, mut saves, mut loads) =
        (vec![], vec![], vec![], vec![], vec![]);
    for Shape { path, name, fields } in shapes {
        let idents: Vec<_> = fields.iter().map(|(ident, ..)| ident).collect();
        let own: Vec<_> = fields
            .iter()
            .map(|&(.., is_action)| how(is_action))
            .collect();
        let names: Vec<_> = idents
            .iter()
            .map(|ident| ident.unraw().to_string())
            .collect();
        let pattern = quote!(#path { #(#idents),* });
        copies.push(
            quote!(#pattern => #path { #(#idents: #private::Copied::<#own>::copied(#idents)),* }),
        );
        saves.push(quote!(#pattern => #private::Blob::of_variables(&[
            (#name, ::core::default::Default::default()),
            #((#names, #private::Saved::<#own>::save(#idents)?)),*
        ])));
        loads.push(quote!(if #blob.variable(#name).is_ok() {
            return ::core::result::Result::Ok(#path { #(#idents: #private::Saved::<#own>::load(&#blob.variable(#names)?)?),* });
        }));
        types.extend(fields.iter().map(|(_, ty, _)| ty));
        ways.extend(own);
    }
    let (result, text) = (
        quote!(::core::result::Result),
        quote!(::std::string::String),
    );
    let unknown = format!("`{ty}` was saved at a step that it does not have");
    quote! {
        impl #private::Copied<#private::ByFields> for #ty where #(for<'a> #types: #private::Copied<#ways>,)* {
            fn copied(&self) -> Self {
                match self { #(#copies,)* }
            }
        }

        impl #private::Saved<#private::ByFields> for #ty where #(for<'a> #types: #private::Saved<#ways>,)* {
            fn save(&self) -> #result<#private::Blob, #text> {
                #result::Ok(match self { #(#saves,)* })
            }

            fn load(#blob: &#private::Blob) -> #result<Self, #text> {
                #(#loads)*
                #result::Err(::core::convert::From::from(#unknown))
            }
        }
    }
}
