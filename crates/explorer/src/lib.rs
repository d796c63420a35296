//! The simulator as the book's pages use it: a launch as a reader types it, and all that it did.
//!
//! The book draws its still figures from this natively. Browsers run it as WebAssembly.

mod buffer;
mod launch;
mod listing;
pub mod occupancy;
mod recorder;
mod reference;
mod replay;
mod report;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use buffer::{Buffer, Cell, Touch};
pub use launch::{Code, Launch, Variant, as_typed};
pub use recorder::{Access, Step};
pub use reference::Reference;
pub use replay::Replay;
pub use report::{Answer, Report};

use serde::Deserialize;
use serde_json::{json, to_value};

/// The last part of a run's request is the block that its steps start with, if the reader chose one.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Launch(Box<(Code, Variant, Launch)>, Option<u32>),
    /// A [`Replay`] travels as text, since a script would round its addresses.
    Replay(String, Option<u32>),
    Occupancy(occupancy::Block),
}

/// From JSON to JSON: `{"ok": …}`, or `{"error": "…"}` with words for the reader.
pub fn answer(request: &[u8]) -> String {
    let answer = || -> anyhow::Result<_> {
        Ok(match serde_json::from_slice(request)? {
            Request::Launch(asked, first_block) => {
                let (code, variant, launch) = *asked;
                to_value(launch.run(&code, &variant, first_block)?)?
            }
            Request::Replay(text, first_block) => {
                to_value(serde_json::from_str::<Replay>(&text)?.run(first_block)?)?
            }
            Request::Occupancy(block) => to_value(block.on_each_card()?)?,
        })
    };
    answer()
        .map_or_else(|error| json!({ "error": format!("{error:#}") }), |ok| json!({ "ok": ok }))
        .to_string()
}

/// A number that a reader typed.
fn whole(name: &str, text: &str, most: u64) -> anyhow::Result<u64> {
    let number = text.trim().parse().ok().filter(|number| *number <= most);
    number.ok_or_else(|| {
        anyhow::anyhow!("{name} must be a whole number from 0 to {most}, and is `{text}`")
    })
}
