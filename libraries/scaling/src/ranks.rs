//! The other processes of an MPI job. `no_ranks.rs` stands here in a build without MPI.

use anyhow::{Context, Result};
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::traits::{Communicator, CommunicatorCollectives};

/// Dropping it waits for every rank. So a rank that fails must [abort](Self::abort).
pub struct Ranks(Universe);

impl Ranks {
    // ANCHOR: start
    pub fn start() -> Result<Self> {
        let universe = mpi::initialize().context("MPI was started twice")?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            std::process::exit(101);
        }));
        Ok(Self(universe))
    }

    /// This process's number, and how many there are.
    pub fn place(&self) -> (usize, usize) {
        (self.0.world().rank() as usize, self.0.world().size() as usize)
    }

    /// Ends every rank.
    pub fn abort(&self) {
        self.0.world().abort(1)
    }
    // ANCHOR_END: start

    // ANCHOR: sum
    /// Gives every rank the sums of all the ranks' lists, place by place.
    pub fn sum(&self, own: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; own.len()];
        let every_rank = self.0.world();
        every_rank.all_reduce_into(own, &mut sums[..], SystemOperation::sum());
        sums
    }
    // ANCHOR_END: sum

    /// Gives every rank each rank's bytes.
    pub fn gather(&self, own: &[u8]) -> Result<Vec<Vec<u8>>> {
        const TOO_MUCH: &str = "the ranks' summaries are past MPI's limit of 2 GiB";
        let world = self.0.world();
        let mut lengths = vec![0; world.size() as usize];
        world.all_gather_into(&i32::try_from(own.len()).context(TOO_MUCH)?, &mut lengths[..]);
        let mut starts = Vec::new();
        let mut total = 0i32;
        for len in &lengths {
            starts.push(total);
            total = total.checked_add(*len).context(TOO_MUCH)?;
        }
        let mut all = vec![0; total as usize];
        world.all_gather_varcount_into(
            own,
            &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
        );
        Ok(starts
            .iter()
            .zip(&lengths)
            .map(|(start, len)| all[*start as usize..][..*len as usize].to_vec())
            .collect())
    }
}
