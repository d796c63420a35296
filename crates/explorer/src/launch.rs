//! From what the reader typed to a run.

use crate::reference::{self, Reference};
use crate::report::{Report, Run};
use crate::whole;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use simulator::arguments::{self, Number, Value, parse_dim};
use simulator::watch::Area;
use simulator::{Builds, LaunchConfig, Memory};
use std::collections::BTreeMap;

const MOST_THREADS: u64 = 65_536;
const MOST_STEPS: u64 = 2_000_000;
const MOST_BYTES: usize = 16 << 20;

/// One file of kernels.
#[derive(Serialize, Deserialize)]
pub struct Code {
    pub ptx: String,
    pub checking: Option<String>,
    pub sources: Vec<(String, String)>,
}

/// A kernel, and what to give it. In a text, `{n}` is the size, `{threads}` and `{blocks}` count the
/// launch, `{n*n}` or `{n*4}` multiply, and `{max(n,1)}` takes the larger.
#[derive(Clone, Serialize, Deserialize)]
pub struct Variant {
    pub label: String,
    /// A file in `kernels/device/`, without its ending. The page fetches its code by this name.
    pub module: String,
    pub kernel: String,
    /// As for `cargo lab run`.
    pub arguments: String,
    /// How many cells make a row, for buffers that have rows.
    pub columns: BTreeMap<String, String>,
    pub most_size: u64,
    /// What the result is compared with. It holds only for these `arguments`.
    pub reference: Option<Reference>,
}

/// As the reader typed it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub grid: String,
    pub block: String,
    pub size: String,
}

impl Launch {
    pub fn run(&self, code: &Code, variant: &Variant, first_block: Option<u32>) -> Result<Report> {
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
        let texts = words(&fill(&variant.arguments));
        let columns = |name: &str| {
            let width = variant.columns.get(name).and_then(|text| fill(text).parse().ok());
            width.filter(|width| *width > 0)
        };

        let mut memory = Memory::default();
        let builds = Builds::load(&code.ptx, code.checking.as_deref(), &mut memory)?;
        let no_files = |_: &str, _| bail!("a page has no files");
        let bound = arguments::bind_all(
            builds.optimised.interface(),
            &variant.kernel,
            &texts,
            false,
            no_files,
        )?;
        ensure!(bound.maps.is_empty(), "a tensor map can be given only to `cargo lab run`");
        for (name, bytes) in &bound.statics {
            builds.addresses_of(name).into_iter().for_each(|address| memory.write(address, bytes));
        }
        let (mut parameters, mut arguments, mut room) = (Vec::new(), Vec::new(), MOST_BYTES);
        for (name, value) in &bound.values {
            match value {
                Value::Scalar(bytes) => parameters.push(bytes.clone()),
                Value::Buffer(array, len) => {
                    let limit = MOST_BYTES >> 20;
                    room = (room.checked_sub(array.num_bytes())).with_context(|| {
                        format!("buffers in the page may hold {limit} MiB in all")
                    })?;
                    let bytes = array.num_bytes() as u64;
                    let address = memory.alloc(bytes, array.number.bytes as u64)?;
                    memory.write(address, &array.bytes);
                    let words = [address].into_iter().chain(len.map(|len| len as u64));
                    parameters.extend(words.map(|word| word.to_le_bytes().to_vec()));
                    let number = Some(array.number).filter(|number| *number != Number::RAW);
                    let (name, columns) = (name.clone(), columns(name));
                    arguments.push(Area {
                        name,
                        address,
                        bytes,
                        is_shared: false,
                        number,
                        columns,
                    });
                }
            }
        }
        let expected = match variant.reference {
            Some(reference) => expected(reference, &bound.values, &texts, &arguments, config),
            None => Vec::new(),
        };
        let kernel = &variant.kernel;
        let (max_steps, agrees) = (MOST_STEPS, reference::agrees);
        let run = Run {
            code,
            builds,
            memory,
            kernel,
            config,
            parameters,
            arguments,
            max_steps,
            expected,
            agrees,
        };

        let mut report = run.report(first_block)?;
        for buffer in report.buffers.iter_mut().filter(|buffer| buffer.is_shared) {
            buffer.columns = columns(&buffer.name).or(buffer.columns);
        }
        let [grid, block] = [grid, block].map(|size| size.to_string().replace('×', ","));
        let file = code.sources.first().map_or("", |(path, _)| path);
        let launch = [file, kernel, "--grid", &grid, "--block", &block];
        report.command = Some(command(launch.into_iter().chain(texts.iter().map(String::as_str))));
        Ok(report)
    }
}

/// The address and the right value of each cell that `reference` works out.
fn expected(
    reference: Reference,
    values: &[(String, Value)],
    texts: &[String],
    areas: &[Area],
    config: LaunchConfig,
) -> Vec<(u64, String)> {
    let number = |text: &str| text.parse().unwrap_or(f64::NAN);
    let numbers = |((_, value), text): (&(String, Value), &String)| match value {
        Value::Scalar(_) => vec![number(text)],
        Value::Buffer(array, _) => {
            let mut numbers: Vec<f64> =
                array.elements().flatten().map(|text| number(&text)).collect();
            numbers.resize(array.num_bytes() / array.number.bytes, f64::NAN);
            numbers
        }
    };
    let given: Vec<Vec<f64>> = values.iter().zip(texts).map(numbers).collect();
    let mut cells = Vec::new();
    for (argument, right) in reference.outputs(&given, config) {
        let Some(area) = areas.iter().find(|area| area.name == values[argument].0) else {
            continue;
        };
        let addresses = (area.address..).step_by(area.number.map_or(1, |number| number.bytes));
        cells.extend(addresses.zip(right.into_iter().map(|value| (value as f32).to_string())));
    }
    cells
}

/// Splits at the spaces that are outside brackets. Quotes, which a shell would need, are dropped.
fn words(text: &str) -> Vec<String> {
    let mut depth = 0;
    let is_break = |letter: char| {
        depth += i32::from("[({".contains(letter)) - i32::from("])}".contains(letter));
        depth <= 0 && letter.is_whitespace()
    };
    let words = text.split(is_break).map(|word| word.trim_matches(['\'', '"']));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The command for these arguments of `cargo lab run`, quoted so that any shell takes it.
pub fn as_typed(arguments: &str) -> String {
    command(arguments.split_whitespace())
}

fn command<'w>(words: impl Iterator<Item = &'w str>) -> String {
    let quote = |word: &str| match word.contains(['[', '{', '(', ' ']) {
        true => format!("\"{word}\""),
        false => word.to_owned(),
    };
    format!("cargo lab run {} --device sim", words.map(quote).collect::<Vec<_>>().join(" "))
}

/// Braces round anything but a formula stay, for they may hold a struct.
fn fill_in(text: &str, names: &[(&str, u64)]) -> String {
    let factor = |word: &str| match names.iter().find(|(name, _)| *name == word) {
        Some((_, value)) => Some(*value),
        None => word.parse().ok(),
    };
    let product =
        |text: &str| text.split('*').try_fold(1u64, |all, word| all.checked_mul(factor(word)?));
    let formula = |text: &str| match text.strip_prefix("max(").and_then(|it| it.strip_suffix(')')) {
        Some(pair) => pair.split_once(',').and_then(|(a, b)| Some(product(a)?.max(product(b)?))),
        None => product(text),
    };
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        filled += &match piece.split_once('}').and_then(|(it, rest)| Some((formula(it)?, rest))) {
            Some((value, rest)) => format!("{value}{rest}"),
            None => format!("{{{piece}"),
        };
    }
    filled
}

#[cfg(test)]
mod tests {
    #[test]
    fn arguments_may_hold_formulas_structs_spaces_and_quotes() {
        let typed = "'f32[0..{max(n*4,1)}]'  {a: {n}, b: 2} u8[1, 2]";
        let words = super::words(&super::fill_in(typed, &[("n", 0)]));
        assert_eq!(words, ["f32[0..1]", "{a: 0, b: 2}", "u8[1, 2]"]);
    }

    #[test]
    fn what_a_shell_would_expand_is_quoted() {
        assert_eq!(
            super::as_typed("k.rs k 2 {a:1,b:2} (1,2) W=f32[0;4]"),
            r#"cargo lab run k.rs k 2 "{a:1,b:2}" "(1,2)" "W=f32[0;4]" --device sim"#
        );
    }
}
