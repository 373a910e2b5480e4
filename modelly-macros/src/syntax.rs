//! Parsing that all the macros share.

mod formula;
mod marks;
mod mistakes;
mod options;
mod successor;

pub use formula::Formula;
pub use marks::{Marked, cfgs, take_marked};
pub use mistakes::Mistakes;
pub use options::{Options, Style, last_name};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
pub use successor::Successor;
use syn::{Data, DeriveInput, Ident};

/// Runs an attribute macro on a struct or enum. The item is emitted whatever goes wrong.
pub fn attribute(
    name: &str,
    options: TokenStream,
    item: TokenStream,
    expand: fn(TokenStream, &mut DeriveInput, &mut Mistakes) -> TokenStream,
) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let (item, generated) = match syn::parse2::<DeriveInput>(item.clone()) {
        Ok(input) if !input.generics.params.is_empty() => {
            let advice = "remove the parameters, and let it own its data";
            mistakes.at(
                &input.generics,
                format!("`#[{name}]` cannot be generic; {advice}"),
            );
            (item, TokenStream::new())
        }
        Ok(mut input) if !matches!(input.data, Data::Union(_)) => {
            let generated = expand(options, &mut input, &mut mistakes);
            (input.into_token_stream(), generated)
        }
        _ => {
            mistakes.at_macro(format!(
                "`#[{name}]` goes above a struct; move it to the definition"
            ));
            (item, TokenStream::new())
        }
    };
    let generated = enclose(&generated);
    quote! { #mistakes #item #generated }
}

/// Keeps generated items out of the user's namespace and lints.
pub fn enclose(items: &TokenStream) -> TokenStream {
    quote! {
        #[allow(private_interfaces, unreachable_pub, unnameable_types, unused_braces)]
        #[allow(unused_qualifications, clippy::large_enum_variant)]
        const _: () = { #items };
    }
}

/// A name for a generated local, which the user's code cannot see.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Moves generated tokens to `span`, so that rustc blames the user's tokens for their errors.
pub fn located_at(tokens: TokenStream, span: Span) -> TokenStream {
    tokens
        .into_iter()
        .map(|mut token| {
            token.set_span(token.span().located_at(span));
            token
        })
        .collect()
}
