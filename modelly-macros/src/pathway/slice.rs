//! The part of a lowered body that runs from one step up to those that can come next.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Lifetime, Stmt, parse_quote};

use super::step::Placeholder;

/// The placeholders in some code, in order.
pub fn placeholders(code: &Expr) -> Vec<Placeholder> {
    struct Finder(Vec<Placeholder>);

    impl VisitMut for Finder {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            self.0.extend(Placeholder::of(expr));
            visit_mut::visit_expr_mut(self, expr);
        }
    }

    let mut finder = Finder(Vec::new());
    finder.visit_expr_mut(&mut code.clone());
    finder.0
}

/// The part of an expression that is evaluated before all the rest, where a step can be.
fn leading(expr: &mut Expr) -> Option<&mut Expr> {
    Some(match expr {
        Expr::Assign(assignment) => &mut assignment.right,
        Expr::Binary(binary) => {
            // The right side of `+=` and its like is evaluated first.
            let operator = binary.op.to_token_stream().to_string();
            let assigns =
                operator.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*operator);
            if assigns {
                &mut binary.right
            } else {
                &mut binary.left
            }
        }
        Expr::Cast(cast) => &mut cast.expr,
        Expr::Field(field) => &mut field.base,
        Expr::Group(group) => &mut group.expr,
        Expr::If(choice) => &mut choice.cond,
        Expr::Let(binding) => &mut binding.expr,
        Expr::Match(choice) => &mut choice.expr,
        Expr::MethodCall(call) => &mut call.receiver,
        Expr::Paren(inner) => &mut inner.expr,
        Expr::Unary(unary) => &mut unary.expr,
        _ => return None,
    })
}

fn block_of(block: &Block) -> Expr {
    parse_quote!(#block)
}

/// What is left of the code once it has reached a step, which then has this `value`. None if the step is
/// not in it, or is where it cannot stop.
pub fn after(code: &Expr, step: usize, value: &Expr) -> Option<Expr> {
    if Placeholder::of(code) == Some(Placeholder::Step(step)) {
        return Some(value.clone());
    }
    let after = |code: &Expr| after(code, step, value);
    let mut copy = code.clone();
    if let Some(first) = leading(&mut copy)
        && let Some(rest) = after(first)
    {
        *first = rest;
        return Some(copy);
    }
    match copy {
        Expr::Block(mut block) => {
            let statements = &mut block.block.stmts;
            let (position, rest) =
                statements
                    .iter()
                    .enumerate()
                    .find_map(|(position, statement)| {
                        let mut statement = statement.clone();
                        match &mut statement {
                            Stmt::Expr(expr, _) => *expr = after(expr)?,
                            Stmt::Local(syn::Local {
                                init: Some(init), ..
                            }) => match after(&init.expr) {
                                Some(rest) => *init.expr = rest,
                                None => {
                                    statement = Stmt::Expr(
                                        after(&init.diverge.as_ref()?.1)?,
                                        Some(syn::token::Semi::default()),
                                    );
                                }
                            },
                            _ => return None,
                        }
                        Some((position, statement))
                    })?;
            statements[position] = rest;
            statements
                .extract_if(..position, |earlier| !matches!(earlier, Stmt::Item(_)))
                .for_each(drop);
            Some(Expr::Block(block))
        }
        Expr::If(choice) => {
            after(&block_of(&choice.then_branch)).or_else(|| after(&choice.else_branch?.1))
        }
        Expr::Match(choice) => choice
            .arms
            .iter()
            .find_map(|arm| after(&arm.body))
            .map(|rest| parse_quote!({ #rest })),
        Expr::Loop(again) => {
            after(&block_of(&again.body)).map(|rest| parse_quote!({ #rest; #again }))
        }
        _ => None,
    }
}

/// Drops what cannot be reached without passing a step or a statement that `ends` the code. True if the
/// end of the code cannot be reached.
pub fn cut(code: &mut Expr, ends: &impl Fn(&Expr) -> bool) -> bool {
    if matches!(Placeholder::of(code), Some(Placeholder::Step(_))) || ends(code) {
        return true;
    }
    if let Some(first) = leading(code)
        && cut(first, ends)
    {
        *code = first.clone();
        return true;
    }
    match code {
        Expr::Block(block) => {
            let stops = cut_block(&mut block.block, ends);
            stops
                && (block.label.as_ref()).is_none_or(|label| !breaks_to(&block.block, &label.name))
        }
        Expr::If(choice) => {
            let otherwise =
                (choice.else_branch.as_mut()).is_some_and(|(_, otherwise)| cut(otherwise, ends));
            cut_block(&mut choice.then_branch, ends) && otherwise
        }
        Expr::Match(choice) => {
            // Every arm must be cut, so this cannot stop at the first that goes on.
            let cuts = choice.arms.iter_mut().map(|arm| cut(&mut arm.body, ends));
            cuts.filter(|is_cut| !is_cut).count() == 0
        }
        // A loop with steps is left only by way of a labelled block around it.
        Expr::Loop(again) => {
            let has_steps = placeholders(&block_of(&again.body))
                .iter()
                .any(|one| matches!(one, Placeholder::Step(_)));
            cut_block(&mut again.body, ends);
            has_steps
        }
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        _ => false,
    }
}

fn cut_block(block: &mut Block, ends: &impl Fn(&Expr) -> bool) -> bool {
    let last = block.stmts.iter_mut().position(|statement| {
        let stopping = match statement {
            Stmt::Expr(expr, _) => cut(expr, ends).then(|| expr.clone()),
            Stmt::Local(syn::Local {
                init: Some(init), ..
            }) => {
                init.diverge
                    .iter_mut()
                    .for_each(|(_, otherwise)| _ = cut(otherwise, ends));
                cut(&mut init.expr, ends).then(|| (*init.expr).clone())
            }
            _ => None,
        };
        stopping
            .map(|expr| *statement = Stmt::Expr(expr, Some(syn::token::Semi::default())))
            .is_some()
    });
    if let Some(last) = last {
        block
            .stmts
            .extract_if(last + 1.., |later| !matches!(later, Stmt::Item(_)))
            .for_each(drop);
    }
    last.is_some()
}

fn breaks_to(block: &Block, label: &Lifetime) -> bool {
    struct Finder<'a>(&'a Lifetime, bool);

    impl VisitMut for Finder<'_> {
        fn visit_expr_break_mut(&mut self, jump: &mut syn::ExprBreak) {
            self.1 |= jump.label.as_ref() == Some(self.0);
        }
    }

    let mut finder = Finder(label, false);
    finder.visit_block_mut(&mut block.clone());
    finder.1
}

/// The step that some code does nothing but reach.
pub fn only_step(code: &Expr) -> Option<usize> {
    match (code, Placeholder::of(code)) {
        (_, Some(Placeholder::Step(step))) => Some(step),
        (
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Loop(syn::ExprLoop { body: block, .. }),
            _,
        ) => match &block.stmts[..] {
            [Stmt::Expr(only, _)] => only_step(only),
            _ => None,
        },
        _ => None,
    }
}

/// Replaces each expression for which `replacement` has one.
pub fn substitute(code: &mut Expr, replacement: impl FnMut(&Expr) -> Option<Expr>) {
    struct Walk<F>(F);

    impl<F: FnMut(&Expr) -> Option<Expr>> VisitMut for Walk<F> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            match self.0(expr) {
                Some(replacement) => *expr = replacement,
                None => visit_mut::visit_expr_mut(self, expr),
            }
        }
    }

    Walk(replacement).visit_expr_mut(code);
}
