//! Fields that serde leaves out, which a run that resumes from a checkpoint would lose.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Field};

use super::cfgs;

/// An array with the name of each such field, as in `["Shop.price"]`.
pub fn skipped_fields(item: &DeriveInput) -> TokenStream {
    let groups = match &item.data {
        Data::Struct(data) => vec![&data.fields],
        Data::Enum(data) => data.variants.iter().map(|one| &one.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    let fields = (groups.into_iter()).flat_map(|fields| fields.iter().zip(fields.members()));
    let names = fields
        .filter(|(field, _)| is_skipped(field))
        .map(|(field, member)| {
            let (cfgs, name) = (
                cfgs(&field.attrs),
                format!("{}.{}", item.ident, quote!(#member)),
            );
            quote!(#cfgs #name)
        });
    quote!([#(#names),*])
}

fn is_skipped(field: &Field) -> bool {
    // The words are looked for at any depth, since they may be inside a `cfg_attr`.
    let skips = field.attrs.iter().any(|attribute| {
        let has = |word| mentions(attribute.to_token_stream(), word);
        has("serde")
            && ["skip", "skip_serializing", "skip_deserializing"]
                .into_iter()
                .any(has)
    });
    skips && !mentions(field.ty.to_token_stream(), "PhantomData")
}

fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Group(group) => mentions(group.stream(), word),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
