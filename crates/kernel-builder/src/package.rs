//! A set of kernel files whose PTX is committed beside them, and the build script that embeds it.

use crate::builder::{Flavour, KernelBuilder, Ptx};
use crate::error::{At, Error, Result};
use crate::paths::{self, course_root};
use crate::{fingerprint, launchers, one_file};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

/// A line that asks for a module's checking build to be committed too, because a page shows a
/// finding in it.
const SHOWS_A_FINDING: &str = "// The book shows findings in these kernels.";

/// The file beside the committed PTX that says which toolchain made it.
const STAMP: &str = "toolchain.txt";

/// Kernel files, and the folder that holds their committed PTX.
#[derive(Debug, Clone)]
pub struct Package {
    root: PathBuf,
    ptx_dir: PathBuf,
    files: Vec<String>,
    /// Whether every file gets a checking build, and not only those that ask.
    checks_all: bool,
}

/// Whether one committed file matches its source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Status {
    pub source: String,
    pub ptx: PathBuf,
    pub is_fresh: bool,
}

/// The whole build script of a project outside the course. It compiles each file of kernels in
/// `folder`, with its checking build, and writes `launchers.rs` to `OUT_DIR`.
pub fn build_folder(folder: &str) {
    paths::enter_project();
    Package::run_build_script(|root| {
        Ok(Package { checks_all: true, ..Package::new(root, &[folder.into()], folder)? })
    });
}

/// The whole build script of a project whose kernels are the crate in `folder`. It makes both
/// builds, and writes `launchers.rs` to `OUT_DIR`: a module that is named after the folder.
pub fn build_crate(folder: &str) {
    paths::enter_project();
    let generate = || {
        let (optimised, checking) = KernelBuilder::new(folder).root(course_root()).build_both()?;
        warn_of_loose_types(&optimised);
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
        let name = module_name(folder.trim_end_matches('/')).replace(['-', ' ', '.'], "_");
        let embedded = launchers::embed(&out_dir, &name, &optimised, Some(&checking))?;
        paths::write(
            &out_dir.join("launchers.rs"),
            &launchers::module(&name, &optimised, &embedded),
        )
    };
    generate().unwrap_or_else(give_up);
}

/// Cargo shows what a build script that fails has printed.
fn give_up(error: Error) {
    eprintln!("{error}");
    process::exit(1);
}

pub(crate) fn warn_of_loose_types(ptx: &Ptx) {
    for kernel in ptx.kernels() {
        for (line, ty) in &kernel.loose_types {
            let warning = kernel_abi::layout::loose_warning(ty);
            println!(
                "cargo::warning={}:{line}: {warning}; {}",
                kernel.file,
                kernel_abi::layout::LOOSE_HELP
            );
        }
    }
}

impl Package {
    /// The files with a kernel in them that lie directly in `source_dirs`. All paths are relative
    /// to `root`, with `/` between folders. One that ends in `*` stands for each that starts so.
    pub fn new(root: impl Into<PathBuf>, source_dirs: &[String], ptx_dir: &str) -> Result<Self> {
        let (root, mut files) = (root.into(), Vec::new());
        for folder in matching(&root, source_dirs)? {
            for file in entries(&root, &folder)?.into_iter().filter(|file| file.ends_with(".rs")) {
                let text = paths::read(&root.join(&file))?;
                if text.contains("#[kernel") || text.contains("::kernel]") {
                    files.push(file);
                }
            }
        }
        Ok(Self { ptx_dir: root.join(ptx_dir), root, files, checks_all: false })
    }

    pub fn status(&self) -> Result<Vec<Status>> {
        let status = |(file, flavour): (&str, Flavour)| {
            let ptx = self.committed(file, flavour);
            let is_fresh = self.fresh(file, flavour)?.is_some();
            Ok(Status { source: file.to_owned(), ptx, is_fresh })
        };
        self.builds().into_iter().map(status).collect()
    }

    /// Builds the committed PTX that is stale, and returns the files that this changed.
    pub fn commit(&self) -> Result<Vec<PathBuf>> {
        let mut texts = Vec::new();
        for (file, flavour) in self.builds() {
            texts.push((self.committed(file, flavour), self.ptx(file, flavour)?.text));
        }
        texts.push((self.ptx_dir.join(STAMP), toolchain_stamp()));
        texts.retain(|(path, text)| paths::read(path).ok().as_ref() != Some(text));
        for (path, text) in &texts {
            paths::write(path, text)?;
        }
        Ok(texts.into_iter().map(|(path, _)| path).collect())
    }

    /// The committed files that a build on this computer does not give again, byte for byte.
    pub fn unreproduced(&self) -> Result<Vec<PathBuf>> {
        let mut different = Vec::new();
        for (file, flavour) in self.builds() {
            let path = self.committed(file, flavour);
            if self.builder(file, flavour).build()?.text != paths::read(&path)? {
                different.push(path);
            }
        }
        Ok(different)
    }

    /// The committed PTX where it is fresh, and a new build under `target/` where it is not.
    /// `KERNEL_REBUILD=1` passes over the committed files.
    pub fn ptx(&self, file: &str, flavour: Flavour) -> Result<Ptx> {
        match self.fresh(file, flavour)? {
            Some(ptx) if env::var_os("KERNEL_REBUILD").is_none() => Ok(ptx),
            _ => self.builder(file, flavour).build(),
        }
    }

    /// The committed PTX, if this toolchain made it from these sources.
    fn fresh(&self, file: &str, flavour: Flavour) -> Result<Option<Ptx>> {
        let is_ours =
            paths::read(&self.ptx_dir.join(STAMP)).is_ok_and(|found| found == toolchain_stamp());
        let ptx = self.builder(file, flavour).fresh(&self.committed(file, flavour))?;
        Ok(ptx.filter(|_| is_ours))
    }

    /// The whole of a build script: writes `launchers.rs` to `OUT_DIR`, or says why not and exits.
    pub fn run_build_script(package: impl FnOnce(PathBuf) -> Result<Self>) {
        package(course_root()).and_then(|package| package.generate()).unwrap_or_else(give_up);
    }

    fn generate(&self) -> Result<()> {
        let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
        let watch = |path: &Path| println!("cargo::rerun-if-changed={}", path.display());
        println!("cargo::rerun-if-env-changed=KERNEL_REBUILD");
        watch(&self.ptx_dir);
        let mut code = String::new();
        let mut all = String::new();
        for file in &self.files {
            watch(self.root.join(file).parent().unwrap_or(&self.root));
            let build = |flavour: &Flavour| self.ptx(file, *flavour);
            let builds = self.flavours(file).iter().map(build).collect::<Result<Vec<_>>>()?;
            builds[0].source_paths().iter().for_each(|source| watch(&self.root.join(source)));
            warn_of_loose_types(&builds[0]);
            let name = module_name(file);
            let embedded = launchers::embed(&out_dir, name, &builds[0], builds.get(1))?;
            // A file with host code in it has launchers of its own.
            if one_file::device_half(&paths::read(&self.root.join(file))?).is_none() {
                code += &launchers::module(name, &builds[0], &embedded);
                all += &format!("&{name}::CODE, ");
            }
        }
        code +=
            &format!("/// Every module.\npub static ALL: &[&::gpu::Code<'static>] = &[{all}];\n");
        paths::write(&out_dir.join("launchers.rs"), &code)
    }

    fn builds(&self) -> Vec<(&str, Flavour)> {
        let files = self.files.iter();
        files
            .flat_map(|file| self.flavours(file).iter().map(move |&f| (file.as_str(), f)))
            .collect()
    }

    fn flavours(&self, file: &str) -> &'static [Flavour] {
        match paths::read(&self.root.join(file)) {
            Ok(text) if self.checks_all || text.contains(SHOWS_A_FINDING) => {
                &[Flavour::Optimised, Flavour::Checking]
            }
            _ => &[Flavour::Optimised],
        }
    }

    fn builder(&self, file: &str, flavour: Flavour) -> KernelBuilder {
        KernelBuilder::new(file).root(&self.root).flavour(flavour)
    }

    fn committed(&self, file: &str, flavour: Flavour) -> PathBuf {
        self.ptx_dir.join(format!("{}.{}", module_name(file), flavour.extension()))
    }
}

/// Stands for all that decides what PTX a source becomes.
pub fn toolchain_stamp() -> String {
    fingerprint::of_toolchain() + "\n"
}

/// `folders`, with each that ends in `*` replaced by those that start so.
fn matching(root: &Path, folders: &[String]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for folder in folders {
        match folder.strip_suffix('*').zip(folder.rsplit_once('/')) {
            Some((start, (parent, _))) => {
                let all = entries(root, parent)?.into_iter();
                found.extend(all.filter(|path| path.starts_with(start)));
            }
            None => found.push(folder.clone()),
        }
    }
    Ok(found)
}

fn module_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file).trim_end_matches(".rs")
}

/// What `folder` holds, as sorted paths from `root`, without editors' hidden files.
fn entries(root: &Path, folder: &str) -> Result<Vec<String>> {
    let (path, mut found) = (root.join(folder), Vec::new());
    for entry in fs::read_dir(&path).at(&path)? {
        let name = entry.at(&path)?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            found.push(format!("{folder}/{name}"));
        }
    }
    found.sort();
    Ok(found)
}
