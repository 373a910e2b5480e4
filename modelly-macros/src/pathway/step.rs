//! The input of one `step!`, and the placeholders that stand for steps and exits in the lowered body.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Macro, Path, Token, parse_quote};

use crate::action::parse::SUCCESSORS;
use crate::syntax::{Mistakes, is_function, outcome_name};

pub struct Step {
    /// The type of its action or pathway.
    pub path: Path,
    pub form: StepForm,
    pub has_block: bool,
    /// How many blocks it is in, counting its own.
    pub depth: u8,
    /// The variant of `Trigger` for each arm of the `match` that follows it. Completion is the last.
    pub triggers: Vec<Ident>,
}

pub enum StepForm {
    /// A new action, with its options.
    New(Vec<(Ident, Expr)>),
    Action(Expr),
    Call(Expr),
}

/// The code that a `step!` has in it.
#[derive(Default)]
pub struct StepCode {
    /// With the variant of `Trigger` for each, in the order in which they are tried.
    pub handlers: Vec<(&'static str, Expr)>,
    pub block: Option<Block>,
}

/// A way out of the pathway.
pub struct Exit {
    /// The successor's name, or none for a `return`.
    pub goal: Option<String>,
    /// The step that was interrupted, and so is to be suspended.
    pub suspends: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Placeholder {
    /// The pathway stops here for a step.
    Step(usize),
    /// How that step ended.
    Ending(usize),
    /// What is returned to leave by an exit. Any value is in the local `value`.
    Exit(usize),
}

impl Placeholder {
    pub fn expr(self) -> Expr {
        let name = match self {
            Self::Step(step) => format_ident!("__modelly_step_{step}"),
            Self::Ending(step) => format_ident!("__modelly_ending_{step}"),
            Self::Exit(exit) => format_ident!("__modelly_exit_{exit}"),
        };
        parse_quote!(#name)
    }

    pub fn of(expr: &Expr) -> Option<Self> {
        let Expr::Path(path) = expr else { return None };
        let name = path.path.get_ident()?.to_string();
        let (sort, number) = name.strip_prefix("__modelly_")?.split_once('_')?;
        let number = number.parse().ok()?;
        match sort {
            "step" => Some(Self::Step(number)),
            "ending" => Some(Self::Ending(number)),
            _ => Some(Self::Exit(number)),
        }
    }
}

pub fn is_step(call: &Macro) -> bool {
    call.path
        .segments
        .last()
        .is_some_and(|last| last.ident == "step")
}

/// The variable that holds the time at which a step was reached.
pub fn reached(step: usize) -> Ident {
    format_ident!("__reached_{step}")
}

impl Step {
    pub fn parse(call: &Macro, depth: u8, mistakes: &mut Mistakes) -> Option<(Self, StepCode)> {
        let parts =
            mistakes.keep(call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated))?;
        let mut parts: Vec<_> = parts.into_iter().collect();
        let mut code = StepCode::default();
        if let Some(Expr::Block(block)) = parts.pop_if(|last| matches!(last, Expr::Block(_))) {
            code.block = Some(block.block);
        }
        let mut parts = parts.into_iter();
        let first = parts.next();
        let Some((path, first)) = first
            .as_ref()
            .and_then(|first| Some((type_of(first)?, first.clone())))
        else {
            let blamed = first.map_or(call.to_token_stream(), ToTokens::into_token_stream);
            mistakes.at(
                blamed,
                "a step begins with its name, as in `step!(Treat, duration = 5.0)`",
            );
            return None;
        };
        let mut options = Vec::new();
        for part in parts {
            match &part {
                Expr::Assign(option)
                    if let Expr::Path(name) = &*option.left
                        && let Some(name) = name.path.get_ident() =>
                {
                    options.push((name.clone(), (*option.right).clone()));
                }
                _ => mistakes.at(part, "expected an option, such as `duration = 5.0`"),
            }
        }
        // The general failure goes after the particular ones, and completion last of all.
        for (option, trigger) in SUCCESSORS.iter().cycle().skip(1).take(SUCCESSORS.len()) {
            let given: Vec<_> = options.extract_if(.., |(name, _)| name == option).collect();
            if let Some((name, _)) = given.get(1) {
                mistakes.at(name, format!("`{name}` is given twice; keep one"));
            }
            let Some((name, handler)) = given.into_iter().next() else {
                continue;
            };
            let has = |wanted| options.iter().any(|(name, _)| name == wanted);
            if is_function(&outcome_name(&first)) {
                mistakes.at(
                    name,
                    "put this on a step inside the pathway, and have that return what came of it",
                );
            } else if *option == "then" && code.block.is_some() {
                mistakes.at(name, "write what follows at the end of the block");
            } else if *option == "if_reneged"
                && !has("patience")
                && options
                    .iter()
                    .any(|(name, _)| !SUCCESSORS.iter().any(|(known, _)| name == known))
            {
                mistakes.at(name, "this step never reneges; add `patience = ..`");
            } else {
                code.handlers.push((trigger, handler));
            }
        }
        let form = form(first, options, code.block.as_ref(), mistakes)?;
        let has_block = code.block.is_some();
        let step = Self {
            path,
            form,
            has_block,
            depth: depth.saturating_add(has_block.into()),
            triggers: Vec::new(),
        };
        Some((step, code))
    }

    pub fn span(&self) -> Span {
        syn::spanned::Spanned::span(&self.path)
    }

    /// The expressions that are evaluated for it.
    pub fn expressions(&self) -> Vec<Expr> {
        match &self.form {
            StepForm::New(options) => {
                let read = options.iter().filter(|(name, _)| name != "if_evicted");
                read.map(|(_, value)| value.clone()).collect()
            }
            StepForm::Action(value) | StepForm::Call(value) => vec![value.clone()],
        }
    }

    /// The type of its value.
    pub fn output(&self, runtime: &TokenStream, agent: &syn::Type) -> syn::Type {
        let path = &self.path;
        let ty = if let StepForm::Call(_) = self.form {
            quote!(<#path as #runtime::__private::Pathway<#agent>>::Output)
        } else {
            quote!(#runtime::StepOutcome)
        };
        syn::Type::Verbatim(ty)
    }
}

fn form(
    first: Expr,
    options: Vec<(Ident, Expr)>,
    block: Option<&Block>,
    mistakes: &mut Mistakes,
) -> Option<StepForm> {
    let is_name = matches!(&first, Expr::Path(name) if name.path.get_ident().is_some());
    let is_call = is_function(&outcome_name(&first));
    if let Some(block) = block.filter(|_| options.iter().all(|(name, _)| name != "uses")) {
        mistakes.at(
            block,
            "a block holds what its step `uses`; add `uses = ..`, or move the block after the step",
        );
        return None;
    }
    match options.first() {
        Some(_) if is_name && !is_call => return Some(StepForm::New(options)),
        Some(_) if is_name => mistakes.at(
            first,
            "the name of a step is that of a type, so start it with a capital",
        ),
        Some((option, _)) => mistakes.at(
            option,
            "this is declared elsewhere, so write its options there",
        ),
        None if is_call && matches!(first, Expr::Path(_)) => {
            return Some(StepForm::Call(parse_quote!(#first())));
        }
        None if is_call => return Some(StepForm::Call(first)),
        None => return Some(StepForm::Action(first)),
    }
    None
}

/// `Walk` of `Walk`, `Walk { to: 3 }`, `Walk(3)` or `Walk::home()`, and `triage` of `triage(3)`.
fn type_of(value: &Expr) -> Option<Path> {
    let mut path = match value {
        Expr::Path(unit) => unit.path.clone(),
        Expr::Struct(literal) => literal.path.clone(),
        Expr::Call(call) => return type_of(&call.func),
        Expr::Group(group) => return type_of(&group.expr),
        _ => return None,
    };
    let is_type = |segment: &syn::PathSegment| !is_function(&segment.ident.to_string());
    if let Some(last) = path.segments.iter().position(is_type) {
        path.segments = path.segments.into_iter().take(last + 1).collect();
    }
    Some(path)
}
