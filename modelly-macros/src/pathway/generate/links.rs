//! Where a pathway can go from each step, for the diagram.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Expr;

use super::Plan;
use crate::pathway::Signature;
use crate::pathway::slice::{cut, placeholders, substitute};
use crate::pathway::step::Placeholder;
use crate::syntax::goal;

impl Plan<'_> {
    /// Where the code after a step can lead, for each way in which the step can end.
    pub(super) fn links(&self, number: usize) -> TokenStream {
        let Signature {
            runtime, handle, ..
        } = self.signature;
        let (private, own) = (quote!(#runtime::__private), self.position(number));
        let distance = |to: usize| quote!(__FIRSTS[#to] as ::core::primitive::i32 - __FIRSTS[#own] as ::core::primitive::i32);
        let word = |expr: &Expr| match expr {
            Expr::MethodCall(call) if matches!(&*call.receiver, Expr::Path(name) if name.path.is_ident(handle)) => {
                [("remove", "leave"), ("resume", "resume")]
                    .into_iter()
                    .find(|(method, _)| call.method == method)
                    .map(|(_, word)| word)
            }
            _ => None,
        };
        let completed = [format_ident!("Completed")];
        let triggers = Some(&self.lowered.steps[number].triggers[..])
            .filter(|all| !all.is_empty())
            .unwrap_or(&completed);
        let mut links = Vec::new();
        for (arm, trigger) in triggers.iter().enumerate() {
            let (mut code, mut goals) = (self.slices[number].clone(), Vec::new());
            substitute(&mut code, |expr| match expr {
                Expr::Match(choice)
                    if Placeholder::of(&choice.expr) == Some(Placeholder::Ending(number)) =>
                {
                    Some((*choice.arms.get(arm)?.body).clone())
                }
                _ => None,
            });
            cut(&mut code, &|expr| word(expr) == Some("leave"));
            substitute(&mut code, |expr| {
                goals.extend(word(expr).map(|word| goal(runtime, word)));
                None
            });
            goals.extend(placeholders(&code).into_iter().filter_map(|placeholder| {
                Some(match placeholder {
                    Placeholder::Step(step) => {
                        let distance = distance(self.position(step));
                        quote!(#private::Goal::Step(#distance))
                    }
                    Placeholder::Exit(exit) if let Some(name) = &self.lowered.exits[exit].goal => {
                        goal(runtime, name)
                    }
                    Placeholder::Exit(_) => {
                        let distance = distance(0);
                        quote!(#private::Goal::Return(#distance))
                    }
                    Placeholder::Ending(_) => return None,
                })
            }));
            // The runtime tells from its links which endings a step has code for.
            goals.extend(goals.is_empty().then(|| goal(runtime, "")));
            links.extend(
                goals
                    .iter()
                    .map(|goal| quote!((#private::Trigger::#trigger, "", #goal))),
            );
        }
        quote!(&[#(#links),*])
    }
}
