//! `#[agent]`: a host with actions.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::DeriveInput;

use crate::host::Host;
use crate::syntax::{Mistakes, Options, Style, located_at};

const OPTIONS: &[(&str, &str)] = &[
    ("actions", "actions(Forage, Flee)"),
    ("events", "events(Starve)"),
    ("crate", "crate = ::renamed"),
];

pub fn expand(
    options: TokenStream,
    item: &mut DeriveInput,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let options = &mut Options::parse(options, Style::Equals, OPTIONS, mistakes);
    let actions = options.list("actions");
    let host = Host::parse(&item.ident, actions, options);
    let (runtime, ident) = (&host.runtime, &item.ident);
    let agent = located_at(quote!(#runtime::Agent), ident.span());
    let mut generated = host.generate();
    generated.extend(quote_spanned!(ident.span()=> impl #agent for #ident {}));
    generated
}
