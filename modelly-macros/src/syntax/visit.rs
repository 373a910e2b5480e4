//! Walks through the user's code.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, ExprReturn, Ident, Item, Path, Type};

/// Calls `visit` with each expression in `expr`, innermost first.
pub fn each_expr(expr: &mut Expr, visit: impl FnMut(&mut Expr)) {
    struct Walk<F>(F);

    impl<F: FnMut(&mut Expr)> VisitMut for Walk<F> {
        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            visit_mut::visit_expr_mut(self, expr);
            self.0(expr);
        }
    }

    Walk(visit).visit_expr_mut(expr);
}

/// Calls `visit` with each `return` that leaves the closure whose body this is.
pub fn each_return(body: &mut Expr, visit: impl FnMut(&mut ExprReturn)) {
    struct Walk<F>(F);

    impl<F: FnMut(&mut ExprReturn)> VisitMut for Walk<F> {
        fn visit_expr_return_mut(&mut self, exit: &mut ExprReturn) {
            self.0(exit);
        }

        fn visit_expr_closure_mut(&mut self, _: &mut ExprClosure) {}

        fn visit_item_mut(&mut self, _: &mut Item) {}
    }

    Walk(visit).visit_expr_mut(body);
}

/// A field's type as it must be written outside its struct, where `Self` is something else.
pub fn without_self(ty: &Type, owner: &Ident) -> Type {
    struct Walk<'a>(&'a Ident);

    impl VisitMut for Walk<'_> {
        fn visit_path_mut(&mut self, path: &mut Path) {
            if let Some(first) = path.segments.first_mut()
                && first.ident == "Self"
            {
                first.ident = self.0.clone();
            }
            visit_mut::visit_path_mut(self, path);
        }
    }

    let mut ty = ty.clone();
    Walk(owner).visit_type_mut(&mut ty);
    ty
}
