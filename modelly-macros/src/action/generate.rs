use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Ident};

use super::claims::Need;
use super::parse::{Action, Pathway};
use crate::syntax::{Formula, Successor, checked, enclose, local, located_at, skipped_fields};

pub fn declaration(ident: &Ident, action: &Action) -> TokenStream {
    let runtime = &action.runtime;
    let alias = format_ident!("__Agent");
    let items = items(ident, action, &alias);
    let Some(agents) = &action.agents else {
        return quote! {
            impl<#alias: #runtime::Agent> #runtime::__private::Declared<#alias> for #ident { #items }
        };
    };
    let impls = agents.iter().map(|agent| {
        let agent = checked(runtime, &alias, "check_agent", agent);
        enclose(&quote! {
            #agent

            #[diagnostic::do_not_recommend]
            impl #runtime::__private::Declared<#alias> for #ident { #items }
        })
    });
    impls.collect()
}

/// What a fork copies of the action, and a checkpoint stores.
pub fn fields(item: &DeriveInput, runtime: &TokenStream) -> TokenStream {
    let (ident, all) = (&item.ident, local("all"));
    let [ty, borrowed, rebuilt] = match &item.data {
        Data::Struct(data) if data.fields.is_empty() => [quote!(()), quote!(&()), quote!(Self {})],
        _ => [quote!(Self), quote!(self), quote!(#all)],
    };
    let skipped = skipped_fields(item);
    quote! {
        #[allow(unused_variables, clippy::ignored_unit_patterns)]
        impl #runtime::__private::Fields for #ident {
            type All = #ty;
            const SKIPPED: &'static [&'static ::core::primitive::str] = &#skipped;

            fn all(&self) -> &#ty { #borrowed }

            fn from_all(#all: #ty) -> Self { #rebuilt }
        }
    }
}

fn items(ident: &Ident, action: &Action, agent_type: &Ident) -> TokenStream {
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
    let delay = |name, formula: &Option<Formula>| {
        let formula = formula.as_ref()?;
        Some(method(
            name,
            located_at(quote!(impl #runtime::Delay), formula.span()),
            formula.applied_to(&agent),
        ))
    };
    let duration = delay(quote!(duration), &action.duration).unwrap_or_else(|| {
        method(
            quote!(duration),
            quote!(impl #runtime::Delay),
            quote!(let _ = #agent; 0.0),
        )
    });
    let patience = delay(quote!(patience), &action.pathway.patience);
    let preempts = test(quote!(preempts), &action.pathway.preempts);
    let pathway = pathway(ident, action, agent_type);
    let priority = action.priority.as_ref().map(|formula| {
        let value = located_at(quote!(#runtime::bounds::Number::value), formula.span());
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
        #duration #priority #interruptible #can_start #can_complete #patience #preempts #pathway
    }
}

fn pathway(ident: &Ident, action: &Action, agent_type: &Ident) -> TokenStream {
    let Pathway {
        travel,
        needs,
        releases,
        waits_for,
        successors,
        ..
    } = &action.pathway;
    let runtime = &action.runtime;
    let private = quote!(#runtime::__private);
    let (agent, request, trigger) = (local("agent"), local("request"), local("turn"));

    let requests = |name: TokenStream, needs: &[Need]| {
        let statements = needs.iter().map(|need| need.generate(runtime));
        (!needs.is_empty()).then(|| quote! {
            #[inline]
            fn #name(&self, #agent: &#runtime::Live<'_, #agent_type>, #request: &mut #private::Request) {
                #(#statements)*
            }
        })
    };
    let methods = [
        requests(quote!(needs), needs),
        requests(quote!(releases), releases.as_slice()),
    ];
    let travels = travel.is_some();
    let destination = (travel.as_ref()).map(|travel| travel.generate(runtime, agent_type));
    let is_ready = waits_for.as_ref().map(|formula| {
        let body = formula.applied_to(&agent);
        let mut blamed = agent_type.clone();
        blamed.set_span(formula.parameter.span());
        let check = located_at(quote!(#private::check_trackable), blamed.span());
        quote! {
            fn is_ready(&self, #agent: &#runtime::View<'_, #agent_type>) -> ::core::primitive::bool {
                const { #check::<#blamed>() };
                #body
            }
        }
    });
    let follow = (!successors.is_empty()).then(|| {
        let turns = successors.iter().map(|successor| &successor.trigger);
        let blocks = successors.iter().map(Successor::generate);
        quote! {
            #[inline]
            #[allow(unused_variables, clippy::match_same_arms, clippy::if_same_then_else, clippy::branches_sharing_code, clippy::needless_bool)]
            fn follow(&self, #agent: &mut #runtime::Live<'_, #agent_type>, #trigger: #private::Trigger) -> ::core::primitive::bool {
                match #trigger {
                    #(#private::Trigger::#turns => #blocks)*
                    _ => false,
                }
            }
        }
    });
    let (has_condition, releases) = (waits_for.is_some(), releases.is_some());
    let claims = has_condition || !needs.is_empty();
    let has_patience = action.pathway.patience.is_some();
    let has_requirement = action.requires.is_some();
    let may_filter = needs.iter().any(|need| need.may_filter);
    let rows = successors
        .iter()
        .map(|successor| successor.outline(runtime));
    let location = quote_spanned!(ident.span()=> ::core::panic::Location::caller());
    quote! {
        const OUTLINE: #private::Outline = #private::Outline {
            claims: #claims,
            has_condition: #has_condition,
            has_patience: #has_patience,
            has_requirement: #has_requirement,
            may_filter: #may_filter,
            releases: #releases,
            travels: #travels,
            successors: &[#(#rows)*],
            location: #location,
        };

        #(#methods)* #destination #is_ready #follow
    }
}
