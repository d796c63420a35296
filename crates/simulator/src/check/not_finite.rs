//! Where each NaN and infinity came from, and the warning for one that reaches an output.
//!
//! An instruction that makes one out of better numbers is its *birth*. From there a mark goes
//! wherever the bits go, until arithmetic gives a finite number again.

use super::Context;
use super::buffers::Buffer;
use super::unwritten::describe_runs;
use crate::alu::Type;
use crate::alu::convert::widen;
use crate::finding::{Finding, Kind};
use crate::memory::{Region, little_endian};
use crate::program::{LANES, Site};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

const PAGE_BYTES: u64 = 64;
const FLOATS: [Type; 4] = [Type::F16, Type::BF16, Type::F32, Type::F64];

/// The number of a birth, and the type that the value last had. The earlier birth is the lesser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(u16);

impl Mark {
    pub const NONE: Self = Self(u16::MAX);
    const MOST_BIRTHS: usize = u16::MAX as usize / FLOATS.len();

    fn new(birth: usize, ty: Type) -> Self {
        let ty = FLOATS.iter().position(|float| *float == ty).unwrap_or(0);
        Self((birth * FLOATS.len() + ty) as u16)
    }

    pub fn with_type(self, ty: Type) -> Self {
        if self == Self::NONE { self } else { Self::new(self.birth(), ty) }
    }

    fn birth(self) -> usize {
        usize::from(self.0) / FLOATS.len()
    }

    fn ty(self) -> Type {
        FLOATS[usize::from(self.0) % FLOATS.len()]
    }
}

/// A mark for each byte of some memory. Almost always empty.
#[derive(Default)]
pub(crate) struct MarkedBytes(FxHashMap<u64, Box<[Mark; PAGE_BYTES as usize]>>);

impl MarkedBytes {
    pub fn get(&self, addresses: Range<u64>) -> Mark {
        let mark = |at: u64| Some(self.0.get(&(at / PAGE_BYTES))?[(at % PAGE_BYTES) as usize]);
        addresses.filter_map(mark).min().unwrap_or(Mark::NONE)
    }

    pub fn set(&mut self, addresses: Range<u64>, mark: Mark) {
        for at in addresses {
            if mark != Mark::NONE || self.0.contains_key(&(at / PAGE_BYTES)) {
                let new_page = || Box::new([Mark::NONE; _]);
                self.0.entry(at / PAGE_BYTES).or_insert_with(new_page)
                    [(at % PAGE_BYTES) as usize] = mark;
            }
        }
    }

    fn marked(&self) -> impl Iterator<Item = (u64, Mark)> {
        let all = self.0.iter().flat_map(|(page, marks)| (page * PAGE_BYTES..).zip(**marks));
        all.filter(|(_, mark)| *mark != Mark::NONE)
    }
}

/// The marks in one warp.
#[derive(Default)]
pub(crate) struct WarpMarks {
    /// By row. One with no mark is left out.
    pub registers: FxHashMap<usize, [Mark; LANES]>,
    /// Each lane's starts at its own multiple of 2³².
    pub stacks: MarkedBytes,
}

/// The first time that a line made a NaN, or an infinity.
pub(crate) struct Birth {
    pub site: Site,
    pub thread: u64,
    pub operands: Vec<f64>,
    pub result: f64,
    pub ty: Type,
}

/// What one launch has made, and where it now is in global memory.
#[derive(Default)]
pub(crate) struct NotFinite {
    births: Vec<Birth>,
    numbers: FxHashMap<(Site, bool), usize>,
    pub global: MarkedBytes,
}

impl NotFinite {
    #[inline]
    pub fn any(&self) -> bool {
        !self.births.is_empty()
    }

    pub fn add(&mut self, birth: Birth) -> Mark {
        if self.births.len() == Mark::MOST_BIRTHS {
            return Mark::NONE;
        }
        let ty = birth.ty;
        let number = self.numbers.entry((birth.site, birth.result.is_nan())).or_insert_with(|| {
            self.births.push(birth);
            self.births.len() - 1
        });
        Mark::new(*number, ty)
    }

    /// One warning, for the earliest birth that has left something in an output.
    pub(super) fn explain(&self, context: &Context) -> Option<Finding> {
        let mut spoilt: BTreeMap<(usize, Region), Vec<u64>> = BTreeMap::new();
        for (address, mark) in self.global.marked() {
            let region = Region::of(address);
            if let Some(buffer) = context.buffers.0.get(&region)
                && let Some(element) = spoilt_element(context, buffer, address, mark)
            {
                spoilt.entry((mark.birth(), region)).or_default().push(element);
            }
        }
        let ((birth, region), mut elements) = spoilt.pop_first()?;
        elements.sort_unstable();
        elements.dedup();
        let (count, places) = describe_runs(elements.into_iter());
        let noun = if count == 1 { "element" } else { "elements" };
        let name = &context.buffers.0[&region].name;
        let finding = self.births[birth].describe(context, name);
        Some(finding.note(format!("it spoils {noun} {places} of `{name}`")))
    }
}

/// The index of the output's element at `address`, if the float that starts there is not finite.
fn spoilt_element(context: &Context, buffer: &Buffer, address: u64, mark: Mark) -> Option<u64> {
    let ty = match &buffer.number {
        Some(name) => Type::parse(name).filter(|ty| FLOATS.contains(ty))?,
        None => mark.ty(),
    };
    let size = u64::from(ty.bits() / 8);
    let bits = little_endian(context.memory.try_read(address, size as usize)?);
    let is_spoilt =
        buffer.is_output && address.is_multiple_of(size) && !widen(ty, bits).is_finite();
    let offset = address - Region::of(address).base();
    is_spoilt.then(|| offset / buffer.element_bytes.unwrap_or(size))
}

impl Birth {
    fn describe(&self, context: &Context, output: &str) -> Finding {
        let what = if self.result.is_nan() { "a NaN" } else { "an infinity" };
        let thread = context.config.name(context.config.thread(self.thread));
        let help = if !self.result.is_nan() {
            "this overflows, divides by zero or takes the logarithm of zero. Scale the numbers first, use a wider type, or test for zero"
        } else if self.operands.iter().any(|operand| operand.is_infinite()) {
            "an infinity minus itself, over itself or times zero has no value. Test for the infinity first"
        } else {
            "0 / 0 has no value, and nor has the root or the logarithm of a negative number. Test for that case first"
        };
        let message = format!("{what} is made here, and reaches `{output}`");
        Finding::new(Kind::NotFinite, message, context.location(self.site))
            .warning()
            .label(format!("{thread} is the first to get {}", self.result))
            .help(help)
    }
}
