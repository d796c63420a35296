//! A file or a crate of kernels, built both ways.

use crate::root;
use anstream::{eprintln, println};
use anyhow::Result;
use gpu::Code;
use kernel_builder::{Flavour, KernelBuilder, Package};
use std::path::{Path, PathBuf};

/// Installs and prepares the kernel tools if that has not been done, saying so.
pub fn ensure_tools() -> kernel_builder::Result<kernel_builder::tools::Tools> {
    kernel_builder::setup::ensure(|step| eprintln!("{step}"))
}

/// Both sets of kernels whose PTX is committed: the book's, and the solutions'.
pub fn committed_kernels() -> Result<[Package; 2]> {
    Ok([Package::new(root(), &["kernels/device".into()], "kernels/ptx")?, solutions()?])
}

pub(crate) fn solutions() -> Result<Package> {
    Ok(Package::new(root(), &["solutions/ch*".into()], "solutions/ptx")?)
}

/// Rewrites the committed PTX that is stale. If it may only check, it returns whether none is.
pub fn refresh_ptx(only_check: bool) -> Result<bool> {
    let mut all_fresh = true;
    for package in committed_kernels()? {
        let stale: Vec<_> =
            package.status()?.into_iter().filter(|status| !status.is_fresh).collect();
        if only_check {
            stale.iter().for_each(|status| {
                println!("{} is stale; run `cargo lab ptx`", status.ptx.display())
            });
            all_fresh &= stale.is_empty();
        } else if !stale.is_empty() {
            ensure_tools()?;
            package.commit()?.iter().for_each(|path| println!("wrote {}", path.display()));
        }
    }
    Ok(all_fresh)
}

pub struct Built {
    pub optimised: String,
    pub checking: Option<String>,
    pub sources: Vec<(String, String)>,
    /// The folder that their paths start from.
    pub root: PathBuf,
}

impl Built {
    /// A file whose path, in messages too, is from the top of the course.
    pub fn in_course(file: &Path) -> Result<Self> {
        Self::from(KernelBuilder::new(file).root(root()))
    }

    /// The same, or what the compiler has against the file.
    pub fn or_complaint(file: &Path) -> Result<Result<Self, String>> {
        Self::in_course(file).map(Ok).or_else(|error| match error.downcast_ref() {
            Some(kernel_builder::Error::Compile(message)) => Ok(Err(message.clone())),
            _ => Err(error),
        })
    }

    pub fn from(builder: KernelBuilder) -> Result<Self> {
        let checking = builder.clone().flavour(Flavour::Checking);
        if builder.cached()?.is_none() || checking.cached()?.is_none() {
            ensure_tools()?;
        }
        let (optimised, checking) = builder.build_both()?;
        Ok(Self {
            sources: optimised.sources()?,
            optimised: optimised.text,
            root: optimised.root,
            checking: Some(checking.text),
        })
    }

    pub fn with_code<T>(&self, work: impl FnOnce(&Code) -> T) -> T {
        let sources: Vec<_> =
            self.sources.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        work(&Code {
            ptx: &self.optimised,
            checking_ptx: self.checking.as_deref(),
            sources: &sources,
        })
    }
}
