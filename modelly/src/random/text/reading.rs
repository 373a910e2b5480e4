//! The grammar. No rule calls itself, so nesting is bounded: a mixture's parts cannot be mixtures.

use std::str::FromStr;

use super::calls::{WrittenCall, is_named};
use super::scanner::{POINTS, Scanned, TextScanner, check_commas, excerpt};
use crate::random::{Distribution, Empirical, Mixture, constant, empirical, mixture, weighted};

/// Why some text is not a [`Distribution`], [`Mixture`] or [`Empirical`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseDistributionError(String);

impl FromStr for Distribution {
    type Err = ParseDistributionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        whole_text(text, |scanner| {
            match ListForm::open(scanner) {
                Some(ListForm::Mixture) => Err("this is a mixture, which a `Distribution` cannot \
                                                hold; give it the type `Mixture`"),
                Some(_) => Err(
                    "this is a list of values, which a `Distribution` cannot hold; \
                                give it the type `Empirical` or `Mixture`",
                ),
                None => Ok(()),
            }?;
            distribution(scanner)
        })
    }
}

impl FromStr for Mixture {
    type Err = ParseDistributionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        whole_text(text, |scanner| {
            let mixed = match ListForm::open(scanner) {
                None => distribution(scanner)?.into(),
                Some(ListForm::Mixture) => {
                    let form = "mixture((distribution, weight), ..)";
                    mixture(list(scanner, |scanner| pair(scanner, part, form))?)
                }
                Some(form) => {
                    let listed = listed(form, scanner)?;
                    let table = listed.table().map_err(|bad| bad.to_string())?;
                    mixture((table.pairs()).map(|(value, weight)| (constant(value), weight)))
                }
            };
            mixed.parts().map_err(|bad| bad.to_string())?;
            Ok(mixed)
        })
    }
}

impl FromStr for Empirical {
    type Err = ParseDistributionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        whole_text(text, |scanner| {
            let is_call = { *scanner }.word_before('(').is_some();
            let listed = match ListForm::open(scanner) {
                Some(form @ (ListForm::Values | ListForm::Weighted)) => listed(form, scanner)?,
                _ if is_call => {
                    return Err(
                        "an `Empirical` is `empirical(value, ..)` or `weighted((value, \
                                weight), ..)`; the type `Mixture` holds any distribution"
                            .to_owned(),
                    );
                }
                _ => empirical([bare_number(scanner)?]),
            };
            listed.table().map_err(|bad| bad.to_string())?;
            Ok(listed)
        })
    }
}

fn whole_text<T>(
    text: &str,
    read: impl FnOnce(&mut TextScanner<'_>) -> Scanned<T>,
) -> Result<T, ParseDistributionError> {
    let read = TextScanner::new(text).and_then(|mut scanner| {
        let value = read(&mut scanner)?;
        if { scanner }.eat(',') && !text.contains('(') {
            return Err(format!("`{}` is not one number; {POINTS}", excerpt(text)));
        }
        scanner.expect_end().map(|()| value)
    });
    read.map_err(ParseDistributionError)
}

/// The calls that take any number of arguments.
#[derive(Clone, Copy)]
enum ListForm {
    Mixture,
    Values,
    Weighted,
}

impl ListForm {
    /// Takes the name and the opening bracket, if one of these comes next.
    fn open(scanner: &mut TextScanner<'_>) -> Option<Self> {
        let mut ahead = *scanner;
        let word = ahead.word_before('(')?;
        let forms = [
            ("mixture", Self::Mixture),
            ("empirical", Self::Values),
            ("weighted", Self::Weighted),
        ];
        let (_, form) = forms.into_iter().find(|(name, _)| is_named(word, name))?;
        *scanner = ahead;
        Some(form)
    }
}

fn distribution(scanner: &mut TextScanner<'_>) -> Scanned<Distribution> {
    let read = match scanner.word_before('(') {
        Some(name) => {
            let mut read = WrittenCall::read(name, scanner)?.family()?;
            while scanner.eat('.') {
                let name = scanner.word();
                scanner.expect('(')?;
                read = WrittenCall::read(name, scanner)?.method(read)?;
            }
            read
        }
        None => constant(bare_number(scanner)?),
    };
    read.check().map_err(|bad| bad.to_string())?;
    Ok(read)
}

fn bare_number(scanner: &mut TextScanner<'_>) -> Scanned<f64> {
    let is_numeric = { *scanner }
        .word()
        .starts_with(|first: char| first.is_ascii_digit());
    let expected = "a number, or a distribution such as `lognormal(mean=36, sd=24)`";
    let start = *scanner;
    scanner.number().map_err(|problem| {
        if is_numeric {
            problem
        } else {
            start.unexpected(expected)
        }
    })
}

fn part(scanner: &mut TextScanner<'_>) -> Scanned<Distribution> {
    if ListForm::open(scanner).is_some() {
        return Err("a part of a mixture cannot be a list; give each of its parts a weight".into());
    }
    distribution(scanner)
}

fn listed(form: ListForm, scanner: &mut TextScanner<'_>) -> Scanned<Empirical> {
    Ok(if let ListForm::Weighted = form {
        let form = "weighted((value, weight), ..)";
        weighted(list(scanner, |scanner| {
            pair(scanner, TextScanner::number, form)
        })?)
    } else {
        if !scanner.has_decimal_commas() {
            check_commas(scanner.up_to_close())?;
        }
        empirical(list(scanner, TextScanner::number)?)
    })
}

/// Reads on from the opening bracket. Rust has square brackets within it, which may be left out.
fn list<'t, T>(
    scanner: &mut TextScanner<'t>,
    item: impl Fn(&mut TextScanner<'t>) -> Scanned<T>,
) -> Scanned<Vec<T>> {
    let mut items = Vec::new();
    let is_array = scanner.eat('[');
    scanner.items(if is_array { ']' } else { ')' }, |scanner| {
        item(scanner).map(|item| items.push(item))
    })?;
    if is_array {
        scanner.expect(')')?;
    }
    if scanner.eat('.') {
        return Err("a list has no methods; put them on each part of a mixture".to_owned());
    }
    Ok(items)
}

fn pair<'t, T>(
    scanner: &mut TextScanner<'t>,
    first: fn(&mut TextScanner<'t>) -> Scanned<T>,
    form: &str,
) -> Scanned<(T, f64)> {
    let advise = |problem| format!("{problem}; write `{form}`");
    scanner.expect('(').map_err(advise)?;
    let first = first(scanner)?;
    scanner.expect_separator().map_err(advise)?;
    let weight = scanner.number().map_err(advise)?;
    scanner.expect(')').map_err(advise)?;
    Ok((first, weight))
}
