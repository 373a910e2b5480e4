//! Numbers as spreadsheets write them.

/// The character before a fraction. The other one may set off thousands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    /// The mark of a number that can be read in only one way, as `0,25` can and `1,234` cannot.
    pub fn shown_by(text: &str) -> Option<Self> {
        if !text.contains(['.', ',']) {
            return None;
        }
        match (Self::Point.plain(text), Self::Comma.plain(text)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// A finite number, as Rust writes it. It stays text so that a long integer keeps every digit.
    fn plain(self, text: &str) -> Option<String> {
        let (mark, separator) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (sign, unsigned) = match text.strip_prefix(['-', '\u{2212}']) {
            Some(unsigned) => ("-", unsigned),
            None => ("", text),
        };
        let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
        let is_separator = |c: char| c == separator || c.is_whitespace() || "'\u{2019}".contains(c);
        let groups: Vec<_> = whole.split(is_separator).collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            (leads && rest.iter().all(|group| group.len() == 3)).then_some(())?;
        }
        let whole = groups.concat();
        let plain = if fraction.bytes().all(|digit| digit == b'0') {
            format!("{sign}{whole}")
        } else {
            format!("{sign}{whole}.{fraction}")
        };
        plain.parse().is_ok_and(f64::is_finite).then_some(plain)
    }
}

/// The number as Rust writes it, given the mark of its column if that is known.
pub(super) fn plain(text: &str, mark: Option<Mark>) -> Result<String, &'static str> {
    let (point, comma) = (Mark::Point.plain(text), Mark::Comma.plain(text));
    match (mark, point, comma) {
        (_, None, None) => Err("expected a number"),
        (Some(Mark::Point), point, _) => {
            point.ok_or("expected a number with a decimal point, like the others")
        }
        (Some(Mark::Comma), _, comma) => {
            comma.ok_or("expected a number with a decimal comma, like the others")
        }
        (None, Some(point), Some(comma)) if point != comma => {
            Err("this may be a fraction or thousands; \
                 say which with `decimal_point` or `decimal_comma`")
        }
        (None, Some(plain), _) | (None, _, Some(plain)) => Ok(plain),
    }
}
