//! The chapter's sections, which use the library as a reader would.

pub mod flights;
pub mod inside;
pub mod own_file;
mod pandas;
