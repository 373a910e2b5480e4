//! `#[pathway]`: a function with steps in it, as an enum with a variant for each.
//!
//! 1. `lower` rewrites the body so that each step is a placeholder, each loop around one is a plain `loop`,
//!    and each jump has a label.
//! 2. `slice` makes, for each step, the code from there up to the steps that can come next.
//! 3. `scope` finds which variables each of those slices needs, and `types` what their types are.
//! 4. `generate` writes the enum, and `stored` how it is copied and saved.
//!
//! The code between steps is copied into each slice that reaches it. So it keeps its own scopes, and
//! rustc checks it as it was written.

mod generate;
mod lower;
mod scope;
mod slice;
mod step;
mod stored;
mod types;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Expr, FnArg, GenericArgument, ItemFn, Pat, PathArguments, ReturnType, Type, parse_quote,
};

use crate::syntax::{Mistakes, Options, Style};

const OPTIONS: &[(&str, &str)] = &[("priority", "priority = 1"), ("crate", "crate = ::renamed")];

/// What the function's attribute and signature say.
struct Signature {
    runtime: TokenStream,
    priority: Option<Expr>,
    /// The first parameter, and the type of agent in it.
    handle: Ident,
    agent: Type,
    arguments: Vec<(Ident, Type)>,
    output: Type,
}

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let function = syn::parse2::<ItemFn>(item.clone()).map_err(|error| {
        if syn::parse2::<syn::DeriveInput>(item.clone()).is_ok() {
            return syn::Error::new_spanned(
                &item,
                "`#[pathway]` goes above a function; for a struct, write `#[action]`",
            );
        }
        error
    });
    let parsed = (mistakes.keep(function)).and_then(|function| {
        Some((
            Signature::parse(options, &function, &mut mistakes)?,
            function,
        ))
    });
    let generated = parsed.map_or(item, |(signature, function)| {
        generate::pathway(&signature, &function, &mut mistakes)
    });
    quote!(#mistakes #generated)
}

impl Signature {
    fn parse(options: TokenStream, function: &ItemFn, mistakes: &mut Mistakes) -> Option<Self> {
        let mut options = Options::parse(options, Style::Equals, OPTIONS, mistakes);
        let (priority, runtime, signature) =
            (options.value("priority"), options.runtime, &function.sig);
        if !signature.generics.params.is_empty() || signature.asyncness.is_some() {
            mistakes.at(
                signature,
                "a pathway is a plain function, neither generic nor `async`",
            );
            return None;
        }
        let mut arguments = Vec::new();
        for input in &signature.inputs {
            if let FnArg::Typed(typed) = input
                && let Pat::Ident(name) = &*typed.pat
            {
                arguments.push((name.ident.clone(), (*typed.ty).clone()));
            } else {
                mistakes.at(
                    input,
                    "give this parameter a plain name, as in `patient: &mut Live<Patient>`",
                );
                return None;
            }
        }
        let Some(agent) = arguments.first().and_then(|(_, ty)| agent_in(ty)) else {
            let blamed = (signature.inputs.first())
                .map_or(signature.ident.to_token_stream(), ToTokens::to_token_stream);
            mistakes.at(blamed, "the first parameter of a pathway is its agent, as in `patient: &mut Live<Patient>`");
            return None;
        };
        let (handle, _) = arguments.remove(0);
        if let Some((_, borrow)) = arguments.iter().find(|(_, ty)| types::borrows(ty)) {
            mistakes.at(borrow, "a pathway outlasts its caller, so it cannot borrow; pass an `Id`, an index or a copy");
            return None;
        }
        let output = match &signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        Some(Self {
            runtime,
            priority,
            handle,
            agent,
            arguments,
            output,
        })
    }
}

/// `A` of `&mut Live<A>`.
fn agent_in(ty: &Type) -> Option<Type> {
    let Type::Reference(reference) = ty else {
        return None;
    };
    let (Some(_), Type::Path(live)) = (reference.mutability, &*reference.elem) else {
        return None;
    };
    let PathArguments::AngleBracketed(generics) = &live.path.segments.last()?.arguments else {
        return None;
    };
    generics.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(agent) => Some(agent.clone()),
        _ => None,
    })
}
