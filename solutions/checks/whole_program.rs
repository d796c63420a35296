use anyhow::{Context, Result, bail, ensure};
use gpu::{Choice, Device, DeviceId, SimOptions};
use judge::technique::works_on_the_device;
use judge::{Seen, Trial, expect_values, random_whole};

type Audit = (Vec<u32>, Vec<usize>);
type WholeProgram = fn(Choice, &[u32], &[u32], &[u32]) -> gpu::Result<Audit>;

pub fn check(trial: &Trial, answer: WholeProgram) -> Result<()> {
    // Not the simulator that `Device::auto` would give.
    let device =
        if trial.is_simulator() { Device::open(DeviceId::Sim(2))? } else { Device::clone(trial) };
    device.set_sim_options(SimOptions::checked());
    let choice = Choice::Device(device.id());

    for len in trial.lengths() {
        let prices = random_whole(1, len, 1..5000);
        let counts = random_whole(2, len, 1..20);
        let total = |(price, count): (&u32, &u32)| {
            price * count - u32::from(*count > 9) * price * count / 10
        };
        let totals: Vec<u32> = prices.iter().zip(&counts).map(total).collect();
        let overcharge = random_whole(3, len, 0..8).into_iter().map(|x| x / 7);
        let billed: Vec<u32> =
            totals.iter().zip(overcharge).map(|(total, more)| total + more).collect();
        let wrong: Vec<u32> =
            (0..len).filter(|i| billed[*i] != totals[*i]).map(|i| i as u32).collect();

        let right = |(found, listed): Audit, seen: &Seen| {
            ensure!(
                len == 0 || !seen.activities.is_empty(),
                "nothing happened on {}, which is the device that `choice` names",
                device.id()
            );
            if let Some(i) = (0..len.min(found.len())).find(|i| found[*i] != totals[*i]) {
                bail!(
                    "order {i} is {} at {} each, so its total should be {}, but is {}",
                    counts[i],
                    prices[i],
                    totals[i],
                    found[i]
                );
            }
            expect_values(&totals, &found, 0.0).context("in the totals,")?;
            let listed: Vec<u32> = listed.into_iter().map(|i| i as u32).collect();
            expect_values(&wrong, &listed, 0.0).context("in the list of wrong orders,")
        };
        trial.on(&device).case(
            &format!("{len} order(s)"),
            || device.standing_in(|| answer(choice, &prices, &counts, &billed)),
            right,
            |seen| works_on_the_device(seen, 8 * len),
        )?;
    }
    let absent = answer(Choice::Device(DeviceId::Sim(99)), &[1], &[1], &[1]);
    ensure!(absent.is_err(), "there is no sim:99, so asking for it should give an error");
    Ok(())
}
