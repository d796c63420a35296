//! The sections about streams, copies and memory on this computer's devices.

use super::jobs::check_groups;
use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use course::{check_against_cpu, expect_a_finding, section, testing::checked_simulator};
use gpu::{Choice, Device, DeviceId, LaunchConfig, format_bytes};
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

/// On the simulator, since a GPU would say nothing, and often be right.
pub fn a_missing_wait() -> Result<()> {
    let (device, input) = (checked_simulator(), Vec::from_iter(0..64));
    // ANCHOR: wait
    let (copier, worker) = (device.new_stream()?, device.new_stream()?);
    let stir_once = |waits: bool| {
        let mut numbers = copier.alloc(64)?;
        // SAFETY: the simulator copies at once, and there is a thread for each number.
        unsafe {
            copier.memcpy_htod_async(&input, &mut numbers)?;
            if waits {
                worker.wait(&copier.record_event()?)?;
            }
            stir_each(&worker, LaunchConfig::new(1, 64), &mut numbers, 64, 1)?;
        }
        worker.clone_dtoh(&numbers)
    };
    // ANCHOR_END: wait
    section("A missing wait");
    expect_a_finding(stir_once(false))?;
    section("With the wait");
    check_against_cpu(&input.iter().map(|x| stir(*x, 1)).collect::<Vec<_>>(), &stir_once(true)?)
}

pub fn peer_copy(cluster: &Cluster) -> Result<()> {
    section("From one device to another");
    let devices = cluster.workers().iter().filter_map(|(_, worker)| match worker {
        Worker::Device(device) => Some(device.clone()),
        Worker::Cpu => None,
    });
    let devices: Vec<Device> =
        devices.chain([Device::open(DeviceId::Sim(1))?, Device::simulator()]).collect();
    // ANCHOR: peer
    let (first, second) = (devices[0].default_stream(), devices[1].default_stream());
    let original = first.clone_htod(&[1.0, 2.0, 3.0])?;
    let refusal = second.clone_dtoh(&original).err();
    let copy = second.clone_peer(&first, &original)?;
    // ANCHOR_END: peer
    println!("without a copy: {}", refusal.map_or("no error".into(), |error| error.to_string()));
    println!("with one:       {} holds {:?}", copy.device().id(), second.clone_dtoh(&copy)?);
    check_against_cpu(&[1.0f32, 2.0, 3.0], &second.clone_dtoh(&copy)?)
}

pub fn within_a_budget(device: &Device, table: &RecordBatch, budget: u64) -> Result<()> {
    section("A table larger than the memory");
    println!("the device may hold {}", format_bytes(budget));
    // ANCHOR: budget
    device.set_budget(Some(budget));
    let whole = dataframes::Frame::from_arrow(device, table).map(drop);
    device.reset_peak();
    let (groups, chunks) = in_chunks(device, table)?;
    // ANCHOR_END: budget
    device.set_budget(None);
    if let Err(error) = whole {
        println!("all at once: {error:#}");
    }
    let peak = device.peak_allocated();
    ensure!(peak <= budget, "it held {peak} bytes");
    println!("in {chunks} chunk(s): it held at most {}", format_bytes(peak));
    check_groups(&group_mean(&Cluster::new(vec![Worker::Cpu]), table)?, &groups)?;
    println!("ok: every group matches the CPU's");
    Ok(())
}
