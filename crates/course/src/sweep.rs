//! The sweep's results, `data/sweep.json`: each operation on many shapes, beside its peers.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The version of the file's layout.
const FORMAT: u64 = 1;

/// A case falls short if it runs at less than this share of its fastest peer's speed.
pub const GOAL: f64 = 0.8;

#[derive(Debug, Serialize, Deserialize)]
pub struct Sweep {
    format: u64,
    pub card: String,
    pub cpu: String,
    /// From which the shapes were drawn.
    pub seed: u64,
    pub cases: Vec<Case>,
}

/// One operation on one shape.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub operation: String,
    /// The kind of shape, such as `long k`.
    pub kind: String,
    /// The layout, or whatever else sets it apart within its kind. It may be empty.
    pub variant: String,
    pub sides: Vec<usize>,
    /// Our time, and each peer's.
    pub seconds: f64,
    pub peers: IndexMap<String, f64>,
}

impl Case {
    /// Our speed over that of the fastest peer, and its name.
    pub fn share(&self) -> Option<(f64, &str)> {
        let (name, seconds) = self.peers.iter().min_by(|a, b| a.1.total_cmp(b.1))?;
        Some((seconds / self.seconds, name))
    }

    /// Such as `long k, A·B, 8×4,096×8`.
    pub fn describe(&self) -> String {
        let sides: Vec<String> =
            self.sides.iter().map(|side| crate::grouped(*side as u64)).collect();
        let parts = [self.kind.clone(), self.variant.clone(), sides.join("×")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

/// What some cases come to. Those with no peer are left out.
pub struct Summary<'s> {
    /// Each case, and its share of its fastest peer's speed: the least first.
    pub shares: Vec<(&'s Case, f64)>,
}

impl Summary<'_> {
    /// The geometric mean, in which twice as fast and twice as slow cancel.
    pub fn mean(&self) -> f64 {
        let logs: f64 = self.shares.iter().map(|(_, share)| share.ln()).sum();
        (logs / self.shares.len() as f64).exp()
    }

    pub fn worst(&self) -> (&Case, f64) {
        self.shares[0]
    }

    /// How many are below [`GOAL`].
    pub fn short(&self) -> usize {
        self.shares.partition_point(|(_, share)| *share < GOAL)
    }
}

impl Sweep {
    pub fn new(card: String, cpu: String, seed: u64, cases: Vec<Case>) -> Self {
        Self { format: FORMAT, card, cpu, seed, cases }
    }

    pub fn parse(text: &str) -> Result<Self> {
        const DAMAGED: &str = "the sweep's figures are damaged";
        let value: serde_json::Value = serde_json::from_str(text).context(DAMAGED)?;
        let format = &value["format"];
        ensure!(*format == FORMAT, "the sweep's figures are of format {format}, not {FORMAT}");
        serde_json::from_value(value).context(DAMAGED)
    }

    /// With a line for each case.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace("{\"operation\"", "\n{\"operation\"") + "\n")
    }

    /// In the order that they were measured.
    pub fn operations(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.cases.iter().map(|case| case.operation.as_str()).collect();
        names.dedup();
        names
    }

    /// Of the operation with that name, or of `all`. A hyphen may stand for a space.
    pub fn summary(&self, operation: &str) -> Result<Summary<'_>> {
        let plain = |name: &str| name.replace('-', " ");
        let is_wanted =
            |case: &&Case| operation == "all" || plain(&case.operation) == plain(operation);
        let cases = self.cases.iter().filter(is_wanted);
        let mut shares: Vec<_> = cases.filter_map(|case| Some((case, case.share()?.0))).collect();
        ensure!(!shares.is_empty(), "the sweep has no case of `{operation}` with a peer");
        shares.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(Summary { shares })
    }

    /// One figure of an operation's summary, as a page gives it.
    pub fn figure(&self, which: &str, operation: &str) -> Result<String> {
        let summary = self.summary(operation)?;
        let (worst, least) = summary.worst();
        Ok(match which {
            "card" => self.card.clone(),
            "cases" => summary.shares.len().to_string(),
            "short" => summary.short().to_string(),
            "mean" => format!("{:.2}", summary.mean()),
            "worst" => format!("{least:.2}"),
            "worst-case" => format!("{}: {}", worst.operation, worst.describe()),
            _ => {
                anyhow::bail!("`{which}` is none of card, cases, short, mean, worst and worst-case")
            }
        })
    }

    /// A row for each operation that has a peer, in Markdown.
    pub fn table(&self) -> String {
        let mut table = format!(
            "| operation | cases | geometric mean | below {GOAL} | worst | which is |\n|---|--:|--:|--:|--:|---|\n"
        );
        for name in self.operations() {
            let Ok(summary) = self.summary(name) else { continue };
            let (cases, mean, short) = (summary.shares.len(), summary.mean(), summary.short());
            let (worst, least) = summary.worst();
            let (case, peer) = (worst.describe(), worst.share().map_or("", |(_, peer)| peer));
            table += &format!(
                "| {name} | {cases} | {mean:.2} | {short} | {least:.2} | {case}; against {peer} |\n"
            );
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_held_to_its_fastest_peer_and_the_mean_is_geometric() -> Result<()> {
        let case = |operation: &str, seconds, peers: &[(&str, f64)]| Case {
            operation: operation.into(),
            kind: "odd".into(),
            variant: String::new(),
            sides: vec![3, 1001],
            seconds,
            peers: peers.iter().map(|(name, seconds)| (name.to_string(), *seconds)).collect(),
        };
        let cases = vec![
            case("axis sum", 1.0, &[("PyTorch", 9.0), ("CuPy", 8.0)]),
            case("axis sum", 2.0, &[("PyTorch", 1.0)]),
            case("axis sum", 1.0, &[]),
            case("scan", 1.0, &[("CuPy", 2.0)]),
        ];
        let text = Sweep::new("card".into(), "cpu".into(), 1, cases).to_json()?;
        let sweep = Sweep::parse(&text)?;
        for (which, operation, expected) in [
            ("mean", "axis-sum", "2.00"),
            ("cases", "all", "3"),
            ("short", "all", "1"),
            ("worst", "scan", "2.00"),
            ("worst-case", "all", "axis sum: odd, 3×1,001"),
        ] {
            assert_eq!(sweep.figure(which, operation)?, expected);
        }
        assert!(
            sweep
                .table()
                .contains("| axis sum | 2 | 2.00 | 1 | 0.50 | odd, 3×1,001; against PyTorch |")
        );
        assert!(sweep.figure("mean", "sort").is_err());
        let newer = Sweep::parse(&text.replace("\"format\":1", "\"format\":2")).unwrap_err();
        assert!(newer.to_string().contains("of format 2, not 1"));
        Ok(())
    }
}
