//! `#[parameters]`: a struct of settings, or an enum of choices for one of them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Expr, ExprGroup, ExprLit, ExprRepeat, ExprUnary, Field,
    Fields, Ident, Lit, LitFloat,
};

use crate::syntax::{Mistakes, Options, Style, cfgs, local};

const OPTIONS: &[(&str, &str)] = &[("crate", "crate = ::renamed")];
const FIELD_OPTIONS: &[(&str, &str)] = &[("default", "default = 3"), ("range", "range = 1..=10")];

pub fn expand(
    options: TokenStream,
    item: &mut DeriveInput,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let runtime = Options::parse(options, Style::Equals, OPTIONS, mistakes).runtime;
    let api = quote!(#runtime::experiment);
    let fields = match &mut item.data {
        Data::Enum(data) => return choices(&api, &item.ident, data, mistakes),
        Data::Struct(data) => &mut data.fields,
        Data::Union(_) => unreachable!("it was refused"),
    };
    if let Fields::Unnamed(fields) = &fields {
        mistakes.at(fields, "parameters need names; write a struct with braces");
    }
    let settings = fields
        .iter_mut()
        .filter_map(|field| Setting::take(field, mistakes));
    let settings: Vec<_> = settings.collect();
    if settings.len() < fields.len() {
        return TokenStream::new();
    }
    settings_impls(&api, item, &settings)
}

struct Setting {
    ident: Ident,
    field: Field,
    default: TokenStream,
    range: Option<Expr>,
}

impl Setting {
    /// Strips `#[parameter(..)]` from the field.
    fn take(field: &mut Field, mistakes: &mut Mistakes) -> Option<Self> {
        let ours = field
            .attrs
            .extract_if(.., |mark| mark.path().is_ident("parameter"));
        let lists: Vec<_> = ours
            .filter_map(|mark| Some(mark.meta.require_list().ok()?.tokens.clone()))
            .collect();
        let ident = field.ident.clone()?;
        let mut options =
            Options::parse(quote!(#(#lists),*), Style::Equals, FIELD_OPTIONS, mistakes);
        if options.is_missing("default") {
            let advice = "write `#[parameter(default = ..)]` above it";
            (options.mistakes).at(&ident, format!("`{ident}` needs a default; {advice}"));
        }
        let ty = field.ty.to_token_stream().to_string().replace(' ', "");
        let is_float = ty.trim_start_matches("Vec<").trim_end_matches('>') == "f64";
        let [default, range] = ["default", "range"].map(|name| {
            let mut value = options.value(name)?;
            if is_float {
                make_floats(&mut value);
            }
            Some(value)
        });
        let default = default.map_or(quote!(::core::unreachable!()), |value| owned(&value));
        Some(Self {
            ident,
            default,
            range,
            field: field.clone(),
        })
    }
}

/// Lets a string stand for a `String` or a `PathBuf`, and an array for a `Vec`.
fn owned(value: &Expr) -> TokenStream {
    match value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => quote_spanned!(text.span()=> ::core::convert::From::from(#text)),
        Expr::Array(array) => {
            let items = array.elems.iter().map(owned);
            quote_spanned!(array.span()=> ::std::vec::Vec::from([#(#items),*]))
        }
        Expr::Repeat(repeat) => {
            let (item, length) = (owned(&repeat.expr), &repeat.len);
            quote_spanned!(repeat.span()=> ::std::vec![#item; #length])
        }
        other => other.to_token_stream(),
    }
}

/// Rewrites a whole number, or those in a range or an array, as an `f64` would have them.
fn make_floats(value: &mut Expr) {
    match value {
        Expr::Lit(ExprLit { lit, .. }) => {
            if let Lit::Int(whole) = lit
                && whole.suffix().is_empty()
            {
                let digits = format!("{}.0", whole.base10_digits());
                *lit = Lit::Float(LitFloat::new(&digits, whole.span()));
            }
        }
        Expr::Unary(ExprUnary { expr, .. })
        | Expr::Group(ExprGroup { expr, .. })
        | Expr::Repeat(ExprRepeat { expr, .. }) => {
            make_floats(expr);
        }
        Expr::Array(array) => array.elems.iter_mut().for_each(make_floats),
        Expr::Range(range) => {
            let ends = range.start.iter_mut().chain(&mut range.end);
            ends.for_each(|end| make_floats(end));
        }
        _ => {}
    }
}

fn settings_impls(api: &TokenStream, item: &DeriveInput, settings: &[Setting]) -> TokenStream {
    let (defaults, value, ident) = (local("defaults"), local("value"), &item.ident);
    let [mut initial, mut described, mut read, mut checks] = [const { Vec::new() }; 4];
    for Setting {
        ident,
        field,
        default,
        range,
    } in settings
    {
        let (ty, cfgs, help) = (&field.ty, cfgs(&field.attrs), documentation(&field.attrs));
        let name = ident.unraw().to_string();
        let parameter = quote_spanned!(ty.span()=> <#ty as #api::Parameter>);
        if let Some(range) = range {
            checks.push(quote_spanned! {range.span()=>
                #cfgs const _: () = ::core::assert!(#parameter::KIND.innermost().is_numeric(), "only a number or a list of numbers can have a `range`");
            });
        }
        let range = range.as_ref().map_or(quote!(..), ToTokens::to_token_stream);
        initial.push(quote!(#cfgs #ident: #default));
        described
            .push(quote!(#cfgs #api::Field::new::<#ty>(#name, #help, &#defaults.#ident, #range)));
        read.push(quote!(#cfgs #ident: #parameter::from_value(#value(#name))));
    }
    let about = Some(documentation(&item.attrs)).filter(|about| !about.is_empty());
    let about = about.unwrap_or_else(|| ident.unraw().to_string());
    quote! {
        #(#checks)*

        #[automatically_derived]
        #[allow(unreachable_code, clippy::unreadable_literal)]
        impl ::core::default::Default for #ident {
            fn default() -> Self {
                Self { #(#initial,)* }
            }
        }

        #[allow(unused_variables, clippy::unreadable_literal)]
        impl #api::Parameters for #ident {
            const ABOUT: &'static ::core::primitive::str = #about;
            const VERSION: &'static ::core::primitive::str = match ::core::option_env!("CARGO_PKG_VERSION") {
                ::core::option::Option::Some(version) => version,
                ::core::option::Option::None => "",
            };

            fn fields() -> ::std::vec::Vec<#api::Field> {
                let #defaults = <Self as ::core::default::Default>::default();
                ::std::vec![#(#described),*]
            }

            fn from_values<'v>(#value: impl ::core::ops::Fn(&::core::primitive::str) -> &'v #api::Value) -> Self {
                Self { #(#read,)* }
            }
        }
    }
}

fn choices(
    api: &TokenStream,
    ident: &Ident,
    data: &DataEnum,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let [mut names, mut written, mut read] = [const { Vec::new() }; 3];
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            mistakes.at(
                &variant.fields,
                "a choice holds no data; make this a parameter of its own",
            );
            return TokenStream::new();
        }
        let (cfgs, variant) = (cfgs(&variant.attrs), &variant.ident);
        let name = variant.unraw().to_string();
        names.push(quote!(#cfgs #name));
        written.push(quote!(#cfgs Self::#variant {} => #name));
        read.push(quote!(#cfgs #name => Self::#variant {}));
    }
    let value = local("value");
    quote! {
        impl #api::Parameter for #ident {
            const KIND: #api::Kind = #api::Kind::Choice(&[#(#names),*]);
            type RangeEnd = Self;

            fn written(&self) -> ::std::string::String {
                ::std::string::String::from(match *self { #(#written,)* })
            }

            fn from_value(#value: &#api::Value) -> Self {
                match ::std::string::ToString::to_string(#value).as_str() {
                    #(#read,)*
                    _ => ::core::unreachable!("the value was checked"),
                }
            }
        }
    }
}

/// The lines of a doc comment.
fn documentation(attributes: &[Attribute]) -> String {
    let docs = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(line),
            ..
        }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}
