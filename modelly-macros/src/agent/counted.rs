//! `#[count]`: a census for each marked field.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use crate::host::Host;
use crate::syntax::{Limit, Marked, Mistakes, cfgs, checked, local};

/// The type that holds the censuses, and its definition.
pub fn generate(
    host: &Host,
    mut fields: Vec<Marked>,
    mistakes: &mut Mistakes,
) -> (TokenStream, TokenStream) {
    Limit::COUNTED.apply(&mut fields, |marked| &marked.mark, mistakes);
    let fields = of_distinct_types(fields, mistakes);
    if fields.is_empty() {
        return (quote!(()), TokenStream::new());
    }
    let Host {
        runtime,
        ident: agent_type,
        ..
    } = host;
    let private = quote!(#runtime::__private);
    let (agent, kind, all) = (local("agent"), local("kind"), local("all"));
    let subscriptions = local("subscriptions");

    let [mut censuses, mut opens, mut closes, mut impls] = [const { Vec::new() }; 4];
    for (position, Marked { member, field, .. }) in fields.iter().enumerate() {
        let (census, value, position) = (
            format_ident!("field_{position}"),
            format_ident!("__Counted{position}"),
            Literal::usize_unsuffixed(position),
        );
        let cfgs = cfgs(&field.attrs);
        let alias = checked(runtime, &value, "check_countable", &field.ty);
        censuses.push(quote!(#cfgs #census: #private::Census<#value>));
        opens.push(quote!(#cfgs <#value as #runtime::bounds::Counted<#agent_type>>::open(&mut self.#census, #agent);));
        closes.push(quote! {
            #cfgs <#value as #runtime::bounds::Counted<#agent_type>>::close(&mut self.#census, #agent, #kind, #subscriptions);
        });
        impls.push(quote! {
            #cfgs #alias

            #cfgs
            #[doc(hidden)]
            #[diagnostic::do_not_recommend]
            impl #runtime::bounds::Counted<#agent_type> for #value {
                const FIELD: ::core::primitive::u8 = #position;

                #[inline(always)]
                fn of(#agent: &#agent_type) -> &Self { &#agent.#member }

                #[inline(always)]
                fn census(#all: &__Censuses) -> &#private::Census<Self> { &#all.#census }
            }
        });
    }
    let definition = quote! {
        #[derive(::core::clone::Clone, ::core::default::Default)]
        pub struct __Censuses { #(#censuses,)* }

        impl #private::Censuses<#agent_type> for __Censuses {
            const ANY: ::core::primitive::bool = true;

            #[inline(always)]
            fn open(&mut self, #agent: &#agent_type) { #(#opens)* }

            #[inline(always)]
            fn close(
                &mut self,
                #agent: ::core::option::Option<&#agent_type>,
                #kind: ::core::primitive::u16,
                #subscriptions: &mut #private::Subscriptions,
            ) {
                #(#closes)*
            }
        }

        #(#impls)*
    };
    (quote!(__Censuses), definition)
}

/// `count_where` finds the field by the type of the value.
fn of_distinct_types(fields: Vec<Marked>, mistakes: &mut Mistakes) -> Vec<Marked> {
    // Fields under different `cfg`s may never exist together.
    let spelling = |Marked { field, .. }: &Marked| {
        let (cfgs, ty) = (cfgs(&field.attrs), &field.ty);
        quote!(#cfgs #ty).to_string()
    };
    let mut distinct: Vec<Marked> = Vec::new();
    for marked in fields {
        if distinct
            .iter()
            .any(|earlier| spelling(earlier) == spelling(&marked))
        {
            let message = "two counted fields have this type, so `count_where` could not tell them \
                           apart; give one an enum of its own";
            mistakes.at(&marked.field.ty, message);
        } else {
            distinct.push(marked);
        }
    }
    distinct
}
