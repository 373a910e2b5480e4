//! The comma-separated options of any macro.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{BinOp, Expr, Ident, Path, Token, parenthesized, token};

use super::{Limit, Mistakes};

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
    /// It could not be parsed, which is reported already.
    Garbled,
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
    /// False if something was not understood, which may have been meant for what seems missing.
    whole: bool,
    /// The path of the runtime, which `crate = path` gives for a renamed dependency.
    pub runtime: TokenStream,
    /// The variables of a pathway that the values can read.
    pub locals: Vec<Ident>,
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
            locals: Vec::new(),
            mistakes,
        };
        let parse_all = |input: ParseStream| {
            while !input.is_empty() {
                options.parse_one(input, style, known);
            }
            Ok(())
        };
        let parsed = parse_all.parse2(tokens);
        options.mistakes.keep(parsed);
        if let Some(renamed) = options.value("crate") {
            // Anything else would make nonsense of all that is generated.
            if is_module(&renamed) {
                options.runtime = renamed.into_token_stream();
            } else {
                let message = "`crate` takes a path without quotes, as in `crate = ::renamed`";
                options.mistakes.at(renamed, message);
            }
        }
        options
    }

    fn parse_one(&mut self, input: ParseStream, style: Style, known: &[Known]) {
        let Ok(name) = Ident::parse_any(input) else {
            let message = format!("expected an option, such as `{}`", known[0].1);
            self.mistakes.add(input.error(message));
            return self.skip_to_next(input, known);
        };
        let value = if input.peek(token::Paren) {
            let items = self.parse_list(input);
            self.mistakes
                .keep(items)
                .map_or(Value::Garbled, Value::List)
        } else if let Ok(colon) = input.parse::<Token![:]>() {
            if style == Style::Equals {
                self.mistakes
                    .at(colon, format!("write `{name} = ..`, with `=`"));
            }
            self.parse_value(input, known)
        } else if let Ok(equals) = input.parse::<Token![=]>() {
            if style == Style::Colon {
                self.mistakes
                    .at(equals, format!("write `{name}: ..`, with a colon"));
            }
            self.parse_value(input, known)
        } else {
            Value::Missing
        };
        if !matches!(value, Value::Garbled)
            && !self.parse_comma(input)
            && !starts_option(input, known)
        {
            self.skip_to_next(input, known);
        }
        if let Some(known) = self.identify(&name, known) {
            if self.given.iter().any(|earlier| earlier.known == known) {
                self.mistakes
                    .at(&name, format!("`{}` is given twice; keep one", known.0));
            } else {
                self.given.push(Given { known, name, value });
            }
        }
    }

    fn parse_value(&mut self, input: ParseStream, known: &[Known]) -> Value {
        let attempt = input.fork();
        if let Some(value) = self.mistakes.keep(attempt.parse()) {
            input.advance_to(&attempt);
            return Value::One(value);
        }
        self.skip_to_next(input, known);
        Value::Garbled
    }

    fn parse_list(&mut self, input: ParseStream) -> syn::Result<Vec<Expr>> {
        let list;
        parenthesized!(list in input);
        let mut items = Vec::new();
        while !list.is_empty() {
            let Some(item) = self.mistakes.keep(list_item(&list)) else {
                list.parse::<TokenStream>()?;
                break;
            };
            items.push(item);
            self.parse_comma(&list);
        }
        Ok(items)
    }

    /// False if one is missing. A semicolon is reported, and then taken for one.
    fn parse_comma(&mut self, input: ParseStream) -> bool {
        if input.is_empty() || input.parse::<Token![,]>().is_ok() {
            return true;
        }
        if let Ok(semicolon) = input.parse::<Token![;]>() {
            self.mistakes.at(semicolon, "write a comma here");
            return true;
        }
        self.mistakes
            .add(input.error("expected a comma before this"));
        false
    }

    /// Gives up on one option, so that those after it still count.
    fn skip_to_next(&mut self, input: ParseStream, known: &[Known]) {
        self.whole = false;
        while let Ok(token) = input.parse::<TokenTree>() {
            if matches!(token, TokenTree::Punct(comma) if comma.as_char() == ',')
                && starts_option(input, known)
            {
                break;
            }
        }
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
        self.whole = false;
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

    /// The value of `name = value`, which is left to be taken.
    pub fn peek(&self, name: &str) -> Option<&Expr> {
        match &self.given.iter().find(|given| given.known.0 == name)?.value {
            Value::One(value) => Some(value),
            _ => None,
        }
    }

    fn take(&mut self, name: &str) -> Option<Given> {
        let position = self.given.iter().position(|given| given.known.0 == name)?;
        Some(self.given.remove(position))
    }

    /// The value of `name = value`.
    pub fn value(&mut self, name: &str) -> Option<Expr> {
        let given = self.take(name)?;
        match given.value {
            Value::One(value) => return Some(ungroup(*value)),
            Value::Garbled => {}
            _ => self.mistakes.at(
                given.name,
                format!("`{name}` needs a value, as in `{}`", given.known.1),
            ),
        }
        None
    }

    /// The types in `name(A, B)`, without repeats.
    pub fn list(&mut self, name: &str, limit: Limit) -> Vec<Path> {
        let Some(given) = self.take(name) else {
            return Vec::new();
        };
        let mut items = match given.value {
            Value::List(items) => items,
            Value::Garbled => Vec::new(),
            other => {
                let example = given.known.1;
                self.mistakes.at(
                    given.name,
                    format!("`{name}` takes a list, as in `{example}`"),
                );
                match other {
                    Value::One(value) => match *value {
                        Expr::Array(array) => array.elems.into_iter().collect(),
                        Expr::Tuple(tuple) => tuple.elems.into_iter().collect(),
                        single => vec![single],
                    },
                    _ => Vec::new(),
                }
            }
        };
        limit.apply(&mut items, |item| item, self.mistakes);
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
                Expr::Path(item) if item.qself.is_none() => {
                    if let Some(attribute) = item.attrs.first() {
                        let advice =
                            "write the whole attribute once for each case, in `#[cfg_attr(..)]`";
                        self.mistakes.at(
                            attribute,
                            format!("a list cannot hold attributes; {advice}"),
                        );
                    }
                    item.path
                }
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

fn is_module(expr: &Expr) -> bool {
    let path = Path::parse_mod_style.parse2(expr.to_token_stream());
    path.is_ok_and(|path| path.segments.iter().all(|segment| segment.ident != "Self"))
}

fn starts_option(input: ParseStream, known: &[Known]) -> bool {
    let next = input.cursor().ident();
    next.is_some_and(|(name, _)| known.iter().any(|option| name == option.0))
}

/// An expression, or a type such as `Signal<Fire>`, which would be read as a comparison.
fn list_item(input: ParseStream) -> syn::Result<Expr> {
    let ahead = input.fork();
    if ahead.parse::<Path>().is_err() || !(ahead.is_empty() || ahead.peek(Token![,])) {
        return input.parse();
    }
    Ok(Expr::Path(syn::ExprPath {
        attrs: Vec::new(),
        qself: None,
        path: input.parse()?,
    }))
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
