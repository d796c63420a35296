//! `src/explorers.toml`: what each kernel explorer offers.

use crate::directives::read;
use anyhow::{Context, Result};
use explorer::{Launch, Reference, Variant};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    grid: String,
    block: String,
    size: Option<u64>,
    #[serde(default = "usual_most")]
    most_size: u64,
    size_name: Option<String>,
    arguments: String,
    #[serde(default)]
    columns: BTreeMap<String, String>,
    reference: Reference,
    #[serde(default)]
    shows_sectors: bool,
    variants: Vec<Choice>,
}

/// One of an entry's kernels. What it leaves out, it takes from the entry.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    label: String,
    /// `module::kernel`.
    kernel: String,
    arguments: Option<String>,
    reference: Option<Reference>,
}

fn usual_most() -> u64 {
    65_536
}

#[derive(Serialize)]
pub struct Scene {
    pub name: String,
    pub shows_sectors: bool,
    pub launch: Launch,
    /// `None` if there is no size to change.
    pub size_name: Option<String>,
    pub variants: Vec<Variant>,
}

pub fn all(root: &Path) -> Result<BTreeMap<String, Scene>> {
    let entries: BTreeMap<String, Entry> = toml::from_str(&read(root, "src/explorers.toml")?)?;
    entries.into_iter().map(|(name, entry)| Ok((name.clone(), entry.scene(name)?))).collect()
}

pub fn has_module(root: &Path, scene: &str, module: &str) -> Result<bool> {
    let variants = all(root)?.remove(scene).map(|scene| scene.variants).unwrap_or_default();
    Ok(variants.iter().any(|variant| variant.module == module))
}

impl Entry {
    fn scene(self, name: String) -> Result<Scene> {
        let variant = |Choice { label, kernel: path, arguments, reference }: &Choice| {
            let (module, kernel) = path
                .split_once("::")
                .with_context(|| format!("`{path}` is no `module::kernel`"))?;
            Ok(Variant {
                label: label.clone(),
                module: module.into(),
                kernel: kernel.into(),
                arguments: arguments.as_ref().unwrap_or(&self.arguments).clone(),
                reference: Some(reference.unwrap_or(self.reference)),
                columns: self.columns.clone(),
                most_size: self.most_size,
            })
        };
        Ok(Scene {
            name,
            shows_sectors: self.shows_sectors,
            variants: self.variants.iter().map(variant).collect::<Result<_>>()?,
            size_name: self.size.map(|_| self.size_name.unwrap_or("size".into())),
            launch: Launch {
                grid: self.grid,
                block: self.block,
                size: self.size.unwrap_or(0).to_string(),
            },
        })
    }
}
