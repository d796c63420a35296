//! What the race check knows, kept after a launch to say who wrote a wrong result.

use super::agent::Actor;
use super::shadow::{Events, Shadow};
use crate::finding::Location;
use crate::launch::AccessKind;
use crate::memory::Region;
use crate::shape::{LaunchConfig, Thread};
use rustc_hash::FxHashMap;
use std::fmt;

type History = (Events, FxHashMap<u32, Shadow>, Vec<Location>, LaunchConfig);

/// Who last wrote each address of global memory during a launch.
#[derive(Default)]
pub struct Writers(pub(super) Option<Box<History>>);

impl Writers {
    pub fn of(&self, address: u64) -> Option<(Thread, Location)> {
        let (events, buffers, sites, config) = self.0.as_deref()?;
        let region @ Region::Global(id) = Region::of(address) else { return None };
        let cell = buffers.get(&id)?.cell(address.checked_sub(region.base())? as usize)?;
        let mut accesses = [cell.others[1], cell.others[0], cell.write]
            .into_iter()
            .filter_map(|record| events.get(record));
        let write = accesses.find(|(event, _)| event.kind != AccessKind::Read);
        let (event, thread) = write.filter(|(_, actor)| Actor::of(*actor) == Actor::Thread)?;
        let number = u64::from(event.block) * config.block_dim.count() + thread as u64;
        Some((config.thread(number), sites[event.site as usize].clone()))
    }
}

impl fmt::Debug for Writers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Writers")
    }
}
