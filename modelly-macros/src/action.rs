//! `#[action]`: the options of an action, as an `impl Declared`.

mod claims;
pub mod generate;
pub mod parse;
mod travel;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::syntax::Mistakes;

pub fn expand(
    options: TokenStream,
    item: &mut DeriveInput,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let action = parse::Action::parse(options, None, mistakes);
    let mut generated = generate::declaration(&item.ident, &action);
    generated.extend(generate::fields(item, &action.runtime));
    generated
}
