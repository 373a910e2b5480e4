//! Rewrites a pathway's body into the few forms that `slice` has to know.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Block, Expr, ExprClosure, ExprForLoop, Item, Label, Lifetime, Stmt, parse_quote,
    parse_quote_spanned,
};

use super::Signature;
use super::step::{Exit, Placeholder, Step, StepCode, StepForm, is_step, reached};
use super::types::{self, Known};
use crate::syntax::{Mistakes, is_function, local, outcome_name};

pub struct Lowered {
    pub body: Expr,
    pub steps: Vec<Step>,
    pub exits: Vec<Exit>,
}

/// A loop or a labelled block that the code being lowered is in.
struct Target {
    label: Option<Lifetime>,
    is_loop: bool,
    /// For a loop with steps, the blocks whose ends stand for `break` and `continue`.
    ends: Option<[Lifetime; 2]>,
    depth: u8,
}

struct Lowering<'a> {
    signature: &'a Signature,
    mistakes: &'a mut Mistakes,
    steps: Vec<Step>,
    exits: Vec<Exit>,
    targets: Vec<Target>,
    known: Known,
    depth: u8,
    loops: usize,
}

pub fn lower(signature: &Signature, body: &Block, mistakes: &mut Mistakes) -> Lowered {
    let known = Known::new(signature);
    let (steps, exits, targets) = (Vec::new(), Vec::new(), Vec::new());
    let mut lowering = Lowering {
        signature,
        mistakes,
        steps,
        exits,
        targets,
        known,
        depth: 0,
        loops: 0,
    };
    let mut body = parse_quote!(return #body);
    lowering.visit_expr_mut(&mut body);
    Lowered {
        body,
        steps: lowering.steps,
        exits: lowering.exits,
    }
}

fn has_step(tokens: TokenStream) -> bool {
    let mut is_after_name = false;
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_step(group.stream()),
        TokenTree::Punct(bang) => {
            std::mem::take(&mut is_after_name)
                && bang.as_char() == '!'
                && bang.spacing() == proc_macro2::Spacing::Alone
        }
        other => {
            is_after_name = matches!(other, TokenTree::Ident(name) if name == "step");
            false
        }
    })
}

impl VisitMut for Lowering<'_> {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        struct Finder<'a>(&'a mut Mistakes);

        impl VisitMut for Finder<'_> {
            fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
                if is_step(call) {
                    self.0.at(&call, "a step cannot be in a closure; write a `for` loop, or call another `#[pathway]` with `step!`");
                    *call = parse_quote!(::core::unreachable!());
                }
            }
        }

        Finder(self.mistakes).visit_expr_closure_mut(closure);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Macro(call) if is_step(&call.mac) => {
                *statement = Stmt::Expr(
                    self.step(&call.mac, false),
                    Some(syn::token::Semi::default()),
                );
            }
            Stmt::Expr(expr @ Expr::Macro(_), Some(_))
                if let Expr::Macro(call) = &*expr
                    && is_step(&call.mac) =>
            {
                *expr = self.step(&call.mac.clone(), false);
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
        if let Stmt::Local(declaration) = statement {
            self.known.note(declaration, &self.steps);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (value, runtime) = (local("value"), &self.signature.runtime);
        match expr {
            Expr::Macro(call) if is_step(&call.mac) => *expr = self.step(&call.mac, true),
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => self.any_loop(expr),
            Expr::Block(syn::ExprBlock {
                label: Some(label),
                block,
                ..
            }) => {
                let label = Some(label.name.clone());
                self.targets.push(Target {
                    label,
                    is_loop: false,
                    ends: None,
                    depth: self.depth,
                });
                self.visit_block_mut(block);
                self.targets.pop();
            }
            Expr::Try(attempt) => {
                let (inner, span) = (&attempt.expr, attempt.question_token.span);
                let output = &self.signature.output;
                let branch = quote_spanned!(span=> #runtime::__private::Branch::<#output>::branch);
                *expr = parse_quote!(match #inner {
                    #value => match #branch(#value) {
                        ::core::result::Result::Ok(#value) => #value,
                        ::core::result::Result::Err(#value) => return #value,
                    },
                });
                self.visit_expr_mut(expr);
            }
            Expr::Return(exit) => {
                let mut given = exit.expr.take().map_or(parse_quote!(()), |given| *given);
                self.visit_expr_mut(&mut given);
                let (output, release) = (&self.signature.output, self.release(0));
                let exit = self.exit(None, None);
                *expr = parse_quote!({ let #value: #output = #given; #release #exit });
            }
            Expr::Break(_) | Expr::Continue(_) => self.jump(expr),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

impl Lowering<'_> {
    /// A statement that leaves the blocks deeper than this, if the code is in any.
    fn release(&self, depth: u8) -> Option<TokenStream> {
        let (handle, callers) = (&self.signature.handle, local("depth"));
        (self.depth > depth).then(|| quote!(#handle.__leave_blocks(#callers + #depth);))
    }

    fn exit(&mut self, goal: Option<String>, suspends: Option<usize>) -> TokenStream {
        self.exits.push(Exit { goal, suspends });
        let exit = Placeholder::Exit(self.exits.len() - 1).expr();
        quote!(return #exit;)
    }

    fn jump(&mut self, expr: &mut Expr) {
        let (label, mut given, is_continue) = match expr {
            Expr::Break(jump) => (jump.label.clone(), jump.expr.take(), false),
            Expr::Continue(jump) => (jump.label.clone(), None, true),
            _ => return,
        };
        if let Some(given) = &mut given {
            self.visit_expr_mut(given);
        }
        let is_meant = |target: &&Target| {
            if label.is_some() {
                target.label == label
            } else {
                target.is_loop
            }
        };
        let target = self.targets.iter().rev().find(is_meant);
        let jump = match target.and_then(|target| target.ends.as_ref()) {
            Some(ends) => {
                let end = &ends[usize::from(is_continue)];
                quote!(break #end)
            }
            None => expr.to_token_stream(),
        };
        let (value, release) = (
            local("value"),
            target.and_then(|target| self.release(target.depth)),
        );
        *expr = match given {
            Some(given) => parse_quote!({ let #value = #given; #release #jump #value; }),
            None => parse_quote!({ #release #jump; }),
        };
    }

    fn any_loop(&mut self, expr: &mut Expr) {
        let (Expr::Loop(syn::ExprLoop { label, .. })
        | Expr::While(syn::ExprWhile { label, .. })
        | Expr::ForLoop(ExprForLoop { label, .. })) = &*expr
        else {
            return;
        };
        let label = label.as_ref().map(|Label { name, .. }| name.clone());
        self.loops += 1;
        let number = self.loops;
        let ends = ["end", "round"]
            .map(|name| Lifetime::new(&format!("'__{name}_{number}"), Span::call_site()));
        let has_steps = has_step(expr.to_token_stream());
        let mut start = Vec::new();
        if let Expr::ForLoop(each) = expr
            && has_steps
        {
            let (setup, next) =
                types::cursor(each, number, &self.known, &self.steps, self.mistakes);
            start = setup;
            let ExprForLoop { pat, body, .. } = each;
            *expr = parse_quote!(while let ::core::option::Option::Some(#pat) = #next #body);
            for statement in &mut start {
                self.visit_stmt_mut(statement);
            }
        }
        let target = Target {
            label,
            is_loop: true,
            ends: has_steps.then(|| ends.clone()),
            depth: self.depth,
        };
        self.targets.push(target);
        visit_mut::visit_expr_mut(self, expr);
        self.targets.pop();
        let [end, round] = ends;
        let pass = match &*expr {
            Expr::Loop(syn::ExprLoop { body, .. }) if has_steps => quote!(#round: #body),
            Expr::While(syn::ExprWhile { cond, body, .. }) if has_steps => {
                quote!(if #cond { #round: #body } else { break #end; })
            }
            _ => return,
        };
        *expr = parse_quote!(#end: { #(#start)* loop { #pass; } });
    }

    /// A block that stops for a step, and then runs the code for the way in which it ended.
    fn step(&mut self, call: &syn::Macro, is_read: bool) -> Expr {
        let Some((mut step, StepCode { handlers, block })) =
            Step::parse(call, self.depth, self.mistakes)
        else {
            return parse_quote!(::core::unreachable!());
        };
        let Signature {
            runtime,
            handle,
            agent,
            priority,
            ..
        } = self.signature;
        let is_call = matches!(step.form, StepForm::Call(_));
        if let (StepForm::New(options), Some(priority)) = (&mut step.form, priority)
            && options.iter().all(|(name, _)| name != "priority")
        {
            options.push((format_ident!("priority"), priority.clone()));
        }
        let (number, output, outer) = (self.steps.len(), step.output(runtime, agent), self.depth);
        self.depth = step.depth;
        self.steps.push(step);
        let pause = Placeholder::Step(number).expr();
        if is_call {
            return pause;
        }
        let (mut arms, mut completed) = (
            Vec::new(),
            block.map_or(quote!({}), |mut block| {
                self.visit_block_mut(&mut block);
                block.into_token_stream()
            }),
        );
        for (trigger, handler) in handlers {
            let code = self.handler(handler, (trigger == "Interrupted").then_some(number));
            let (name, private) = (format_ident!("{trigger}"), quote!(#runtime::__private));
            let others = (trigger == "Failed")
                .then(|| quote!(| #private::Trigger::Reneged | #private::Trigger::Balked));
            if trigger == "Completed" {
                completed = code;
            } else {
                arms.push(quote!(#private::Trigger::#name #others => #code,));
                self.steps[number].triggers.push(name);
            }
        }
        self.steps[number].triggers.push(format_ident!("Completed"));
        let (ending, release) = (Placeholder::Ending(number).expr(), self.release(outer));
        self.depth = outer;
        let after = quote!(match #ending { #(#arms)* _ => { #completed; } } #release);
        if !is_read {
            return parse_quote!({ #pause; #after });
        }
        let (reached, outcome, ended) = (
            reached(number),
            format_ident!("__outcome_{number}"),
            local("ended"),
        );
        parse_quote!({
            let #reached: ::core::primitive::f64 = #runtime::Context::now(#handle);
            #pause;
            let #outcome: #output = #runtime::StepOutcome::new(#ended, #reached, #runtime::Context::now(#handle));
            #after
            #outcome
        })
    }

    /// The code for an option such as `if_reneged`. `suspends` is the step, if it was interrupted.
    fn handler(&mut self, mut code: Expr, mut suspends: Option<usize>) -> TokenStream {
        let mut binding = None;
        if let Expr::Closure(closure) = code {
            let (parameter, handle) = (closure.inputs.first(), &self.signature.handle);
            let is_same = |parameter: &&syn::Pat| matches!(parameter, syn::Pat::Ident(name) if name.ident == *handle);
            binding = parameter
                .filter(|parameter| !is_same(parameter))
                .map(|parameter| quote!(let #parameter = &mut *#handle;));
            code = *closure.body;
        }
        let has_steps = has_step(code.to_token_stream());
        // By the end of its own steps, the one that was interrupted is gone.
        let cannot_resume = suspends.take_if(|_| has_steps).is_some();
        self.visit_expr_mut(&mut code);
        self.successors(&mut code, suspends, cannot_resume);
        quote!({ #binding #code; })
    }

    /// Makes an exit of each successor that the code ends in.
    fn successors(&mut self, code: &mut Expr, suspends: Option<usize>, cannot_resume: bool) {
        let (handle, value) = (&self.signature.handle.clone(), local("value"));
        let mut tail = |code: &mut Expr| self.successors(code, suspends, cannot_resume);
        let mut block = |block: &mut Block| {
            if let Some(Stmt::Expr(last, None)) = block.stmts.last_mut() {
                tail(last);
            }
        };
        match code {
            Expr::Block(inner) => block(&mut inner.block),
            Expr::Paren(inner) => tail(&mut inner.expr),
            Expr::Match(choice) => choice.arms.iter_mut().for_each(|arm| tail(&mut arm.body)),
            Expr::If(choice) => {
                block(&mut choice.then_branch);
                choice
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| tail(otherwise));
            }
            Expr::Array(options) => {
                let (mut weights, mut arms) = (Vec::new(), Vec::new());
                for (position, option) in options.elems.iter_mut().enumerate() {
                    let Expr::Tuple(pair) = option else { continue };
                    let Some((weight, outcome)) =
                        pair.elems.last().cloned().zip(pair.elems.first_mut())
                    else {
                        continue;
                    };
                    tail(outcome);
                    weights.push(weight);
                    arms.push(quote!(::core::option::Option::Some(#position) => { #outcome; }));
                }
                let runtime = &self.signature.runtime;
                if arms.len() < options.elems.len() {
                    self.mistakes.at(&options, "expected successors and their weights, as in `[(go_on, 0.6), (leave, 0.4)]`");
                }
                *code = parse_quote!({
                    let #value = [#(#runtime::bounds::Number::value(#weights)),*];
                    match #handle.__route(&#value) { #(#arms)* _ => {} }
                });
            }
            Expr::Path(word) if word.path.is_ident("go_on") => *code = parse_quote!({}),
            _ => self.successor(code, suspends, cannot_resume),
        }
    }

    fn successor(&mut self, code: &mut Expr, suspends: Option<usize>, cannot_resume: bool) {
        let Signature {
            runtime, handle, ..
        } = self.signature;
        let (name, value, span) = (outcome_name(code), local("value"), code.span());
        let exit = quote!(#runtime::__private::Exit);
        let is_word = matches!(code, Expr::Path(_));
        let way = match &*name {
            "leave" if is_word => quote!({ #handle.remove(); #exit::Idle }),
            "idle" if is_word => quote!(#exit::Idle),
            "resume" if is_word => {
                if cannot_resume {
                    self.mistakes.at(&code, "a step cannot be resumed after other steps; put those in a pathway that ends with `resume()`, and name that here");
                }
                quote!(#exit::Resume)
            }
            _ if name.is_empty() || name.starts_with("__") => return,
            _ => {
                let action = Ident::new("modelly_successor", span);
                if is_function(&name) {
                    // Only its type tells a pathway from any other function, so that is left to the runtime.
                    let follow = quote_spanned!(span=> #runtime::__private::Detour::detour);
                    let leave = self.exit(Some(name), suspends);
                    *code = parse_quote_spanned!(span=> {
                        let #action = #code;
                        if let ::core::option::Option::Some(#value) = #follow(#action) { #leave }
                    });
                    return;
                }
                quote_spanned!(span=> { let #action = #code; #handle.__exit_to(#action) })
            }
        };
        let leave = self.exit(Some(name), suspends);
        *code = parse_quote!({ let #value = #way; #leave });
    }
}
