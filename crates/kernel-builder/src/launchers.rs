//! Writes host functions with the same names and parameters as a module's kernels.

use crate::builder::Ptx;
use kernel_abi::header::{Kernel, Parameter, Passing};
use std::path::Path;

/// A Rust module that embeds the PTX in `optimised` and `checking`, and launches its kernels.
pub(crate) fn module(name: &str, ptx: &Ptx, optimised: &Path, checking: Option<&Path>) -> String {
    let paths = ptx.source_paths();
    let source = |path: &&str| format!("({path:?}, include_str!({:?})), ", ptx.root.join(path));
    let sources: String = paths.iter().map(source).collect();
    let checking = checking.map_or("None".into(), |path| format!("Some(include_str!({path:?}))"));
    let launchers: String = ptx.kernels().iter().map(|kernel| launcher(kernel, paths[0])).collect();
    format!(
        "/// Launchers for the kernels in `{file}`.
pub mod {name} {{
    #[allow(unused_imports)]
    use super::*;

    /// The module's PTX and its sources.
    pub static CODE: ::gpu::Code<'static> = ::gpu::Code {{
        ptx: include_str!({optimised:?}),
        checking_ptx: {checking},
        sources: &[{sources}],
    }};
{launchers}}}
",
        file = paths[0]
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
