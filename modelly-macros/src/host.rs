//! What `#[agent]` and `#[model]` both generate: the enums of a host's actions and events.

mod actions;
mod events;
mod variants;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, Path};

use crate::syntax::{Options, located_at};

/// Events are numbered with a byte, whose last value the runtime keeps.
const MOST_EVENTS: usize = 255;

pub struct Host {
    pub runtime: TokenStream,
    pub ident: Ident,
    actions: Vec<Path>,
    events: Vec<Path>,
}

impl Host {
    pub fn parse(ident: &Ident, actions: Vec<Path>, options: &mut Options) -> Self {
        let mut events = options.list("events");
        if let Some(extra) = events.get(MOST_EVENTS) {
            let advice = "merge some into one event that carries data";
            options.mistakes.at(
                extra,
                format!("at most {MOST_EVENTS} events can be listed; {advice}"),
            );
            events.truncate(MOST_EVENTS);
        }
        Self {
            runtime: options.runtime.clone(),
            ident: ident.clone(),
            actions,
            events,
        }
    }

    /// `items` are those of `impl Host` in which agents and models differ.
    pub fn generate(&self, items: &TokenStream) -> TokenStream {
        let Self { runtime, ident, .. } = self;
        let name = ident.unraw().to_string();
        let (actions, events) = (actions::generate(self), events::generate(self));
        let host = located_at(quote!(#runtime::Host), ident.span());
        let items = quote! {
            const NAME: &'static ::core::primitive::str = #name;
            const BEHAVIOUR: ::core::option::Option<#runtime::__private::BehaviourHooks<Self>> =
                #runtime::__private::BehaviourProbe::<Self>::HOOKS;
            type Actions = __Actions;
            type Events = __Events;
            #items
        };
        let host = quote_spanned!(ident.span()=> impl #host for #ident { #items });
        quote! {
            #[allow(unused_imports)]
            use #runtime::__private::NoHooks as _;

            #actions #events #host
        }
    }
}
