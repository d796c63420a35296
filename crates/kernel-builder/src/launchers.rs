//! Writes host functions with the same names and parameters as a module's kernels.

use crate::builder::{Flavour, Ptx};
use crate::error::Result;
use crate::paths::write;
use kernel_abi::header::{Kernel, Parameter, Passing};
use std::path::{Path, PathBuf};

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
    let file = ptx.source_paths()[0];
    let launchers: String = ptx.kernels().iter().map(|kernel| launcher(kernel, file)).collect();
    format!(
        "/// Launchers for the kernels in `{file}`.
pub mod {name} {{
    #[allow(unused_imports)]
    use super::*;

    /// The module's PTX and its sources.
    pub static CODE: ::gpu::Code<'static> = include!({code:?});
{launchers}}}
"
    )
}

fn launcher(kernel: &Kernel, file: &str) -> String {
    let name = &kernel.name;
    let (declarations, arguments): (String, String) =
        kernel.parameters.iter().map(parameter).unzip();
    // The kernel may have parameters of these names itself.
    let free_name = |wanted: &str| match kernel.parameters.iter().any(|p| p.name == wanted) {
        true => format!("{wanted}_"),
        false => wanted.to_owned(),
    };
    let (stream, config) = (free_name("stream"), free_name("config"));
    format!(
        "
    /// Queues the kernel `{name}` from `{file}`.
    ///
    /// # Safety
    /// The launch must meet the kernel's own `# Safety` section.
    #[allow(clippy::too_many_arguments)]
    pub unsafe fn r#{name}({stream}: &::gpu::Stream, {config}: ::gpu::LaunchConfig{declarations}) -> ::gpu::Result<()> {{
        unsafe {{ {stream}.launch(&{stream}.device().embedded_module(&CODE)?, {name:?}, {config}, &[{arguments}]) }}
    }}
"
    )
}

/// The parameter as the launcher declares it, and as it passes it on.
fn parameter(Parameter { name, passing, element, .. }: &Parameter) -> (String, String) {
    let (ty, constructor) = match passing {
        Passing::Value => (element.clone(), "value"),
        Passing::Slice { writable: false } => {
            (format!("&impl ::gpu::DeviceSlice<{element}>"), "slice")
        }
        Passing::Pointer { writable: false } => {
            (format!("&impl ::gpu::DeviceSlice<{element}>"), "pointer")
        }
        Passing::Slice { writable: true } => {
            (format!("&mut impl ::gpu::DeviceSliceMut<{element}>"), "slice")
        }
        Passing::Pointer { writable: true } => {
            (format!("&mut impl ::gpu::DeviceSliceMut<{element}>"), "pointer")
        }
    };
    (format!(", r#{name}: {ty}"), format!("::gpu::Arg::{constructor}(r#{name}), "))
}
