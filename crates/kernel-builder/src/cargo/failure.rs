//! Why a kernel crate did not build. A dependency's hundreds of errors become one that names it.

use super::survey::Package;
use crate::diagnostics;
use crate::error::Error;
use serde_json::Value;
use std::path::Path;

/// What rustc says where code names `std`, or something of its prelude.
const SIGNS_OF_STD: [&str; 6] = ["`std`", "`Vec`", "`String`", "`Box`", "`format`", "`vec`"];

/// `events` are Cargo's JSON messages, and `stderr` is the rest of what it said.
pub(super) fn explain(events: &[Value], stderr: &str, packages: &[Package], root: &Path) -> Error {
    let own = packages.iter().filter(|package| package.is_own());
    let firsts: Vec<String> = own
        .map(|package| package.library.strip_prefix(root).unwrap_or(&package.library))
        .map(|path| path.to_string_lossy().into_owned())
        .collect();
    if let Some(refusal) = diagnostics::crash_of_rustc(stderr, root, &firsts) {
        return refusal.into_error(root);
    }
    let Some(first) = events.iter().find(|event| event["message"]["level"] == "error") else {
        return Error::Compile(stderr.trim_end().into());
    };
    let of_that_package = events.iter().filter(|event| event["package_id"] == first["package_id"]);
    let messages: Vec<Value> = of_that_package.map(|event| event["message"].clone()).collect();
    let is_culprit = |package: &&Package| {
        // A stand-in has another id than the package that it stands for.
        package.id == first["package_id"]
            || (!package.is_own() && package.name == first["target"]["name"])
    };
    Error::Compile(match packages.iter().find(is_culprit).filter(|package| !package.is_own()) {
        Some(dependency) => of_a_dependency(dependency, &messages),
        None => diagnostics::rendered(&messages),
    })
}

fn of_a_dependency(Package { name, version, chain, .. }: &Package, messages: &[Value]) -> String {
    let errors = messages.iter().filter(|message| message["level"] == "error");
    let said: Vec<&str> = errors.filter_map(|message| message["message"].as_str()).collect();
    let needs_std = said.iter().any(|text| SIGNS_OF_STD.iter().any(|sign| text.contains(sign)));
    let fault = match needs_std {
        true => "needs `std`, which a GPU does not have",
        false => "does not compile for a GPU, which has no `std` and no operating system",
    };
    let first = said.first().and_then(|text| text.lines().next()).unwrap_or_default();
    // The last of the reader's own packages has the line to change.
    let direct = chain.get(1).unwrap_or(name);
    format!(
        "error: the dependency `{name}` {version} {fault}\n  \
         = note: it comes in by {}\n  \
         = note: its first error is: {first}\n  \
         = help: many crates do without `std` if asked\n  \
         = help: try `default-features = false` on `{direct}`, and search its docs for `no_std`",
        chain.join(" → ")
    )
}
