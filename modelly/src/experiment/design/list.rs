//! The text of a list, `[3, 5, 4]`, and the commas that separate values which have commas of their own.

use std::borrow::Cow;

use crate::random::check_commas;

/// Splits at the first comma that is outside all brackets and double quotes.
pub(super) fn split_first(text: &str) -> (&str, Option<&str>) {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_quoted => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            b',' if depth == 0 => return (&text[..position], Some(&text[position + 1..])),
            _ => {}
        }
    }
    (text, None)
}

/// Splits at every such comma.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    let pieces = std::iter::successors(Some(split_first(text)), |(_, rest)| rest.map(split_first));
    pieces.map(|(piece, _)| piece)
}

/// The items of a list, each as it would be given alone.
pub(super) fn items(text: &str) -> Result<Vec<Cow<'_, str>>, &'static str> {
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let mut items: Vec<_> = split(inside.ok_or("it needs square brackets")?)
        .map(str::trim)
        .collect();
    // This allows a comma after the last item, and a list of none.
    items.pop_if(|last| last.is_empty());
    items.into_iter().map(unquoted).collect()
}

fn unquoted(item: &str) -> Result<Cow<'_, str>, &'static str> {
    let count = |marks: [char; 2]| item.matches(marks).count();
    if item.is_empty() {
        Err("an item is missing")
    } else if item.starts_with(['\'', '‘', '“']) {
        Err("quotes around an item must be straight and double")
    } else if item.starts_with('"') {
        let text = serde_json::from_str(item).map(Cow::Owned);
        text.map_err(|_| "an item in quotes must end with them, and have `\\\\` for a backslash")
    } else if !item.starts_with('[')
        && (item.contains('"') || count(['(', '[']) != count([')', ']']))
    {
        // It may have swallowed the items after it.
        Err("an item has a stray quote or bracket")
    } else {
        Ok(item.into())
    }
}

/// Refuses a list whose commas may be within its numbers.
pub(super) fn check_numbers(list: &str) -> Result<(), String> {
    // The commas within a distribution are for its own reader to judge.
    let pieces = split(list.trim_start_matches('['));
    let starts: Vec<_> = pieces.filter_map(|piece| piece.split('(').next()).collect();
    let has_zero_first = |piece: &&str| matches!(piece.as_bytes(), [b'0', b'0'..=b'9', ..]);
    if starts.iter().skip(1).any(has_zero_first) {
        return Err("commas separate its items, so write `1,000` as `1000`".to_owned());
    }
    check_commas(&starts.join(","))
}

/// The text of a list. Items that are free text are put in quotes where they need it.
pub(super) fn join(items: impl IntoIterator<Item = String>, is_free_text: bool) -> String {
    let is_special = |c: char| c.is_control() || ",;\"'‘“()[]".contains(c);
    let quoted = items.into_iter().map(|item| {
        if is_free_text && (item.is_empty() || item.trim() != item || item.contains(is_special)) {
            serde_json::Value::String(item).to_string()
        } else {
            item
        }
    });
    format!("[{}]", quoted.collect::<Vec<_>>().join(", "))
}
