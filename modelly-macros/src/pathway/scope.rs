//! Which variables are in scope at each step, and which of them it has to carry.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Local, Macro, Pat, Type};

use super::Signature;
use super::lower::Lowered;
use super::step::{Placeholder, StepForm};
use super::types::{Known, bindings, borrows};
use crate::syntax::Mistakes;

/// What one step carries.
#[derive(Default)]
pub struct Frame {
    /// The variables that its options read, which go in its action.
    pub read: Vec<(Ident, Type)>,
    /// The others that are needed after it.
    pub carried: Vec<(Ident, Type)>,
}

type Names = BTreeSet<String>;

/// A variable in scope.
#[derive(Clone)]
struct Variable {
    name: Ident,
    ty: Option<Type>,
    /// Its place among all declarations and uses, and the scope that it was declared in.
    position: usize,
    scope: usize,
}

/// What is in scope where a step is written.
#[derive(Clone, Default)]
struct Site {
    variables: Vec<Variable>,
    position: usize,
    /// The position of each loop that it is in.
    loops: Vec<usize>,
}

/// Follows the scopes of some code.
struct Walk<'a> {
    lowered: &'a Lowered,
    /// The names that each step carries, which count as used wherever it is reached.
    carried: &'a [Names],
    known: Known,
    here: Site,
    scope: usize,
    sites: Vec<Site>,
    /// The position of a variable, and that of a use of it.
    uses: Vec<(usize, usize)>,
    free: Names,
}

impl<'a> Walk<'a> {
    fn new(signature: &Signature, lowered: &'a Lowered, carried: &'a [Names]) -> Self {
        let mut known = Known::new(signature);
        known.names.clear();
        let sites = vec![Site::default(); lowered.steps.len()];
        Self {
            lowered,
            carried,
            known,
            here: Site::default(),
            scope: 0,
            sites,
            uses: Vec::new(),
            free: Names::new(),
        }
    }

    fn tick(&mut self) -> usize {
        self.here.position += 1;
        self.here.position
    }

    fn declare(&mut self, variables: Vec<(Ident, Option<Type>)>) {
        for (name, ty) in variables {
            let (position, scope) = (self.tick(), self.scope);
            self.known.names.push((name.clone(), ty.clone()));
            self.here.variables.push(Variable {
                name,
                ty,
                position,
                scope,
            });
        }
    }

    fn mention(&mut self, name: &str) {
        let position = self.tick();
        match self
            .here
            .variables
            .iter()
            .rev()
            .find(|variable| variable.name.unraw() == name)
        {
            Some(variable) => self.uses.push((variable.position, position)),
            None => _ = self.free.insert(name.to_owned()),
        }
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let (count, outer) = (self.here.variables.len(), self.scope);
        self.scope = self.tick();
        walk(self);
        self.here.variables.truncate(count);
        self.known.names.truncate(count);
        self.scope = outer;
    }

    /// A macro's input can be anything, so each name in it counts, even within a format string.
    fn scan(&mut self, tokens: TokenStream) {
        let mut dots = 0;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(name) if dots != 1 => self.mention(&name.unraw().to_string()),
                TokenTree::Literal(text) => {
                    for field in text.to_string().split('{').skip(1) {
                        let words = field
                            .split('}')
                            .next()
                            .unwrap_or_default()
                            .split(|c: char| !c.is_alphanumeric() && c != '_');
                        words
                            .filter(|word| !word.is_empty())
                            .for_each(|word| self.mention(word));
                    }
                }
                _ => {}
            }
            dots = if matches!(token, TokenTree::Punct(dot) if dot.as_char() == '.') {
                dots + 1
            } else {
                0
            };
        }
    }

    fn reach(&mut self, step: usize) {
        for mut expr in self.lowered.steps[step].expressions() {
            self.visit_expr_mut(&mut expr);
        }
        for name in self.carried.get(step).into_iter().flatten() {
            self.mention(name);
        }
        self.sites[step] = self.here.clone();
    }
}

impl VisitMut for Walk<'_> {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.scan(call.tokens.clone());
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|walk| visit_mut::visit_block_mut(walk, block));
    }

    fn visit_local_mut(&mut self, declaration: &mut Local) {
        declaration
            .init
            .iter_mut()
            .for_each(|init| self.visit_local_init_mut(init));
        self.declare(self.known.declared(declaration, &self.lowered.steps));
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        struct Guards(Vec<Expr>);

        impl VisitMut for Guards {
            fn visit_expr_mut(&mut self, guard: &mut Expr) {
                self.0.push(guard.clone());
            }
        }

        self.declare(bindings(pattern, None));
        let mut guards = Guards(Vec::new());
        guards.visit_pat_mut(pattern);
        guards
            .0
            .iter_mut()
            .for_each(|guard| self.visit_expr_mut(guard));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|walk| visit_mut::visit_arm_mut(walk, arm));
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match (Placeholder::of(expr), &mut *expr) {
            (Some(Placeholder::Step(step)), _) => self.reach(step),
            (Some(_), _) => {}
            (_, Expr::Path(name)) => name
                .path
                .get_ident()
                .into_iter()
                .for_each(|name| self.mention(&name.unraw().to_string())),
            (_, Expr::Let(binding)) => {
                self.visit_expr_mut(&mut binding.expr);
                self.visit_pat_mut(&mut binding.pat);
            }
            (_, Expr::If(choice)) => {
                self.scoped(|walk| {
                    walk.visit_expr_mut(&mut choice.cond);
                    walk.visit_block_mut(&mut choice.then_branch);
                });
                choice
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            }
            (_, Expr::ForLoop(each)) => self.scoped(|walk| {
                walk.visit_expr_mut(&mut each.expr);
                walk.visit_pat_mut(&mut each.pat);
                walk.visit_block_mut(&mut each.body);
            }),
            (_, Expr::Loop(again)) => {
                let start = self.tick();
                self.here.loops.push(start);
                self.visit_block_mut(&mut again.body);
                self.here.loops.pop();
            }
            (_, Expr::Closure(_) | Expr::While(_)) => {
                self.scoped(|walk| visit_mut::visit_expr_mut(walk, expr));
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// The names that some expressions use and do not declare.
pub fn free_names(
    signature: &Signature,
    lowered: &Lowered,
    carried: &[Names],
    code: impl IntoIterator<Item = Expr>,
) -> Names {
    let mut walk = Walk::new(signature, lowered, carried);
    code.into_iter()
        .for_each(|mut expr| walk.visit_expr_mut(&mut expr));
    walk.free
}

/// The frame of each step, given the slice of code that follows each.
pub fn frames(
    signature: &Signature,
    lowered: &Lowered,
    slices: &[Expr],
    mistakes: &mut Mistakes,
) -> Vec<Frame> {
    let mut whole = Walk::new(signature, lowered, &[]);
    whole.declare(Known::new(signature).names);
    whole.visit_expr_mut(&mut lowered.body.clone());

    // What one step carries is needed by those that lead to it, so this goes on until nothing is added.
    let mut carried = vec![Names::new(); slices.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (step, slice) in slices.iter().enumerate().rev() {
            let mut needed = free_names(signature, lowered, &carried, [slice.clone()]);
            needed.retain(|name| {
                whole.sites[step]
                    .variables
                    .iter()
                    .any(|variable| variable.name.unraw() == name)
            });
            has_grown |= needed != std::mem::replace(&mut carried[step], needed.clone());
        }
    }

    let mut blamed = BTreeSet::new();
    let frames = (lowered.steps.iter().zip(&whole.sites).zip(&carried)).map(|((step, site), carried)| {
        let is_new = matches!(step.form, StepForm::New(_));
        let read = free_names(signature, lowered, &[], step.expressions().into_iter().filter(|_| is_new));
        let mut frame = Frame::default();
        for (place, variable) in site.variables.iter().enumerate() {
            let (name, later) = (variable.name.unraw().to_string(), &site.variables[place + 1..]);
            let (is_read, step) = (read.contains(&name), crate::syntax::last_name(&step.path));
            let hider = later.iter().find(|other| other.name == variable.name);
            let is_used_again = |&(declared, used): &(usize, usize)| {
                let is_in_loop = site.loops.iter().any(|&start| declared < start && start < used);
                declared == variable.position && (used > site.position || is_in_loop)
            };
            let (culprit, problem) = match (&variable.ty, hider) {
                _ if variable.name == signature.handle => (variable, format!("this hides the agent, which the step `{step}` needs; give it another name")),
                _ if !is_read && !carried.contains(&name) => continue,
                (_, Some(hider)) if hider.scope != variable.scope && whole.uses.iter().any(is_used_again) => {
                    (hider, format!("this hides an earlier `{name}` that is needed after the step `{step}`; give it another name"))
                }
                (_, Some(_)) => continue,
                (Some(ty), _) if borrows(ty) => (variable, format!("`{name}` is a borrow, which cannot last across the step `{step}`; keep an `Id`, an index or a copy, or borrow it again after the step")),
                (Some(ty), _) => {
                    let list = if is_read { &mut frame.read } else { &mut frame.carried };
                    list.push((variable.name.clone(), ty.clone()));
                    continue;
                }
                (None, _) => (variable, format!("`{name}` lasts across the step `{step}`, so it needs a type; write `let {name}: Type = ..`")),
            };
            if blamed.insert(culprit.position) && !name.starts_with("__rest_") {
                mistakes.at(&culprit.name, problem);
            }
        }
        frame
    });
    frames.collect()
}
