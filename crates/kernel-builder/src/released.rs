//! Names that were released, and that nothing in the course uses.

use crate::{Package, Result};
use std::path::PathBuf;

#[doc(hidden)]
impl Package {
    pub fn of_the_book(root: PathBuf) -> Result<Self> {
        Self::new(root, &["kernels/device".into()], "kernels/ptx")
    }

    pub fn of_the_solutions(root: PathBuf) -> Result<Self> {
        Self::new(root, &["solutions/ch*".into()], "solutions/ptx")
    }
}
