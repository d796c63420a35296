//! Shrinks a full size for a slow card.
//!
//! Windows stops a kernel after two seconds if the GPU also drives a display, and so may Linux.

use crate::recorded::Recorded;
use anyhow::Result;
use gpu::Speed;

/// The longest that a contender should take, which leaves room for the estimate to be poor.
const LONGEST_SECONDS: f64 = 1.0;

/// `full`, halved until the slowest of the figures called `group/…` should be quick enough on a card
/// of this `speed`. No contender's time falls more slowly than the `bytes` that it needs.
pub fn within_the_watchdog(
    recorded: &Recorded,
    group: &str,
    speed: Speed,
    full: usize,
    bytes: impl Fn(usize) -> usize,
) -> Result<usize> {
    let mut slowest = 0f64;
    for figure in recorded.group(group).into_iter().filter(|figure| !is_of_the_cpu(figure)) {
        slowest = slowest.max(recorded.time(figure)?.as_secs_f64());
    }
    let at_full_size = slowest * speed.slowdown_from(Speed::H100);
    let seconds = |size| at_full_size * bytes(size) as f64 / bytes(full) as f64;
    let mut size = full;
    while size > 1 && seconds(size) > LONGEST_SECONDS {
        size /= 2;
    }
    Ok(size)
}

fn is_of_the_cpu(figure: &str) -> bool {
    figure.ends_with("/cpu") || figure.contains("/pyarrow")
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    const T4: Speed = Speed { cycles: 40.0 * 1.59e9, bytes: 320e9 };
    const GTX_1650: Speed = Speed { cycles: 14.0 * 1.665e9, bytes: 128e9 };

    #[test]
    fn only_slow_work_on_a_slow_card_shrinks() -> Result<()> {
        let mut recorded = Recorded::new(&[]);
        let figures =
            [("ladder/naive", 276), ("add/plain", 1), ("add/cpu", 900), ("add/pyarrow-", 900)];
        for (figure, milliseconds) in figures {
            recorded.add(figure, Duration::from_millis(milliseconds));
        }
        let side =
            |group, speed| within_the_watchdog(&recorded, group, speed, 4096, |n| 12 * n * n);
        assert_eq!(side("ladder", Speed::H100)?, 4096);
        assert_eq!(side("ladder", T4)?, 2048);
        assert_eq!(side("ladder", GTX_1650)?, 1024);
        assert_eq!(side("ladder", Speed { bytes: 0.0, ..T4 })?, 2048);
        assert_eq!(side("add", GTX_1650)?, 4096);
        assert_eq!(side("never recorded", GTX_1650)?, 4096);
        Ok(())
    }
}
