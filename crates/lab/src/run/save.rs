//! `--save`, which never changes a file that the run has read.

use super::{Array, Ran, npy};
use anyhow::{Context, Result, bail};
use simulator::arguments::MAX_BYTES;
use std::path::{Path, PathBuf};

/// Writes each buffer to `folder`; or none, if one would change a file among `inputs`.
pub(super) fn buffers(folder: &Path, ran: &Ran, inputs: &[PathBuf]) -> Result<()> {
    // Until it is made, a path such as `new/..` leads nowhere, and cannot be compared.
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let mut to_write = Vec::new();
    for (name, array) in &ran.buffers {
        let path = folder.join(format!("{name}.npy"));
        match inputs.iter().find(|input| course::is_same_file(input, &path)) {
            None => to_write.push((path, array)),
            Some(_) if holds(&path, array) => {}
            Some(input) => bail!(
                "saving `{name}` as {} would overwrite {}, which this run reads. Nothing was \
                 saved; give --save another folder",
                path.display(),
                input.display()
            ),
        }
    }
    for (path, array) in to_write {
        npy::save(&path, array)?;
    }
    Ok(())
}

/// Whether the file holds that very array, as it does after a kernel that only read it.
fn holds(path: &Path, array: &Array) -> bool {
    npy::read(path, MAX_BYTES).is_ok_and(|saved| {
        saved.number == array.number && saved.shape == array.shape && saved.bytes == array.bytes
    })
}
