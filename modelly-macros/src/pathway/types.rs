//! The types of variables, where the source shows them. A macro cannot ask the compiler.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{
    BinOp, Expr, ExprForLoop, GenericArgument, Lit, Local, Pat, PathArguments, RangeLimits, Stmt,
    Type, parse_quote,
};

use super::Signature;
use super::step::{Placeholder, Step};
use crate::syntax::Mistakes;

/// The names that have been declared so far, the latest last.
#[derive(Clone)]
pub struct Known {
    runtime: TokenStream,
    handle: Ident,
    agent: Type,
    pub names: Vec<(Ident, Option<Type>)>,
}

/// Whether a type has a borrow in it that is not `'static`.
pub fn borrows(ty: &Type) -> bool {
    fn any_borrow(tokens: TokenStream) -> bool {
        let mut tokens = tokens.into_iter().peekable();
        std::iter::from_fn(|| {
            Some(match tokens.next()? {
                TokenTree::Group(group) => any_borrow(group.stream()),
                TokenTree::Punct(mark) if mark.as_char() == '&' => !matches!(tokens.peek(), Some(TokenTree::Punct(quote)) if quote.as_char() == '\''),
                TokenTree::Punct(mark) if mark.as_char() == '\'' => !matches!(tokens.peek(), Some(TokenTree::Ident(name)) if name == "static"),
                _ => false,
            })
        })
        .any(|is_borrow| is_borrow)
    }
    any_borrow(ty.to_token_stream())
}

/// Each name that a pattern binds, with its type if that is written or follows from `ty`.
pub fn bindings(pattern: &Pat, ty: Option<&Type>) -> Vec<(Ident, Option<Type>)> {
    struct Names(Vec<(Ident, Option<Type>)>);

    impl syn::visit_mut::VisitMut for Names {
        fn visit_pat_ident_mut(&mut self, name: &mut syn::PatIdent) {
            if !name.ident.to_string().starts_with(char::is_uppercase) {
                self.0.push((name.ident.clone(), None));
            }
            syn::visit_mut::visit_pat_ident_mut(self, name);
        }

        fn visit_expr_mut(&mut self, _: &mut Expr) {}
    }

    match (pattern, ty) {
        (Pat::Type(typed), _) => bindings(&typed.pat, Some(&typed.ty)),
        (Pat::Ident(name), Some(ty)) if name.by_ref.is_none() && name.subpat.is_none() => {
            vec![(name.ident.clone(), Some(ty.clone()))]
        }
        (Pat::Tuple(names), Some(Type::Tuple(types))) if names.elems.len() == types.elems.len() => {
            (names.elems.iter().zip(&types.elems))
                .flat_map(|(name, ty)| bindings(name, Some(ty)))
                .collect()
        }
        _ => {
            let mut names = Names(Vec::new());
            syn::visit_mut::VisitMut::visit_pat_mut(&mut names, &mut pattern.clone());
            names.0
        }
    }
}

impl Known {
    pub fn new(
        Signature {
            runtime,
            handle,
            agent,
            arguments,
            ..
        }: &Signature,
    ) -> Self {
        let names = arguments
            .iter()
            .map(|(name, ty)| (name.clone(), Some(ty.clone())));
        Self {
            runtime: runtime.clone(),
            handle: handle.clone(),
            agent: agent.clone(),
            names: names.collect(),
        }
    }

    /// The variables of a `let`.
    pub fn declared(&self, declaration: &Local, steps: &[Step]) -> Vec<(Ident, Option<Type>)> {
        let evident = declaration
            .init
            .as_ref()
            .and_then(|init| self.type_of(&init.expr, steps));
        bindings(&declaration.pat, evident.as_ref())
    }

    pub fn note(&mut self, declaration: &Local, steps: &[Step]) {
        self.names.extend(self.declared(declaration, steps));
    }

    /// The type of an expression, if it is evident.
    fn type_of(&self, expr: &Expr, steps: &[Step]) -> Option<Type> {
        let Self { runtime, agent, .. } = self;
        let named = |name: &str| {
            let name = format_ident!("{name}");
            Some(parse_quote!(::core::primitive::#name))
        };
        let is_float = |ty: &Type| ty.to_token_stream().to_string().ends_with("f64");
        match expr {
            _ if let Some(Placeholder::Step(step)) = Placeholder::of(expr) => {
                Some(steps[step].output(runtime, agent))
            }
            Expr::Path(name) => self
                .names
                .iter()
                .rev()
                .find(|(known, _)| name.path.is_ident(known))?
                .1
                .clone(),
            Expr::Paren(inner) => self.type_of(&inner.expr, steps),
            Expr::Cast(cast) => Some((*cast.ty).clone()),
            Expr::Reference(_) => Some(parse_quote!(&_)),
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(_) => named("bool"),
                Lit::Str(_) => Some(parse_quote!(&'static ::core::primitive::str)),
                Lit::Float(number) if number.suffix().is_empty() => named("f64"),
                Lit::Float(number) => named(number.suffix()),
                Lit::Int(number) if !number.suffix().is_empty() => named(number.suffix()),
                _ => None,
            },
            Expr::Tuple(tuple) => {
                let types = tuple
                    .elems
                    .iter()
                    .map(|one| self.type_of(one, steps))
                    .collect::<Option<Vec<_>>>()?;
                Some(parse_quote!((#(#types,)*)))
            }
            // This is what a step has been lowered to.
            Expr::Block(block) => match block.block.stmts.last()? {
                Stmt::Expr(Expr::Path(last), None)
                    if last.path.get_ident()?.to_string().starts_with("__outcome_") =>
                {
                    Some(parse_quote!(#runtime::StepOutcome))
                }
                _ => None,
            },
            Expr::Field(field) => {
                let base = self
                    .type_of(&field.base, steps)?
                    .to_token_stream()
                    .to_string();
                base.ends_with("StepOutcome").then(|| named("f64"))?
            }
            Expr::Binary(sum)
                if matches!(
                    sum.op,
                    BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)
                ) =>
            {
                self.type_of(&sum.left, steps).filter(is_float)
            }
            Expr::MethodCall(call) => {
                let is_agent =
                    matches!(&*call.receiver, Expr::Path(name) if name.path.is_ident(&self.handle));
                match (
                    &*call.method.to_string(),
                    call.turbofish.as_ref().and_then(|types| types.args.first()),
                ) {
                    ("now" | "draw", _) if is_agent => named("f64"),
                    ("chance", _) if is_agent => named("bool"),
                    ("id", _) if is_agent => Some(parse_quote!(#runtime::Id<#agent>)),
                    ("len", _) => named("usize"),
                    ("clone", _) => self
                        .type_of(&call.receiver, steps)
                        .filter(|ty| !borrows(ty)),
                    ("collect", Some(GenericArgument::Type(ty))) => Some(ty.clone()),
                    _ => None,
                }
                .filter(|ty| {
                    !ty.to_token_stream()
                        .into_iter()
                        .any(|token| token.to_string() == "_")
                })
            }
            _ => None,
        }
    }
}

/// `T` of `Vec<T>` or `[T; N]`.
fn element(ty: &Type) -> Option<Type> {
    match ty {
        Type::Array(array) => Some((*array.elem).clone()),
        Type::Path(path) => {
            let last = path
                .path
                .segments
                .last()
                .filter(|last| last.ident == "Vec" || last.ident == "VecDeque")?;
            let PathArguments::AngleBracketed(generics) = &last.arguments else {
                return None;
            };
            let GenericArgument::Type(element) = generics.args.first()? else {
                return None;
            };
            Some(element.clone())
        }
        _ => None,
    }
}

/// An iterator cannot be saved, so what a `for` has yet to go through is held as plain data. This gives
/// the statements that declare that, and an expression for the next item. The item's type is noted in the body.
pub fn cursor(
    each: &mut ExprForLoop,
    number: usize,
    known: &Known,
    steps: &[Step],
    mistakes: &mut Mistakes,
) -> (Vec<Stmt>, Expr) {
    let ExprForLoop {
        pat, expr, body, ..
    } = each;
    let (rest, last) = (
        format_ident!("__rest_{number}"),
        format_ident!("__last_{number}"),
    );
    let is_unnamed = matches!(**pat, Pat::Wild(_));
    let stated = match body.stmts.first() {
        Some(Stmt::Local(Local {
            pat: Pat::Type(typed),
            init: Some(init),
            ..
        })) if init.expr.to_token_stream().to_string() == pat.to_token_stream().to_string() => {
            Some((*typed.ty).clone())
        }
        _ => None,
    };
    let of = |expr: &Expr| known.type_of(expr, steps);
    let evident = match &**expr {
        Expr::Range(range) => [&range.start, &range.end]
            .into_iter()
            .flatten()
            .find_map(|end| of(end)),
        Expr::Array(items) => items.elems.iter().find_map(of),
        other => of(other).as_ref().and_then(element),
    };
    let item = stated.or(evident).filter(|item| !borrows(item));
    let is_endless = matches!(&**expr, Expr::Range(range) if range.end.is_none());
    let (count, next) = (
        quote!(::core::primitive::usize),
        quote!(::core::iter::Iterator::next(&mut #rest)),
    );
    let Some(item) = item else {
        if !is_unnamed {
            let pat = pat.to_token_stream();
            mistakes.at(&expr, format!("this loop has a step in it, so its items need a type that borrows nothing; begin its body with `let {pat}: Type = {pat};`"));
            // Any type will do to keep the item from being reported again, as a variable with none.
            if let Ok(name) = syn::parse2::<Ident>(pat) {
                body.stmts.insert(0, parse_quote!(let #name: () = ();));
            }
            return (
                vec![parse_quote!(let mut #rest = ::core::iter::IntoIterator::into_iter(#expr);)],
                parse_quote!(#next),
            );
        }
        let end = if is_endless {
            quote!(#count::MAX)
        } else {
            quote!(::core::iter::Iterator::count(::core::iter::IntoIterator::into_iter(#expr)))
        };
        return (
            vec![parse_quote!(let mut #rest: ::core::ops::Range<#count> = 0..#end;)],
            parse_quote!(#next),
        );
    };
    let whole = format_ident!("__item_{number}");
    body.stmts
        .insert(0, parse_quote!(let #pat: #item = #whole;));
    **pat = parse_quote!(#whole);
    match &**expr {
        Expr::Range(range) if matches!(range.limits, RangeLimits::Closed(_)) => (
            vec![
                parse_quote!(let (#whole, #last) = ::core::ops::RangeInclusive::<#item>::into_inner(#expr);),
                parse_quote!(let mut #rest: ::core::ops::Range<#item> = #whole..#last;),
                parse_quote!(let mut #last: ::core::option::Option<#item> = (#whole <= #last).then_some(#last);),
            ],
            parse_quote!(#next.or_else(|| #last.take())),
        ),
        Expr::Range(_) => {
            let range = format_ident!("{}", if is_endless { "RangeFrom" } else { "Range" });
            (
                vec![parse_quote!(let mut #rest: ::core::ops::#range<#item> = #expr;)],
                parse_quote!(#next),
            )
        }
        _ => (
            vec![
                parse_quote!(let mut #rest: ::std::collections::VecDeque<#item> = ::core::iter::FromIterator::from_iter(#expr);),
            ],
            parse_quote!(#rest.pop_front()),
        ),
    }
}
