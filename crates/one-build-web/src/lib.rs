//! No code. See `Cargo.toml`, and "One build" in `docs/architecture.md`.
