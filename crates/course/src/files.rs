//! Seeing that an output would take the place of another file.

use std::path::{Path, PathBuf};

/// Whether two paths lead to one file, by whatever spelling or link. It need not exist yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // The comparison opens both, and opening a named pipe would wait.
    if a.is_file()
        && b.is_file()
        && let Ok(is_same) = same_file::is_same_file(a, b)
    {
        return is_same;
    }
    a == b || whole_path(a).is_some_and(|a| whole_path(b) == Some(a))
}

/// Where the file is, or where it would be made.
fn whole_path(path: &Path) -> Option<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Some(existing);
    }
    let path = std::path::absolute(path).ok()?;
    let folder = path.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_not_yet_there_has_several_spellings_too() {
        assert!(is_same_file(Path::new("unwritten.npy"), Path::new("./unwritten.npy")));
        assert!(!is_same_file(Path::new("unwritten.npy"), Path::new("../unwritten.npy")));
    }
}
