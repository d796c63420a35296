//! The figures that the benchmarks measured on a real GPU: `data/recorded.json`.
//!
//! The chapters print them where there is no GPU, and the book and the docs quote them.

use crate::Table;
use crate::timing::show;
use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The version of the file's layout.
const FORMAT: u64 = 1;

/// Figures are called `group/contender`, and keep the order in which they were measured.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recorded {
    format: u64,
    /// Where they were measured.
    #[serde(flatten)]
    about: IndexMap<String, String>,
    seconds: IndexMap<String, f64>,
    /// By group.
    settings: IndexMap<String, String>,
    bytes: IndexMap<String, usize>,
    flops: IndexMap<String, f64>,
    intensity: IndexMap<String, f64>,
}

/// All that is read of a file of another format.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// What a contender cannot avoid doing, from which its rate is worked out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    /// Bytes that must be read or written.
    Bytes(usize),
    Flops(f64),
    Unstated,
}

/// The contenders that the others in their group are measured against.
const YARDSTICKS: [&str; 3] = ["copy", "cuBLAS", "cuSPARSE"];
/// Libraries that may have a figure beside each of ours.
const PARTNERS: [&str; 5] = ["cuBLAS", "CuPy", "pyarrow", "cuDNN", "FA2"];

impl Recorded {
    /// The figures that this program was built with.
    pub fn embedded() -> Result<Self> {
        Self::parse(include_str!("../../../data/recorded.json"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        const DAMAGED: &str = "the recorded figures are damaged";
        let Version { format } = serde_json::from_str(text).context(DAMAGED)?;
        ensure!(format == FORMAT, "the recorded figures are of format {format}, not {FORMAT}");
        serde_json::from_str(text).context(DAMAGED)
    }

    /// An empty record of a run. `about` says where it ran: `card`, `driver`, `cpu`, `command`.
    pub fn new(about: &[(&str, String)]) -> Self {
        let about = about.iter().map(|(name, text)| (name.to_string(), text.clone())).collect();
        Self { format: FORMAT, about, ..Self::default() }
    }

    pub fn add(&mut self, name: &str, time: Duration) {
        self.seconds.insert(name.into(), time.as_nanos() as f64 / 1e9);
    }

    pub fn add_work(&mut self, name: &str, work: Work) {
        match work {
            Work::Bytes(bytes) => _ = self.bytes.insert(name.into(), bytes),
            Work::Flops(flops) => _ = self.flops.insert(name.into(), flops),
            Work::Unstated => {}
        }
    }

    /// Says what the figures called `group/…` were measured with.
    pub fn describe(&mut self, group: &str, setting: String) {
        self.settings.insert(group.into(), setting);
    }

    /// Notes a kernel's arithmetic intensity: its flops for each byte that it asks of global memory.
    pub fn add_intensity(&mut self, name: &str, flops_a_byte: f64) {
        self.intensity.insert(name.into(), flops_a_byte);
    }

    pub fn intensity(&self, name: &str) -> Option<f64> {
        self.intensity.get(name).copied()
    }

    /// Takes over the groups that only `older` has. A group that is of its card must stay so, with its
    /// driver, since pages set such groups side by side. Any other may have a card of its own.
    pub fn fill_from(&mut self, older: &Self) -> Result<()> {
        let measured: Vec<String> = self.seconds.keys().map(|name| group_of(name).into()).collect();
        let card = self.about("card")?.to_owned();
        let usual = older.about("card")?;
        let is_usual = |group: &String| {
            !older.group(group).is_empty() && older.card_of(group).is_ok_and(|card| card == usual)
        };
        if card == usual || measured.iter().any(is_usual) {
            for fact in ["card", "driver"] {
                let (then, now) = (older.about(fact)?, self.about(fact)?);
                ensure!(then == now, "the other figures are from {then}, and these from {now}");
            }
        }
        self.about = older.about.clone();
        for group in &measured {
            self.about.shift_remove(&format!("card/{group}"));
            if card != usual {
                self.about.insert(format!("card/{group}"), card.clone());
            }
        }
        fill(&mut self.seconds, &older.seconds, &measured);
        fill(&mut self.settings, &older.settings, &measured);
        fill(&mut self.bytes, &older.bytes, &measured);
        fill(&mut self.flops, &older.flops, &measured);
        fill(&mut self.intensity, &older.intensity, &measured);
        Ok(())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// One of the facts given to [`new`](Self::new).
    pub fn about(&self, name: &str) -> Result<&str> {
        self.about
            .get(name)
            .map(String::as_str)
            .with_context(|| format!("the recorded figures do not name the {name}"))
    }

    /// The card on which the figures called `group/…` were measured.
    pub fn card_of(&self, group: &str) -> Result<&str> {
        self.about(&format!("card/{group}")).or_else(|_| self.about("card"))
    }

    pub fn time(&self, name: &str) -> Result<Duration> {
        let seconds =
            self.seconds.get(name).and_then(|seconds| Duration::try_from_secs_f64(*seconds).ok());
        seconds.with_context(|| format!("there is no recorded figure `{name}`"))
    }

    pub fn setting(&self, group: &str) -> Result<&str> {
        let setting = self.settings.get(group).map(String::as_str);
        setting.with_context(|| format!("there are no recorded figures called `{group}/…`"))
    }

    /// The figures called `group/…`, in the order that they were measured.
    pub fn group(&self, group: &str) -> Vec<&str> {
        let is_ours = |name: &&str| name.split_once('/').is_some_and(|(own, _)| own == group);
        self.seconds.keys().map(String::as_str).filter(is_ours).collect()
    }

    /// A figure's name as words: `sweep/64-threads` is `64 threads`.
    pub fn label(name: &str) -> String {
        name.rsplit('/').next().unwrap_or(name).replace('-', " ")
    }

    /// Bytes or floating-point operations a second, and which of the two.
    pub fn rate(&self, name: &str) -> Result<(f64, &'static str)> {
        let seconds = self.time(name)?.as_secs_f64();
        let in_bytes = self.bytes.get(name).map(|bytes| (*bytes as f64 / seconds, "B/s"));
        let rate = in_bytes.or(self.flops.get(name).map(|flops| (flops / seconds, "FLOP/s")));
        rate.with_context(|| format!("the recorded figure `{name}` has a time, and no rate"))
    }

    /// Such as `2.95 TB/s`.
    pub fn show_rate(&self, name: &str) -> Result<String> {
        let (rate, unit) = self.rate(name)?;
        let power = (((rate / 0.9995).log10() / 3.0) as usize).min(4);
        let value = rate / 1000f64.powi(power as i32);
        let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
        Ok(format!("{value:.decimals$} {}{unit}", ["", "k", "M", "G", "T"][power]))
    }

    /// The rate of `name` over that of `yardstick`, such as `0.97`.
    pub fn share(&self, name: &str, yardstick: &str) -> Result<String> {
        let ((rate, unit), (other, other_unit)) = (self.rate(name)?, self.rate(yardstick)?);
        ensure!(unit == other_unit, "`{name}` is in {unit}, and `{yardstick}` in {other_unit}");
        let share = rate / other;
        Ok(if share < 0.0095 { format!("{share:.4}") } else { format!("{share:.2}") })
    }

    /// `with SETTING:`, and then a row for each of a group's figures.
    pub fn table(&self, group: &str) -> Result<String> {
        let all = self.group(group);
        let is_partner =
            |name: &&str| PARTNERS.iter().any(|peer| name.contains(&format!("/{peer}-")));
        let peer =
            PARTNERS.iter().find(|peer| all.iter().any(|name| name.contains(&format!("/{peer}-"))));
        let peers = peer.map(|peer| format!("{peer}'s"));
        let names: Vec<&str> = all.iter().copied().filter(|name| !is_partner(name)).collect();
        // A figure `X` is measured against a partner such as `cuBLAS-X`, or else against the group's one yardstick.
        let yardstick = |name: &str| {
            let partner = name.replacen('/', &format!("/{}-", peer.unwrap_or(&"")), 1);
            let suits =
                |other: &&str| *other == partner || YARDSTICKS.contains(&&*Self::label(other));
            all.iter()
                .copied()
                .find(suits)
                .filter(|other| name != *other && self.share(name, other).is_ok())
        };
        let has_rates = names.iter().any(|name| self.rate(name).is_ok());
        let share = names.iter().find_map(|name| yardstick(name)).map(Self::label);
        let share =
            share.map(|label| format!("share of {}", label.split(' ').next().unwrap_or("")));
        let headings = [has_rates.then_some("rate"), peers.as_deref(), share.as_deref()];
        let mut table = Table::new(
            &["", "time"].into_iter().chain(headings.into_iter().flatten()).collect::<Vec<_>>(),
        );
        for name in names {
            let is_yardstick = YARDSTICKS.contains(&&*Self::label(name));
            let other = yardstick(name).or(is_yardstick.then_some(name)).unwrap_or_default();
            let mut cells = vec![Self::label(name), show(self.time(name)?)];
            cells.extend(has_rates.then(|| self.show_rate(name).unwrap_or_default()));
            cells.extend(peer.map(|_| self.show_rate(other).unwrap_or_default()));
            cells.extend(share.as_ref().map(|_| self.share(name, other).unwrap_or_default()));
            table.text_row(cells);
        }
        Ok(format!("with {}:\n{table}", self.setting(group)?))
    }

    /// The sentence that goes above recorded figures.
    pub fn caption(&self) -> Result<String> {
        Ok(format!("Recorded on an {}, beside {}:", self.about("card")?, self.about("cpu")?))
    }
}

fn group_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(group, _)| group)
}

/// Puts before `newer`'s entries those of `older` whose groups have not been `measured` again.
fn fill<T: Clone>(
    newer: &mut IndexMap<String, T>,
    older: &IndexMap<String, T>,
    measured: &[String],
) {
    let mut all = older.clone();
    all.retain(|name, _| !measured.iter().any(|group| group == group_of(name)));
    all.append(newer);
    *newer = all;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_and_shares_survive_the_file() -> Result<()> {
        let mut recorded = Recorded::new(&[]);
        recorded.describe("add", "8 numbers".into());
        for (name, micros, bytes) in [("add/four-wide", 2, 3_000_000), ("add/copy", 1, 2_000_000)] {
            recorded.add(name, Duration::from_micros(micros));
            recorded.add_work(name, Work::Bytes(bytes));
        }
        let table = Recorded::parse(&recorded.to_json())?.table("add")?;
        assert!(table.contains("four wide  2.00 µs  1.50 TB/s           0.75"), "{table}");
        assert!(recorded.table("sum").is_err());
        Ok(())
    }

    #[test]
    fn a_group_is_replaced_whole_and_keeps_its_card() -> Result<()> {
        let record = |card: &str, names: &[&str]| {
            let mut recorded = Recorded::new(&[("card", card.into()), ("driver", "13".into())]);
            names.iter().for_each(|name| recorded.add(name, Duration::ZERO));
            recorded
        };
        let (older, mut newer) = (record("H100", &["a/1", "b/1"]), record("H100", &["b/2"]));
        newer.fill_from(&older)?;
        assert_eq!([newer.group("a"), newer.group("b")], [["a/1"], ["b/2"]]);
        assert!(record("T4", &["b/2"]).fill_from(&older).is_err());

        let mut mixed = record("T4", &["c/1"]);
        mixed.fill_from(&older)?;
        let mixed = Recorded::parse(&mixed.to_json())?;
        assert_eq!([mixed.card_of("a")?, mixed.card_of("c")?], ["H100", "T4"]);
        newer = record("H100", &["c/2"]);
        newer.fill_from(&mixed)?;
        assert_eq!(newer.card_of("c")?, "H100");
        Ok(())
    }
}
