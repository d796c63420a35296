//! Fits a module's launch bounds to a card.

use simulator::Multiprocessor;
use std::borrow::Cow;

/// `ptx`, with no kernel asking for more blocks on a multiprocessor than `card` can hold.
///
/// The driver ignores a bound that asks for too many, and may then spend so many registers that
/// fewer blocks fit than could have. [`Device::load_module`](crate::Device::load_module) does this for a GPU.
pub fn fit_launch_bounds<'a>(ptx: &'a str, card: &Multiprocessor) -> Cow<'a, str> {
    if !ptx.contains(".minnctapersm") {
        return ptx.into();
    }
    let mut fitted = String::with_capacity(ptx.len());
    let mut threads = None;
    for line in ptx.split_inclusive('\n') {
        if line.contains(".entry") {
            threads = None;
        }
        threads = product_after(".maxntid", line).or(threads);
        match (threads, product_after(".minnctapersm", line)) {
            (Some(threads @ 1..=1024), Some(asked)) => {
                let held = card.max_threads / threads.next_multiple_of(32);
                let blocks = asked.min(held).min(card.max_blocks);
                fitted += &format!(".minnctapersm {blocks}\n");
            }
            _ => fitted += line,
        }
    }
    fitted.into()
}

/// The product of a directive's numbers, if `line` holds that directive and nothing else.
fn product_after(directive: &str, line: &str) -> Option<u32> {
    let mut numbers = line.trim_start().strip_prefix(directive)?.split(',');
    numbers.try_fold(1u32, |product, number| product.checked_mul(number.trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_asks_for_no_more_than_the_card_holds() {
        let ptx = |threads: &str, blocks: u32| {
            format!(".entry a()\n.maxntid {threads}\n.minnctapersm {blocks}\n{{\n}}\n")
        };
        for (card, threads, asked, fitted) in [
            (Multiprocessor::H100, "1024", 2, 2),
            (Multiprocessor::T4, "1024", 2, 1),
            (Multiprocessor::RTX_3090, "256", 8, 6),
            (Multiprocessor::RTX_3090, "16, 16, 1", 8, 6),
            (Multiprocessor::RTX_3090, "256", 4, 4),
            (Multiprocessor::T4, "100", 10, 8),
            (Multiprocessor::T4, "32", 32, 16),
            (Multiprocessor::T4, "0", 2, 2),
        ] {
            assert_eq!(fit_launch_bounds(&ptx(threads, asked), &card), ptx(threads, fitted));
        }
        let next_kernel = ptx("1024", 1) + ".entry b()\n.minnctapersm 4\n";
        assert_eq!(fit_launch_bounds(&next_kernel, &Multiprocessor::T4), next_kernel);
    }
}
