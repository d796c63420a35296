//! A crate of kernels to LLVM IR, with a nested Cargo.
//!
//! Cargo runs on the reader's own manifest, so their features, patches and locked versions count.
//! It writes nothing among their files: its lock files and all that it builds are in the work folder.

mod failure;
mod stand_ins;
mod survey;

pub(crate) use stand_ins::GLAM;

use crate::builder::Flavour;
use crate::compile::Compiled;
use crate::error::{At, Error, Result};
use crate::paths::{self, Scratch, course_root, read, work_dir, write};
use crate::process::{capture, json_lines, run};
use crate::runtime::{DESCRIBING, Runtime, TARGET, allow_asm};
use crate::tools::Tools;
use crate::{diagnostics, file, fingerprint, ir};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use survey::Package;

pub(crate) struct KernelCrate<'a> {
    pub folder: &'a Path,
    pub flavour: Flavour,
    pub colour: bool,
    /// More arguments for Cargo, such as features; and for rustc, on the kernel crate alone.
    pub cargo_arguments: &'a [String],
    pub rustc_arguments: &'a [String],
}

/// A library that Cargo built for the device.
struct Built<'p> {
    /// `None` for a stand-in, or for what only a stand-in needs.
    package: Option<&'p Package>,
    name: String,
    /// Its other files differ from this one in their endings.
    metadata: PathBuf,
}

impl Built<'_> {
    fn is_own(&self) -> bool {
        self.package.is_some_and(Package::is_own)
    }

    fn read(&self, ending: &str) -> Result<String> {
        let stem = self.metadata.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_prefix("lib").unwrap_or(&stem);
        read(&self.metadata.with_file_name(format!("{stem}.{ending}")))
    }
}

impl KernelCrate<'_> {
    pub fn compile(&self, tools: &Tools, runtime: &Runtime) -> Result<Compiled> {
        let workspace = Workspace::find(tools, self.folder, self.flavour)?;
        let _turn = paths::lock(&workspace.target)?;
        let packages = survey::survey(&workspace)?;
        let patches = stand_ins::patches(&packages)?;
        let build = |more: &[&str]| {
            let mut cargo = self.cargo(&workspace, runtime, &patches)?;
            let ran = capture(cargo.args(allow_asm(&read(&packages[0].library)?)).args(more))?;
            let events = json_lines(&ran.stdout);
            // The kernel crate comes first, and each library before those that it needs.
            let built: Vec<_> =
                events.iter().rev().filter_map(|event| built(event, &packages)).collect();
            match ran.succeeded && !built.is_empty() {
                true => Ok((built, events)),
                false => Err(failure::explain(&events, &ran.stderr, &packages, &workspace.root)),
            }
        };

        let (built, events) = build(&[])?;
        let sources = own_sources(&workspace, &built)?;
        let ir = ir::name_files(&link(tools, &built)?, &workspace.root, &sources);
        let (mut debug_ir, mut mir) = Default::default();
        if ir::has_structs(&ir) {
            let (described, _) = build(&DESCRIBING)?;
            (debug_ir, mir) = (described[0].read("ll")?, described[0].read("mir")?);
        }
        let messages: Vec<_> = events.iter().map(|event| event["message"].clone()).collect();
        Ok(Compiled {
            root: workspace.root.clone(),
            name: built[0].name.clone(),
            loose_types: diagnostics::loose_types(&messages),
            fingerprint: None,
            sources,
            ir,
            debug_ir,
            mir,
        })
    }

    /// It ends among rustc's own arguments.
    fn cargo(
        &self,
        workspace: &Workspace,
        runtime: &Runtime,
        patches: &[String],
    ) -> Result<Command> {
        let mut flags = runtime.rustc_arguments(&[(stand_ins::ADAPTED, "cuda_std")])?;
        flags.extend(self.flavour.flags().iter().map(|flag| flag.to_string()));
        // Cargo knows nothing of the runtime, and would not see that it has been built again.
        flags.push(format!("--cfg=kernel_runtime={:?}", fingerprint::of_runtime()));
        flags.push("--cap-lints=warn".into());
        // These flags come last, so debug information is left to the profile, which `DESCRIBING` overrides.
        flags.retain(|flag| !flag.starts_with("-Cdebuginfo"));

        let mut cargo = workspace.cargo("rustc", &workspace.patched_lock(patches)?);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CUDA_ARCH", "700");
        cargo.env("CARGO_PROFILE_RELEASE_DEBUG", "line-tables-only");
        cargo.env("CARGO_PROFILE_RELEASE_LTO", "off").env("CARGO_INCREMENTAL", "0");
        cargo.args(["--quiet", "--lib", "--crate-type=rlib", "--release", "--target", TARGET]);
        let format = if self.colour { "json-diagnostic-rendered-ansi" } else { "json" };
        cargo.args(["--message-format", format]);
        cargo.args(patches.iter().flat_map(|setting| ["--config", setting]));
        cargo.args(self.cargo_arguments).arg("--").args(self.rustc_arguments);
        Ok(cargo)
    }
}

fn built<'p>(event: &Value, packages: &'p [Package]) -> Option<Built<'p>> {
    let mut files = event["filenames"].as_array()?.iter().filter_map(Value::as_str);
    let is_for_device =
        |file: &Path| file.ancestors().nth(3).is_some_and(|top| top.ends_with(TARGET));
    let metadata = files.find(|file| file.ends_with(".rmeta") && is_for_device(Path::new(file)))?;
    Some(Built {
        package: packages.iter().find(|package| event["package_id"] == package.id),
        name: event["target"]["name"].as_str()?.into(),
        metadata: metadata.into(),
    })
}

/// The reader's Rust files, the kernel crate's first. A build script watches whatever else was read too.
fn own_sources(workspace: &Workspace, built: &[Built]) -> Result<Vec<String>> {
    let (mut sources, root) = (Vec::new(), &workspace.root);
    for library in built.iter().filter(|library| library.is_own()) {
        let mut files = file::files_read(&library.read("d")?);
        files.retain(|file| !root.join(file).starts_with(work_dir()));
        files.iter().for_each(|file| paths::watch(&root.join(file)));
        if let Some(package) = library.package {
            files.sort_by_key(|file| root.join(file) != package.library);
            paths::watch(&package.folder.join("Cargo.toml"));
            paths::watch(&package.folder.join("build.rs"));
        }
        files.retain(|file| file.ends_with(".rs") && !sources.contains(file));
        sources.extend(files);
    }
    paths::watch(&root.join("Cargo.toml"));
    paths::watch(&root.join("Cargo.lock"));
    Ok(sources)
}

/// All of the reader's own libraries, and as much of the others as they need.
fn link(tools: &Tools, built: &[Built]) -> Result<String> {
    let scratch = Scratch::new()?;
    let (own, whole) = (scratch.file("own.bc"), scratch.file("crate.ll"));
    let archives = |is_own: bool| {
        let chosen = built.iter().filter(move |library| library.is_own() == is_own);
        chosen.map(|library| library.metadata.with_extension("rlib"))
    };
    let mut first = Command::new(&tools.llvm.link);
    run(first.arg("--ignore-non-bitcode").args(archives(true)).arg("-o").arg(&own))?;
    let mut second = Command::new(&tools.llvm.link);
    second.args(["--ignore-non-bitcode", "--only-needed", "-S"]);
    run(second.arg(own).args(archives(false)).arg("-o").arg(&whole))?;
    read(&whole)
}

/// The reader's workspace, or their crate if it stands alone.
struct Workspace<'t> {
    tools: &'t Tools,
    root: PathBuf,
    /// The kernel crate's.
    manifest: PathBuf,
    /// Where it is built. Each flavour has its own, so that the two builds run side by side.
    target: PathBuf,
}

impl<'t> Workspace<'t> {
    fn find(tools: &'t Tools, folder: &Path, flavour: Flavour) -> Result<Self> {
        let manifest = std::path::absolute(folder.join("Cargo.toml")).at(folder)?;
        manifest.metadata().at(&manifest)?;
        let mut cargo = tools.cargo(folder);
        cargo.args(["locate-project", "--workspace", "--message-format=plain"]);
        let top = run(&mut cargo).map_err(plain_error)?;
        let root = Path::new(top.trim_end()).parent().unwrap_or(folder).to_owned();
        // In one folder, Cargo would take two workspaces' crates of one name for the same crate.
        let key = fingerprint::hash([&*root.to_string_lossy(), flavour.extension()]);
        let target = work_dir().join("crates").join("targets").join(key);
        Ok(Self { tools, root, manifest, target })
    }

    fn cargo(&self, command: &str, lock_file: &Path) -> Command {
        let folder = self.manifest.parent().unwrap_or(&self.root);
        let mut cargo = self.tools.cargo_into(folder, &self.target);
        cargo.args([command, "-Zlockfile-path"]).env("CARGO_RESOLVER_LOCKFILE_PATH", lock_file);
        cargo
    }

    /// A copy of the reader's lock file. With none, the course's has the versions that were tested.
    fn surveyed_lock(&self) -> Result<PathBuf> {
        let text = read(&self.root.join("Cargo.lock"))
            .or_else(|_| read(&course_root().join("Cargo.lock")));
        self.lock_file(&text.unwrap_or_default(), &[])
    }

    /// A copy of that copy, for Cargo to put the stand-ins in.
    fn patched_lock(&self, patches: &[String]) -> Result<PathBuf> {
        self.lock_file(&read(&self.surveyed_lock()?)?, &[patches, &["patched".into()]].concat())
    }

    /// Cargo may need the network to bring a copy up to date, so one is kept until its original changes.
    fn lock_file(&self, original: &str, more: &[String]) -> Result<PathBuf> {
        let manifest = self.manifest.to_string_lossy();
        let key = fingerprint::hash(
            [&*manifest, original].into_iter().chain(more.iter().map(String::as_str)),
        );
        let path = self.target.join("locks").join(key).join("Cargo.lock");
        if !path.exists() {
            write(&path, original)?;
        }
        Ok(path)
    }
}

/// Cargo's complaint about a manifest is the reader's to mend, as rustc's about a kernel is.
fn plain_error(error: Error) -> Error {
    match error {
        Error::Tool { output, .. } => Error::Compile(output.trim_end().into()),
        other => other,
    }
}
