//! Writes host functions with the same names and parameters as a module's kernels.

mod twins;

use crate::builder::{Flavour, Ptx};
use crate::error::Result;
use crate::paths::write;
use kernel_abi::contract::Clause;
use kernel_abi::header::{Header, Kernel, Parameter, Passing, Static};
use std::path::{Path, PathBuf};
use twins::HostTypes;

/// Writes a module's builds to `folder`, and beside them `NAME.code.rs`: an expression that embeds
/// them as a `gpu::Code`. Gives that file's path.
pub fn embed(
    folder: &Path,
    name: &str,
    optimised: &Ptx,
    checking: Option<&Ptx>,
) -> Result<PathBuf> {
    let include = |ptx: &Ptx, flavour: Flavour| {
        let copy = folder.join(format!("{name}.{}", flavour.extension()));
        write(&copy, &ptx.text).map(|()| format!("include_str!({copy:?})"))
    };
    let ptx = include(optimised, Flavour::Optimised)?;
    let checking_ptx = match checking {
        Some(checking) => format!("Some({})", include(checking, Flavour::Checking)?),
        None => "None".into(),
    };
    let source =
        |path: &str| format!("({path:?}, include_str!({:?})), ", optimised.root.join(path));
    let sources: String = optimised.source_paths().into_iter().map(source).collect();

    let path = folder.join(format!("{name}.code.rs"));
    let fields = format!("ptx: {ptx}, checking_ptx: {checking_ptx}, sources: &[{sources}]");
    write(&path, &format!("::gpu::Code {{ {fields} }}\n"))?;
    Ok(path)
}

/// A Rust module that launches the kernels of `ptx`. `code` is what [`embed`] gave.
pub(crate) fn module(name: &str, ptx: &Ptx, code: &Path) -> String {
    let header = Header::parse(&ptx.text);
    let (file, types) = (header.sources[0], HostTypes::new(&header.types));
    let launchers = header.kernels.iter().map(|kernel| launcher(kernel, &header, &types));
    let setters = header.constants.iter().map(|constant| setter(constant, &header, &types));
    let (functions, types): (String, _) = (launchers.chain(setters).collect(), &types.items);
    format!(
        "/// Launchers for the kernels in `{file}`.
#[allow(dead_code, unused_imports, nonstandard_style, private_interfaces)]
pub mod r#{name} {{
    use super::*;
    use ::gpu::{{bf16, f16}};

    /// The module's PTX and its sources.
    pub static CODE: ::gpu::Code<'static> = include!({code:?});
{types}{functions}}}
"
    )
}

fn launcher(kernel: &Kernel, header: &Header, types: &HostTypes) -> String {
    let Kernel { name, file, .. } = kernel;
    let (declarations, arguments): (String, String) =
        kernel.parameters.iter().map(|each| parameter(each, kernel, header, types)).unzip();
    // The kernel may have parameters of these names itself.
    let free_name = |wanted: &str| match kernel.parameters.iter().any(|p| p.name == wanted) {
        true => format!("{wanted}_"),
        false => wanted.to_owned(),
    };
    let (stream, config) = (free_name("stream"), free_name("config"));
    if kernel.contract.is_some() {
        return format!(
            "
    /// Queues the kernel `{name}` from `{file}`, if the launch meets its contract.
    #[allow(clippy::too_many_arguments, clippy::single_range_in_vec_init)]
    pub fn r#{name}({stream}: &::gpu::Stream, {config}: ::gpu::LaunchConfig{declarations}) -> ::gpu::Result<()> {{
        ::gpu::__launch_safe_kernel!({stream}, CODE, {name:?}, {config}, [{arguments}])
    }}
"
        );
    }
    format!(
        "
    /// Queues the kernel `{name}` from `{file}`.
    ///
    /// # Safety
    /// The launch must meet the kernel's own `# Safety` section.
    #[allow(clippy::too_many_arguments, clippy::single_range_in_vec_init)]
    pub unsafe fn r#{name}({stream}: &::gpu::Stream, {config}: ::gpu::LaunchConfig{declarations}) -> ::gpu::Result<()> {{
        unsafe {{ {stream}.launch(&{stream}.device().embedded_module(&CODE)?, {name:?}, {config}, &[{arguments}]) }}
    }}
"
    )
}

/// The parameter as the launcher declares it, and as it passes it on.
fn parameter(
    parameter: &Parameter,
    kernel: &Kernel,
    header: &Header,
    types: &HostTypes,
) -> (String, String) {
    let (name, element) = (&parameter.name, types.name(&parameter.element));
    let is_matrix = kernel.contract.iter().flatten().any(|it| *it == Clause::Matrix(name.clone()));
    let (ty, argument) = match parameter.passing {
        // A matrix's rows and columns come with its buffer.
        Passing::Value if name.contains('.') => return Default::default(),
        Passing::Slice { writable } if is_matrix => (
            format!("({}, (usize, usize))", buffer(element, writable)),
            format!(
                "::gpu::Arg::slice(r#{name}.0), ::gpu::Arg::value(r#{name}.1.0), ::gpu::Arg::value(r#{name}.1.1)"
            ),
        ),
        Passing::Value => {
            (element.to_owned(), value(&format!("r#{name}"), &parameter.element, header))
        }
        Passing::Slice { writable } => {
            (buffer(element, writable), format!("::gpu::Arg::slice(r#{name})"))
        }
        Passing::Pointer { writable } => {
            (buffer(element, writable), format!("::gpu::Arg::pointer(r#{name})"))
        }
    };
    (format!(", r#{name}: {ty}"), format!("{argument}, "))
}

fn buffer(element: &str, is_writable: bool) -> String {
    match is_writable {
        true => format!("&mut impl ::gpu::DeviceSliceMut<{element}>"),
        false => format!("&impl ::gpu::DeviceSlice<{element}>"),
    }
}

/// A struct of numbers is copied field by field, so it may have padding and needs no trait.
fn value(name: &str, ty: &str, header: &Header) -> String {
    let layout = header.type_named(ty).map(|ty| &ty.layout);
    match layout.filter(|layout| !layout.numbers().contains(&None)) {
        Some(layout) => format!("::gpu::Arg::fields(&{name}, &{:?})", layout.used_bytes(0)),
        None => format!("::gpu::Arg::value({name})"),
    }
}

fn setter(Static { name, ty, .. }: &Static, header: &Header, types: &HostTypes) -> String {
    let (function, argument) = (name.to_lowercase(), value("*value", ty, header));
    let ty = types.name(ty);
    format!(
        "
    /// Fills `{name}`, in the device's constant memory, for the launches that follow.
    #[allow(unused_unsafe, clippy::single_range_in_vec_init, clippy::borrow_deref_ref)]
    pub fn set_{function}(stream: &::gpu::Stream, value: &{ty}) -> ::gpu::Result<()> {{
        stream.set_static(&stream.device().embedded_module(&CODE)?, {name:?}, unsafe {{ {argument} }})
    }}
"
    )
}
