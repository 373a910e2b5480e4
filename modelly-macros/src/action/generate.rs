use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;

use super::parse::Action;
use crate::syntax::{Formula, local, located_at};

pub fn declaration(ident: &Ident, action: &Action) -> TokenStream {
    let runtime = &action.runtime;
    let Some(agents) = &action.agents else {
        let items = items(ident, action, &quote!(__Agent));
        return quote! {
            impl<__Agent: #runtime::Agent> #runtime::__private::Declared<__Agent> for #ident { #items }
        };
    };
    let impls = agents.iter().map(|agent| {
        let items = items(ident, action, &agent.to_token_stream());
        quote! { impl #runtime::__private::Declared<#agent> for #ident { #items } }
    });
    impls.collect()
}

fn items(ident: &Ident, action: &Action, agent_type: &TokenStream) -> TokenStream {
    let (runtime, agent) = (&action.runtime, local("agent"));
    let method = |name: TokenStream, output: TokenStream, body: TokenStream| {
        quote! {
            #[inline]
            fn #name(&self, #agent: &#runtime::Live<'_, #agent_type>) -> #output { #body }
        }
    };
    let test = |name, formula: &Option<Formula>| {
        let body = formula.as_ref()?.applied_to(&agent);
        Some(method(name, quote!(::core::primitive::bool), body))
    };

    let name = action.name.as_ref().map_or_else(
        || ident.unraw().to_string().into_token_stream(),
        ToTokens::to_token_stream,
    );
    let delay = quote!(impl #runtime::Delay);
    let duration = match &action.duration {
        Some(formula) => method(
            quote!(duration),
            located_at(delay, formula.span()),
            formula.applied_to(&agent),
        ),
        None => method(quote!(duration), delay, quote!(let _ = #agent; 0.0)),
    };
    let priority = action.priority.as_ref().map(|formula| {
        let value = located_at(quote!(#runtime::__private::Number::value), formula.span());
        let body = formula.applied_with(
            &agent,
            |body| quote_spanned!(formula.span()=> #value(#body)),
        );
        method(quote!(priority), quote!(::core::primitive::f64), body)
    });
    let interruptible = test(quote!(interruptible), &action.interruptible);
    let can_start = test(quote!(can_start), &action.requires);
    let can_complete = test(quote!(can_complete), &action.completes_if);
    quote! {
        const NAME: &'static ::core::primitive::str = #name;
        #duration #priority #interruptible #can_start #can_complete
    }
}
