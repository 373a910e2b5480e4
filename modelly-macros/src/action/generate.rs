use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Ident};

use super::claims::Need;
use super::parse::{Action, Agents, Routing};
use crate::syntax::{Formula, Successor, checked, enclose, local, located_at, skipped_fields};

pub fn declaration(ident: &Ident, action: &Action) -> TokenStream {
    let runtime = &action.runtime;
    let alias = format_ident!("__Agent");
    let items = items(ident, action, &alias);
    let (private, any) = (quote!(#runtime::__private), format_ident!("__Any"));
    let declared = quote! {
        #[diagnostic::do_not_recommend]
        impl #private::Declared<#alias> for #ident { #items }
    };
    let (key, impls) = match &action.agents {
        Agents::Any => (
            quote!(#any),
            quote!(impl<#alias: #runtime::Agent> #private::Declared<#alias> for #ident { #items }),
        ),
        Agents::Listing => {
            let listed = checked(
                runtime,
                &format_ident!("__Listed"),
                "check_has_agent",
                ident,
            );
            (
                quote!(()),
                quote!(#listed type #alias = <__Listed as #private::ListedOnceUnlessItNamesItsAgents>::Agent; #declared),
            )
        }
        Agents::Named(agents) => {
            let agents = agents
                .iter()
                .map(|agent| checked(runtime, &alias, "check_agent", agent));
            (
                quote!(#any),
                agents
                    .map(|agent| enclose(&quote!(#agent #declared)))
                    .collect(),
            )
        }
    };
    quote! {
        #impls
        #[diagnostic::do_not_recommend]
        impl<#any> #private::Listable<#any> for #ident { type Key = #key; }
    }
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
    let (runtime, agent, prelude) = (&action.runtime, local("agent"), &action.prelude);
    let method = |name: TokenStream, output: TokenStream, body: TokenStream| {
        quote! {
            #[inline]
            fn #name(&self, #agent: &#runtime::Live<'_, #agent_type>) -> #output { #prelude #body }
        }
    };
    let test = |name, formula: &Option<Formula>| {
        let body = formula.as_ref()?.applied_to(&agent);
        Some(method(name, quote!(::core::primitive::bool), body))
    };

    let label = (action.name.as_ref())
        .filter(|name| name.parameter.is_some())
        .map(|name| {
            let body = name.applied_with(
                &agent,
                |body| quote_spanned!(name.span()=> #agent.__label(#body)),
            );
            method(
                quote!(label),
                quote!(::core::option::Option<::core::primitive::u32>),
                body,
            )
        });
    let delay = |name: TokenStream, formula: &Option<Formula>| {
        let (formula, rng) = (formula.as_ref()?, local("rng"));
        let sampled = located_at(quote!(#runtime::__private::Sampled), formula.span());
        let body = formula.applied_with(
            &agent,
            |body| quote_spanned!(formula.span()=> #sampled::drawn(#body, #rng)),
        );
        Some(quote! {
            #[inline(always)]
            fn #name(&self, #agent: &#runtime::Live<'_, #agent_type>, #rng: &mut #runtime::Rng)
                -> ::core::result::Result<#sampled, #runtime::BadParameter> { #prelude #body }
        })
    };
    let duration = delay(quote!(draw_duration), &action.duration);
    let patience = delay(quote!(draw_patience), &action.routing.patience);
    let preempts = test(quote!(preempts), &action.routing.preempts);
    let (routing, outline) = (routing(action, agent_type), outline(ident, action));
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
        #label
        #duration #priority #interruptible #can_start #can_complete #patience #preempts #routing #outline
    }
}

fn routing(action: &Action, agent_type: &Ident) -> TokenStream {
    let prelude = &action.prelude;
    let Routing {
        if_evicted,
        travel,
        needs,
        releases,
        waits_for,
        successors,
        ..
    } = &action.routing;
    let runtime = &action.runtime;
    let private = quote!(#runtime::__private);
    let (agent, request, trigger) = (local("agent"), local("request"), local("turn"));

    let requests = |name: TokenStream, needs: &[Need]| {
        let statements = needs.iter().map(|need| need.generate(runtime));
        (!needs.is_empty()).then(|| quote! {
            #[inline]
            fn #name(&self, #agent: &#runtime::Live<'_, #agent_type>, #request: &mut #private::Request) {
                #prelude #(#statements)*
            }
        })
    };
    let methods = [
        requests(quote!(needs), needs),
        requests(quote!(releases), releases.as_slice()),
    ];

    let destination = (travel.as_ref()).map(|travel| travel.generate(runtime, agent_type, prelude));
    let is_ready = waits_for.as_ref().map(|formula| {
        let body = formula.applied_to(&agent);
        let mut blamed = agent_type.clone();
        blamed.set_span(formula.parameter.span());
        let check = located_at(quote!(#private::check_trackable), blamed.span());
        quote! {
            fn is_ready(&self, #agent: &#runtime::View<'_, #agent_type>) -> ::core::primitive::bool {
                const { #check::<#blamed>() }; #prelude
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
    let evicted = if_evicted.as_ref().map(|successor| {
    let block = successor.generate();
    quote! {
        #[allow(unused_variables, clippy::match_same_arms, clippy::if_same_then_else)]
        fn evicted(_: ::core::primitive::u16, #agent: &mut #runtime::Live<'_, #agent_type>) -> ::core::primitive::bool { #block }
    }
});
    quote!(#(#methods)* #destination #is_ready #follow #evicted)
}

fn outline(ident: &Ident, action: &Action) -> TokenStream {
    let (
        Action {
            runtime, routing, ..
        },
        needs,
    ) = (action, &action.routing.needs);
    let (name, has_label) = match &action.name {
        Some(Formula {
            parameter: None,
            body,
            ..
        }) => (body.to_token_stream(), false),
        name => (
            ident.unraw().to_string().into_token_stream(),
            name.is_some(),
        ),
    };
    let flags = [
        ("claims", routing.waits_for.is_some() || !needs.is_empty()),
        ("keeps", needs.iter().any(|need| need.option == "Keeps")),
        ("has_condition", routing.waits_for.is_some()),
        ("has_label", has_label),
        ("has_patience", routing.patience.is_some()),
        ("has_priority", action.priority.is_some()),
        ("has_requirement", action.requires.is_some()),
        ("is_never_evicted", routing.is_never_evicted),
        ("has_shared_condition", routing.has_shared_condition),
        ("may_filter", needs.iter().any(|need| need.may_filter)),
        ("may_preempt", routing.preempts.is_some()),
        ("releases", routing.releases.is_some()),
        ("travels", routing.travel.is_some()),
    ];
    let flags = flags
        .iter()
        .filter(|(_, is_set)| *is_set)
        .map(|(flag, _)| format_ident!("{flag}"));
    let links = (routing.successors.iter().chain(&routing.if_evicted))
        .map(|successor| successor.outline(runtime));
    let (wears, outline) = (action.wears.iter(), quote!(#runtime::__private::Outline));
    let location = quote_spanned!(ident.span()=> ::core::panic::Location::caller());
    quote! {
        const OUTLINES: &'static [#outline] = &[#outline {
            #(#flags: true,)*
            #(wears: #wears,)*
            successors: &[#(#links)*],
            ..#outline::of::<Self>(#name, #location)
        }];
    }
}
