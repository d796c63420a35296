//! A record of what a device was asked to do.

use simulator::{Counters, Finding, LaunchConfig, Outcome, Overlap};

/// One thing that a device was asked to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Activity {
    /// An upload.
    CopyToDevice {
        /// Its size.
        bytes: u64,
    },
    /// A download.
    CopyToHost {
        /// Its size.
        bytes: u64,
    },
    /// A launch.
    Launch {
        /// The kernel's name.
        kernel: String,
        /// Its grid and its blocks.
        config: LaunchConfig,
    },
}

/// See [`Device::logged`](crate::Device::logged).
#[derive(Debug, Default)]
pub struct Log {
    /// In the order that they were asked for.
    pub activities: Vec<Activity>,
    /// The stream that each went on: 0 is the default one, and others count up from 1.
    pub streams: Vec<usize>,
    /// How often the host waited for a stream, as every ordinary copy does.
    pub waits: usize,
    /// What the simulator saw of each launch that ran. Empty on a GPU.
    pub outcomes: Vec<Outcome>,
    /// What the simulator saw of the waits between launches and copies. All zeros on a GPU.
    pub overlap: Overlap,
}

impl Log {
    /// The size of each copy to the device.
    pub fn uploads(&self) -> Vec<u64> {
        let size = |activity: &Activity| {
            if let Activity::CopyToDevice { bytes } = activity { Some(*bytes) } else { None }
        };
        self.activities.iter().filter_map(size).collect()
    }

    /// The size of each copy to the host.
    pub fn downloads(&self) -> Vec<u64> {
        let size = |activity: &Activity| {
            if let Activity::CopyToHost { bytes } = activity { Some(*bytes) } else { None }
        };
        self.activities.iter().filter_map(size).collect()
    }

    /// The kernel and the shape of each launch.
    pub fn launches(&self) -> Vec<(&str, LaunchConfig)> {
        (self.activities.iter())
            .filter_map(|activity| match activity {
                Activity::Launch { kernel, config } => Some((kernel.as_str(), *config)),
                _ => None,
            })
            .collect()
    }

    /// Summed over all launches.
    pub fn counters(&self) -> Counters {
        let mut total = Counters::default();
        self.outcomes.iter().for_each(|outcome| total += outcome.counters);
        total
    }

    /// What the simulator found in all launches, warnings included.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.outcomes.iter().flat_map(|outcome| &outcome.findings)
    }
}
