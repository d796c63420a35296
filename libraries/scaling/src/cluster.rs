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
        let edge = |number: usize| (len as u128 * number as u128 / self.of as u128) as usize;
        edge(self.number)..edge(self.number + 1)
    }
}
// ANCHOR_END: worker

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
        let ((number, of), mut cluster) =
            (ranks.place(), Self { workers: Vec::new(), ranks: Some(ranks) });
        // ANCHOR: rank
        // Its number among the ranks on this machine, which is what chooses a GPU.
        let local = ["OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"]
            .iter()
            .find_map(|name| env::var(name).ok()?.parse().ok());
        let choice = choices.iter().cycle().nth(number).copied().unwrap_or(Choice::Auto);
        let result = Worker::open(choice, local.unwrap_or(number)).and_then(|worker| {
            cluster.workers.push((Part { number, of }, worker));
            job(&cluster)
        });
        if let Err(error) = &result {
            eprintln!("error: rank {number}: {error:#}");
            cluster.ranks.iter().for_each(Ranks::abort);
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
            let work = &work;
            let threads: Vec<_> = self
                .workers
                .iter()
                .map(|(part, worker)| scope.spawn(move || work(*part, worker)))
                .collect();
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }

    /// The sums, place by place, of the lists that `work` makes on every worker in every process.
    pub fn sum(&self, work: impl Fn(Part, &Worker) -> Result<Vec<f64>> + Sync) -> Result<Vec<f64>> {
        let lists = self.each(work)?;
        let here: Vec<f64> =
            (0..lists[0].len()).map(|at| lists.iter().map(|list| list[at]).sum()).collect();
        Ok(self.ranks.as_ref().map(|ranks| ranks.sum(&here)).unwrap_or(here))
    }
    // ANCHOR_END: each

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

impl fmt::Display for Worker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Device(device) => device.fmt(f),
        }
    }
}
