//! Attribute macros for kernels.
//!
//! `cuda_std`'s own `kernel` and `address_space` leave marks that only rust-cuda's compiler back
//! end reads. These two stand in for them, and leave marks that `kernel-builder` finds in LLVM IR.

mod entry;
mod instances;
mod launchers;
mod requires;
mod role;
mod safe_entry;

use kernel_abi::header::{CONSTANT, SHARED};
use kernel_abi::marks::{BOUNDS, Placement};
use proc_macro::TokenStream;
use quote::quote;
use safe_entry::Side;
use syn::{
    Error, Expr, Ident, ItemFn, ItemMod, ItemStatic, Token, parse_macro_input,
    punctuated::Punctuated,
};

/// Makes a function launchable from the host. Unless it is an `unsafe fn`, its launcher is safe, and
/// its parameters are those of `kernel_support::safe`.
#[proc_macro_attribute]
pub fn kernel(hints: TokenStream, item: TokenStream) -> TokenStream {
    let function = parse_macro_input!(item as ItemFn);
    // The function stays even beside an error, so that one mistake gives one message.
    let entry = entry::expand(hints.into(), &function, Side::Device)
        .unwrap_or_else(Error::into_compile_error);
    let has_inline = function.attrs.iter().any(|a| a.path().is_ident("inline"));
    let inline = (!has_inline).then(|| quote!(#[inline(always)]));
    quote!(#inline #function #entry).into()
}

/// `#[kernel]` as the host sees it in a kernel crate: a plain function, which editors can check.
#[proc_macro_attribute]
pub fn kernel_on_host(hints: TokenStream, item: TokenStream) -> TokenStream {
    let function = parse_macro_input!(item as ItemFn);
    let entry = entry::expand(hints.into(), &function, Side::Host);
    let entry = entry.unwrap_or_else(Error::into_compile_error);
    quote!(#[allow(dead_code)] #function #entry).into()
}

/// `#[for_types(f32, u32)]`, above the `#[kernel]` of a function with one type parameter.
///
/// Makes a kernel for each type: `transpose<T>` gives `transpose_f32` and `transpose_u32`. Each has
/// its own copy of the statics that the function declares, so a shared tile can hold `T`.
#[proc_macro_attribute]
pub fn for_types(types: TokenStream, item: TokenStream) -> TokenStream {
    let function = parse_macro_input!(item as ItemFn);
    match instances::expand(types.into(), &function) {
        Ok(instances) => quote!(#(#instances)*).into(),
        Err(error) => error.into_compile_error().into(),
    }
}

/// Marks the module that holds a file's kernels. To the host, each `#[kernel]` in it becomes a
/// launcher of the same name, and everything else in it stays as it is.
#[proc_macro_attribute]
pub fn kernels(_: TokenStream, item: TokenStream) -> TokenStream {
    launchers::expand(parse_macro_input!(item as ItemMod)).into()
}

/// Places a static in `shared`, `constant` or `global` memory.
#[proc_macro_attribute]
pub fn address_space(space: TokenStream, item: TokenStream) -> TokenStream {
    let space = parse_macro_input!(space as Ident);
    let item = parse_macro_input!(item as ItemStatic);
    let ItemStatic { ident: name, ty, .. } = &item;
    let line = name.span().unwrap().line();
    let file = name.span().unwrap().file().replace('\\', "/");
    let word = space.to_string();
    let section = Placement { space: &word, name: &name.to_string(), line, file: &file }.section();
    match word.as_str() {
        "shared" => quote! {
            #[cfg_attr(target_os = "cuda", unsafe(link_section = #section))]
            #item
            #[cfg(target_os = "cuda")]
            ::kernel_runtime::note!(word(#SHARED).word(stringify!(#name)).describe::<#ty>());
        },
        "constant" => {
            let probe = entry::type_probe(&name.to_string(), ty);
            quote! {
                #[cfg_attr(target_os = "cuda", used, unsafe(link_section = #section))]
                #item
                #[cfg(target_os = "cuda")]
                const _: () = {
                    ::kernel_runtime::note!(word(#CONSTANT).word(stringify!(#name)).describe::<#ty>());
                    #probe
                };
            }
        }
        "global" => quote!(#item),
        _ => {
            let message = "a static can live in `shared`, `constant` or `global` memory";
            let error = Error::new(space.span(), message).into_compile_error();
            quote!(#error #item)
        }
    }
    .into()
}

/// `#[launch_bounds(threads, blocks, cluster)]`, on a kernel. The last one or two may be left out.
///
/// Promises that no block has more than `threads` threads, and asks the driver to spend few enough
/// registers that `blocks` blocks fit on one multiprocessor at once, or as many as the card holds.
/// From `sm_90` on, `cluster` blocks along x run together, and can reach each other's shared memory.
#[proc_macro_attribute]
pub fn launch_bounds(bounds: TokenStream, item: TokenStream) -> TokenStream {
    let bounds = parse_macro_input!(bounds with Punctuated::<Expr, Token![,]>::parse_terminated);
    let function = parse_macro_input!(item as ItemFn);
    let name = function.sig.ident.to_string();
    let note = if matches!(bounds.len(), 1..=3) {
        let bounds: Vec<_> = bounds.iter().collect();
        quote! {
            // The host checks the bounds' types too, and so sees that their constants are used.
            #(const _: u32 = #bounds;)*
            #[cfg(target_os = "cuda")]
            ::kernel_runtime::note!(word(#BOUNDS).word(#name) #(.number((#bounds) as usize))*);
        }
    } else {
        let message =
            "write `#[launch_bounds(threads)]`, with `blocks` and then `cluster` if need be";
        Error::new(proc_macro2::Span::call_site(), message).into_compile_error()
    };
    quote!(#function #note).into()
}
