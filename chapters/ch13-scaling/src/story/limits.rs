//! Where more GPUs stop helping: arithmetic on one GPU's recorded figures, and no measurement.

use anyhow::Result;
use course::recorded::Recorded;
use course::{Table, section, timing};
use gpu::format_bytes;

// ANCHOR: model
struct Machine {
    /// Bytes a second, from a GPU's own memory.
    memory: f64,
    /// Bytes a second, over its link.
    link: f64,
    /// The seconds that even a small message takes.
    latency: f64,
}

impl Machine {
    /// One round: each GPU reads its share of the data, and then all add up their summaries.
    fn seconds(&self, gpus: f64, data: f64, summary: f64) -> f64 {
        let reading = data / gpus / self.memory;
        // A well-known all-reduce sends just under twice the summary, in 2·log₂(gpus) steps.
        let sending = 2.0 * (gpus - 1.0) / gpus * summary / self.link;
        let steps = 2.0 * gpus.log2();
        let waiting = steps * self.latency;
        reading + sending + waiting
    }
}
// ANCHOR_END: model

pub fn on_paper() -> Result<()> {
    section("Where more GPUs stop helping");
    let recorded = Recorded::embedded()?;
    let link = "directions/to-the-host,-pinned";
    let latency = recorded.time("pieces/in-1000-pieces")? / 1000;
    let machine = Machine {
        memory: recorded.rate("sum/tuned")?.0,
        link: recorded.rate(link)?.0,
        latency: latency.as_secs_f64(),
    };
    println!("Worked out, not measured, from one {}:", recorded.about("card")?);
    println!(
        "memory {}, link {}, a small copy {}\n",
        recorded.show_rate("sum/tuned")?,
        recorded.show_rate(link)?,
        timing::show(latency)
    );
    let mut table = Table::new(&["data", "summary", "1 GPU takes", "gain with 8", "gain with 64"]);
    for (data, summary) in [(64e9, 5e3), (1e9, 5e3), (1e8, 5e3), (64e9, 1e8), (1e9, 1e8)] {
        let one = machine.seconds(1.0, data, summary);
        let gains =
            [8.0, 64.0].map(|gpus| format!("{:.1}", one / machine.seconds(gpus, data, summary)));
        let sizes = [data, summary].map(|bytes| format_bytes(bytes as u64));
        table.row(&[
            &sizes[0],
            &sizes[1],
            &timing::show(std::time::Duration::from_secs_f64(one)),
            &gains[0],
            &gains[1],
        ]);
    }
    println!("{table}");
    Ok(())
}
