//! A generic kernel, written out once for each of its types.
//!
//! A static cannot use its function's type parameter, but it can use an alias. So each copy has
//! `type T = …` where the original had `<T>`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, GenericParam, Ident, ItemFn, Result, Token, Type, TypeParam, parse_quote};

pub fn expand(types: TokenStream, function: &ItemFn) -> Result<Vec<ItemFn>> {
    let types = Punctuated::<Type, Token![,]>::parse_terminated.parse2(types)?;
    let parameters: Vec<_> = function.sig.generics.params.iter().collect();
    let ([GenericParam::Type(parameter)], false) = (&parameters[..], types.is_empty()) else {
        let message = "write `#[for_types(f32, u32)]` on a kernel with one type parameter, \
                       such as `fn copy<T: Copy>`";
        return Err(Error::new(function.sig.ident.span(), message));
    };
    types.iter().map(|ty| instance(function, parameter, ty)).collect()
}

fn instance(function: &ItemFn, parameter: &TypeParam, ty: &Type) -> Result<ItemFn> {
    let (name, generics) = (&parameter.ident, &function.sig.generics);
    let mut copy = function.clone();
    copy.sig.generics = Default::default();
    copy.sig = syn::parse2(substitute(copy.sig.to_token_stream(), name, ty))?;
    copy.sig.ident = format_ident!("{}_{}", function.sig.ident, suffix(ty));

    let (bounds, body) = (&generics.where_clause, &function.block.stmts);
    copy.block = parse_quote!({
        #[allow(dead_code)]
        type #name = #ty;
        // The type must meet the bounds that the function gave.
        const _: () = {
            const fn meets_bounds #generics () #bounds {}
            meets_bounds::<#ty>()
        };
        #(#body)*
    });
    Ok(copy)
}

/// `tokens`, with `ty` wherever `name` stood.
fn substitute(tokens: TokenStream, name: &Ident, ty: &Type) -> TokenStream {
    let replace = |tree| match tree {
        TokenTree::Ident(ident) if ident == *name => {
            TokenTree::from(Group::new(Delimiter::None, quote!(#ty)))
        }
        TokenTree::Group(group) => {
            let mut new = Group::new(group.delimiter(), substitute(group.stream(), name, ty));
            new.set_span(group.span());
            new.into()
        }
        other => other,
    };
    tokens.into_iter().map(replace).collect()
}

/// `f16` for `half::f16`, and `f32_4` for `[f32; 4]`.
fn suffix(ty: &Type) -> String {
    let text = ty.to_token_stream().to_string().replace(' ', "");
    let paths = text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let words = paths.filter_map(|path| path.rsplit(':').next()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}
