//! One buffer, as a page draws it.

use serde::Serialize;
use simulator::Memory;
use simulator::arguments::Number;
use simulator::watch::{Area, Part};
use std::collections::BTreeMap;
use std::ops::Range;

/// So many cells of a buffer are drawn.
const MOST_CELLS: u64 = 4096;
/// What a cell shows until something is written to it.
const UNWRITTEN: &str = "_";
pub const SECTOR_BYTES: u64 = 32;

#[derive(Serialize)]
pub struct Buffer {
    pub name: String,
    pub is_shared: bool,
    pub len: u64,
    pub columns: Option<u64>,
    /// How many cells make a sector.
    pub sector: u64,
    /// The first cell that is drawn. `start` and `end` begin with it.
    pub first: u64,
    /// Before the first step.
    pub start: Vec<Cell>,
    /// After the whole launch, however few of its steps are kept. Shared memory is the first stepped block's.
    pub end: Vec<Cell>,
    /// What each wrong cell should hold.
    pub wrong: BTreeMap<u64, String>,
    #[serde(skip)]
    pub(crate) address: u64,
    #[serde(skip)]
    number: Option<Number>,
}

#[derive(Clone, Serialize)]
pub struct Cell {
    pub value: String,
    /// The last to touch it.
    pub by: Option<Touch>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Touch {
    pub block: u32,
    /// Its number in the block.
    pub thread: u32,
    pub writes: bool,
}

impl Buffer {
    /// The cells that are drawn take in the address `focus`, if it is in this buffer.
    pub(crate) fn new(area: Area, memory: &Memory, focus: Option<u64>) -> Self {
        let Area { name, address, bytes, is_shared, number, columns } = area;
        // What has no known type is shown as words, in hexadecimal.
        let number = number.or(Number::named("u8").filter(|_| !bytes.is_multiple_of(4)));
        let mut buffer = Self {
            name,
            is_shared,
            columns,
            address,
            number,
            len: 0,
            sector: 0,
            first: 0,
            start: Vec::new(),
            end: Vec::new(),
            wrong: BTreeMap::new(),
        };
        buffer.len = bytes / buffer.cell_bytes();
        buffer.sector = SECTOR_BYTES / buffer.cell_bytes();
        if let Some(cell @ MOST_CELLS..) = focus.and_then(|address| buffer.cell_at(address)) {
            let row = columns.filter(|columns| *columns < MOST_CELLS / 2).unwrap_or(32);
            buffer.first = (cell - MOST_CELLS / 2) / row * row;
        }
        let cell = |cell| Cell { value: buffer.value_in(memory, cell), by: None };
        buffer.start = buffer.drawn().map(cell).collect();
        buffer.end = buffer.start.clone();
        buffer
    }

    fn cell_bytes(&self) -> u64 {
        self.number.map_or(4, |number| number.bytes as u64)
    }

    pub(crate) fn drawn(&self) -> Range<u64> {
        self.first..self.len.min(self.first + MOST_CELLS)
    }

    pub(crate) fn address_of(&self, cell: u64) -> u64 {
        self.address + cell * self.cell_bytes()
    }

    pub(crate) fn cell_at(&self, address: u64) -> Option<u64> {
        Some(address.checked_sub(self.address)? / self.cell_bytes()).filter(|cell| *cell < self.len)
    }

    fn show(&self, bytes: &[u8]) -> String {
        match self.number {
            Some(number) => number.show(bytes).trim_end_matches(".0").into(),
            None => format!("{:#x}", u32::from_le_bytes(bytes.try_into().unwrap_or_default())),
        }
    }

    /// Shared memory is no part of `memory`, and starts unwritten.
    pub(crate) fn value_in(&self, memory: &Memory, cell: u64) -> String {
        let (address, size) = (self.address_of(cell), self.cell_bytes() as usize);
        if self.is_shared || !memory.is_written(address, size) {
            return UNWRITTEN.into();
        }
        self.show(memory.read(address, size))
    }

    /// Each drawn cell that `part` touches, and what it now holds: `?` if only some of it is touched.
    pub(crate) fn cells_of(&self, part: &Part) -> Vec<(u64, String)> {
        let size = self.cell_bytes();
        let touched = part.offset / size..(part.offset + part.bytes.len() as u64).div_ceil(size);
        let value = |cell: u64| {
            let start = (cell * size).checked_sub(part.offset);
            let bytes =
                start.and_then(|start| part.bytes.get(start as usize..(start + size) as usize));
            match bytes {
                _ if !part.is_written => UNWRITTEN.into(),
                Some(bytes) => self.show(bytes),
                None => "?".into(),
            }
        };
        touched.filter(|cell| self.drawn().contains(cell)).map(|cell| (cell, value(cell))).collect()
    }

    /// Takes the final values from `memory`, which also has what no lane wrote itself.
    pub(crate) fn finish(&mut self, memory: &Memory) {
        if !self.is_shared {
            for (at, cell) in self.drawn().enumerate() {
                self.end[at].value = self.value_in(memory, cell);
            }
        }
    }
}
