//! `#[model]`: a host without actions, and the storage of all hosts.

mod watched;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Path, Visibility, parse_quote};

use crate::host::Host;
use crate::part;
use crate::syntax::{Mistakes, Options, Style, local, located_at, take_marked};

const OPTIONS: &[(&str, &str)] = &[
    ("agents", "agents(Sheep, Wolf)"),
    ("events", "events(Rain)"),
    ("crate", "crate = ::renamed"),
];

pub fn expand(
    options: TokenStream,
    item: &mut DeriveInput,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let options = &mut Options::parse(options, Style::Equals, OPTIONS, mistakes);
    let agents = options.list("agents");
    make_public(item);
    let host = Host::parse(&item.ident, Vec::new(), options);
    for field in take_marked(item, "count") {
        options.mistakes.at(
            field.mark,
            "`#[count]` is for an agent's fields; for the model's, write `#[watch]`",
        );
    }
    let watched = local("watched");
    let mut generated = host.generate(&quote! {
        type Censuses = ();
        type Seen = WatchedFields;
        type Exposed = ();

        #[inline(always)]
        fn seen<'a>(_: impl ::core::ops::FnOnce() -> &'a Self, #watched: &'a WatchedFields) -> &'a WatchedFields {
            #watched
        }
    });
    generated.extend(watched::generate(&host, item, options.mistakes));
    generated.extend(part::generate(&host.runtime, item));
    generated.extend(storage(&host, &agents));
    generated
}

/// A `pub` agent names its model in an associated type, which must be as public (E0446). The
/// fields keep their visibility.
fn make_public(item: &mut DeriveInput) {
    if !matches!(item.vis, Visibility::Public(_)) {
        item.vis = Visibility::Public(syn::token::Pub(item.ident.span()));
        item.attrs.push(parse_quote!(#[doc(hidden)]));
        item.attrs.push(parse_quote! {
            #[allow(unreachable_pub, unnameable_types, private_interfaces, missing_debug_implementations)]
        });
    }
}

fn storage(host: &Host, agents: &[Path]) -> TokenStream {
    let Host {
        runtime,
        ident: model,
        ..
    } = host;
    let (all, kind, visit) = (local("all"), local("kind"), local("visit"));
    let hosts: Vec<Path> = std::iter::once(parse_quote!(#model))
        .chain(agents.iter().cloned())
        .collect();
    let count = Literal::usize_unsuffixed(hosts.len());

    let [mut fields, mut members, mut arms, mut clocks] = [const { Vec::new() }; 4];
    for (position, host) in hosts.iter().enumerate() {
        let (field, position) = (
            format_ident!("kind_{position}"),
            Literal::usize_unsuffixed(position),
        );
        let private = located_at(quote!(#runtime::__private), host.span());
        let population = quote_spanned!(host.span()=> #private::Population<#host>);
        fields.push(quote!(#field: #population));
        clocks.push(quote_spanned!(host.span()=> #private::Needs::of::<#host>().clock));
        arms.push(
            quote_spanned!(host.span()=> #position => #visit(&#private::Hosts::<#host>::ALL)),
        );
        members.push(quote_spanned! {host.span()=>
            #[allow(clippy::inline_always)]
            impl #private::Member for #host {
                type Model = #model;
                const KIND: ::core::primitive::u16 = #position;

                #[inline(always)]
                fn population(#all: &__Populations) -> &#population {
                    &#all.#field
                }

                #[inline(always)]
                fn population_mut(#all: &mut __Populations) -> &mut #population {
                    &mut #all.#field
                }
            }
        });
    }
    quote! {
        #[derive(::core::default::Default)]
        pub struct __Populations { #(#fields,)* }

        #(#members)*

        impl #runtime::Model for #model {
            type Populations = __Populations;
            type Watched = WatchedFields;
            const HAS_RATES: ::core::primitive::bool = #(#clocks)||*;
            const HOSTS: ::core::primitive::u16 = #count;

            #[inline(always)]
            fn with_host<__R>(
                #kind: ::core::primitive::u16,
                #visit: impl ::core::ops::FnOnce(&dyn #runtime::__private::Dispatch<Self>) -> __R,
            ) -> __R {
                match #kind {
                    #(#arms,)*
                    _ => ::core::unreachable!("a handle from another model was used"),
                }
            }
        }
    }
}
