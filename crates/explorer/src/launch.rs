//! From what the reader typed to a run.

use crate::report::{Report, Run};
use crate::whole;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use simulator::arguments::{self, Value, parse_dim};
use simulator::{Builds, LaunchConfig, Memory, Options, Tracing};
use std::collections::BTreeMap;

const MOST_THREADS: u64 = 65_536;
const MOST_STEPS: u64 = 2_000_000;
const MOST_TOUCHES: usize = 10_000;

/// One file of kernels.
#[derive(Serialize, Deserialize)]
pub struct Code {
    pub ptx: String,
    pub checking: Option<String>,
    pub sources: Vec<(String, String)>,
}

/// A kernel, and what to give it. In a text, `{n}` is the size, `{threads}` and `{blocks}` count the
/// launch, and `{n*n}` or `{n*4}` multiply.
#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    pub label: String,
    /// A file in `kernels/device/`, without its ending.
    pub module: String,
    pub kernel: String,
    /// As for `cargo lab run`.
    pub arguments: String,
    /// How many cells make a row, for buffers that have rows.
    pub columns: BTreeMap<String, String>,
    pub most_size: u64,
}

/// As the reader typed it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub grid: String,
    pub block: String,
    pub size: String,
}

impl Launch {
    pub fn run(&self, code: &Code, variant: &Variant) -> Result<Report> {
        let (grid, block) = (
            parse_dim(&self.grid).context("the grid")?,
            parse_dim(&self.block).context("the block")?,
        );
        let (config, size) =
            (LaunchConfig::new(grid, block), whole("the size", &self.size, variant.most_size)?);
        let threads = config.threads();
        ensure!(
            threads <= MOST_THREADS,
            "that is {threads} threads, and the limit in the page is {MOST_THREADS}"
        );
        let fill = |text: &str| {
            fill_in(text, &[("n", size), ("threads", threads), ("blocks", grid.count())])
        };
        let texts: Vec<String> =
            fill(&variant.arguments)?.split_whitespace().map(String::from).collect();

        let mut memory = Memory::default();
        let builds = Builds::load(&code.ptx, code.checking.as_deref(), &mut memory)?;
        let kernel = builds.optimised.interface().kernel(&variant.kernel)?;
        let (mut parameters, mut buffers) = (Vec::new(), Vec::new());
        for (name, value) in
            arguments::bind(kernel, &texts, false, |_, _| bail!("a page has no files"))?
        {
            match value {
                Value::Scalar(bytes) => parameters.push(bytes),
                Value::Buffer(array, len) => {
                    let address =
                        memory.alloc(array.num_bytes() as u64, array.number.bytes as u64)?;
                    memory.write(address, &array.bytes);
                    let words = [address].into_iter().chain(len.map(|len| len as u64));
                    parameters.extend(words.map(|word| word.to_le_bytes().to_vec()));
                    buffers.push((name, array, address));
                }
            }
        }
        let options = Options {
            max_steps: MOST_STEPS,
            tracing: Tracing::First(MOST_TOUCHES),
            ..Options::checked()
        };
        let outcome = builds.launch(&mut memory, &variant.kernel, config, &parameters, options)?;
        let columns =
            variant.columns.iter().map(|(name, text)| Ok((name.clone(), fill(text)?.parse()?)));
        let [grid, block] = [grid, block].map(|size| size.to_string().replace('×', ","));
        let Variant { module, kernel: name, .. } = variant;
        let command = as_typed(&format!(
            "kernels/device/{module}.rs {name} --grid {grid} --block {block} {}",
            texts.join(" ")
        ));
        Ok(Report::of(Run {
            code,
            kernel,
            config,
            outcome,
            memory,
            buffers,
            command,
            columns: columns.collect::<Result<_>>()?,
        }))
    }
}

/// The command for these arguments of `cargo lab run`, quoted so that any shell takes it.
pub fn as_typed(arguments: &str) -> String {
    let quote = |word: &str| match word.contains(['[', '{', '(']) {
        true => format!("\"{word}\""),
        false => word.to_owned(),
    };
    format!(
        "cargo lab run {} --device sim",
        arguments.split_whitespace().map(quote).collect::<Vec<_>>().join(" ")
    )
}

fn fill_in(text: &str, names: &[(&str, u64)]) -> Result<String> {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (factors, rest) = piece.split_once('}').context("a `{` is not closed")?;
        let factor = |word: &str| {
            names.iter().find(|name| name.0 == word).map_or(word.parse(), |name| Ok(name.1))
        };
        filled += &(factors.split('*').map(factor).product::<Result<u64, _>>()?.to_string() + rest);
    }
    Ok(filled)
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_shell_would_expand_is_quoted() {
        assert_eq!(
            super::as_typed("k.rs k 2 {a:1,b:2} (1,2) W=f32[0;4]"),
            r#"cargo lab run k.rs k 2 "{a:1,b:2}" "(1,2)" "W=f32[0;4]" --device sim"#
        );
    }
}
