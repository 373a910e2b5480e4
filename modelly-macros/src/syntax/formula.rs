use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{
    Expr, ExprLit, ExprUnary, Ident, Lit, Pat, ReturnType, Stmt, UnOp, parse_quote,
    parse_quote_spanned,
};

use super::visit::each_return;
use super::{Options, local};

/// An option's value: an expression, or a closure of the agent that gives one.
///
/// A closure is not kept as one. Its body becomes a function's, where the parameter's type is
/// known and a result may borrow from it.
pub struct Formula {
    pub parameter: Option<Pat>,
    pub output: ReturnType,
    pub body: Expr,
}

impl Formula {
    pub fn parse(options: &mut Options, name: &str) -> Option<Self> {
        let closure = match options.value(name)? {
            Expr::Closure(closure) => closure,
            body => {
                return Some(Self {
                    parameter: None,
                    output: ReturnType::Default,
                    body,
                });
            }
        };
        if closure.inputs.len() != 1 {
            let (begin, inputs, end) = (closure.inputs_begin, &closure.inputs, closure.inputs_end);
            let message = format!("`{name}` takes a closure of one parameter, as in `|agent| ..`");
            options.mistakes.at(quote!(#begin #inputs #end), message);
            return None;
        }
        Some(Self {
            parameter: closure.inputs.into_iter().next(),
            output: closure.output,
            body: *closure.body,
        })
    }

    /// As `parse`, for a duration, delay or rate.
    pub fn parse_not_negative(options: &mut Options, name: &str) -> Option<Self> {
        let formula = Self::parse(options, name)?;
        if let Expr::Unary(ExprUnary {
            op: UnOp::Neg(_),
            expr,
            ..
        }) = &formula.body
            && is_number(expr)
        {
            let message = format!("`{name}` cannot be negative; write zero or more");
            options.mistakes.at(&formula.body, message);
        }
        Some(formula)
    }

    /// As `parse`, for an option that makes no sense without its parameter. A path names a
    /// function of it.
    pub fn parse_closure(options: &mut Options, name: &str) -> Option<Self> {
        let mut formula = Self::parse(options, name)?;
        if formula.parameter.is_none()
            && let Expr::Path(function) = &formula.body
        {
            let argument = local("argument");
            formula.parameter = Some(parse_quote!(#argument));
            formula.body = parse_quote_spanned!(function.span()=> #function(#argument));
        }
        if formula.parameter.is_none() {
            let message = format!("`{name}` takes a closure; put `|agent|` before the expression");
            options.mistakes.at(&formula.body, message);
            return None;
        }
        Some(formula)
    }

    pub fn parameter_name(&self) -> Option<&Ident> {
        let mut pattern = self.parameter.as_ref()?;
        if let Pat::Type(typed) = pattern {
            pattern = &typed.pat;
        }
        if let Pat::Ident(name) = pattern {
            Some(&name.ident)
        } else {
            None
        }
    }

    pub fn span(&self) -> Span {
        self.body.span()
    }

    /// A function body that evaluates the formula for `argument`.
    pub fn applied_to(&self, argument: &Ident) -> TokenStream {
        self.applied_with(argument, ToTokens::to_token_stream)
    }

    /// As `applied_to`, with the value passed through `wrap`.
    pub fn applied_with(
        &self,
        argument: &Ident,
        wrap: impl FnOnce(&TokenStream) -> TokenStream,
    ) -> TokenStream {
        let binding = match (&self.parameter, self.parameter_name()) {
            (None, _) => quote!(let _ = #argument;),
            // In two steps, so that a wrong type is blamed on the parameter.
            (Some(typed @ Pat::Type(_)), Some(name)) => quote! {
                let #name = #argument;
                #[allow(clippy::used_underscore_binding, clippy::no_effect_underscore_binding)]
                let #typed = #name;
            },
            (Some(pattern), _) => quote!(let #pattern = #argument;),
        };
        let value = wrap(&self.value());
        quote!(#binding #value)
    }

    /// The body. It stays a closure if it has a type of its own, or a `return`, which would
    /// otherwise skip what is done with the value.
    fn value(&self) -> TokenStream {
        let Self { output, body, .. } = self;
        let mut returns = false;
        each_return(&mut body.clone(), |_| returns = true);
        if returns || matches!(output, ReturnType::Type(..)) {
            quote!((|| #output #body)())
        } else {
            // As a statement, which brackets the `if` that starts `if a { b } else { c } * 2.0`.
            Stmt::Expr(body.clone(), None).into_token_stream()
        }
    }

    pub fn is_number(&self) -> bool {
        is_number(&self.body)
    }
}

fn is_number(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Lit(ExprLit {
            lit: Lit::Int(_) | Lit::Float(_),
            ..
        })
    )
}
