//! The `extern "ptx-kernel"` entry that wraps a kernel, and the notes that describe its signature.

use crate::safe_entry::{self, Side};
use kernel_abi::header::{KERNEL, PARAMETER, Passing};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, FnArg, Ident, ItemFn, Pat, Result, ReturnType, Type};
use syn::{ext::IdentExt, spanned::Spanned};

/// One Rust parameter, as the entry takes it and passes it on.
struct Parameter {
    declaration: TokenStream,
    argument: TokenStream,
    described: Described,
}

/// What tells the builder of one parameter.
pub struct Described {
    pub note: TokenStream,
    /// Items that make rustc say more about its type.
    pub probes: TokenStream,
}

pub fn expand(hints: TokenStream, function: &ItemFn, side: Side) -> Result<TokenStream> {
    check_signature(function)?;
    if function.sig.unsafety.is_none() {
        return safe_entry::expand(hints, function, side);
    }
    if let Some(first) = hints.into_iter().next().filter(|first| first.to_string() == "requires") {
        let message = "only the launch of a safe kernel is checked against `requires`";
        return Err(Error::new_spanned(first, message));
    }
    match side {
        Side::Device => unsafe_entry(function),
        Side::Host => Ok(TokenStream::new()),
    }
}

fn unsafe_entry(function: &ItemFn) -> Result<TokenStream> {
    let name = &function.sig.ident;
    let plain_name = name.unraw().to_string();
    let parameters = function.sig.inputs.iter().enumerate();
    let parameters = parameters
        .map(|(i, input)| parameter(&plain_name, i, input))
        .collect::<Result<Vec<_>>>()?;
    let declarations = parameters.iter().map(|p| &p.declaration);
    let arguments = parameters.iter().map(|p| &p.argument);
    let notes = parameters.iter().map(|p| &p.described.note);
    let probes = parameters.iter().map(|p| &p.described.probes);

    let symbol = format!("{}{plain_name}", kernel_abi::symbol!(entry_prefix));
    let first = first_note(name);
    Ok(quote_spanned! {name.span()=>
        const _: () = {
            #[unsafe(export_name = #symbol)]
            unsafe extern "ptx-kernel" fn __entry(#(#declarations),*) {
                unsafe { #name(#(#arguments),*) }
            }
            ::kernel_runtime::note!(#first #(#notes)*);
            #(#probes)*
        };
    })
}

/// The line that starts a kernel's note.
pub fn first_note(name: &Ident) -> TokenStream {
    let (plain_name, span) = (name.unraw().to_string(), name.span().unwrap());
    let place = format!("{} {}", span.line(), span.file().replace('\\', "/"));
    quote!(word(#KERNEL).word(#plain_name).word(#place))
}

/// The same place, in code that counts as the macro's: lints pass over it, and errors point there.
pub fn ours(place: Span) -> Span {
    Span::call_site().located_at(place)
}

fn check_signature(function: &ItemFn) -> Result<()> {
    let signature = &function.sig;
    if let ReturnType::Type(_, returned) = &signature.output {
        let message = match signature.unsafety {
            Some(_) => "a kernel cannot return a value: write results through a `*mut` parameter",
            None => "a kernel cannot return a value: write results to an output",
        };
        return Err(Error::new_spanned(returned, message));
    }
    if let Some(lifetime) = signature.generics.lifetimes().next() {
        let message = "a kernel cannot name a lifetime. To swap two tiles, write `(a, b) = (b, a)`";
        return Err(Error::new_spanned(lifetime, message));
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

/// A parameter that is a pattern gets a name from its place.
pub fn name_of(index: usize, pattern: &Pat) -> Ident {
    match pattern {
        Pat::Ident(pattern) => pattern.ident.clone(),
        _ => format_ident!("arg{index}"),
    }
}

fn parameter(kernel: &str, index: usize, input: &FnArg) -> Result<Parameter> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a kernel cannot be a method"));
    };
    let name = name_of(index, &input.pat).unraw().to_string();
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
            let carrier;
            (carrier, argument) = carried(&value, ty);
            declaration = quote!(#value: #carrier);
            (Passing::Value, other)
        }
    };
    let described = describe(kernel, index, &name, passing, element);
    Ok(Parameter { declaration, argument, described })
}

/// The type in which the entry takes a `ty` by value, and how to get it out of `value`.
pub fn carried(value: &Ident, ty: &Type) -> (TokenStream, TokenStream) {
    let carrier = quote_spanned! {ty.span()=>
        ::kernel_runtime::note::Carrier<#ty, { ::core::mem::align_of::<#ty>() > 16 }>
    };
    (carrier, quote_spanned!(ty.span()=> ::kernel_runtime::note::argument::<#ty, _>(#value)))
}

/// `index` is the parameter's place in the header.
pub fn describe(
    kernel: &str,
    index: usize,
    name: &str,
    passing: Passing,
    element: &Type,
) -> Described {
    let passing = passing.word();
    let note = quote!(.line().word(#PARAMETER).word(#name).word(#passing).describe::<#element>());
    let layout = type_probe(&format!("{kernel}_{index}"), element);
    let check = format_ident!("__has_c_layout_{index}");
    let check = quote_spanned!(element.span()=> fn #check(_: *const #element););
    // This lint finds a type with no `repr(C)` at any depth. The builder puts it in its own words.
    let probes = quote! {
        #layout
        #[warn(warnings, improper_ctypes)]
        #[allow(dead_code, clashing_extern_declarations)]
        unsafe extern "C" { #check }
    };
    Described { note, probes }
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
