//! The comma-separated options of any macro.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Ident, Path, Token, parenthesized, token};

use super::Mistakes;

/// How an option is joined to its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `name = value`, in an attribute.
    Equals,
    /// `name: value`, in `conditional_event!`.
    Colon,
}

/// A known option, and an example of it in use.
pub type Known = (&'static str, &'static str);

enum Value {
    Missing,
    One(Box<Expr>),
    List(Vec<Expr>),
}

struct Given {
    known: Known,
    name: Ident,
    value: Value,
}

pub struct Options<'m> {
    given: Vec<Given>,
    /// False if a syntax error hid the rest, which may hold what seems to be missing.
    whole: bool,
    /// The path of the runtime, which `crate = path` gives for a renamed dependency.
    pub runtime: TokenStream,
    pub mistakes: &'m mut Mistakes,
}

impl<'m> Options<'m> {
    pub fn parse(
        tokens: TokenStream,
        style: Style,
        known: &[Known],
        mistakes: &'m mut Mistakes,
    ) -> Self {
        let mut options = Self {
            given: Vec::new(),
            whole: true,
            runtime: quote!(::modelly),
            mistakes,
        };
        let parse_all = |input: ParseStream| {
            while !input.is_empty() {
                options.parse_one(input, style, known)?;
            }
            Ok(())
        };
        let parsed = parse_all.parse2(tokens);
        options.whole = options.mistakes.keep(parsed).is_some();
        if let Some(renamed) = options.value("crate") {
            options.runtime = renamed.into_token_stream();
        }
        options
    }

    fn parse_one(&mut self, input: ParseStream, style: Style, known: &[Known]) -> syn::Result<()> {
        let name = Ident::parse_any(input).map_err(|error| {
            syn::Error::new(
                error.span(),
                format!("expected an option, such as `{}`", known[0].1),
            )
        })?;
        let value = if input.peek(token::Paren) {
            let items;
            parenthesized!(items in input);
            let items = Punctuated::<Expr, Token![,]>::parse_terminated(&items)?;
            Value::List(items.into_iter().collect())
        } else if input.peek(Token![=]) || input.peek(Token![:]) {
            let joint: proc_macro2::Punct = input.parse()?;
            match (style, joint.as_char()) {
                (Style::Equals, ':') => self
                    .mistakes
                    .at(joint, format!("write `{name} = ..`, with `=`")),
                (Style::Colon, '=') => self
                    .mistakes
                    .at(joint, format!("write `{name}: ..`, with a colon")),
                _ => {}
            }
            Value::One(input.parse()?)
        } else {
            Value::Missing
        };
        if !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            return Err(
                input.error("expected a comma before this; options are separated by commas")
            );
        }
        if let Some(known) = self.identify(&name, known) {
            if self.given.iter().any(|earlier| earlier.known == known) {
                self.mistakes
                    .at(&name, format!("`{}` is given twice; keep one", known.0));
            } else {
                self.given.push(Given { known, name, value });
            }
        }
        Ok(())
    }

    /// The option of this name. A near miss is reported, and then taken for what it resembles.
    fn identify(&mut self, name: &Ident, known: &[Known]) -> Option<Known> {
        let written = name.to_string();
        let likeness = |option: &Known| strsim::jaro_winkler(&written, option.0);
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
        if nearest.0 == written {
            return Some(*nearest);
        }
        if likeness(nearest) > 0.85 {
            self.mistakes.at(
                name,
                format!("unknown option `{name}`; did you mean `{}`?", nearest.0),
            );
            return Some(*nearest);
        }
        let names: Vec<_> = known.iter().map(|(name, _)| format!("`{name}`")).collect();
        self.mistakes.at(
            name,
            format!(
                "unknown option `{name}`; the options are {}",
                names.join(", ")
            ),
        );
        None
    }

    /// The option's name as the user wrote it, if they did and it has not been taken yet.
    pub fn written(&self, name: &str) -> Option<Ident> {
        let given = self.given.iter().find(|given| given.known.0 == name)?;
        Some(given.name.clone())
    }

    pub fn is_missing(&self, name: &str) -> bool {
        self.whole && self.written(name).is_none()
    }

    fn take(&mut self, name: &str) -> Option<Given> {
        let position = self.given.iter().position(|given| given.known.0 == name)?;
        Some(self.given.remove(position))
    }

    /// The value of `name = value`.
    pub fn value(&mut self, name: &str) -> Option<Expr> {
        let given = self.take(name)?;
        if let Value::One(value) = given.value {
            return Some(ungroup(*value));
        }
        self.mistakes.at(
            given.name,
            format!("`{name}` needs a value, as in `{}`", given.known.1),
        );
        None
    }

    /// The types in `name(A, B)`, without repeats.
    pub fn list(&mut self, name: &str) -> Vec<Path> {
        let Some(given) = self.take(name) else {
            return Vec::new();
        };
        let items = match given.value {
            Value::List(items) => items,
            other => {
                let example = given.known.1;
                self.mistakes.at(
                    given.name,
                    format!("`{name}` takes a list, as in `{example}`"),
                );
                match other {
                    Value::One(value) => match *value {
                        Expr::Array(array) => array.elems.into_iter().collect(),
                        single => vec![single],
                    },
                    _ => Vec::new(),
                }
            }
        };
        self.types(items)
    }

    /// The types in `name = A | B`, without repeats.
    pub fn alternatives(&mut self, name: &str) -> Option<Vec<Path>> {
        let mut items = Vec::new();
        let mut rest = self.value(name)?;
        while let Expr::Binary(binary) = &rest
            && matches!(binary.op, BinOp::BitOr(_))
        {
            items.insert(0, (*binary.right).clone());
            rest = (*binary.left).clone();
        }
        items.insert(0, rest);
        Some(self.types(items))
    }

    fn types(&mut self, items: Vec<Expr>) -> Vec<Path> {
        let mut paths: Vec<Path> = Vec::new();
        for item in items {
            let path = match ungroup(item) {
                Expr::Path(item) if item.qself.is_none() => item.path,
                other => {
                    self.mistakes.at(
                        other,
                        "expected the name of a type, without quotes or arguments",
                    );
                    continue;
                }
            };
            let name = last_name(&path);
            match paths.iter().find(|earlier| last_name(earlier) == name) {
                None => paths.push(path),
                Some(earlier) if spelling(earlier) == spelling(&path) => {
                    self.mistakes
                        .at(path, format!("`{name}` is listed twice; keep one"));
                }
                Some(_) => {
                    // Random streams are derived from these names.
                    let advice = "give this one another, with `use .. as ..`";
                    self.mistakes
                        .at(path, format!("two types here are named `{name}`; {advice}"));
                }
            }
        }
        paths
    }
}

pub fn last_name(path: &Path) -> String {
    path.segments
        .last()
        .map(|last| last.ident.unraw().to_string())
        .unwrap_or_default()
}

fn spelling(path: &Path) -> String {
    path.to_token_stream().to_string()
}

/// Looks through the invisible brackets around a `macro_rules!` argument.
fn ungroup(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => ungroup(*group.expr),
        other => other,
    }
}
