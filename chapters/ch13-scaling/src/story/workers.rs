//! The smallest job that can be shared out: adding up ten numbers.

use anyhow::{Result, ensure};
use course::{Table, section};
use gpu::{Device, DeviceId};
use scaling::{Cluster, Part, Worker};

// ANCHOR: sum_of_share
/// One worker's whole job: to add up its own share of `numbers`.
fn sum_of_share(numbers: &[f32], part: Part, worker: &Worker) -> Result<f64> {
    let places = part.share(numbers.len());
    let own = &numbers[places];
    match worker {
        Worker::Device(device) => {
            let stream = device.default_stream();
            let buffer = stream.clone_htod(own)?;
            Ok(ops::sum(&stream, &buffer)?)
        }
        Worker::Cpu => Ok(own.iter().map(|x| f64::from(*x)).sum()),
    }
}
// ANCHOR_END: sum_of_share

/// On simulators, so that it prints the same on every computer.
pub fn ten_numbers() -> Result<()> {
    section("Ten numbers, three workers");
    // ANCHOR: ten_numbers
    let cluster = Cluster::new(vec![
        Worker::Device(Device::open(DeviceId::Sim(0))?),
        Worker::Device(Device::open(DeviceId::Sim(1))?),
        Worker::Cpu,
    ]);
    let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0];

    let sums = cluster.each(|part, worker| sum_of_share(&numbers, part, worker))?;
    let total: f64 = sums.iter().sum();
    // ANCHOR_END: ten_numbers

    let mut table = Table::new(&["part.number", "worker", "places", "own", "its sum"]);
    for (part, worker) in cluster.workers() {
        let places = part.share(numbers.len());
        let own = format!("{:?}", &numbers[places.clone()]);
        table.row(&[&part.number, worker, &format!("{places:?}"), &own, &sums[part.number]]);
    }
    println!("{table}\nsums is {sums:?}, and total is {total}");
    ensure!(total == 55.0, "the total should be 55");
    Ok(())
}
