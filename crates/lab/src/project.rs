//! `cargo lab new`: a project of the reader's own, from `crates/lab/template/`.

use crate::{ensure_tools, root};
use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use kernel_builder::tools::{RUST_VERSION, Tools};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

const TEMPLATE: [(&str, &str); 10] = [
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("README.md", include_str!("../template/README.md")),
    ("build.rs", include_str!("../template/build.rs")),
    ("kernels/Cargo.toml", include_str!("../template/kernels/Cargo.toml.in")),
    ("kernels/src/lib.rs", include_str!("../template/kernels/src/lib.rs")),
    ("on_cupy.py", include_str!("../template/on_cupy.py")),
    ("on_torch.py", include_str!("../template/on_torch.py")),
    ("shared/Cargo.toml", include_str!("../template/shared/Cargo.toml.in")),
    ("shared/src/lib.rs", include_str!("../template/shared/src/lib.rs")),
    ("src/main.rs", include_str!("../template/src/main.rs")),
];
const COURSE_CRATES: [&str; 4] = ["gpu", "kernel-builder", "kernel-std", "kernel-support"];
/// Names that Cargo refuses, or that a crate in the project has already.
const TAKEN: [&str; 14] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "test",
    "core",
    "std",
    "gpu",
    "simulator",
    "kernels",
    "shared",
    "kernel-builder",
    "kernel-std",
    "kernel-support",
];

/// The course's crates come from `git` if that is given, and else from this checkout.
pub fn create(folder: &Path, git: Option<&str>) -> Result<bool> {
    let (name, shown) = (package_name(folder)?, folder.display());
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(is_empty) => {
            ensure!(is_empty, "{shown} is not empty. Name a new folder, or an empty one")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => bail!("cannot make a project in {shown}: {error}"),
    }
    ensure!(
        git.is_none_or(|url| url.contains("://")),
        "--git needs a whole address, which starts with https://, ssh:// or file://"
    );
    let mut files = tool_files(&ensure_tools()?);
    files.extend(TEMPLATE.map(|(path, text)| (path, fill_in(text, &name, git))));
    files.push((".gitignore", "/target/\n/*.ptx\n".into()));
    // Cargo drops what the project does not use, and keeps the versions that were tested.
    files.extend(fs::read_to_string(root().join("Cargo.lock")).map(|text| ("Cargo.lock", text)));
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "Made the project `{name}` in {shown}. Go there, and try `cargo run` and `cargo test`."
    );
    Ok(true)
}

/// The folder's name, as far as Cargo allows.
fn package_name(folder: &Path) -> Result<String> {
    let whole = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let name = whole.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let is_usable = name.starts_with(char::is_alphabetic) && !TAKEN.contains(&name.as_str());
    Ok(if is_usable { name } else { format!("my-{name}").trim_end_matches('-').into() })
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn fill_in(text: &str, name: &str, git: Option<&str>) -> String {
    let lines = text.lines().filter(|line| !line.contains("// ANCHOR"));
    let text = lines.flat_map(|line| [line, "\n"]).collect::<String>().replace("@NAME@", name);
    COURSE_CRATES.iter().fold(text, |text, needed| {
        let source = match git {
            Some(url) => format!("git = {}", quoted(url)),
            None => {
                format!("path = {}", quoted(&root().join("crates").join(needed).to_string_lossy()))
            }
        };
        text.replace(&format!("@{needed}@"), &source)
    })
}

/// Has the project find the kernel tools in the way that the course did.
fn tool_files(tools: &Tools) -> Vec<(&'static str, String)> {
    let toolchain = format!("[toolchain]\nchannel = \"{RUST_VERSION}\"\n");
    let prefix = tools.library.ancestors().nth(5).filter(|prefix| *prefix != tools.rust.sysroot);
    match prefix {
        None => vec![(
            "rust-toolchain.toml",
            toolchain + "components = [\"rust-src\", \"llvm-tools\"]\n",
        )],
        Some(prefix) => {
            let setting = format!("[env]\nKERNEL_TOOLS = {}\n", quoted(&prefix.to_string_lossy()));
            vec![("rust-toolchain.toml", toolchain), (".cargo/config.toml", setting)]
        }
    }
}
