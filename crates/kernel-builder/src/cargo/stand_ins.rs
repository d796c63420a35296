//! The packages that take the place of a kernel crate's `cuda_std` and `half`, on the device.

use super::survey::Package;
use crate::adapt;
use crate::error::{Error, Result};
use crate::paths::{lock, read, work_dir, write};
use std::path::Path;

/// What the stand-in for `cuda_std` calls the one that is already built.
pub(super) const ADAPTED: &str = "adapted_cuda_std";
/// The version of `glam` that `cuda_std` passes on.
pub(crate) const GLAM: &str = "0.30";

/// Writes the stand-ins, and gives Cargo's settings that patch them in.
pub(super) fn patches(packages: &[Package]) -> Result<Vec<String>> {
    let _turn = lock(Path::new(&folder("")))?;
    let mut settings = Vec::new();
    for (number, package) in packages.iter().enumerate() {
        let folder = match (package.name.as_str(), &package.source) {
            ("cuda_std", None) => return Err(by_path(package)),
            ("cuda_std", _) => cuda_std(package, packages)?,
            // The `half` that `cuda_std` itself asks for is not built.
            ("half", Some(_)) if !is_for_cuda_std(package) => match half(package) {
                // A version that the patches do not fit still works, in software.
                Err(Error::Tool { .. }) => continue,
                written => written?,
            },
            _ => continue,
        };
        let key = format!("patch.{:?}.stand-in-{number}", address(package));
        settings.push(format!("{key}.package={:?}", package.name));
        settings.push(format!("{key}.path={}", serde_json::Value::from(folder)));
    }
    Ok(settings)
}

fn is_for_cuda_std(package: &Package) -> bool {
    package.chain.iter().any(|name| name == "cuda_std")
}

/// Its source, as `[patch]` names it: with no kind before it, and no branch or commit after.
fn address(package: &Package) -> &str {
    let source = package.source.as_deref().unwrap_or_default();
    let address = source.strip_prefix("git+").or(source.strip_prefix("registry+"));
    address.unwrap_or(source).split(['?', '#']).next().unwrap_or_default()
}

/// Passes on the `cuda_std` that is already built. If the kernel crate has the same `glam`, it
/// passes on that one, so that their types are the same.
fn cuda_std(package: &Package, packages: &[Package]) -> Result<String> {
    let is_glam = |other: &&Package| other.name == "glam" && other.version.starts_with(GLAM);
    let mut manifest = format!(
        "[package]\nname = \"cuda_std\"\nversion = {:?}\nedition = \"2024\"\n",
        package.version
    );
    let mut code = format!("pub use {ADAPTED}::*;\n");
    if let Some(glam) = packages.iter().find(is_glam) {
        // This feature aligns its types, so the device needs it if the host has it.
        let cuda = if glam.features.iter().any(|name| name == "cuda") { "\"cuda\"" } else { "" };
        manifest += &format!(
            "[dependencies.glam]\nversion = {GLAM:?}\ndefault-features = false\nfeatures = [\"libm\", {cuda}]\n"
        );
        code += "pub use ::glam;\n";
    }
    let folder =
        folder(&format!("cuda_std-{}", crate::fingerprint::hash([&*manifest, address(package)])));
    write(&Path::new(&folder).join("Cargo.toml"), &manifest)?;
    write(&Path::new(&folder).join("src/lib.rs"), &code)?;
    Ok(folder)
}

fn half(package: &Package) -> Result<String> {
    let folder = folder(&format!("half-{}", package.version));
    adapt::copy_half(&package.folder, Path::new(&folder))?;
    write(&Path::new(&folder).join("Cargo.toml"), &read(&package.folder.join("Cargo.toml"))?)?;
    Ok(folder)
}

fn folder(name: &str) -> String {
    work_dir().join("crates").join("stand-ins").join(name).to_string_lossy().into_owned()
}

fn by_path(package: &Package) -> Error {
    Error::Compile(format!(
        "error: `cuda_std` comes from the folder {}, and only rust-cuda's compiler can build that\n  \
         = help: in the kernel crate's Cargo.toml, write `cuda_std = \"0.2\"`",
        package.folder.display()
    ))
}
