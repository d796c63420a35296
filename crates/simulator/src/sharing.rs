//! How evenly a launch shared its work among its threads.

use crate::finding::Location;
use crate::program::{LANES, Site, lanes};
use crate::shape::{LaunchConfig, Thread};

/// A launch cannot end before its busiest thread does, however large the GPU.
///
/// Lines that print are left out: they are there to be looked at, and would outweigh all the rest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sharing {
    /// Instructions, each counted once a thread.
    pub instructions: u64,
    /// `None` if no block finished.
    pub busiest: Option<Busiest>,
}

/// The thread that ran the most instructions; the first, of several that ran as many.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Busiest {
    pub thread: Thread,
    pub instructions: u64,
    /// The line on which its warp ran the most.
    pub location: Location,
}

/// What one warp has run.
#[derive(Default)]
pub(crate) struct Workload {
    /// With all 32 lanes, which is usual and quick to count.
    together: u64,
    by_lane: [u64; LANES],
    pub by_site: Vec<u64>,
}

impl Workload {
    pub fn reset(&mut self, sites: usize) {
        self.together = 0;
        self.by_lane = [0; LANES];
        self.by_site.clear();
        self.by_site.resize(sites, 0);
    }

    #[inline]
    pub fn add(&mut self, mask: u32, instructions: u64) {
        if mask == u32::MAX {
            self.together += instructions;
        } else {
            for lane in lanes(mask) {
                self.by_lane[lane] += instructions;
            }
        }
    }
}

/// The workloads of the warps that have finished.
#[derive(Default)]
pub(crate) struct Workloads {
    printing: Vec<Site>,
    instructions: u64,
    most: u64,
    /// The number of the thread that ran `most`, and its line.
    busiest: Option<(u64, usize)>,
}

impl Workloads {
    pub fn leave_out(&mut self, printing: Site) {
        if !self.printing.contains(&printing) {
            self.printing.push(printing);
        }
    }

    pub fn add(&mut self, first_thread: u64, warp: &mut Workload) {
        let take = |site: &Site| std::mem::take(&mut warp.by_site[*site as usize]);
        let printing: u64 = self.printing.iter().map(take).sum();
        let by_lane = warp.by_lane.map(|own| (warp.together + own).saturating_sub(printing));
        self.instructions += by_lane.iter().sum::<u64>();

        let most = by_lane.into_iter().max().unwrap_or(0);
        if most > self.most {
            let lane = by_lane.iter().position(|own| *own == most).unwrap_or(0);
            let site = (0..warp.by_site.len()).max_by_key(|site| warp.by_site[*site]).unwrap_or(0);
            self.most = most;
            self.busiest = Some((first_thread + lane as u64, site));
        }
    }

    /// Adds those of some later blocks.
    pub fn append(&mut self, later: &Self) {
        self.instructions += later.instructions;
        if later.most > self.most {
            (self.most, self.busiest) = (later.most, later.busiest);
        }
    }

    pub fn finish(&self, config: LaunchConfig, sites: &[Location]) -> Sharing {
        let busiest = self.busiest.map(|(thread, site)| Busiest {
            thread: config.thread(thread),
            instructions: self.most,
            location: sites[site].clone(),
        });
        Sharing { instructions: self.instructions, busiest }
    }
}
