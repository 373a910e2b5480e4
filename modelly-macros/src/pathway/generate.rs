//! The enum of a pathway, and the code that goes from each step to the next.

mod actions;
mod links;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Expr, ItemFn, parse_quote};

use super::Signature;
use super::lower::{Lowered, lower};
use super::scope::{Frame, frames, free_names};
use super::slice::{after, cut, only_step, substitute};
use super::step::{Placeholder, Step, StepForm};
use super::stored::{self, Shape};
use crate::host::forwarding::{Forwarding, Held};
use crate::syntax::{Mistakes, enclose, last_name, local};

/// A pathway's steps, of which the last is its opening, with the frame of each and the code that follows it.
struct Plan<'a> {
    signature: &'a Signature,
    function: &'a ItemFn,
    lowered: Lowered,
    frames: Vec<Frame>,
    slices: Vec<Expr>,
}

pub fn pathway(signature: &Signature, function: &ItemFn, mistakes: &mut Mistakes) -> TokenStream {
    let mut plan = Plan::new(signature, function, mistakes);
    let mut actions: TokenStream = (0..plan.frames.len())
        .map(|step| plan.action(step, mistakes))
        .collect();
    if !mistakes.is_empty() {
        plan.give_up();
        actions = plan.action(0, &mut Mistakes::default());
    }
    let Signature {
        runtime,
        handle,
        agent,
        arguments,
        output,
        ..
    } = signature;
    let (
        ItemFn {
            attrs, vis, sig, ..
        },
        private,
    ) = (function, quote!(#runtime::__private));
    let (ident, cfgs) = (&sig.ident, crate::syntax::cfgs(attrs));
    let (ended, depth, name) = (local("ended"), local("depth"), ident.unraw().to_string());
    let shapes: Vec<_> = plan.order().map(|step| plan.shape(step)).collect();
    let (variants, with_step) = plan.variants(&shapes);
    let held = plan.order().map(|step| plan.held(step)).collect();
    let forwarding = Forwarding {
        runtime,
        agent: agent.to_token_stream(),
        held,
    };
    let (tables, methods) = (
        forwarding.tables(),
        forwarding.methods(["position", "call_step"]),
    );
    let (arms, first_steps) = (
        plan.order().map(|step| plan.arm(step)),
        plan.links(plan.opening()),
    );
    let (first, stored) = (plan.first(), stored::generate(runtime, ident, &shapes));
    let parameters = arguments.iter().map(|(name, ty)| quote!(#name: #ty));
    let live = quote!(&mut #runtime::Live<'_, #agent>);
    let impls = enclose(&quote! {
        #[allow(unused_imports)]
        use #private::NoHooks as _;

        #tables
        #stored

        impl<__Any> #private::Listable<__Any> for #ident { type Key = __Any; }

        #[diagnostic::do_not_recommend]
        #[allow(unused_variables, clippy::unused_unit)]
        impl #private::Declared<#agent> for #ident {
            const OUTLINES: &'static [#private::Outline] = &#private::open(__OUTLINES, #name, #first_steps);

            #methods

            #with_step

            #[inline(always)]
            fn advance(self, #handle: #live, #ended: #private::Conclusion) -> #private::Flow<Self, (), #agent> {
                #private::Pathway::run(self, #handle, #ended, 0).forget_value()
            }
        }

        #[diagnostic::do_not_recommend]
        impl #private::Pathway<#agent> for #ident {
            type Output = #output;

            // The code is copied and cut short, so lints would be about what the user did not write.
            #[allow(unused, clippy::all, clippy::pedantic)]
            #[inline]
            fn run(self, #handle: #live, #ended: #private::Conclusion, #depth: ::core::primitive::u8) -> #private::Flow<Self, #output, #agent> {
                match self { #(#arms)* }
            }
        }
    });
    quote! {
        #cfgs
        #[doc(hidden)]
        #[allow(non_camel_case_types, private_interfaces, dead_code, missing_debug_implementations, clippy::large_enum_variant)]
        #[must_use = "a pathway does nothing until it is given to `start_action` or `step!`"]
        #vis enum #ident { #variants }

        #(#attrs)*
        #[inline]
        #[allow(unused_variables, clippy::needless_pass_by_value)]
        #vis fn #ident(#(#parameters),*) -> #ident { #first }

        #actions
        #impls
    }
}

fn variant(step: usize) -> Ident {
    format_ident!("Step{step}")
}

fn names(variables: &[(Ident, syn::Type)]) -> Vec<&Ident> {
    variables.iter().map(|(name, _)| name).collect()
}

impl<'a> Plan<'a> {
    fn new(signature: &'a Signature, function: &'a ItemFn, mistakes: &mut Mistakes) -> Self {
        let mut lowered = lower(signature, &function.block, mistakes);
        let value = local("value");
        let mut slices = Vec::new();
        for (number, step) in lowered.steps.iter().enumerate() {
            let name = last_name(&step.path);
            let is_twin = |other: &Step| {
                matches!(
                    (&other.form, &step.form),
                    (StepForm::New(_), StepForm::New(_))
                ) && last_name(&other.path) == name
            };
            if lowered.steps[..number].iter().any(is_twin) {
                mistakes.at(&step.path, format!("there is already a step `{name}`; give this one another name, and add `name = \"{name}\"` to report them as one"));
            }
            slices.push(after(&lowered.body, number, &parse_quote!(#value)).unwrap_or_else(|| {
                mistakes.at(&step.path, "a pathway cannot stop in the middle of an expression; move this step to a `let` of its own");
                parse_quote!({})
            }));
        }
        let cut_short = |slice: &Expr| {
            let mut slice = slice.clone();
            cut(&mut slice, &|_| false);
            slice
        };
        let mut frames = frames(
            signature,
            &lowered,
            &slices.iter().map(cut_short).collect::<Vec<_>>(),
            mistakes,
        );

        let (runtime, ident) = (&signature.runtime, &function.sig.ident);
        let unsaid = parse_quote!(#runtime::__private::opening_priority(<#ident as #runtime::__private::Declared<__Agent>>::OUTLINES));
        let form = StepForm::New(vec![(
            format_ident!("priority"),
            signature.priority.clone().unwrap_or(unsaid),
        )]);
        let path = format_ident!("__opening_of_{}", ident, span = ident.span()).into();
        lowered.steps.push(Step {
            path,
            form,
            has_block: false,
            depth: 0,
            triggers: vec![format_ident!("Spawned")],
        });
        frames.push(Frame {
            read: signature.arguments.clone(),
            carried: Vec::new(),
        });
        slices.push(lowered.body.clone());
        Self {
            signature,
            function,
            lowered,
            frames,
            slices,
        }
    }

    /// Leaves only the opening, with the whole body as its code. One mistake then sets off no others, and
    /// an editor still sees the variables.
    fn give_up(&mut self) {
        let (Signature { runtime, agent, .. }, opening) = (self.signature, self.opening());
        let steps = &self.lowered.steps;
        let mut body = self.lowered.body.clone();
        substitute(&mut body, |expr| match Placeholder::of(expr)? {
            Placeholder::Step(step) => {
                let output = steps[step].output(runtime, agent);
                Some(parse_quote!(::core::option::Option::<#output>::None.unwrap()))
            }
            _ => None,
        });
        self.lowered
            .exits
            .iter_mut()
            .for_each(|exit| exit.suspends = None);
        self.lowered.steps.drain(..opening);
        self.frames.drain(..opening);
        self.slices = vec![body];
    }

    fn opening(&self) -> usize {
        self.lowered.steps.len() - 1
    }

    /// The steps in order of kind.
    fn order(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.opening()).chain(0..self.opening())
    }

    fn position(&self, step: usize) -> usize {
        (step + 1) % self.lowered.steps.len()
    }

    fn shape(&self, step: usize) -> Shape {
        let (variant, path) = (variant(step), &self.lowered.steps[step].path);
        let carried = self.frames[step]
            .carried
            .iter()
            .map(|(name, ty)| (name.clone(), ty.to_token_stream(), false));
        Shape {
            path: quote!(Self::#variant),
            name: format!("#{}", self.position(step)),
            fields: std::iter::once((format_ident!("__step"), path.to_token_stream(), true))
                .chain(carried)
                .collect(),
        }
    }

    /// The variants of the enum, and the method that tells them apart.
    fn variants(&self, shapes: &[Shape]) -> (TokenStream, TokenStream) {
        let variants = self
            .order()
            .zip(shapes)
            .map(|(step, Shape { fields, .. })| {
                let (variant, fields) = (
                    variant(step),
                    fields.iter().map(|(name, ty, _)| quote!(#name: #ty)),
                );
                quote!(#[doc(hidden)] #variant { #(#fields),* })
            });
        let go = local("go");
        let steps = self
            .order()
            .zip(shapes)
            .map(|(step, Shape { fields, .. })| {
                let (variant, names) = (variant(step), fields.iter().map(|(name, ..)| name));
                let whole = quote!(Self::#variant { #(#names),* });
                if step == self.opening() {
                    quote!(Self::#variant { .. } => {})
                } else {
                    quote!(#whole => #go(#whole),)
                }
            });
        let with_step = quote! {
            #[inline(always)]
            #[allow(clippy::all, clippy::pedantic)]
            fn with_step(self, #go: impl ::core::ops::FnOnce(Self)) {
                match self { #(#steps)* }
            }
        };
        (quote!(#(#variants,)*), with_step)
    }

    fn held(&self, number: usize) -> Held {
        let (step, variant, action) = (
            &self.lowered.steps[number],
            variant(number),
            local("action"),
        );
        let (depth, links) = (step.depth, self.links(number));
        Held {
            pattern: quote!(Self::#variant { __step: #action, .. }),
            ty: step.path.to_token_stream(),
            span: step.span(),
            listed: last_name(&step.path),
            step: (number != self.opening()).then(|| quote!((#depth, #links))),
        }
    }

    /// The pathway at a step, made of the variables in scope. An action that is declared elsewhere is
    /// evaluated if the step `is_new`, and is otherwise in `__step`.
    fn state(&self, number: usize, is_new: bool) -> TokenStream {
        let (Step { path, form, .. }, Frame { read, carried }) =
            (&self.lowered.steps[number], &self.frames[number]);
        let (ident, variant, read, carried) = (
            &self.function.sig.ident,
            variant(number),
            names(read),
            names(carried),
        );
        let action = match form {
            StepForm::New(_) => quote!(#path { #(#read),* }),
            StepForm::Action(value) | StepForm::Call(value) if is_new => value.to_token_stream(),
            _ => quote!(__step),
        };
        quote!(#ident::#variant { __step: #action, #(#carried),* })
    }

    /// What the pathway's function returns. With no code before its first step, that is the step itself.
    fn first(&self) -> TokenStream {
        let mut code = self.slices[self.opening()].clone();
        cut(&mut code, &|_| false);
        let needs_no_agent = |&step: &usize| {
            let step = &self.lowered.steps[step];
            let names = free_names(self.signature, &self.lowered, &[], step.expressions());
            matches!(step.form, StepForm::New(_))
                || !names.contains(&self.signature.handle.unraw().to_string())
        };
        self.state(
            only_step(&code)
                .filter(needs_no_agent)
                .unwrap_or(self.opening()),
            true,
        )
    }

    /// The arm of `run` that goes on from a step.
    fn arm(&self, number: usize) -> TokenStream {
        let (
            Step {
                path, form, depth, ..
            },
            Frame { read, carried },
        ) = (&self.lowered.steps[number], &self.frames[number]);
        let Signature {
            runtime, handle, ..
        } = self.signature;
        let (private, value, ended, callers) = (
            quote!(#runtime::__private),
            local("value"),
            local("ended"),
            local("depth"),
        );
        let mut code = self.slices[number].clone();
        cut(&mut code, &|_| false);
        substitute(&mut code, |expr| {
            Some(Expr::Verbatim(match Placeholder::of(expr)? {
                Placeholder::Step(step) => {
                    let state = self.state(step, true);
                    quote!({ return #private::Flow::Next(#state); })
                }
                Placeholder::Ending(_) => quote!(#ended.trigger),
                Placeholder::Exit(exit) => match &self.lowered.exits[exit] {
                    super::step::Exit { goal: None, .. } => quote!(#private::Flow::Done(#value)),
                    super::step::Exit { suspends, .. } => {
                        let state = suspends.map(|step| self.state(step, false));
                        let state = state.map_or(quote!(None), |state| quote!(Some(#state)));
                        quote!(#private::Flow::Left(::core::option::Option::#state, #value))
                    }
                },
            }))
        });
        let (variant, read, carried, again) = (
            variant(number),
            names(read),
            names(carried),
            self.state(number, false),
        );
        let unpack = match form {
            StepForm::New(_) => quote!(let #path { #(mut #read),* } = __step; let #value = ();),
            StepForm::Action(_) => quote!(let #value = ();),
            StepForm::Call(_) => quote! {
                let #value = match #private::Pathway::run(__step, #handle, #ended, #callers + #depth) {
                    #private::Flow::Done(#value) => #value,
                    #private::Flow::Next(__step) => return #private::Flow::Next(#again),
                    #private::Flow::Left(__step, #value) => return #private::Flow::Left(__step.map(|__step| #again), #value),
                };
            },
        };
        quote!(Self::#variant { __step, #(mut #carried),* } => { #unpack #code })
    }
}
