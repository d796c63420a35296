//! A launch that a lab's check made, in a form that a page can run again.

use crate::launch::Code;
use crate::report::{Report, Run};
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use simulator::arguments::Number;
use simulator::watch::Area;
use simulator::{Builds, Dim3, Kernel, LaunchConfig, Memory, SavedBuffer, limits};
use std::ops::Range;

#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub code: Code,
    pub kernel: String,
    pub shape: Shape,
    pub parameters: Vec<Vec<u8>>,
    pub statics: Vec<(String, Vec<u8>)>,
    pub memory: Saved,
    /// The length of a row, if the output has rows.
    pub columns: Option<u64>,
    /// The address of the element that the check found wrong, and its right value.
    pub wrong: Option<(u64, String)>,
}

/// A [`LaunchConfig`].
#[derive(Serialize, Deserialize)]
pub struct Shape {
    grid: (u32, u32, u32),
    block: (u32, u32, u32),
    shared_bytes: u32,
    has_large_shared_mem: bool,
}

impl From<LaunchConfig> for Shape {
    fn from(config: LaunchConfig) -> Self {
        let axes = |Dim3 { x, y, z }| (x, y, z);
        Self {
            grid: axes(config.grid_dim),
            block: axes(config.block_dim),
            shared_bytes: config.shared_mem_bytes,
            has_large_shared_mem: config.has_large_shared_mem,
        }
    }
}

/// A [`Memory`].
#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// The fields of each [`SavedBuffer`], with its bytes in Base64.
    buffers: Vec<(u64, u64, String, Vec<u64>)>,
    given: Vec<Range<u64>>,
}

impl From<&Memory> for Saved {
    fn from(memory: &Memory) -> Self {
        let fields = |SavedBuffer { address, element_bytes, bytes, unwritten }| {
            (address, element_bytes, BASE64_STANDARD.encode(bytes), unwritten)
        };
        Self {
            buffers: memory.save().into_iter().map(fields).collect(),
            given: memory.given.clone(),
        }
    }
}

impl Replay {
    pub fn run(&self, first_block: Option<u32>) -> Result<Report> {
        let mut buffers = Vec::new();
        for (address, element_bytes, bytes, unwritten) in self.memory.buffers.iter().cloned() {
            let bytes = BASE64_STANDARD.decode(bytes)?;
            buffers.push(SavedBuffer { address, element_bytes, bytes, unwritten });
        }
        let extents: Vec<Range<u64>> =
            buffers.iter().map(|it| it.address..it.address + it.bytes.len() as u64).collect();
        let mut memory = Memory::restore(buffers)?;
        memory.given = self.memory.given.clone();
        let builds = Builds::load(&self.code.ptx, self.code.checking.as_deref(), &mut memory)?;
        // One that holds only zeros is left alone, so that it still counts as never filled.
        for (name, bytes) in self.statics.iter().filter(|(_, bytes)| bytes.iter().any(|x| *x != 0))
        {
            builds.addresses_of(name).into_iter().for_each(|address| memory.write(address, bytes));
        }
        let Shape { grid, block, shared_bytes, has_large_shared_mem } = self.shape;
        let config = LaunchConfig::new(grid, block).with_shared_mem(shared_bytes);
        let run = Run {
            arguments: self.arguments(builds.optimised.interface().kernel(&self.kernel)?, &extents),
            code: &self.code,
            builds,
            memory,
            kernel: &self.kernel,
            config: LaunchConfig { has_large_shared_mem, ..config },
            parameters: self.parameters.clone(),
            max_steps: limits::DEFAULT_MAX_STEPS,
            expected: self.wrong.iter().cloned().collect(),
            // The check has judged already.
            agrees: |_, _| false,
        };
        run.report(first_block)
    }

    /// The buffers that the kernel's parameters point into.
    fn arguments(&self, kernel: &Kernel, extents: &[Range<u64>]) -> Vec<Area> {
        let mut areas: Vec<Area> = Vec::new();
        for ((_, in_rust), bytes) in kernel.parameters_in_rust().zip(&self.parameters) {
            let Some(parameter) = in_rust.filter(|parameter| parameter.is_buffer) else { continue };
            let Ok(pointer) = bytes[..].try_into().map(u64::from_le_bytes) else { continue };
            let extent = extents.iter().find(|it| (it.start..=it.end).contains(&pointer));
            let is_new = |extent: &&Range<u64>| areas.iter().all(|it| it.address != extent.start);
            let Some(extent) = extent.filter(is_new) else { continue };
            areas.push(Area {
                name: parameter.name.clone(),
                address: extent.start,
                bytes: extent.end - extent.start,
                is_shared: false,
                number: Number::within(&parameter.element),
                columns: self.columns.filter(|_| parameter.is_writable),
            });
        }
        areas
    }
}
