//! Punctuation and numbers. What could be two numbers, by the custom of two countries, is refused.

/// A million observations with all their digits fit in this.
const MOST_BYTES: usize = 32 << 20;

/// The error is a whole message.
pub(super) type Scanned<T = ()> = Result<T, String>;

#[derive(Clone, Copy)]
pub(super) struct TextScanner<'t> {
    rest: &'t str,
    /// A semicolon anywhere in the text makes that the separator, and leaves the comma for decimals.
    separator: char,
}

impl<'t> TextScanner<'t> {
    pub fn new(text: &'t str) -> Scanned<Self> {
        if text.len() > MOST_BYTES {
            return Err("the text of a distribution can be at most 32 MiB".to_owned());
        }
        Ok(Self {
            rest: text,
            separator: if text.contains(';') { ';' } else { ',' },
        })
    }

    /// Passes over this mark if it comes next.
    pub fn eat(&mut self, mark: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        rest.map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, mark: char) -> Scanned {
        if self.eat(mark) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{mark}`")))
    }

    pub fn expect_separator(&mut self) -> Scanned {
        self.expect(self.separator)
    }

    pub fn expect_end(&self) -> Scanned {
        if self.rest.trim().is_empty() {
            return Ok(());
        }
        Err(self.unexpected("the end"))
    }

    pub fn unexpected(&self, expected: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {expected}, but the text ends"),
            rest => format!("expected {expected}, but found `{}`", excerpt(rest)),
        }
    }

    /// All up to the next bracket, separator or `=`.
    pub fn word(&mut self) -> &'t str {
        let end = self.rest.find(['(', ')', '[', ']', '=', self.separator]);
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word.trim()
    }

    /// Takes the next word and the mark after it, if that is this mark.
    pub fn word_before(&mut self, mark: char) -> Option<&'t str> {
        let mut ahead = *self;
        let word = ahead.word();
        ahead.eat(mark).then(|| {
            *self = ahead;
            word
        })
    }

    /// What lies ahead, as far as the first closing bracket.
    pub fn up_to_close(&self) -> &'t str {
        self.rest.split([')', ']']).next().unwrap_or_default()
    }

    /// Reads items up to and including the `close` bracket.
    pub fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Scanned) -> Scanned {
        while !self.eat(close) {
            item(self)?;
            if self.eat(close) {
                break;
            } else if !self.eat(self.separator) {
                return Err(self.unexpected(&format!("`{}` or `{close}`", self.separator)));
            }
        }
        Ok(())
    }

    pub fn has_decimal_commas(&self) -> bool {
        self.separator == ';'
    }

    pub fn number(&mut self) -> Scanned<f64> {
        let word = self.word();
        if word.is_empty() {
            return Err(self.unexpected("a number"));
        }
        let plain = word.replace('\u{2212}', "-").to_ascii_lowercase();
        let plain = plain.replace("f64::neg_", "-").replace("f64::", "");
        let digits = plain.trim_start_matches(['-', '+']);
        let shown = || excerpt(word);
        if let [b'0', b'0'..=b'9', ..] = digits.as_bytes() {
            return Err(format!("`{}` starts with a zero; {POINTS}", shown()));
        }
        if self.has_decimal_commas() && could_have_thousands(digits) {
            return Err(format!(
                "`{}` could have a decimal mark or a thousands separator; leave the separator \
                 out, or add a zero to the decimals",
                shown()
            ));
        }
        match plain.replace(',', ".").replace('_', "").parse::<f64>() {
            Ok(number) if number.is_infinite() && !digits.starts_with("inf") => {
                Err(format!("`{}` is too large", shown()))
            }
            Ok(number) => Ok(number),
            Err(_) => Err(format!("`{}` is not a number", shown())),
        }
    }
}

pub(super) const POINTS: &str = "write numbers with a decimal point and no thousands separator";

/// `1,500` and `1.500` are each a thousand times as much in one country as in another.
fn could_have_thousands(digits: &str) -> bool {
    digits.split_once([',', '.']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && whole != "0"
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether a comma stands between two digits.
pub(super) fn has_tight_comma(text: &str) -> bool {
    let is_tight = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
    text.as_bytes().windows(3).any(is_tight)
}

/// Refuses a list of numbers such as `1,5, 2,5`, which has no fixed length to show how many were meant.
pub(crate) fn check_commas(list: &str) -> Scanned {
    let mut after_commas = list.trim_end().split(',').skip(1);
    if has_tight_comma(list) && after_commas.any(|rest| rest.starts_with(char::is_whitespace)) {
        return Err(format!(
            "only some commas have a space after them, so the others could be within numbers; \
             space all alike, and {POINTS}"
        ));
    }
    Ok(())
}

/// The start of some text, fit for a message.
pub(super) fn excerpt(text: &str) -> String {
    const MOST: usize = 40;
    let start: String = text.chars().take(MOST).collect();
    let more = if start.len() < text.len() { "…" } else { "" };
    format!("{}{more}", start.escape_debug())
}
