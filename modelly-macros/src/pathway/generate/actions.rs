//! The struct and the declaration of each step that is a new action.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;

use super::Plan;
use crate::action::generate::declaration;
use crate::action::parse::{Action, StepContext};
use crate::pathway::Signature;
use crate::pathway::step::StepForm;
use crate::pathway::stored::{self, Shape};
use crate::syntax::{Mistakes, enclose, local};

impl Plan<'_> {
    /// The struct and the declaration of a step that is a new action.
    pub(super) fn action(&self, number: usize, mistakes: &mut Mistakes) -> TokenStream {
        let (
            Signature {
                runtime,
                handle,
                agent,
                ..
            },
            step,
        ) = (self.signature, &self.lowered.steps[number]);
        let private = quote!(#runtime::__private);
        let (StepForm::New(options), Some(ident)) = (&step.form, step.path.get_ident()) else {
            let (path, message) = (
                &step.path,
                "an action with a `then` cannot be a step, since the next line is what follows; take its `then` out",
            );
            return quote_spanned!(step.span()=> const _: () = ::core::assert!(
                !<#path as #private::Declared<#agent>>::OUTLINES[0].has_successor(#private::Trigger::Completed), #message
            ););
        };
        let options = options.iter().map(|(name, value)| {
            let is_plain = !matches!(value, Expr::Closure(_) | Expr::Lit(_));
            let is_function = name == "waits_for" && matches!(value, Expr::Path(_));
            let parameter = ((name == "name" || name == "waits_for") && is_plain && !is_function)
                .then(|| quote!(|#handle|));
            quote!(#name = #parameter #value,)
        });
        let (read, this) = (&self.frames[number].read, local("agent"));
        let (fields, types): (Vec<_>, Vec<_>) = read.iter().cloned().unzip();
        let context = StepContext {
            locals: fields.iter().chain([handle]).cloned().collect(),
            has_block: step.has_block,
        };
        let mut action = Action::parse(
            quote!(#(#options)* agent = #agent, crate = #runtime),
            Some(&context),
            mistakes,
        );
        action.prelude = quote! {
            let #handle = #this;
            #(let #fields = <#types as #private::Lend<{ #private::CopyProbe::<#types>::COPY }>>::lend(&self.#fields);)*
        };
        let shape = Shape {
            path: quote!(Self),
            name: String::new(),
            fields: read
                .iter()
                .map(|(name, ty)| (name.clone(), ty.to_token_stream(), false))
                .collect(),
        };
        let (declared, stored) = (
            declaration(ident, &action),
            stored::generate(runtime, ident, &[shape]),
        );
        let impls = enclose(&quote! {
            #[allow(unused_imports)]
            use #private::NotCopy as _;

            #declared
            #stored

            #[diagnostic::do_not_recommend]
            impl #runtime::bounds::StepOf<#agent> for #ident {}
        });
        let body = if read.is_empty() {
            quote!(;)
        } else {
            quote!({ #(#fields: #types),* })
        };
        let (vis, about) = (
            &self.function.vis,
            format!("A step of `{}`.", self.function.sig.ident),
        );
        let docs = if number == self.opening() {
            quote!(#[doc(hidden)])
        } else {
            quote!(#[doc = #about])
        };
        quote! {
            #docs
            #[allow(non_camel_case_types, dead_code, missing_debug_implementations)]
            #vis struct #ident #body

            #[allow(unused_variables, clippy::used_underscore_binding, clippy::no_effect_underscore_binding)]
            #impls
        }
    }
}
