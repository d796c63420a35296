//! This crate is its `Cargo.toml`. Every command depends on it, through `course`.
