//! Patched copies of published crates, for the device.

mod cuda_std;
mod half;

use crate::error::{At, Error, Result};
use crate::paths::{read, write};
use std::fs;
use std::path::Path;

/// Replaces every `old` with `new`. Where `old` holds `…`, that stands for anything.
struct Patch<'p> {
    file: &'p str,
    old: &'p str,
    new: &'p str,
}

const fn patch<'p>(file: &'p str, old: &'p str, new: &'p str) -> Patch<'p> {
    Patch { file, old, new }
}

/// Copies the source of `cuda_std` from one package's folder to another's.
pub(crate) fn copy_cuda_std(from: &Path, to: &Path) -> Result<()> {
    copy_patched(&from.join("src"), &to.join("src"), "", cuda_std::PATCHES)
}

/// The same for `half`, of version 1 or 2. The copy needs the crate `kernel_runtime`.
pub(crate) fn copy_half(from: &Path, to: &Path) -> Result<()> {
    let edits = half::edits();
    let patches: Vec<_> = edits.iter().map(|(file, old, new)| patch(file, old, new)).collect();
    copy_patched(&from.join("src"), &to.join("src"), "", &patches)
}

fn copy_patched(from: &Path, to: &Path, prefix: &str, patches: &[Patch]) -> Result<()> {
    for entry in fs::read_dir(from).at(from)? {
        let entry = entry.at(from)?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            copy_patched(&entry.path(), to, &format!("{name}/"), patches)?;
            continue;
        }
        let mut text = read(&entry.path())?;
        for patch in patches.iter().filter(|patch| patch.file == name) {
            text = patch.apply(&text).ok_or_else(|| Error::Tool {
                tool: "the adaptor".into(),
                output: format!("{} does not hold `{}`", entry.path().display(), patch.old),
            })?;
        }
        write(&to.join(&name), &text)?;
    }
    Ok(())
}

impl Patch<'_> {
    fn apply(&self, text: &str) -> Option<String> {
        let Some((opening, closing)) = self.old.split_once('…') else {
            return text.contains(self.old).then(|| text.replace(self.old, self.new));
        };
        let (before, rest) = text.split_once(opening)?;
        let (_, after) = rest.split_once(closing)?;
        Some(format!("{before}{}{after}", self.new))
    }
}
