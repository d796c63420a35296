//! How well a block fills each of several real cards.

use crate::whole;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use simulator::{Multiprocessor, Needs};

/// As the reader typed it.
#[derive(Serialize, Deserialize)]
pub struct Block {
    pub threads: String,
    pub registers: String,
    pub shared: String,
}

#[derive(Serialize)]
pub struct Card {
    pub name: &'static str,
    pub blocks: u32,
    pub warps: u32,
    /// `None` where not one block fits, so that the launch would be refused.
    pub percent: Option<f64>,
    pub limit: String,
    /// The occupancy for blocks of 32 threads, 64, and so on to 1,024.
    pub sweep: Vec<Option<f64>>,
}

impl Block {
    pub fn on_each_card(&self) -> Result<Vec<Card>> {
        let needs = Needs {
            threads: whole("threads", &self.threads, 1024)? as u32,
            registers: whole("registers", &self.registers, 255)? as u32,
            shared_bytes: whole("shared memory", &self.shared, 1 << 18)? as u32,
        };
        let card = |(name, card): (&'static str, Multiprocessor)| {
            let percent = |threads| {
                let occupancy = card.occupancy(Needs { threads, ..needs });
                (occupancy.blocks > 0).then(|| (100.0 * occupancy.share).round())
            };
            let (own, sweep) =
                (card.occupancy(needs), (1..=32).map(|warps| percent(32 * warps)).collect());
            Card {
                name,
                blocks: own.blocks,
                warps: own.warps,
                percent: percent(needs.threads),
                limit: own.limit.to_string(),
                sweep,
            }
        };
        Ok(Multiprocessor::CARDS.map(card).into())
    }
}
