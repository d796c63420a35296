//! The sections about streams, copies and memory on this computer's devices.

use super::jobs::check_groups;
use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use course::{check_against_cpu, expect_a_finding, section, testing::checked_simulator};
use gpu::{Choice, Device, DeviceId, LaunchConfig, Stream, format_bytes};
use kernels::{stir::stir, streams::stir_each};
use scaling::group_by::{group_mean, in_chunks};
use scaling::{Cluster, Worker};

/// The workers that were asked for; or else every GPU, or two simulated devices.
pub fn cluster(device: &Device, choice: Choice, workers: &[Choice]) -> Result<Cluster> {
    let devices = match (device.id(), choice) {
        _ if !workers.is_empty() => return Cluster::open(workers),
        (DeviceId::Sim(number), _) => {
            vec![device.clone(), Device::open(DeviceId::Sim((number + 1) % gpu::SIMULATORS))?]
        }
        (_, Choice::Auto) => Device::gpus(),
        _ => vec![device.clone()],
    };
    Ok(Cluster::new(devices.into_iter().map(Worker::Device).collect()))
}

// ANCHOR: wait
fn upload_and_stir(
    copier: &Stream,
    stirrer: &Stream,
    input: &[u32],
    waits: bool,
) -> gpu::Result<Vec<u32>> {
    let len = input.len() as u32;
    let mut numbers = copier.alloc(input.len())?;
    // SAFETY: this runs on the simulator, which reads `input` at once.
    unsafe { copier.memcpy_htod_async(input, &mut numbers)? };
    if waits {
        let uploaded = copier.record_event()?;
        stirrer.wait(&uploaded)?;
    }
    // SAFETY: there is a thread for each number.
    unsafe { stir_each(stirrer, LaunchConfig::new(1, len), &mut numbers, len, 1)? };
    stirrer.clone_dtoh(&numbers)
}
// ANCHOR_END: wait

/// On the simulator, since a GPU would say nothing, and often be right.
pub fn a_missing_wait() -> Result<()> {
    let device = checked_simulator();
    let copier = device.new_stream()?;
    let stirrer = device.new_stream()?;
    let input: Vec<u32> = (0..64).collect();
    section("A missing wait");
    expect_a_finding(upload_and_stir(&copier, &stirrer, &input, false))?;
    section("With the wait");
    let expected: Vec<u32> = input.iter().map(|x| stir(*x, 1)).collect();
    check_against_cpu(&expected, &upload_and_stir(&copier, &stirrer, &input, true)?)
}

pub fn peer_copy(cluster: &Cluster) -> Result<()> {
    section("From one device to another");
    let devices = cluster.workers().iter().filter_map(|(_, worker)| match worker {
        Worker::Device(device) => Some(device.clone()),
        Worker::Cpu => None,
    });
    let devices: Vec<Device> =
        devices.chain([Device::open(DeviceId::Sim(1))?, Device::simulator()]).collect();
    // ANCHOR: refused
    let first = devices[0].default_stream();
    let second = devices[1].default_stream();
    let original = first.clone_htod(&[1.0, 2.0, 3.0])?;

    // Ask the second device for the first one's numbers.
    if let Err(error) = second.clone_dtoh(&original) {
        println!("without a copy: {error}");
    }
    // ANCHOR_END: refused

    // ANCHOR: copied
    // Give it a copy of its own, and ask again.
    let copy = second.clone_peer(&first, &original)?;
    let numbers = second.clone_dtoh(&copy)?;
    println!("with one:       {} holds {numbers:?}", copy.device().id());
    // ANCHOR_END: copied
    check_against_cpu(&[1.0f32, 2.0, 3.0], &numbers)
}

pub fn within_a_budget(device: &Device, table: &RecordBatch, budget: u64) -> Result<()> {
    section("A table larger than the memory");
    println!("the device may hold {}", format_bytes(budget));
    // ANCHOR: budget
    device.set_budget(Some(budget));

    // First try to upload the whole table.
    if let Err(error) = dataframes::Frame::from_arrow(device, table) {
        println!("all at once: {error:#}");
    }

    // Then send it through in chunks, and watch the most that the device holds.
    device.reset_peak();
    let (groups, chunks) = in_chunks(device, table)?;
    // ANCHOR_END: budget
    device.set_budget(None);
    let peak = device.peak_allocated();
    ensure!(peak <= budget, "it held {peak} bytes");
    println!("in {chunks} chunk(s): it held at most {}", format_bytes(peak));
    check_groups(&group_mean(&Cluster::new(vec![Worker::Cpu]), table)?, &groups)?;
    println!("ok: every group matches the CPU's");
    Ok(())
}
