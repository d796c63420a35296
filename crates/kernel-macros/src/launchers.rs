//! The host's side of a module of kernels that shares its file with host code.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use std::path::PathBuf;
use syn::ext::IdentExt;
use syn::{Attribute, FnArg, Ident, Item, ItemFn, ItemMod, Pat, Type};

pub fn expand(ItemMod { attrs, vis, ident, content, .. }: ItemMod) -> TokenStream {
    let Some((_, items)) = content else {
        let message = "write the kernels here, between braces: `mod device { … }`";
        return syn::Error::new(ident.span(), message).into_compile_error();
    };
    let items = items.into_iter().map(|item| match item {
        Item::Fn(function) if function.attrs.iter().any(is_kernel) => launcher(function),
        other => quote!(#other),
    });
    let code = embedded_code();
    quote! {
        // The host calls no kernel, and so none of what they use.
        #[allow(dead_code, unused_imports)]
        // Kernels index shared memory and accumulators in plain loops.
        #[allow(clippy::needless_range_loop)]
        #(#attrs)*
        #vis mod #ident {
            static MODULE_CODE: ::gpu::Code<'static> = #code;
            use ::project::cuda_std;
            #(#items)*
        }
    }
}

fn is_kernel(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == "kernel")
}

/// What `kernel_builder::embed` wrote for this file. An editor, which runs nothing, has no PTX.
fn embedded_code() -> TokenStream {
    let file = proc_macro::Span::call_site().local_file().unwrap_or_default();
    let name = file.with_extension("code.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    let path = folder.join(name.file_name().unwrap_or_default());
    match path.to_str().filter(|_| path.is_file()) {
        Some(path) => quote!(include!(#path)),
        None => quote!(::gpu::Code { ptx: "", checking_ptx: None, sources: &[] }),
    }
}

/// The kernel itself stays inside its launcher, uncalled, so that editors and clippy see it.
fn launcher(mut kernel: ItemFn) -> TokenStream {
    kernel.attrs.retain(|attribute| !is_kernel(attribute));
    let visibility = std::mem::replace(&mut kernel.vis, syn::Visibility::Inherited);
    let name = &kernel.sig.ident;
    let plain_name = name.unraw().to_string();
    let inputs = kernel.sig.inputs.iter().enumerate();
    let (declarations, arguments): (Vec<_>, Vec<_>) = inputs.filter_map(parameter).unzip();
    // These are distinct from any of the kernel's own parameters that have the same names.
    let [stream, config, module] = ["stream", "config", "module"]
        .map(|word| Ident::new(word, proc_macro2::Span::mixed_site()));
    quote_spanned! {name.span()=>
        #[allow(clippy::too_many_arguments, clippy::missing_safety_doc)]
        #visibility unsafe fn #name(
            #stream: &::gpu::Stream,
            #config: ::gpu::LaunchConfig,
            #(#declarations),*
        ) -> ::gpu::Result<()> {
            // In a block of its own, so that its name hides no parameter.
            { #kernel }
            let #module = #stream.device().embedded_module(&MODULE_CODE)?;
            unsafe { #stream.launch(&#module, #plain_name, #config, &[#(#arguments),*]) }
        }
    }
}

/// A kernel's parameter as the launcher declares it, and as it passes it on.
fn parameter((index, input): (usize, &FnArg)) -> Option<(TokenStream, TokenStream)> {
    let FnArg::Typed(input) = input else { return None };
    let name = match &*input.pat {
        Pat::Ident(pattern) => pattern.ident.clone(),
        _ => format_ident!("arg{index}"),
    };
    let (element, is_mutable, constructor) = match &*input.ty {
        Type::Reference(reference) => match &*reference.elem {
            Type::Slice(slice) => (&*slice.elem, false, quote!(slice)),
            element => (element, false, quote!(pointer)),
        },
        Type::Ptr(pointer) => (&*pointer.elem, pointer.mutability.is_some(), quote!(pointer)),
        value => return Some((quote!(#name: #value), quote!(::gpu::Arg::value(#name)))),
    };
    let buffer = match plain_number(element) {
        Some(number) => quote!(&mut impl ::gpu::DeviceSliceMut<#number>),
        None if is_mutable => quote!(&mut impl ::gpu::DeviceSliceMut<#element>),
        None => quote!(&impl ::gpu::DeviceSlice<#element>),
    };
    Some((quote!(#name: #buffer), quote!(::gpu::Arg::#constructor(#name))))
}

/// To the host an `AtomicU32` is a `u32` that the kernel may write.
fn plain_number(element: &Type) -> Option<Ident> {
    let Type::Path(path) = element else { return None };
    let name = &path.path.segments.last()?.ident;
    let number = name.to_string().split_once("Atomic")?.1.to_lowercase();
    syn::parse_str(&number).ok()
}
