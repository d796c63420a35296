//! The labs, and the routes through them: `exercises/labs.toml`.

use crate::files::{PICTURES, fingerprint, own_folder, work_root};
use crate::root;
use crate::variant::Variant;
use anyhow::{Context, Result, bail, ensure};
use judge::cost::{self, Cost};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The version of the list's layout. Format 2 has no projects, and no answers but wrong ones.
/// Format 1 has none of those either.
const FORMAT: u32 = 3;
/// A line for each skeleton that has been replaced: the lab's name, and [`outline`] of its text.
pub const EARLIER_SKELETONS: &str = "crates/lab/skeletons/earlier.txt";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    format: u32,
    #[serde(rename = "route")]
    pub routes: Vec<Route>,
    /// In the order of the book.
    #[serde(rename = "lab")]
    pub labs: Vec<Lab>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub name: String,
    /// Left out, it means all of them.
    labs: Option<Vec<String>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lab {
    pub name: String,
    pub title: String,
    pub chapter: String,
    pub kind: LabKind,
    /// One of the one or two in its chapter that a reader in a hurry should do.
    #[serde(default)]
    pub core: bool,
    /// Weakest first.
    pub hints: Vec<String>,
    /// Other answers, by which the check itself is tested.
    #[serde(default)]
    pub wrong: Vec<Variant>,
    #[serde(default)]
    pub right: Vec<Variant>,
    pub serial: Option<Variant>,
    /// Whether the task is for one warp, so that leaving it to one is no fault.
    #[serde(default)]
    pub one_warp: bool,
    /// A project's grades above "passed", lowest first.
    #[serde(default, rename = "grade")]
    pub grades: Vec<Grade>,
    /// The case on which they are counted, as the check describes it.
    pub graded_on: Option<String>,
    /// What a project's picture shows.
    pub picture: Option<String>,
}

/// An answer earns it by keeping within these bounds, and those of the grades below.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grade {
    pub name: String,
    /// How to get there, in a sentence.
    pub how: String,
    /// By the key of a [`Cost`].
    at_most: BTreeMap<String, u64>,
}

impl Grade {
    pub fn bounds(&self) -> impl Iterator<Item = (&'static Cost, u64)> {
        cost::ALL.into_iter().filter_map(|cost| Some((cost, *self.at_most.get(cost.key)?)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LabKind {
    Kernel,
    Host,
    /// Kernels and host code, in one file.
    Project,
}

impl Catalog {
    pub fn load() -> Result<Self> {
        const PATH: &str = "exercises/labs.toml";
        Self::parse(&read(&root(), PATH)?).with_context(|| format!("cannot use {PATH}"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let catalog: Self = toml::from_str(text).context("it is damaged")?;
        let format = catalog.format;
        ensure!(
            (1..=FORMAT).contains(&format),
            "it is of format {format}, and this program reads 1 to {FORMAT}"
        );
        let grades = catalog.labs.iter().flat_map(|lab| &lab.grades);
        for key in grades.flat_map(|grade| grade.at_most.keys()) {
            ensure!(cost::named(key).is_some(), "a grade bounds `{key}`, which is no counter");
        }
        Ok(catalog)
    }

    /// Takes the path of a lab's file too, which is what a shell completes.
    pub fn find(&self, name: &str) -> Result<&Lab> {
        let name = name
            .strip_suffix(".rs")
            .and_then(|path| path.rsplit(['/', '\\']).next())
            .unwrap_or(name);
        let distance = |lab: &&Lab| strsim::damerau_levenshtein(&lab.name, &name.to_lowercase());
        let is_start = |lab: &&Lab| lab.name.starts_with(name);
        match self.labs.iter().min_by_key(|lab| (!is_start(lab), distance(lab))) {
            Some(lab) if lab.name == name => Ok(lab),
            Some(lab) => bail!("there is no lab `{name}`; the nearest is `{}`", lab.name),
            None => bail!("there are no labs"),
        }
    }

    /// The labs on a route.
    pub fn route(&self, name: &str) -> Result<Vec<&Lab>> {
        let Some(route) = self.routes.iter().find(|route| route.name == name) else {
            let names: Vec<_> = self.routes.iter().map(|route| route.name.as_str()).collect();
            bail!("there is no route `{name}`; the routes are {}", names.join(", "));
        };
        match &route.labs {
            Some(names) => names.iter().map(|name| self.find(name)).collect(),
            None => Ok(self.labs.iter().collect()),
        }
    }
}

/// Every lab, in the order of the book.
pub fn all() -> Result<Vec<Lab>> {
    Ok(Catalog::load()?.labs)
}

pub fn find(name: &str) -> Result<Lab> {
    Catalog::load()?.find(name).cloned()
}

/// Paths are from the top of the course, with `/` between folders.
impl Lab {
    pub fn exercise_path(&self) -> String {
        self.path_in("exercises")
    }

    pub fn solution_path(&self) -> String {
        self.path_in("solutions")
    }

    pub fn check_path(&self) -> String {
        format!("solutions/checks/{}.rs", self.name)
    }

    pub fn skeleton_path(&self) -> String {
        self.path_in("crates/lab/skeletons")
    }

    pub fn page_path(&self) -> String {
        format!("src/{}/labs.md", self.chapter)
    }

    /// What the solution draws.
    pub fn picture_path(&self) -> String {
        format!("solutions/pictures/{}.png", self.name)
    }

    /// Where a check saves what the reader's answer draws.
    pub fn own_picture(&self) -> Result<PathBuf> {
        Ok(own_folder()?.join(PICTURES).join(format!("{}.png", self.name)))
    }

    pub fn exercise_file(&self) -> PathBuf {
        work_root().join(self.exercise_path())
    }

    /// The exercise as it was before the reader touched it.
    pub fn skeleton(&self) -> Result<String> {
        read(&root(), &self.skeleton_path())
    }

    pub fn solution(&self) -> Result<String> {
        read(&root(), &self.solution_path())
    }

    /// The exercise as it is now.
    pub fn attempt(&self) -> Result<String> {
        read(&work_root(), &self.exercise_path())
    }

    /// Spacing alone does not start a lab, and nor does holding the skeleton of an earlier course.
    pub fn is_started(&self) -> Result<bool> {
        let attempt = outline(&self.attempt()?);
        if attempt == outline(&self.skeleton()?) {
            return Ok(false);
        }
        let line = format!("{} {attempt}", self.name);
        Ok(!read(&root(), EARLIER_SKELETONS)?.lines().any(|earlier| earlier == line))
    }

    fn path_in(&self, tree: &str) -> String {
        format!("{tree}/{}/{}.rs", self.chapter, self.name)
    }
}

/// A hash of a file's words, which its spacing does not change.
pub fn outline(source: &str) -> String {
    fingerprint(&source.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A lab file's opening comment, which is its task or its explanation, and its code.
pub fn split(source: &str) -> (String, String) {
    let comment: Vec<&str> = source
        .lines()
        .map_while(|line| line.strip_prefix("//!"))
        .map(|line| line.strip_prefix(' ').unwrap_or(line))
        .collect();
    let code: Vec<&str> = source.lines().skip(comment.len()).collect();
    (comment.join("\n"), code.join("\n").trim().to_owned())
}

pub(crate) fn read(folder: &Path, path: &str) -> Result<String> {
    let bytes = std::fs::read(folder.join(path)).with_context(|| format!("cannot read {path}"))?;
    Ok(plain_text::lossy(&bytes))
}
