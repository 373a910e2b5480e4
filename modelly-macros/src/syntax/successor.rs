//! What follows an action, or starts an agent: an action, `leave`, `idle` or `resume`; a list of
//! those with weights; or an `if`, `match` or closure that ends in any of these.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprReturn, Ident, Path, ReturnType, Stmt};

use super::visit::each_return;
use super::{Formula, Mistakes, Options, local, located_at};

pub struct Successor {
    /// The variant of `Trigger` that it follows.
    pub trigger: Ident,
    /// Each outcome is replaced by the code that brings it about, which gives true for `resume`.
    formula: Formula,
    /// Each outcome's weight and name, for the diagram.
    outcomes: Vec<(String, String)>,
}

struct Rewriter<'a> {
    runtime: &'a TokenStream,
    /// The name under which the agent's handle is in scope.
    agent: Ident,
    /// Whether a word in lower case could be a variable that holds an action.
    has_locals: bool,
    mistakes: &'a mut Mistakes,
    outcomes: Vec<(String, String)>,
}

impl Successor {
    pub fn parse(options: &mut Options, name: &str, trigger: &str) -> Option<Self> {
        let mut formula = Formula::parse(options, name)?;
        let mut rewriter = Rewriter {
            runtime: &options.runtime,
            agent: formula
                .parameter_name()
                .cloned()
                .unwrap_or_else(|| local("agent")),
            has_locals: !matches!(formula.body, Expr::Path(_) | Expr::Array(_)),
            mistakes: options.mistakes,
            outcomes: Vec::new(),
        };
        each_return(&mut formula.body, |exit| rewriter.rewrite_return(exit));
        rewriter.rewrite(&mut formula.body, "");
        formula.output = ReturnType::Default;
        Some(Self {
            trigger: quote::format_ident!("{trigger}"),
            formula,
            outcomes: rewriter.outcomes,
        })
    }

    /// A block that goes on to the successor of the local `agent`.
    pub fn generate(&self) -> TokenStream {
        let body = self.formula.applied_to(&local("agent"));
        quote!({ #body })
    }

    /// The pathway that it is, if it is only that pathway's name.
    pub fn pathway(options: &Options, name: &str) -> Option<Path> {
        let Expr::Path(bare) = options.peek(name)? else {
            return None;
        };
        let name = type_name(&bare.path);
        (is_function(&name) && !is_like_a_keyword(&name)).then(|| bare.path.clone())
    }

    /// Its rows of an `Outline`.
    pub fn outline(&self, runtime: &TokenStream) -> TokenStream {
        let trigger = &self.trigger;
        let rows = self.outcomes.iter().map(|(weight, name)| {
            let goal = goal(runtime, name);
            quote!((#runtime::__private::Trigger::#trigger, #weight, #goal),)
        });
        rows.collect()
    }
}

impl Rewriter<'_> {
    fn rewrite(&mut self, expr: &mut Expr, weight: &str) {
        match expr {
            Expr::Paren(inner) => self.rewrite(&mut inner.expr, weight),
            Expr::Group(inner) => self.rewrite(&mut inner.expr, weight),
            Expr::Block(block) => self.rewrite_block(&mut block.block, weight),
            Expr::Match(choice) => choice
                .arms
                .iter_mut()
                .for_each(|arm| self.rewrite(&mut arm.body, weight)),
            Expr::If(choice) => {
                self.rewrite_block(&mut choice.then_branch, weight);
                if let Some((_, otherwise)) = &mut choice.else_branch {
                    self.rewrite(otherwise, weight);
                } else {
                    let message = "say what follows otherwise: add `else { .. }` with an action, \
                                   `leave` or `idle`";
                    self.mistakes.at(choice.if_token, message);
                    choice.else_branch =
                        Some((syn::token::Else::default(), syn::parse_quote!({ false })));
                }
            }
            Expr::Array(options) => *expr = Expr::Verbatim(self.weighted(options)),
            // `unreachable!()` and the like; a `return` is rewritten already.
            Expr::Macro(_) | Expr::Return(_) => {}
            _ => *expr = Expr::Verbatim(self.outcome(expr, weight)),
        }
    }

    fn rewrite_return(&mut self, exit: &mut ExprReturn) {
        if let Some(outcome) = &mut exit.expr {
            return self.rewrite(outcome, "");
        }
        self.mistakes.at(
            &exit,
            "say what follows: return an action, `leave` or `idle`",
        );
        exit.expr = Some(syn::parse_quote!(false));
    }

    fn rewrite_block(&mut self, block: &mut Block, weight: &str) {
        match block.stmts.last_mut() {
            Some(Stmt::Expr(last, None)) => self.rewrite(last, weight),
            Some(Stmt::Macro(_) | Stmt::Expr(Expr::Return(_), _)) => {}
            _ => {
                self.mistakes.at(
                    &block,
                    "end this block with an action, `leave` or `idle`, and no semicolon",
                );
                *block = syn::parse_quote!({ false });
            }
        }
    }

    fn weighted(&mut self, options: &syn::ExprArray) -> TokenStream {
        let (mut weights, mut arms) = (Vec::new(), Vec::new());
        for option in &options.elems {
            let pair = if let Expr::Tuple(pair) = option {
                pair.elems.iter().collect()
            } else {
                Vec::new()
            };
            let [outcome, weight] = pair[..] else {
                self.mistakes.at(
                    option,
                    "expected a successor and its weight, as in `[(Treat, 0.6), (leave, 0.4)]`",
                );
                return quote!(false);
            };
            let (mut outcome, position) = (outcome.clone(), weights.len());
            self.rewrite(&mut outcome, &weight.to_token_stream().to_string());
            let runtime = self.runtime;
            let value = located_at(quote!(#runtime::bounds::Number::value), weight.span());
            weights.push(quote_spanned!(weight.span()=> #value(#weight)));
            arms.push(quote!(::core::option::Option::Some(#position) => #outcome,));
        }
        let (agent, all) = (&self.agent, local("weights"));
        let chosen = quote_spanned!(options.span()=> #agent.__route(&#all));
        quote!({
            let #all = [#(#weights),*];
            match #chosen { #(#arms)* _ => false }
        })
    }

    fn outcome(&mut self, outcome: &Expr, weight: &str) -> TokenStream {
        let agent = &self.agent;
        let name = outcome_name(outcome);
        let code = match name.as_str() {
            "leave" => quote_spanned!(outcome.span()=> #agent.remove();),
            "idle" | "resume" => TokenStream::new(),
            word if !self.has_locals
                && matches!(outcome, Expr::Path(_))
                && is_like_a_keyword(word) =>
            {
                let advice = "write an action, `leave`, `idle` or `resume`";
                self.mistakes
                    .at(outcome, format!("unknown successor `{word}`; {advice}"));
                TokenStream::new()
            }
            word if is_function(word) => {
                let (value, runtime) = (
                    Ident::new("modelly_successor", outcome.span()),
                    self.runtime,
                );
                let follow =
                    located_at(quote!(#runtime::__private::Follows::follow), outcome.span());
                quote_spanned!(outcome.span()=> #[allow(clippy::let_unit_value)] let #value = #outcome; #follow(#value, #agent);)
            }
            _ => {
                // With a hygienic name, an unlisted action would be blamed on the whole attribute.
                let action = Ident::new("modelly_successor", outcome.span());
                quote_spanned!(outcome.span()=> let #action = #outcome; #agent.start_action(#action);)
            }
        };
        let resumes = name == "resume";
        self.outcomes.push((weight.to_owned(), name));
        quote!({ #code #resumes })
    }
}

/// The action, pathway or word that an expression names, or nothing.
pub fn outcome_name(outcome: &Expr) -> String {
    match outcome {
        Expr::Path(unit) => type_name(&unit.path),
        Expr::Struct(literal) => type_name(&literal.path),
        Expr::Call(call) => match &*call.func {
            Expr::Path(function) => type_name(&function.path),
            _ => String::new(),
        },
        _ => String::new(),
    }
}

/// The runtime's `Goal` for an outcome of this name.
pub fn goal(runtime: &TokenStream, name: &str) -> TokenStream {
    let variant = match name {
        "leave" => quote!(Leave),
        "idle" => quote!(Idle),
        "resume" => quote!(Resume),
        _ => quote!(Named(#name)),
    };
    quote!(#runtime::__private::Goal::#variant)
}

pub fn is_function(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}

/// Whether a word is a successor's keyword, or a slip for one.
fn is_like_a_keyword(word: &str) -> bool {
    ["leave", "idle", "resume"]
        .iter()
        .any(|keyword| strsim::damerau_levenshtein(word, keyword) <= 1)
}

/// `Walk` of `Walk`, `steps::Walk` or `Walk::to`.
fn type_name(path: &Path) -> String {
    let mut names = path
        .segments
        .iter()
        .rev()
        .map(|segment| segment.ident.to_string());
    let last = names.clone().next().unwrap_or_default();
    names
        .find(|name| name.starts_with(char::is_uppercase))
        .unwrap_or(last)
}
