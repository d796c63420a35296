//! The chapters that the labs belong to: each folder `src/chNN-name`, and its `chapter.toml`.

use crate::{cargo, root};
use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Debug, Clone)]
pub struct Chapter {
    /// The name of its package and of its folders, such as `ch01-gpus`.
    pub name: String,
    pub number: u32,
    /// The heading of its first page.
    pub title: String,
    pub about: About,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    /// An estimate, with the labs.
    pub minutes: u64,
    /// What follows "by the end, you can".
    pub outcome: String,
    /// Its topics, for maintainers.
    pub covers: String,
}

/// In order.
pub fn all() -> Result<Vec<Chapter>> {
    cargo::packages_in("chapters")?.into_iter().map(load).collect()
}

fn load(name: String) -> Result<Chapter> {
    let read = |file: &str| {
        let path = format!("src/{name}/{file}");
        plain_text::read(root().join(&path)).with_context(|| format!("cannot read {path}"))
    };
    let number = name.strip_prefix("ch").and_then(|rest| rest.split('-').next()?.parse().ok());
    let number = number.with_context(|| format!("chapters/{name} should be called chNN-name"))?;
    let title = read("index.md")?.lines().find_map(|line| Some(line.strip_prefix("# ")?.into()));
    let title = title.with_context(|| format!("src/{name}/index.md has no heading"))?;
    let about = toml::from_str(&read("chapter.toml")?)
        .with_context(|| format!("cannot use src/{name}/chapter.toml"))?;
    Ok(Chapter { name, number, title, about })
}
