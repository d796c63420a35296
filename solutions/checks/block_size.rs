use anyhow::{Context, Result, ensure};
use gpu::{Device, Multiprocessor, Needs};

pub fn check(_: &Device, answer: fn(Multiprocessor, u32) -> u32) -> Result<()> {
    for (name, card) in Multiprocessor::CARDS.into_iter().rev() {
        for registers in [32, 48, 56, 16, 37, 72, 96, 128, 168, 255] {
            let warps =
                |threads| card.occupancy(Needs { threads, registers, shared_bytes: 0 }).warps;
            let found = answer(card, registers);
            let check = || {
                ensure!(
                    found.is_multiple_of(32) && (32..=1024).contains(&found),
                    "{found} is not a multiple of 32 from 32 to 1,024"
                );
                let mut sizes: Vec<u32> = (1..=32).map(|warps| 32 * warps).collect();
                sizes.sort_by_key(|size| size.abs_diff(256));
                let most = sizes.iter().map(|size| warps(*size)).max().unwrap_or(0);
                let best = sizes.into_iter().find(|size| warps(*size) == most).unwrap_or(256);
                ensure!(
                    warps(found) == most,
                    "blocks of {found} keep {} warps on a multiprocessor, and blocks of {best} keep {most}",
                    warps(found)
                );
                ensure!(
                    found.abs_diff(256) == best.abs_diff(256),
                    "{best} does as well as {found}, and is nearer to 256"
                );
                Ok(())
            };
            check().with_context(|| format!("with {registers} registers, on the {name}:"))?;
        }
    }
    Ok(())
}
