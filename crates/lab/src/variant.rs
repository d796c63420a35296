//! The answers to a lab that are not its solution: wrong ones, other right ones, and a serial one.

use crate::catalog::{Lab, read};
use crate::root;
use anyhow::{Context, Result};
use serde::Deserialize;

/// Where the answers lie that are whole files.
pub const FOLDER: &str = "solutions/answers";

/// An answer: the solution or a `file`, with changes.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// In [`FOLDER`].
    pub file: Option<String>,
    /// The last `old` is replaced by `new`.
    pub old: Option<String>,
    #[serde(default)]
    pub new: String,
    /// It takes the place of the body of the lab's function.
    pub body: Option<String>,
    /// What the verdict must hold.
    #[serde(default)]
    pub says: String,
    /// The grade of which a right answer is the example.
    pub grade: Option<String>,
}

impl Variant {
    pub fn source(&self, lab: &Lab) -> Result<String> {
        let path =
            self.file.as_ref().map_or(lab.solution_path(), |file| format!("{FOLDER}/{file}"));
        let missing = |text: &str| format!("{path} does not hold `{text}`");
        let mut source = read(&root(), &path)?;
        if let Some(old) = &self.old {
            let start = source.rfind(old).with_context(|| missing(old))?;
            source.replace_range(start..start + old.len(), &self.new);
        }
        if let Some(body) = &self.body {
            // The file is formatted, so the function ends at the next brace in the margin.
            let find = |from: usize, text: &str| {
                source[from..].find(text).map(|at| from + at).with_context(|| missing(text))
            };
            let name = find(0, &format!("fn {}(", lab.name))?;
            let start = find(name, " {\n")?;
            let end = find(start, "\n}")?;
            source.replace_range(start..end, &format!(" {{\n{body}"));
        }
        Ok(source)
    }
}
