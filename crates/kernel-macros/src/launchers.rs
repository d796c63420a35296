//! The host's side of a module of kernels that shares its file with host code.

use crate::entry::{name_of, ours, ungrouped};
use crate::instances;
use crate::role::{self, Role};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use std::path::PathBuf;
use syn::ext::IdentExt;
use syn::{Attribute, FnArg, Ident, Item, ItemFn, ItemMod, ItemStatic, StaticMutability, Type};

pub fn expand(ItemMod { attrs, vis, ident, content, .. }: ItemMod) -> TokenStream {
    let Some((_, items)) = content else {
        let message = "write the kernels here, between braces: `mod device { … }`";
        return syn::Error::new(ident.span(), message).into_compile_error();
    };
    let items = items.into_iter().map(|item| match item {
        Item::Fn(function) if function.attrs.iter().any(is_kernel) => launchers(function),
        Item::Static(item) if is_fillable(&item) => with_setter(item),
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

fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

fn is_kernel(attribute: &Attribute) -> bool {
    is_named(attribute, "kernel")
}

/// Whether it is a `static mut` in constant memory.
fn is_fillable(item: &ItemStatic) -> bool {
    let is_constant = |attribute: &Attribute| {
        is_named(attribute, "address_space")
            && attribute.parse_args::<Ident>().is_ok_and(|space| space == "constant")
    };
    matches!(item.mutability, StaticMutability::Mut(_)) && item.attrs.iter().any(is_constant)
}

fn with_setter(item: ItemStatic) -> TokenStream {
    let name = item.ident.unraw().to_string();
    let setter = format_ident!("set_{}", name.to_lowercase());
    let ty = on_the_host(&item.ty);
    quote! {
        #item
        pub fn #setter(stream: &::gpu::Stream, value: &#ty) -> ::gpu::Result<()> {
            let module = stream.device().embedded_module(&MODULE_CODE)?;
            stream.set_static(&module, #name, ::gpu::Arg::value(*value))
        }
    }
}

/// One launcher, or one for each type of a generic kernel.
fn launchers(mut kernel: ItemFn) -> TokenStream {
    let Some(at) = kernel.attrs.iter().position(|attribute| is_named(attribute, "for_types"))
    else {
        return launcher(kernel);
    };
    let types = kernel.attrs.remove(at).parse_args();
    match types.and_then(|types| instances::expand(types, &kernel)) {
        Ok(instances) => instances.into_iter().map(launcher).collect(),
        Err(error) => error.into_compile_error(),
    }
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
    let unsafety = kernel.sig.unsafety;
    let (declarations, arguments): (Vec<_>, Vec<_>) = match unsafety {
        Some(_) => kernel.sig.inputs.iter().enumerate().filter_map(parameter).unzip(),
        None => match role::parameters(&kernel) {
            Ok(parameters) => parameters.iter().filter_map(safe_parameter).unzip(),
            Err(error) => return error.into_compile_error(),
        },
    };
    // These are distinct from any of the kernel's own parameters that have the same names.
    let [stream, config, module] = ["stream", "config", "module"]
        .map(|word| Ident::new(word, proc_macro2::Span::mixed_site()));
    // The launch of a safe kernel checks its contract, and `#![forbid(unsafe_code)]` passes over this.
    let launch = quote_spanned! {ours(name.span())=>
        unsafe { #stream.launch(&#module, #plain_name, #config, &[#(#arguments),*]) }
    };
    quote_spanned! {name.span()=>
        #[allow(clippy::too_many_arguments, clippy::missing_safety_doc)]
        #visibility #unsafety fn #name(
            #stream: &::gpu::Stream,
            #config: ::gpu::LaunchConfig,
            #(#declarations),*
        ) -> ::gpu::Result<()> {
            // In a block of its own, so that its name hides no parameter.
            { #kernel }
            let #module = #stream.device().embedded_module(&MODULE_CODE)?;
            #launch
        }
    }
}

/// As [`parameter`], for a safe kernel. The block and its shared memory are no arguments.
fn safe_parameter(parameter: &role::Parameter) -> Option<(TokenStream, TokenStream)> {
    let role::Parameter { name, ty, role } = parameter;
    let buffer = match *role {
        Role::Block | Role::Shared => return None,
        Role::Value => return Some(value(name, ty)),
        Role::Input(element) | Role::Matrix(element) => buffer(element, false),
        Role::Atomics(element) | Role::Output(element, _) => buffer(element, true),
    };
    Some(match role.is_matrix() {
        true => (
            quote!(#name: (#buffer, (usize, usize))),
            quote!(::gpu::Arg::slice(#name.0), ::gpu::Arg::value(#name.1.0), ::gpu::Arg::value(#name.1.1)),
        ),
        false => (quote!(#name: #buffer), quote!(::gpu::Arg::slice(#name))),
    })
}

/// A kernel's parameter as the launcher declares it, and as it passes it on.
fn parameter((index, input): (usize, &FnArg)) -> Option<(TokenStream, TokenStream)> {
    let FnArg::Typed(input) = input else { return None };
    let name = name_of(index, &input.pat);
    let (element, is_mutable, constructor) = match ungrouped(&input.ty) {
        Type::Reference(reference) => match ungrouped(&reference.elem) {
            Type::Slice(slice) => (&*slice.elem, false, quote!(slice)),
            element => (element, false, quote!(pointer)),
        },
        Type::Ptr(pointer) => (&*pointer.elem, pointer.mutability.is_some(), quote!(pointer)),
        other => return Some(value(&name, other)),
    };
    let buffer = buffer(element, is_mutable);
    Some((quote!(#name: #buffer), quote!(::gpu::Arg::#constructor(#name))))
}

fn value(name: &Ident, ty: &Type) -> (TokenStream, TokenStream) {
    let ty = on_the_host(ty);
    (quote!(#name: #ty), quote!(::gpu::Arg::value(#name)))
}

fn buffer(element: &Type, is_mutable: bool) -> TokenStream {
    let (number, element) = (plain_number(element), on_the_host(element));
    match number {
        Some(number) => quote!(&mut impl ::gpu::DeviceSliceMut<#number>),
        None if is_mutable => quote!(&mut impl ::gpu::DeviceSliceMut<#element>),
        None => quote!(&impl ::gpu::DeviceSlice<#element>),
    }
}

/// `cuda_std` has its own version of the `half` crate, so its `f16` is not the host's.
fn on_the_host(ty: &Type) -> TokenStream {
    match ungrouped(ty) {
        Type::Array(array) => {
            let (element, len) = (on_the_host(&array.elem), &array.len);
            quote!([#element; #len])
        }
        Type::Path(path) => match path.path.segments.last().map(|last| &last.ident) {
            Some(name) if name == "f16" || name == "bf16" => quote!(::gpu::#name),
            _ => pair_of(&path.path).map_or(quote!(#ty), |half| quote!([::gpu::#half; 2])),
        },
        _ => quote!(#ty),
    }
}

/// The `f16` of a `Pair<f16>`.
fn pair_of(path: &syn::Path) -> Option<Ident> {
    let last = path.segments.last().filter(|last| last.ident == "Pair")?;
    let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let syn::GenericArgument::Type(ty) = arguments.args.first()? else { return None };
    let Type::Path(half) = ungrouped(ty) else { return None };
    let name = &half.path.segments.last()?.ident;
    (name == "f16" || name == "bf16").then(|| name.clone())
}

/// To the host an `AtomicU32` is a `u32` that the kernel may write.
fn plain_number(element: &Type) -> Option<Ident> {
    let Type::Path(path) = ungrouped(element) else { return None };
    let name = &path.path.segments.last()?.ident;
    let number = name.to_string().split_once("Atomic")?.1.to_lowercase();
    syn::parse_str(&number).ok()
}
