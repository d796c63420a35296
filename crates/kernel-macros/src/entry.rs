//! The `extern "ptx-kernel"` entry that wraps a kernel, and the notes that describe its signature.

use kernel_abi::header::{KERNEL, PARAMETER, Passing};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, FnArg, ItemFn, Pat, Result, ReturnType, Type, ext::IdentExt, spanned::Spanned};

/// One Rust parameter, as the entry takes it and passes it on.
struct Parameter {
    declaration: TokenStream,
    argument: TokenStream,
    note: TokenStream,
    /// Items that make rustc say more about its type.
    probes: TokenStream,
}

pub fn expand(function: &ItemFn) -> Result<TokenStream> {
    check_signature(function)?;
    let name = &function.sig.ident;
    let plain_name = name.unraw().to_string();
    let parameters = function.sig.inputs.iter().enumerate();
    let parameters = parameters
        .map(|(i, input)| parameter(&plain_name, i, input))
        .collect::<Result<Vec<_>>>()?;
    let declarations = parameters.iter().map(|p| &p.declaration);
    let arguments = parameters.iter().map(|p| &p.argument);
    let notes = parameters.iter().map(|p| &p.note);
    let probes = parameters.iter().map(|p| &p.probes);

    let symbol = format!("{}{plain_name}", kernel_abi::symbol!(entry_prefix));
    let span = name.span().unwrap();
    let place = format!("{} {}", span.line(), span.file().replace('\\', "/"));
    Ok(quote_spanned! {name.span()=>
        const _: () = {
            #[unsafe(export_name = #symbol)]
            unsafe extern "ptx-kernel" fn __entry(#(#declarations),*) {
                unsafe { #name(#(#arguments),*) }
            }
            ::kernel_runtime::note!(word(#KERNEL).word(#plain_name).word(#place) #(#notes)*);
            #(#probes)*
        };
    })
}

pub fn check_signature(function: &ItemFn) -> Result<()> {
    let signature = &function.sig;
    if signature.unsafety.is_none() {
        let message =
            "a kernel must be an `unsafe fn`: whoever launches it vouches for its arguments";
        return Err(Error::new(signature.fn_token.span, message));
    }
    if let ReturnType::Type(_, returned) = &signature.output {
        let message = "a kernel cannot return a value: write results through a `*mut` parameter";
        return Err(Error::new_spanned(returned, message));
    }
    if !signature.generics.params.is_empty() {
        let message = "a generic kernel needs a list of its types. \
                       Above `#[kernel]`, write `#[kernel_support::for_types(f32, u32)]`";
        return Err(Error::new_spanned(&signature.generics, message));
    }
    if !signature.ident.to_string().is_ascii() {
        let message = "a kernel's name must be ASCII, since PTX allows no other letters";
        return Err(Error::new(signature.ident.span(), message));
    }
    Ok(())
}

fn parameter(kernel: &str, index: usize, input: &FnArg) -> Result<Parameter> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a kernel cannot be a method"));
    };
    let name = match &*input.pat {
        Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        _ => format!("arg{index}"),
    };
    let value = format_ident!("__arg{index}");
    let len = format_ident!("__len{index}");
    let ty = ungrouped(&input.ty);
    let mut declaration = quote!(#value: #ty);
    let mut argument = quote!(#value);

    let (passing, element) = match ty {
        Type::Reference(reference) if reference.mutability.is_some() => {
            let message = "a kernel cannot take `&mut`: every thread gets the same arguments, and \
                           `&mut` promises that there is only one. Take a `*mut` pointer instead";
            return Err(Error::new_spanned(ty, message));
        }
        Type::Reference(reference) => match ungrouped(&reference.elem) {
            // As in rust-cuda, a slice travels as a pointer and a length.
            Type::Slice(slice) => {
                let element = &*slice.elem;
                declaration = quote!(#value: *const #element, #len: usize);
                argument = quote!(::core::slice::from_raw_parts(#value, #len));
                (Passing::Slice { writable: false }, element)
            }
            element => (Passing::Pointer { writable: false }, element),
        },
        Type::Ptr(pointer) => {
            (Passing::Pointer { writable: pointer.mutability.is_some() }, &*pointer.elem)
        }
        other => {
            let carrier = quote_spanned! {ty.span()=>
                ::kernel_runtime::note::Carrier<#ty, { ::core::mem::align_of::<#ty>() > 16 }>
            };
            declaration = quote!(#value: #carrier);
            argument =
                quote_spanned!(ty.span()=> ::kernel_runtime::note::argument::<#ty, _>(#value));
            (Passing::Value, other)
        }
    };
    let passing = passing.word();
    let note = quote!(.line().word(#PARAMETER).word(#name).word(#passing).describe::<#element>());
    let layout = type_probe(&format!("{kernel}_{index}"), element);
    let check = format_ident!("__has_c_layout_{index}");
    // This lint finds a type with no `repr(C)` at any depth. The builder puts it in its own words.
    let probes = quote_spanned! {element.span()=>
        #layout
        #[warn(warnings, improper_ctypes)]
        #[allow(dead_code, clashing_extern_declarations)]
        unsafe extern "C" {
            fn #check(_: *const #element);
        }
    };
    Ok(Parameter { declaration, argument, note, probes })
}

/// A static from which the builder learns the fields of `ty`, and a public path to it.
pub fn type_probe(key: &str, ty: &Type) -> TokenStream {
    let name = format_ident!("{}{key}", kernel_abi::symbol!(type_prefix));
    quote! {
        #[used]
        #[allow(warnings)]
        static #name: ::kernel_runtime::note::Probe<#ty> = ::kernel_runtime::note::Probe(::core::marker::PhantomData);
    }
}

/// Looks through the invisible brackets that `macro_rules!` puts around a `$type`.
pub fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        _ => ty,
    }
}
