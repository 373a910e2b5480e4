//! Quoting for the commands that are printed, and for Slurm's scripts.

use std::borrow::Cow;

/// One word for the shell of the system that the program runs on.
pub(crate) fn quote(word: &str) -> Cow<'_, str> {
    if cfg!(windows) {
        quote_for_windows(word)
    } else {
        shlex::try_quote(word).expect("no argument, path or parameter holds a NUL")
    }
}

/// PowerShell and `cmd` both read double quotes. A word that either would expand inside them is
/// quoted for PowerShell alone, since `cmd` has no safe way to write it.
fn quote_for_windows(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./\\:".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if word.contains(['"', '“', '”', '$', '`', '\n'])
        || word.matches('%').count() > 1
        || word.ends_with('\\')
    {
        // PowerShell takes a curly quote for a straight one.
        let quotes = ["'", "‘", "’"].into_iter();
        let doubled = quotes.fold(word.to_owned(), |word, quote| {
            word.replace(quote, &quote.repeat(2))
        });
        format!("'{doubled}'").into()
    } else {
        format!("\"{word}\"").into()
    }
}

#[cfg(test)]
mod tests {
    use super::quote_for_windows;

    #[test]
    fn windows_gets_double_quotes_where_nothing_in_them_is_expanded() {
        for (word, quoted) in [
            (r"C:\models\bank.exe", r"C:\models\bank.exe"),
            ("", r#""""#),
            ("it's 5%, or so", r#""it's 5%, or so""#),
            ("it's $5", "'it''s $5'"),
            ("%PATH%", "'%PATH%'"),
            (r#"a "b""#, r#"'a "b"'"#),
        ] {
            assert_eq!(quote_for_windows(word), quoted);
        }
    }
}
