//! The names and element sizes of the memory that a kernel can reach.

use crate::interface::Kernel;
use crate::memory::{Memory, Owner, Region};
use crate::program::{Module, SharedVariable, Slot};
use crate::{Tiling, names};
use kernel_abi::layout::innermost_number;
use std::collections::BTreeMap;

#[derive(Debug, Clone)]
pub(crate) struct Buffer {
    pub name: String,
    pub bytes: u64,
    /// Where the module's header does not say, the size of the access has to do.
    pub element_bytes: Option<u64>,
    /// For a shared array of arrays, the lengths of all but the outermost.
    pub inner_lengths: Vec<u64>,
    /// Plain numbers have no padding.
    pub holds_numbers: bool,
    /// Their type, where the header says.
    pub number: Option<String>,
    /// Whether the kernel is expected to write it.
    pub is_output: bool,
}

/// The kernel's arguments and shared variables.
pub(crate) struct Buffers(pub BTreeMap<Region, Buffer>);

impl Buffers {
    pub fn new(
        module: &Module,
        kernel: &Kernel,
        memory: &Memory,
        arguments: &[Vec<u8>],
        shared: &[Option<Slot>],
    ) -> Self {
        let mut buffers = Self(BTreeMap::new());
        for ((parameter, rust), bytes) in kernel.parameters_in_rust().zip(arguments) {
            let name =
                rust.map_or_else(|| names::of_parameter(&parameter.name), |p| p.name.clone());
            if let Some((_, address)) = Tiling::of_map(bytes)
                && let Some(buffer) = buffers.describe(Region::of(address), memory)
            {
                buffers.0.entry(Region::of(address)).or_insert(Buffer { name, ..buffer });
                continue;
            }
            let Ok(address) = bytes[..].try_into().map(u64::from_le_bytes) else { continue };
            let region @ Region::Global(_) = Region::of(address) else { continue };
            let Some(mut buffer) =
                buffers.describe(region, memory).filter(|_| rust.is_none_or(|p| p.is_buffer))
            else {
                continue;
            };
            buffer.name = name;
            buffer.element_bytes = rust.map(|p| p.element_bytes.max(1)).or(buffer.element_bytes);
            buffer.holds_numbers = rust.is_none_or(|p| innermost_number(&p.element).is_some());
            buffer.number = rust.and_then(|p| innermost_number(&p.element)).map(String::from);
            buffer.is_output |= rust.is_none_or(|p| p.is_writable);
            buffers.0.insert(region, buffer);
        }
        for ((variable, slot), id) in module.shared.iter().zip(shared).zip(0..) {
            let buffer = slot.map(|slot| Buffer::shared(variable, slot.bytes as u64));
            buffers.0.extend(buffer.map(|buffer| (Region::Shared(id), buffer)));
        }
        buffers
    }

    pub fn holds_numbers(&self, region: Region) -> bool {
        self.0.get(&region).is_some_and(|buffer| buffer.holds_numbers)
    }

    pub fn describe(&self, region: Region, memory: &Memory) -> Option<Buffer> {
        let (None, Region::Global(id)) = (self.0.get(&region), region) else {
            return self.0.get(&region).cloned();
        };
        let allocation = memory.get(id)?;
        let unknown =
            |name: &str| Buffer::unknown(name.to_owned(), allocation.storage.bytes.len() as u64);
        Some(match &allocation.owner {
            Owner::Host { element_bytes } => {
                Buffer { element_bytes: Some((*element_bytes).max(1)), ..unknown("buffer") }
            }
            Owner::Module { name } | Owner::Constant { name, .. } => unknown(name),
            Owner::Heap => unknown("heap"),
        })
    }
}

impl Buffer {
    fn unknown(name: String, bytes: u64) -> Self {
        Self {
            name,
            bytes,
            element_bytes: None,
            inner_lengths: Vec::new(),
            holds_numbers: false,
            number: None,
            is_output: false,
        }
    }

    fn shared(variable: &SharedVariable, bytes: u64) -> Self {
        let mut buffer = Self::unknown(variable.name.clone(), bytes);
        // A header is only a comment, so its lengths may be anything.
        let share = variable.shape.iter().try_fold(bytes, |bytes, len| bytes.checked_div(*len));
        if let ([_, inner @ ..], Some(1..)) = (&variable.shape[..], share) {
            buffer.element_bytes = share;
            buffer.inner_lengths = inner.into();
        }
        buffer
    }

    /// Such as `TILE[2][0]`. `access_bytes` stands in for an element's size if that is not known.
    pub fn element_at(&self, offset: i64, access_bytes: u64) -> String {
        let mut index = offset.div_euclid(self.element_bytes.unwrap_or(access_bytes) as i64);
        let mut inner = String::new();
        for len in self.inner_lengths.iter().rev() {
            inner = format!("[{}]{inner}", index.rem_euclid(*len as i64));
            index = index.div_euclid(*len as i64);
        }
        format!("{}[{index}]{inner}", self.name)
    }

    /// Such as `length is 90`, or `shape is 32×33`.
    pub fn extent(&self, access_bytes: u64) -> String {
        let elements = self.bytes / self.element_bytes.unwrap_or(access_bytes);
        let len = elements / self.inner_lengths.iter().product::<u64>();
        let inner: String = self.inner_lengths.iter().map(|len| format!("×{len}")).collect();
        format!("{} is {len}{inner}", if inner.is_empty() { "length" } else { "shape" })
    }
}
