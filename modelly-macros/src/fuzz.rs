//! Mutates the tokens of valid input. No macro may panic, and each must expand to items, since rustc
//! would otherwise bury the macro's own messages. `PROPTEST_CASES` makes the run longer.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use quote::quote;

use crate::{action, agent, conditional, model, parameters, part, syntax};

/// What is put in, beside the input's own words.
const AWKWARD: &str = r#"
    self Self crate super _ r#type r#fn é 'a 0 1.5 "text" b'x' true if else match return for as let
    pub fn struct enum union dyn async const unsafe move mut ref loop break where leave idle resume
    , ; : :: = == += | || & - ! ? . .. ..= < > -> => # @ $ * () [] {} (a, b) [a] { a; } (a)
"#;

#[derive(Clone, Copy, Debug)]
enum Change {
    Delete,
    Insert,
    Replace,
    Unwrap,
    Wrap(Delimiter),
}

/// A change, the word that it is made to, and the word that it brings.
type Edit = (Change, Index, Index);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let brackets = [Delimiter::Parenthesis, Delimiter::Bracket, Delimiter::Brace];
    let change = prop_oneof![
        3 => Just(Change::Delete),
        3 => Just(Change::Insert),
        6 => Just(Change::Replace),
        1 => Just(Change::Unwrap),
        1 => proptest::sample::select(brackets.to_vec()).prop_map(Change::Wrap),
    ];
    proptest::collection::vec((change, any::<Index>(), any::<Index>()), 0..4)
}

/// Single tokens, except that `::` or `'a` stays whole, as the lexer has it.
fn words(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_joined = |token: &TokenTree, _: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    let words = tokens.chunk_by(is_joined);
    words.map(|word| word.iter().cloned().collect()).collect()
}

/// Passes each word at any depth through `change`, innermost first.
fn map_words(
    tokens: TokenStream,
    change: &mut impl FnMut(TokenStream) -> TokenStream,
) -> TokenStream {
    let mapped = words(tokens).into_iter().map(|word| match group(&word) {
        Some(group) => {
            let inside = map_words(group.stream(), change);
            change(wrap(group.delimiter(), inside))
        }
        None => change(word),
    });
    mapped.collect()
}

fn group(word: &TokenStream) -> Option<Group> {
    match word.clone().into_iter().next()? {
        TokenTree::Group(group) => Some(group),
        _ => None,
    }
}

fn wrap(delimiter: Delimiter, inside: TokenStream) -> TokenStream {
    TokenTree::Group(Group::new(delimiter, inside)).into()
}

fn mutate(tokens: TokenStream, edits: &[Edit]) -> TokenStream {
    edits.iter().fold(tokens, |tokens, &(change, at, brought)| {
        let mut all = Vec::new();
        map_words(tokens.clone(), &mut |word| {
            all.push(word.clone());
            word
        });
        let (at, mut places) = (at.index(all.len().max(1)), 0..);
        all.extend(words(AWKWARD.parse().unwrap()));
        let brought = brought.get(&all);
        map_words(tokens, &mut |word| match change {
            _ if places.next() != Some(at) => word,
            Change::Delete => TokenStream::new(),
            Change::Insert => quote!(#word #brought),
            Change::Replace => brought.clone(),
            Change::Unwrap => group(&word).map_or(word, |group| group.stream()),
            Change::Wrap(delimiter) => wrap(delimiter, word),
        })
    })
}

/// None unless it is still an item, as rustc sees to before it calls an attribute.
fn mutate_item(item: TokenStream, edits: &[Edit]) -> Option<TokenStream> {
    let item = mutate(item, edits);
    // Unlike rustc, syn lets a field be named `_`.
    let is_item =
        syn::parse2::<syn::Item>(item.clone()).is_ok() && !item.to_string().contains("_ :");
    is_item.then_some(item)
}

#[track_caller]
fn check(input: &TokenStream, is_valid: bool, expand: impl FnOnce() -> TokenStream) {
    let expansion = std::panic::catch_unwind(std::panic::AssertUnwindSafe(expand));
    let expansion = expansion.unwrap_or_else(|_| panic!("panicked on: {input}"));
    // Unlike rustc, syn takes a statement that is only `crate` for the start of an item.
    let expansion = map_words(
        expansion,
        &mut |word| match word.clone().into_iter().next() {
            Some(TokenTree::Ident(name)) if name == "crate" => quote!(super),
            _ => word,
        },
    );
    let file = syn::parse2::<syn::File>(expansion);
    let items = file
        .unwrap_or_else(|error| panic!("{error}, from: {input}"))
        .items;
    let is_refused = matches!(items.first(), Some(syn::Item::Macro(_)));
    assert!(!(is_valid && is_refused), "refused: {input}");
}

fn check_attribute(
    expand: syntax::Expand,
    [options, item]: [TokenStream; 2],
    [of_options, of_item]: &[Vec<Edit>; 2],
) {
    let options = mutate(options, of_options);
    let item = mutate_item(item.clone(), of_item).unwrap_or(item);
    let is_valid = of_options.is_empty() && of_item.is_empty();
    check(&quote!(#[it(#options)] #item), is_valid, || {
        syntax::attribute("it", options, item, expand)
    });
}

proptest! {
    #![proptest_config(Config {
        cases: 50,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_model_expands_to_items(edits in [edits(), edits()]) {
        let options = quote!(agents(Ship, crew::Pilot), events(Tide), crate = ::renamed);
        let item = quote! {
            struct Harbour { #[watch] pub tide: bool, #[cfg(test)] #[watch] log: Vec<Id<Self>>, quay: Quay }
        };
        check_attribute(model::expand, [options, item], &edits);
    }

    #[test]
    fn an_agent_expands_to_items(edits in [edits(), edits()]) {
        let options = quote! {
            actions(Dock, Travel<Grid<Ship>>), events(Rust), own_streams = true, crate = renamed,
            starts = |ship| if ship.rusty { leave } else { Dock }
        };
        let item = quote!(pub struct Ship { #[count] rusty: bool, #[cfg(test)] #[count] pilot: Id<Self> });
        check_attribute(agent::expand, [options, item], &edits);
    }

    #[test]
    fn an_action_that_waits_expands_to_items(edits in [edits(), edits()]) {
        let options = quote! {
            agent = Ship, duration = 1, keeps = quay.berths, with = |ship| ship.pilot,
            waits_for = |ship| ship.model().tide(), patience = 50.0, uses = (cranes[0].units(2), &gang),
            preempts = true, puts = cargo.item(7), takes = fuel, releases = berths, crate = ::renamed,
            if_reneged = leave, if_balked = idle
        };
        check_attribute(action::expand, [options, quote!(struct Dock;)], &edits);
    }

    #[test]
    fn an_action_with_successors_expands_to_items(edits in [edits(), edits()]) {
        let options = quote! {
            agent = Ship | Barge, name = "unloading", duration = |ship: &Live<_>| -> f64 { ship.load },
            priority = 2, interruptible = false, requires = |ship| !ship.rusty,
            completes_if = |_| { return true; }, then = [(Depart { to: 1 }, 3), (leave, 0.5)],
            if_failed = |ship| match ship.load { 0 => return idle, _ => { Wait::at(1) } },
            if_interrupted = resume
        };
        check_attribute(action::expand, [options, quote!(enum Unload { Crates(u32) })], &edits);
    }

    #[test]
    fn parameters_expand_to_items(edits in [edits(), edits()], is_choice: bool) {
        let item = if is_choice {
            quote!(enum Order { First, #[cfg(test)] r#Last = 2 })
        } else {
            quote! {
                /// A ward.
                struct Ward {
                    /// Beds.
                    #[parameter(default = 3, range = 1..=10)] beds: u32,
                    #[cfg(test)] #[parameter(default = "east")] pub name: String,
                }
            }
        };
        check_attribute(parameters::expand, [quote!(crate = ::renamed), item], &edits);
    }

    #[test]
    fn a_part_expands_to_items(edits in edits()) {
        let item = quote!(#[part(crate = ::renamed)] struct Quay(Resource, #[cfg(test)] [Tally; 2]););
        let item = mutate_item(item.clone(), &edits).unwrap_or(item);
        check(&item.clone(), edits.is_empty(), || part::derive(item));
    }

    #[test]
    fn conditional_events_expand_to_items(edits in edits()) {
        let events = quote! {
            /// The tide.
            pub Tide for Harbour {
                after: 6.0, repeat: true, priority: Priority::High, then: |port| port.tide = !port.tide,
            }
            #[cfg(test)]
            Rust for Ship | fleet::Barge {
                when: |ship| ship.model().tide() && !ship.rusty, rate: |ship| ship.age,
                shared_rate: |port| port.salt(), repeat: on_rise, then: |ship| { ship.remove(); },
            }
        };
        let events = mutate(events, &edits);
        check(&events, edits.is_empty(), || conditional::expand(quote!(::modelly; #events)));
    }
}
