//! The enum of an agent's actions.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::Host;
use super::forwarding::{Forwarding, Held};
use super::variants::{Variant, Variants};
use crate::syntax::{last_name, local, located_at};

pub fn generate(host: &Host) -> TokenStream {
    let Host {
        runtime,
        ident: agent_type,
        ..
    } = host;
    let (variants, private) = (
        Variants::new("__Actions", &host.actions),
        quote!(#runtime::__private),
    );
    let (action, agent, ended, kind) = (
        local("action"),
        local("agent"),
        local("ended"),
        local("kind"),
    );
    let held = variants
        .all
        .iter()
        .map(|variant @ Variant { path, ident, .. }| Held {
            pattern: quote!(Self::#ident(#action)),
            ty: path.to_token_stream(),
            span: variant.span(),
            listed: last_name(path),
            step: None,
        });
    let forwarding = Forwarding {
        runtime,
        agent: agent_type.to_token_stream(),
        held: held.collect(),
    };
    let advances =
        variants
            .all
            .iter()
            .zip(&forwarding.held)
            .map(|(Variant { ident, .. }, held)| {
                let advance = forwarding.declared(held, quote!(advance));
                quote!(Self::#ident(#action) => #advance(#action, #agent, #ended).map(Self::#ident))
            });
    let go = local("go");
    let steps = (variants.all.iter().zip(&forwarding.held)).map(|(Variant { ident, .. }, held)| {
let with_step = forwarding.declared(held, quote!(with_step));
quote!(Self::#ident(#action) => #with_step(#action, #[inline(always)] |#action| #go(Self::#ident(#action))))
});
    let (tables, methods) = (forwarding.tables(), forwarding.methods(["kind", "call"]));
    let members = variants.all.iter().map(|variant| member(host, variant));
    let definition = variants.definition(
        &private,
        &quote!(ByFields),
        &quote!(#private::member_of(&__FIRSTS, #kind)),
    );
    quote! {
        #definition
        #tables

        #[allow(unused_variables, clippy::unused_unit)]
        impl #private::ActionSet<#agent_type> for __Actions {
            const OUTLINES: &'static [#private::Outline] = &__OUTLINES;

            #methods

            #[inline(always)]
            fn advance(self, #agent: &mut #runtime::Live<'_, #agent_type>, #ended: #private::Conclusion) -> #private::Flow<Self, (), #agent_type> {
                match self { #(#advances,)* }
            }

            #[inline(always)]
            fn with_step(self, #go: impl ::core::ops::FnOnce(Self)) {
                match self { #(#steps,)* }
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
    let private = located_at(quote!(#runtime::__private), variant.span());
    // The agent is named through a bound, since it may be less public than its action.
    let listed = quote_spanned! {variant.span()=>
        #[allow(private_bounds)]
        impl<__Agent> #private::ListedOnceUnlessItNamesItsAgents<<#path as #private::Listable<#agent_type>>::Key> for #path
        where
            ::core::option::Option<#agent_type>: ::core::iter::IntoIterator<Item = __Agent>,
        {
            type Agent = __Agent;
        }
    };
    quote! {
        #[diagnostic::do_not_recommend]
        #listed

        #[diagnostic::do_not_recommend]
        impl #runtime::bounds::StepOf<#agent_type> for #path {
            const KINDS: ::core::ops::Range<::core::primitive::u16> = __FIRSTS[#kind]..__FIRSTS[#kind + 1];
        }

        #[diagnostic::do_not_recommend]
        impl #runtime::bounds::ActionOf<#agent_type> for #path {
            #[inline(always)]
            fn wrap(self) -> __Actions {
                __Actions::#ident(self)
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
