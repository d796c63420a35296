//! Workers: several in this process, or one in each process of an MPI job.

use crate::ranks::Ranks;
use anyhow::Result;
use gpu::{Choice, Device, DeviceId};
use serde::{Serialize, de::DeserializeOwned};
use std::ops::Range;
use std::{env, fmt, thread};

// ANCHOR: worker
/// Whatever does one share of a job.
#[derive(Debug, Clone)]
pub enum Worker {
    /// One thread of the host.
    Cpu,
    /// A GPU, or a simulated one.
    Device(Device),
}
// ANCHOR_END: worker

// ANCHOR: part
/// One worker's place among all of them.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    /// Counted from 0.
    pub number: usize,
    /// How many workers there are.
    pub of: usize,
}

impl Part {
    /// Its share of `len` things. Shares differ by at most one, and may be empty.
    pub fn share(self, len: usize) -> Range<usize> {
        let start = start_of_share(len, self.number, self.of);
        let end = start_of_share(len, self.number + 1, self.of);
        start..end
    }
}

/// `len * number / workers`, in a type so wide that the product cannot overflow.
fn start_of_share(len: usize, number: usize, workers: usize) -> usize {
    (len as u128 * number as u128 / workers as u128) as usize
}
// ANCHOR_END: part

/// The workers that share a job.
pub struct Cluster {
    workers: Vec<(Part, Worker)>,
    ranks: Option<Ranks>,
}

impl Worker {
    /// `auto` gives the `number`th GPU, counting round, or a simulator if there is none.
    fn open(choice: Choice, number: usize) -> Result<Self> {
        Ok(match choice {
            Choice::Cpu => Self::Cpu,
            Choice::Device(id) => Self::Device(Device::open(id)?),
            Choice::Auto => {
                let own = gpu::driver().ok().and_then(|driver| number.checked_rem(driver.devices));
                Self::Device(Device::open(
                    own.map_or(DeviceId::Sim(number % gpu::SIMULATORS), DeviceId::Gpu),
                )?)
            }
        })
    }
}

impl Cluster {
    /// Those workers, numbered in that order.
    ///
    /// # Panics
    /// If there are no workers.
    pub fn new(workers: Vec<Worker>) -> Self {
        assert!(!workers.is_empty(), "a cluster needs a worker");
        let parts = (0..).map(|number| Part { number, of: workers.len() });
        Self { workers: parts.zip(workers.iter().cloned()).collect(), ranks: None }
    }

    /// Those workers, all in this process.
    pub fn open(choices: &[Choice]) -> Result<Self> {
        Ok(Self::new(
            choices
                .iter()
                .zip(0..)
                .map(|(choice, number)| Worker::open(*choice, number))
                .collect::<Result<_>>()?,
        ))
    }

    /// Whether `mpirun` or SLURM's `srun` started this process.
    pub fn is_a_rank() -> bool {
        ["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"]
            .iter()
            .any(|name| env::var_os(name).is_some())
    }

    /// Runs `job` as one rank. Rank r takes the rth of `choices`, counting round. If it fails, so does
    /// every rank, since the others may be waiting for this one.
    pub fn as_a_rank(choices: &[Choice], job: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let ranks = Ranks::start()?;
        let (number, of) = ranks.place();
        let mut cluster = Self { workers: Vec::new(), ranks: Some(ranks) };
        let choice = choices.iter().cycle().nth(number).copied().unwrap_or(Choice::Auto);
        let result = Worker::open(choice, local_rank().unwrap_or(number)).and_then(|worker| {
            cluster.workers.push((Part { number, of }, worker));
            job(&cluster)
        });
        // ANCHOR: rank
        // `result` is what came of opening this rank's device, and running its jobs.
        if let Err(error) = &result {
            eprintln!("error: rank {number}: {error:#}");
            if let Some(ranks) = &cluster.ranks {
                ranks.abort();
            }
        }
        // ANCHOR_END: rank
        result
    }

    /// Whether this process has the first worker, and so does the printing.
    pub fn is_first(&self) -> bool {
        self.workers[0].0.number == 0
    }

    /// Those in this process.
    pub fn workers(&self) -> &[(Part, Worker)] {
        &self.workers
    }

    // ANCHOR: each
    /// Runs `work` for each of this process's workers, on a thread of its own.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(Part, &Worker) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        thread::scope(|scope| {
            // Start them all, before waiting for any.
            let mut threads = Vec::new();
            for (part, worker) in &self.workers {
                let thread = scope.spawn(|| work(*part, worker));
                threads.push(thread);
            }

            // Wait for each in turn, and take its result.
            let mut results = Vec::new();
            for thread in threads {
                match thread.join() {
                    Ok(result) => results.push(result),
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
            // All of the values, or else the first error.
            results.into_iter().collect()
        })
    }
    // ANCHOR_END: each

    // ANCHOR: sum
    /// The sums, place by place, of the lists that `work` makes on every worker in every process.
    pub fn sum(&self, work: impl Fn(Part, &Worker) -> Result<Vec<f64>> + Sync) -> Result<Vec<f64>> {
        let lists = self.each(work)?;
        let mut totals = vec![0.0; lists[0].len()];
        for list in &lists {
            for place in 0..totals.len() {
                totals[place] += list[place];
            }
        }
        match &self.ranks {
            None => Ok(totals),
            Some(ranks) => Ok(ranks.sum(&totals)),
        }
    }
    // ANCHOR_END: sum

    /// What `work` makes on every worker in every process, in their order.
    pub fn gather<T: Serialize + DeserializeOwned + Send>(
        &self,
        work: impl Fn(Part, &Worker) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let here = self.each(work)?;
        let Some(ranks) = &self.ranks else { return Ok(here) };
        let all = ranks.gather(&serde_json::to_vec(&here[0])?)?;
        all.iter().map(|bytes| Ok(serde_json::from_slice(bytes)?)).collect()
    }
}

/// This rank's number among those on its own machine, which is what chooses a GPU.
fn local_rank() -> Option<usize> {
    let names = ["OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"];
    names.iter().find_map(|name| env::var(name).ok()?.parse().ok())
}

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Device(device) => device.fmt(f),
        }
    }
}
