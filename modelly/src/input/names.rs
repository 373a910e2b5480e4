//! Matching names as people spell them, and the ways in which they write that a value is missing.

/// A name in lower case, without what joins its words. `Net weight`, `net.weight` and `NetWeight` agree.
fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_digit = |place: usize| name.as_bytes()[place].is_ascii_digit();
    // At either end a hyphen is a sign, as in `O-`, and between digits it makes a range.
    let is_between_words = move |place| {
        place > 0 && place + 1 < name.len() && !(is_digit(place - 1) && is_digit(place + 1))
    };
    let is_kept = move |&(place, character): &(usize, char)| match character {
        '_' | '-' | '.' => !is_between_words(place),
        _ => !character.is_whitespace() && !"()[]".contains(character),
    };
    let kept = name.char_indices().filter(is_kept);
    kept.flat_map(|(_, character)| character.to_lowercase())
}

pub(super) fn is_alike(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

/// Whether a title is a name with another word added, as `Income (GBP)` is, or with one letter wrong.
pub(super) fn is_nearly(title: &str, name: &str) -> bool {
    let (simple_title, name) = (simplified(title), simplified(name));
    let mut breaks = title
        .match_indices(|character: char| !character.is_alphanumeric())
        .take(20);
    let is_a_part = breaks.any(|(place, _)| {
        [&title[..place], &title[place..]]
            .iter()
            .any(|part| simplified(part).trim_start_matches(['_', '-', '.']) == name)
    });
    is_a_part
        || name.len() > 3 && title.len() < 100 && strsim::osa_distance(&simple_title, &name) == 1
}

pub(super) fn simplified(name: &str) -> String {
    letters(name).collect()
}

/// The one of a struct's fields or an enum's variants that is meant, or else the text as it is.
#[inline]
pub(super) fn spelt<'a>(text: &'a str, names: &[&'a str]) -> &'a str {
    if names.contains(&text) {
        return text;
    }
    let mut alike = names.iter().filter(|name| is_alike(name, text));
    match (alike.next(), alike.next()) {
        (Some(name), None) => name,
        _ => text,
    }
}

/// `Na` and `Nan` are left out, since they are names too.
#[inline]
pub(super) fn is_missing(text: &str) -> bool {
    matches!(
        text,
        "" | "NA" | "N/A" | "n/a" | "NULL" | "null" | "NaN" | "nan" | "#N/A" | "<NA>"
    )
}

/// Names for a message, of which a wide table may have thousands.
pub(super) fn listed(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    let names = names.into_iter().take(20);
    let quoted: Vec<_> = names
        .map(|name| format!("`{:.40}`", name.as_ref()))
        .collect();
    quoted.join(", ")
}
