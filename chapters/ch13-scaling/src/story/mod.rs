//! The chapter's sections.

pub mod devices;
pub mod jobs;
pub mod limits;
pub mod workers;
