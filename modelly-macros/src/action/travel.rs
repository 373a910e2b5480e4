//! The options of an action that travels.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

use super::claims::read_from_model;
use crate::syntax::{Options, local, located_at};

const TOGETHER: [&str; 3] = ["travels", "to", "speed"];

pub struct Travel {
    space: Expr,
    to: Expr,
}

impl Travel {
    /// Whether the action travels, once its options are checked to be all there or all absent.
    pub fn check(options: &mut Options) -> bool {
        let Some(first) = TOGETHER.into_iter().find_map(|name| options.written(name)) else {
            return false;
        };
        if let Some(name) = TOGETHER.into_iter().find(|name| options.is_missing(name)) {
            let example = "travels = floor, to = self.shelf, speed = 1.5";
            let message = format!("`{first}` needs `{name}` too, as in `{example}`");
            options.mistakes.at(&first, message);
        } else if let Some(duration) = options.written("duration") {
            let message = "a trip lasts its distance over its `speed`; leave out `duration`";
            options.mistakes.at(duration, message);
        }
        true
    }

    pub fn parse(options: &mut Options) -> Option<Self> {
        let [space, to] = ["travels", "to"].map(|name| match options.value(name)? {
            Expr::Closure(closure) => {
                let advice = format!("keep it in a field of the action: `{name} = self.field`");
                let message = format!("`{name}` must not change on the way, so it is no closure");
                options.mistakes.at(closure, format!("{message}; {advice}"));
                None
            }
            value => Some(value),
        });
        let (mut space, to) = (space?, to?);
        read_from_model(&mut space, options);
        Some(Self { space, to })
    }

    pub fn generate(
        &self,
        runtime: &TokenStream,
        agent_type: &Ident,
        prelude: &TokenStream,
    ) -> TokenStream {
        let (Self { space, to }, context) = (self, local("agent"));
        let private = quote!(#runtime::__private);
        let method = quote!(<_ as #private::Terrain<#agent_type>>::destination);
        let method = located_at(method, space.span());
        let destination = quote_spanned!(space.span()=> #method(#space, #to));
        quote! {
            #[inline]
            fn destination(&self, #context: &impl #runtime::Context<Model = <#agent_type as #private::Member>::Model>) -> ::core::option::Option<#private::Destination> {
                let _ = #context; #prelude
                ::core::option::Option::Some(#destination)
            }
        }
    }
}
