//! An agent's enum of actions and a pathway's enum of steps both forward to the one that they hold.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use crate::syntax::{local, located_at};

/// One variant of such an enum.
pub struct Held {
    /// A pattern that binds what it holds to the local `action`.
    pub pattern: TokenStream,
    pub ty: TokenStream,
    pub span: Span,
    pub listed: String,
    /// For a step, the `step` of its `ListEntry`.
    pub step: Option<TokenStream>,
}

pub struct Forwarding<'a> {
    pub runtime: &'a TokenStream,
    pub agent: TokenStream,
    pub held: Vec<Held>,
}

impl Forwarding<'_> {
    /// Every use of an undeclared action fails at one span, so that rustc reports it once.
    pub fn declared(&self, Held { ty, span, .. }: &Held, item: impl ToTokens) -> TokenStream {
        let Self { runtime, agent, .. } = self;
        let declared = located_at(quote!(#runtime::__private::Declared<#agent>), *span);
        quote_spanned!(*span=> <#ty as #declared>::#item)
    }

    /// The constants `__FIRSTS`, with the first kind of each variant, and `__COUNT` and `__OUTLINES`.
    pub fn tables(&self) -> TokenStream {
        let (Self { runtime, agent, .. }, count) = (self, self.held.len());
        let private = quote!(#runtime::__private);
        let outlines = self
            .held
            .iter()
            .map(|held| self.declared(held, quote!(OUTLINES)));
        let entries = self.held.iter().zip(outlines.clone()).map(
            |(
                Held {
                    ty, listed, step, ..
                },
                outlines,
            )| {
                let step = step
                    .as_ref()
                    .map_or(quote!(None), |step| quote!(Some(#step)));
                quote!(#private::ListEntry {
                    outlines: #outlines,
                    listed: #listed,
                    has_hooks: #private::ActionProbe::<#ty, #agent>::EXISTS,
                    step: ::core::option::Option::#step,
                })
            },
        );
        quote! {
            const __FIRSTS: [::core::primitive::u16; #count + 1] = #private::first_kinds(&[#(#outlines),*]);
            const __COUNT: ::core::primitive::usize = __FIRSTS[#count] as ::core::primitive::usize;
            const __OUTLINES: [#private::Outline; __COUNT] = #private::flatten(&[#(#entries),*]);
        }
    }

    fn dispatch(&self, arm: impl Fn(usize, &Held) -> TokenStream) -> TokenStream {
        let patterns = self.held.iter().map(|held| &held.pattern);
        let arms = self
            .held
            .iter()
            .enumerate()
            .map(|(position, held)| arm(position, held));
        // A reference to an empty enum cannot be matched.
        let matched = if self.held.is_empty() {
            quote!(*self)
        } else {
            quote!(self)
        };
        quote!(match #matched { #(#patterns => #arms,)* })
    }

    /// The methods that both traits have. Two differ in name: that which gives the kind, and that which
    /// calls a hook.
    pub fn methods(&self, [kind, call]: [&str; 2]) -> TokenStream {
        let Self {
            runtime,
            agent: agent_type,
            ..
        } = self;
        let (action, agent, extra) = (local("action"), local("agent"), local("extra"));
        let (live, private) = (
            quote!(#runtime::Live<'_, #agent_type>),
            quote!(#runtime::__private),
        );
        let [boolean, number, short, unit] = [
            quote!(::core::primitive::bool),
            quote!(::core::primitive::f64),
            quote!(::core::primitive::u16),
            quote!(()),
        ];
        let drawn = quote!(::core::result::Result<#private::Sampled, #runtime::BadParameter>);
        let destination = quote!(::core::option::Option<#private::Destination>);
        let label = quote!(::core::option::Option<::core::primitive::u32>);
        let context =
            quote!(&impl #runtime::Context<Model = <#agent_type as #private::Member>::Model>);
        let (rng, request) = (
            Some(quote!(&mut #runtime::Rng)),
            Some(quote!(&mut #private::Request)),
        );
        let methods = [
            ("destination", context, None, &destination),
            ("label", quote!(&#live), None, &label),
            ("priority", quote!(&#live), None, &number),
            ("interruptible", quote!(&#live), None, &boolean),
            ("can_start", quote!(&#live), None, &boolean),
            ("can_complete", quote!(&#live), None, &boolean),
            ("preempts", quote!(&#live), None, &boolean),
            (
                "is_ready",
                quote!(&#runtime::View<'_, #agent_type>),
                None,
                &boolean,
            ),
            ("draw_duration", quote!(&#live), rng.clone(), &drawn),
            ("draw_patience", quote!(&#live), rng, &drawn),
            ("needs", quote!(&#live), request.clone(), &unit),
            ("releases", quote!(&#live), request, &unit),
            (
                "follow",
                quote!(&mut #live),
                Some(quote!(#private::Trigger)),
                &boolean,
            ),
        ];
        let forwarded = methods.map(|(name, handle, extra_type, output)| {
            let name = format_ident!("{name}");
            let argument = extra_type.as_ref().map(|_| &extra);
            let parameter = extra_type.map(|extra_type| quote!(#extra: #extra_type));
            let body = self.dispatch(|_, held| {
                let method = self.declared(held, &name);
                quote!(#method(#action, #agent, #argument))
            });
            quote! {
                #[inline(always)]
                fn #name(&self, #agent: #handle, #parameter) -> #output { #body }
            }
        });
        let [kind, call] = [kind, call].map(|name| Ident::new(name, Span::call_site()));
        let kinds = self.dispatch(|position, held| {
            let own = self.declared(held, quote!(position));
            quote!(#own(#action) + const { __FIRSTS[#position] })
        });
        let innermost = self.dispatch(|_, held| {
            let innermost = self.declared(held, quote!(innermost));
            quote!(#innermost(#action))
        });
        let calls = self.dispatch(|_, held| {
            let (ty, step) = (&held.ty, self.declared(held, quote!(call_step)));
            quote!({
                #step(#action, #agent, #extra);
                #private::ActionProbe::<#ty, #agent_type>::call(#action, #agent, #extra);
            })
        });
        let evicted = self.held.iter().enumerate().map(|(position, held)| {
            let evicted = self.declared(held, quote!(evicted));
            quote!(#position => #evicted(#extra - __FIRSTS[#position], #agent))
        });
        quote! {
            #(#forwarded)*

            #[inline(always)]
            fn #kind(&self) -> #short { #kinds }

            #[inline(always)]
            fn innermost(&self) -> &dyn ::core::any::Any { #innermost }

            #[inline(always)]
            fn #call(&mut self, #agent: &mut #live, #extra: #private::Hook) { #calls }

            fn evicted(#extra: #short, #agent: &mut #live) -> #boolean {
                match #private::member_of(&__FIRSTS, #extra) { #(#evicted,)* _ => false }
            }
        }
    }
}
