use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Path;

use super::parse::{Conditional, Repeat};
use crate::syntax::{enclose, local, located_at};

pub fn event(runtime: &TokenStream, event: &Conditional) -> TokenStream {
    let Conditional {
        attributes,
        visibility,
        ident,
        ..
    } = event;
    let cfgs: Vec<_> = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .collect();
    let rules = event.hosts.iter().map(|host| {
        let rule = enclose(&rule(runtime, event, host));
        quote!(#(#cfgs)* #rule)
    });
    quote! {
        #(#attributes)*
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #visibility struct #ident;

        #(#rules)*
    }
}

fn rule(runtime: &TokenStream, event: &Conditional, host_type: &Path) -> TokenStream {
    let (ident, host) = (&event.ident, local("host"));
    let private = quote!(#runtime::__private);
    let live = quote!(#runtime::Live<'_, #host_type>);

    let when = event.when.as_ref().map_or_else(
        || quote!(::core::option::Option::None),
        |formula| {
            let body = formula.applied_to(&host);
            quote!({
                #[inline(always)]
                fn __when(#host: &#runtime::View<'_, #host_type>) -> ::core::primitive::bool { #body }
                ::core::option::Option::Some(__when)
            })
        },
    );
    let timing = timing(runtime, event, host_type);
    let then = event.then.as_ref().map_or_else(
        || quote!(let _ = #host;),
        |formula| formula.applied_with(&host, |body| quote!(let _ = #body;)),
    );
    let repeat = match event.repeat {
        Repeat::Never => quote!(Never),
        Repeat::WhileTrue => quote!(WhileTrue),
        Repeat::OnRise => quote!(OnRise),
    };
    let priority = event.priority.as_ref().map_or_else(
        || quote!(#runtime::Priority::Default),
        ToTokens::to_token_stream,
    );
    let location = quote_spanned!(ident.span()=> ::core::panic::Location::caller());

    quote! {
        #[inline]
        fn __then(#host: &mut #live) { #then }

        #[diagnostic::do_not_recommend]
        impl #runtime::Event<#host_type> for #ident {
            const RULE: ::core::option::Option<#private::Rule<#host_type>> =
                ::core::option::Option::Some(#private::Rule {
                    when: #when,
                    timing: #timing,
                    then: __then,
                    repeat: #private::Repeat::#repeat,
                    priority: #priority,
                    location: #location,
                });

            fn fire(&mut self, #host: &mut #live) {
                __then(#host);
            }
        }

        // Its supertrait is what makes an event that its host does not list a compile error.
        #[diagnostic::do_not_recommend]
        impl #runtime::Conditional<#host_type> for #ident {}

        #[diagnostic::do_not_recommend]
        impl #runtime::Timed<#host_type> for #ident {}
    }
}

fn timing(runtime: &TokenStream, event: &Conditional, host_type: &Path) -> TokenStream {
    let (host, rng) = (local("host"), local("rng"));
    let delay = quote!(impl #runtime::Delay + use<'a, 'b>);
    let (delay, body) = match &event.after {
        Some(formula) => (located_at(delay, formula.span()), formula.applied_to(&host)),
        None => (delay, quote!(let _ = #host; 0.0)),
    };
    quote!({
        #[inline(always)]
        fn __after<'a, 'b>(#host: &'a #runtime::Live<'b, #host_type>) -> #delay { #body }
        #runtime::__private::Timing::After {
            sample: |#host, #rng| #runtime::Delay::sample(&__after(#host), #rng),
            mean: |#host| #runtime::Delay::mean(&__after(#host)),
        }
    })
}
