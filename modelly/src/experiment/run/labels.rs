//! The names of parts, as results spell them.

use std::borrow::Cow;

/// Turns `wait[VeryUrgent]` and `wait["very_urgent"]` into `wait[very_urgent]`.
///
/// The part itself keeps the key as `Debug` prints it, because the handles in a checkpoint hold a hash
/// of that name.
pub(super) fn label(name: &str) -> Cow<'_, str> {
    let is_untidy = |character: char| character.is_uppercase() || "\"'".contains(character);
    let Some((field, keys)) = name
        .split_once('[')
        .filter(|(_, keys)| keys.contains(is_untidy))
    else {
        return name.into();
    };
    let mut label = format!("{field}[");
    let (mut quote, mut previous, mut rest) = (None, '[', keys.chars());
    while let Some(character) = rest.next() {
        match (quote, character) {
            (Some(_), '\\') => match rest.next() {
                Some(escaped @ ('"' | '\'' | '\\')) => label.push(escaped),
                other => label.extend(['\\'].into_iter().chain(other)),
            },
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => label.push(character),
            (None, '"' | '\'') => quote = Some(character),
            (None, _) => {
                if character.is_uppercase() && previous.is_lowercase() {
                    label.push('_');
                }
                label.extend(character.to_lowercase());
            }
        }
        previous = character;
    }
    label.into()
}
