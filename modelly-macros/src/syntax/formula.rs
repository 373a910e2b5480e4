use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprUnary, Ident, Lit, Pat, UnOp};

use super::Options;

/// An option's value: an expression, or a closure of the agent that gives one.
///
/// A closure is not kept as one. Its body becomes a function's, where the parameter's type is
/// known and a result may borrow from it.
pub struct Formula {
    pub parameter: Option<Pat>,
    pub body: Expr,
}

impl Formula {
    pub fn parse(options: &mut Options, name: &str) -> Option<Self> {
        let closure = match options.value(name)? {
            Expr::Closure(closure) => closure,
            body => {
                return Some(Self {
                    parameter: None,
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

    /// As `parse`, for an option that makes no sense without its parameter.
    pub fn parse_closure(options: &mut Options, name: &str) -> Option<Self> {
        let formula = Self::parse(options, name)?;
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
        wrap: impl FnOnce(&Expr) -> TokenStream,
    ) -> TokenStream {
        let pattern = self
            .parameter
            .as_ref()
            .map_or_else(|| quote!(_), ToTokens::to_token_stream);
        let value = wrap(&self.body);
        quote! {
            let #pattern = #argument;
            #value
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
