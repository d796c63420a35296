//! A file or a crate of kernels to one PTX module. A file's comes from the cache where that is fresh.

use crate::cargo::KernelCrate;
use crate::compile::Tuning;
use crate::error::{At, Result};
use crate::file::KernelFile;
use crate::paths::{read, work_dir, write};
use crate::runtime::Runtime;
use crate::{compile, fingerprint, tools::Tools};
use kernel_abi::header::{Header, Kernel};
use std::path::{Path, PathBuf};

/// The two builds of one source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    /// What a GPU runs, and what the simulator's counters describe.
    Optimised,
    /// Every memory access stays where it was written, and overflow panics. Findings come from it.
    Checking,
}

impl Flavour {
    pub(crate) fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Optimised => &["-Cdebug-assertions=off"],
            Self::Checking => &["-Cdebug-assertions=on", "-Zub-checks=no", "-Zmir-opt-level=1"],
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Optimised => "ptx",
            Self::Checking => "checking.ptx",
        }
    }
}

/// A built module.
#[derive(Debug, Clone)]
pub struct Ptx {
    pub text: String,
    /// The folder that the module's source paths start from.
    pub root: PathBuf,
}

impl Ptx {
    pub fn kernels(&self) -> Vec<Kernel> {
        Header::parse(&self.text).kernels
    }

    /// The Rust files that it was made from, relative to `root`, with `/` between folders.
    pub fn source_paths(&self) -> Vec<&str> {
        Header::parse(&self.text).sources
    }

    /// Path and text of each source.
    pub fn sources(&self) -> Result<Vec<(String, String)>> {
        let paths = self.source_paths().into_iter();
        paths.map(|path| Ok((path.to_owned(), read(&self.root.join(path))?))).collect()
    }
}

/// Builds one file of kernels, with the modules that it declares; or the crate in a folder.
#[derive(Debug, Clone)]
pub struct KernelBuilder {
    file: PathBuf,
    root: Option<PathBuf>,
    flavour: Flavour,
    copy_to: Option<PathBuf>,
    colour: bool,
}

impl KernelBuilder {
    pub fn new(file: impl AsRef<Path>) -> Self {
        let file = file.as_ref().to_owned();
        Self { file, root: None, flavour: Flavour::Optimised, copy_to: None, colour: false }
    }

    /// Takes the file's path, and gives every path in messages and PTX, relative to `root`.
    /// The default is the file's own folder. A crate's paths always start from its workspace.
    pub fn root(mut self, root: impl AsRef<Path>) -> Self {
        self.root = Some(root.as_ref().to_owned());
        self
    }

    pub fn flavour(mut self, flavour: Flavour) -> Self {
        self.flavour = flavour;
        self
    }

    /// Also writes the PTX to `path`.
    pub fn copy_to(mut self, path: impl AsRef<Path>) -> Self {
        self.copy_to = Some(path.as_ref().to_owned());
        self
    }

    /// Whether rustc colours its messages.
    pub fn colour(mut self, colour: bool) -> Self {
        self.colour = colour;
        self
    }

    pub fn build(&self) -> Result<Ptx> {
        let ptx = match self.cached()? {
            Some(ptx) => ptx,
            None => self.compile()?,
        };
        if let Some(path) = &self.copy_to {
            write(path, &ptx.text)?;
        }
        Ok(ptx)
    }

    /// The optimised build and the checking build, made side by side.
    pub fn build_both(&self) -> Result<(Ptx, Ptx)> {
        let checking = Self { copy_to: None, ..self.clone() }.flavour(Flavour::Checking);
        std::thread::scope(|scope| {
            let other = scope.spawn(|| checking.build());
            let optimised = self.clone().flavour(Flavour::Optimised).build();
            let checking = other.join().expect("a build does not panic");
            Ok((optimised?, checking?))
        })
    }

    fn compile(&self) -> Result<Ptx> {
        let (tools, flavour, colour) = (Tools::find()?, self.flavour, self.colour);
        let runtime = Runtime::get(&tools)?;
        let lower = |compiled| {
            compile::lower(compiled, flavour, &Tuning::default(), &tools, &runtime)
                .map(|module| module.ptx)
        };
        if let Some(folder) = &self.crate_folder() {
            let source =
                KernelCrate { folder, flavour, colour, cargo_arguments: &[], rustc_arguments: &[] };
            return lower(source.compile(&tools, &runtime)?);
        }
        let (root, file) = &self.locate()?;
        let ptx = lower(KernelFile { root, file, flavour, colour }.compile(&tools, &runtime)?)?;
        write(&self.cache_file()?, &ptx.text)?;
        Ok(ptx)
    }

    fn crate_folder(&self) -> Option<PathBuf> {
        Some(self.root.clone().unwrap_or_default().join(&self.file)).filter(|path| path.is_dir())
    }

    /// An earlier build of the same file, which needs no tools. A crate has none.
    pub fn cached(&self) -> Result<Option<Ptx>> {
        if self.crate_folder().is_some() {
            return Ok(None);
        }
        self.fresh(&self.cache_file()?)
    }

    /// The PTX in `path`, if it was made from these sources as they are now.
    pub fn fresh(&self, path: &Path) -> Result<Option<Ptx>> {
        let (root, file) = self.locate()?;
        let text = read(path).unwrap_or_default();
        let header = Header::parse(&text);
        let is_fresh = header.sources.first() == Some(&file.as_str())
            && fingerprint::matches(&header, &root, self.flavour);
        Ok(is_fresh.then_some(Ptx { text, root }))
    }

    /// Where a build of this file is kept.
    pub fn cache_file(&self) -> Result<PathBuf> {
        let (root, file) = self.locate()?;
        let key =
            fingerprint::hash([&*file, &read(&root.join(&file))?, &fingerprint::of_toolchain()]);
        Ok(work_dir().join("ptx").join(format!("{key}.{}", self.flavour.extension())))
    }

    /// The root, and the file's path from there.
    fn locate(&self) -> Result<(PathBuf, String)> {
        let (root, file) = match &self.root {
            Some(root) => (root.clone(), self.file.strip_prefix(root).unwrap_or(&self.file)),
            None => {
                let whole = std::path::absolute(&self.file).at(&self.file)?;
                let folder = whole.parent().unwrap_or(&whole).to_owned();
                (folder, Path::new(self.file.file_name().unwrap_or_default()))
            }
        };
        Ok((root, file.to_string_lossy().replace('\\', "/")))
    }
}
