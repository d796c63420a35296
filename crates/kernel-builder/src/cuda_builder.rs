//! The calls of rust-cuda's `cuda_builder`, so that its build scripts work here unchanged.

use crate::builder::Flavour;
use crate::cargo::KernelCrate;
use crate::compile::{self, Tuning};
use crate::paths::{self, work_dir, write};
use crate::runtime::Runtime;
use crate::tools::Tools;
use crate::{NvvmArch, fingerprint, package};
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// Why [`CudaBuilder::build`] made no PTX.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum CudaBuilderError {
    #[error("there is no kernel crate at {}", .0.display())]
    CratePathDoesntExist(PathBuf),
    #[error("cannot copy the PTX: {0}")]
    FailedToCopyPtxFile(io::Error),
    /// The compiler's messages have gone to standard error.
    #[error("the kernel crate did not build")]
    BuildFailed,
    /// The call that asked for it, and why not.
    #[error("kernel-builder cannot honour `{0}`: {1}")]
    Unsupported(String, &'static str),
}

/// A build script unwraps it, and so shows this form.
impl fmt::Debug for CudaBuilderError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Whether the PTX must say which line each instruction came from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DebugInfo {
    None,
    LineTables,
}

/// What to write beside the PTX.
pub enum EmitOption {
    LlvmIr,
    Bitcode,
}

/// Builds a crate of kernels from a build script. Each field has a method of its name, which says more.
///
/// As with rust-cuda, a kernel that panics traps, so that any host sees an error.
pub struct CudaBuilder {
    folder: PathBuf,
    pub release: bool,
    pub ptx_file_copy_path: Option<PathBuf>,
    pub generate_line_info: bool,
    pub nvvm_opts: bool,
    pub arch: NvvmArch,
    pub ftz: bool,
    pub fast_sqrt: bool,
    pub fast_div: bool,
    pub fma_contraction: bool,
    pub emit: Option<EmitOption>,
    pub optix: bool,
    pub override_libm: bool,
    pub use_constant_memory_space: bool,
    pub debug: DebugInfo,
    pub build_args: Vec<String>,
    pub final_module_path: Option<PathBuf>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $ty:ty,)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $name: $ty) -> Self {
            Self { $name, ..self }
        }
    )*};
}

impl CudaBuilder {
    /// `folder` holds the kernel crate's `Cargo.toml`.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            release: true,
            ptx_file_copy_path: None,
            generate_line_info: true,
            nvvm_opts: true,
            arch: NvvmArch::default(),
            ftz: false,
            fast_sqrt: false,
            fast_div: false,
            fma_contraction: true,
            emit: None,
            optix: false,
            override_libm: true,
            use_constant_memory_space: false,
            debug: DebugInfo::None,
            build_args: Vec::new(),
            final_module_path: None,
        }
    }

    setters! {
        /// The oldest card that the PTX is for. Kernels see it as `cfg(target_feature = "compute_80")`.
        arch: NvvmArch,
        /// `LineTables` keeps the lines, whatever `generate_line_info` says.
        debug: DebugInfo,
        /// Whether the PTX says which line each instruction came from. It costs no speed.
        generate_line_info: bool,
        /// It must agree with `release`: there are only two builds.
        nvvm_opts: bool,
        /// Whether `f32` arithmetic takes subnormal numbers for zero.
        ftz: bool,
        /// Whether an `f32` square root may be approximate.
        fast_sqrt: bool,
        /// Whether an `f32` division may be approximate.
        fast_div: bool,
        /// Whether `a * b + c` may be rounded once. It is on by default, so last bits may differ from the host's.
        fma_contraction: bool,
        /// It cannot be turned on.
        optix: bool,
        /// It changes nothing. `libm`'s exact functions always become instructions, and there is no libdevice for the rest.
        override_libm: bool,
        /// It cannot be turned on. Mark each static with `#[address_space(constant)]`.
        use_constant_memory_space: bool,
    }

    /// `false` gives the checking build, which is not optimised, and in which overflow panics.
    pub fn release(self, release: bool) -> Self {
        Self { release, nvvm_opts: release, ..self }
    }

    /// Turns on `ftz`, `fast_sqrt`, `fast_div` and `fma_contraction`.
    pub fn fast_math(self) -> Self {
        self.ftz(true).fast_sqrt(true).fast_div(true).fma_contraction(true)
    }

    /// More arguments for the Cargo that builds the kernel crate, such as `--features`.
    pub fn build_args(mut self, arguments: &[impl AsRef<str>]) -> Self {
        self.build_args.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    /// Writes the final LLVM IR beside the PTX, with the ending `.ll`.
    pub fn emit_llvm_ir(self, emit: bool) -> Self {
        Self { emit: emit.then_some(EmitOption::LlvmIr), ..self }
    }

    /// It cannot be turned on.
    pub fn emit_llvm_bitcode(self, emit: bool) -> Self {
        Self { emit: emit.then_some(EmitOption::Bitcode), ..self }
    }

    /// Also writes the PTX to `path`.
    pub fn copy_to(self, path: impl AsRef<Path>) -> Self {
        Self { ptx_file_copy_path: Some(path.as_ref().to_owned()), ..self }
    }

    /// Also writes the final LLVM IR to `path`.
    pub fn final_module_path(self, path: impl AsRef<Path>) -> Self {
        Self { final_module_path: Some(path.as_ref().to_owned()), ..self }
    }

    /// Builds the crate, and gives the path of its PTX.
    pub fn build(self) -> Result<PathBuf, CudaBuilderError> {
        if !self.folder.join("Cargo.toml").is_file() {
            return Err(CudaBuilderError::CratePathDoesntExist(self.folder));
        }
        let tuning = self.tuning()?;
        paths::enter_project();
        let built = self.write_module(&tuning).map_err(|error| {
            eprintln!("{error}");
            CudaBuilderError::BuildFailed
        })?;
        let Some(copy) = self.ptx_file_copy_path else { return Ok(built) };
        fs::copy(built, &copy).map_err(CudaBuilderError::FailedToCopyPtxFile)?;
        Ok(copy)
    }

    fn tuning(&self) -> Result<Tuning, CudaBuilderError> {
        let refusals = [
            (self.optix, "optix(true)", "it builds CUDA kernels, and not OptiX programs"),
            (
                self.use_constant_memory_space,
                "use_constant_memory_space(true)",
                "put `#[address_space(constant)]` on each static that belongs there",
            ),
            (
                matches!(self.emit, Some(EmitOption::Bitcode)),
                "emit_llvm_bitcode(true)",
                "use `emit_llvm_ir`",
            ),
            (
                self.nvvm_opts != self.release,
                if self.nvvm_opts { "nvvm_opts(true)" } else { "nvvm_opts(false)" },
                "`release` alone chooses between the optimised build and the other",
            ),
        ];
        if let Some((_, call, reason)) = refusals.into_iter().find(|(is_asked, ..)| *is_asked) {
            return Err(CudaBuilderError::Unsupported(call.into(), reason));
        }
        let unknown = |reason| {
            CudaBuilderError::Unsupported(format!("arch(NvvmArch::{:?})", self.arch), reason)
        };
        Ok(Tuning {
            architecture: Some(self.arch.target().map_err(unknown)?),
            fuses: self.fma_contraction,
            flushes_subnormals: self.ftz,
            fast_sqrt: self.fast_sqrt,
            fast_division: self.fast_div,
            traps: true,
            drops_lines: !self.generate_line_info && self.debug == DebugInfo::None,
        })
    }

    fn write_module(&self, tuning: &Tuning) -> crate::Result<PathBuf> {
        let tools = Tools::find()?;
        let runtime = Runtime::get(&tools)?;
        let flavour = if self.release { Flavour::Optimised } else { Flavour::Checking };
        let features = self.arch.features().map(|name| format!("--cfg=target_feature={name:?}"));
        let allowed = "-Aexplicit_builtin_cfgs_in_flags".to_owned();
        let source = KernelCrate {
            folder: &self.folder,
            flavour,
            colour: false,
            cargo_arguments: &self.build_args,
            rustc_arguments: &features.chain([allowed]).collect::<Vec<_>>(),
        };
        let module =
            compile::lower(source.compile(&tools, &runtime)?, flavour, tuning, &tools, &runtime)?;
        package::warn_of_loose_types(&module.ptx);

        let name = fingerprint::hash([&*module.ptx.text]);
        let path = work_dir().join("ptx").join(name).with_extension("ptx");
        write(&path, &module.ptx.text)?;
        let beside = self.emit.as_ref().map(|_| self.ptx_file_copy_path.as_ref().unwrap_or(&path));
        for copy in beside.map(|ptx| ptx.with_extension("ll")).iter().chain(&self.final_module_path)
        {
            write(copy, &module.ir)?;
        }
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_that_cannot_be_honoured_is_named() {
        let here = || CudaBuilder::new(env!("CARGO_MANIFEST_DIR"));
        for (builder, words) in [
            (here().optix(true), "`optix(true)`"),
            (here().use_constant_memory_space(true), "`use_constant_memory_space(true)`"),
            (here().emit_llvm_bitcode(true), "`emit_llvm_bitcode(true)`"),
            (here().nvvm_opts(false), "`nvvm_opts(false)`"),
            (here().arch(NvvmArch::Compute61), "`arch(NvvmArch::Compute61)`: kernels need"),
            (here().arch(NvvmArch::Compute120a), "`arch(NvvmArch::Compute120a)`"),
            (CudaBuilder::new("nowhere"), "no kernel crate at nowhere"),
        ] {
            let message = format!("{:?}", builder.build().unwrap_err());
            assert!(message.contains(words), "{message}");
        }
    }
}
