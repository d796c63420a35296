//! What a tensor core computes, and which lane holds which number.
//!
//! The sums are Hopper's, bit for bit. It lines up the products and the accumulator with the largest
//! of their exponents, cuts each off 25 bits below that, adds them exactly, and cuts the sum.

use super::Type;
use super::convert::{narrow, widen};
use super::float::Float;
use super::short::BELOW_TF32;
use crate::program::{LANES, Row};
use crate::wide::with_wide_vectors;

const KEPT: f64 = (1 << 25) as f64;
/// Products are never lined up with an exponent below this one's, 2⁻¹³³.
const LEAST_SCALE: f64 = f32::MIN_POSITIVE as f64 / 128.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    F16,
    BF16,
    TF32,
    F32,
    S8,
    U8,
    S32,
}

impl Element {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "f16" => Self::F16,
            "bf16" => Self::BF16,
            "tf32" => Self::TF32,
            "f32" => Self::F32,
            "s8" => Self::S8,
            "u8" => Self::U8,
            "s32" => Self::S32,
            _ => return None,
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::S8 | Self::U8 => 1,
            Self::F16 | Self::BF16 => 2,
            Self::TF32 | Self::F32 | Self::S32 => 4,
        }
    }

    pub fn per_register(self) -> usize {
        4 / self.bytes()
    }

    #[inline]
    pub fn number(self, bits: u64) -> f64 {
        match self {
            Self::F16 => widen(Type::F16, bits),
            Self::BF16 => f32::get(bits << 16).into(),
            Self::TF32 => f32::get(bits & !BELOW_TF32).into(),
            Self::F32 => f32::get(bits).into(),
            Self::S8 => (bits as i8).into(),
            Self::U8 => (bits as u8).into(),
            Self::S32 => (bits as i32).into(),
        }
    }

    /// The power of two that a number's exponent field stands for, or 0 for a zero.
    #[inline]
    fn scale(self, x: f64) -> f64 {
        let least = if self == Self::F16 { 1.0 / 16384.0 } else { f32::MIN_POSITIVE.into() };
        let power = f64::from_bits(x.to_bits() & 0x7ff << 52).clamp(least, f32::MAX.into());
        if x == 0.0 { 0.0 } else { power }
    }

    /// The bits of a sum.
    #[inline]
    fn bits(self, sum: f64) -> u64 {
        match self {
            Self::F16 => Some(narrow(Type::F16, sum)).filter(|bits| *bits != 0x8000).unwrap_or(0),
            Self::S32 => u64::from(sum as i64 as u32),
            _ => {
                let nearest = sum as f32;
                let is_too_large = sum.abs() >= 2.0 * (1u128 << 127) as f64;
                nearest.put() - u64::from(f64::from(nearest).abs() > sum.abs() && !is_too_large)
            }
        }
    }
}

/// How a matrix is spread over a warp. It is cut into tiles of 8 rows, and four lanes share a row of
/// each. B's rows here are its columns, so that all of A's and B's go along k.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fragment {
    pub element: Element,
    pub rows: usize,
    pub columns: usize,
    /// How many neighbours in a row one lane has.
    neighbours: usize,
    /// Whether the tiles are numbered down first, and then across.
    goes_down: bool,
}

impl Fragment {
    pub fn of_a(element: Element, rows: usize, columns: usize) -> Self {
        Self { element, rows, columns, neighbours: element.per_register(), goes_down: true }
    }

    pub fn of_b(element: Element, rows: usize, columns: usize) -> Self {
        Self { goes_down: false, ..Self::of_a(element, rows, columns) }
    }

    pub fn of_sums(element: Element, rows: usize, columns: usize) -> Self {
        Self { neighbours: 2, ..Self::of_a(element, rows, columns) }
    }

    /// How many numbers each lane has.
    pub fn numbers(self) -> usize {
        self.rows * self.columns / LANES
    }

    pub fn registers(self) -> usize {
        self.numbers() / self.element.per_register()
    }

    /// The row and column of one of a lane's numbers.
    pub fn position(self, lane: usize, number: usize) -> (usize, usize) {
        let (tile, width) = (number / self.neighbours, 4 * self.neighbours);
        let (down, across) = (self.rows / 8, self.columns / width);
        let (tile_row, tile_column) = if self.goes_down {
            (tile % down, tile / down)
        } else {
            (tile / across, tile % across)
        };
        let column = width * tile_column + lane % 4 * self.neighbours + number % self.neighbours;
        (8 * tile_row + lane / 4, column)
    }

    /// Calls `visit` with each number's register, lane and shift, and its place in the matrix.
    #[inline]
    fn each(self, mut visit: impl FnMut(usize, usize, usize, usize)) {
        let per_register = self.element.per_register();
        for number in 0..self.numbers() {
            let (register, shift) =
                (number / per_register, number % per_register * 32 / per_register);
            let (top, left) = self.position(0, number);
            for lane in 0..LANES {
                let place = (top + lane / 4) * self.columns + left + lane % 4 * self.neighbours;
                visit(register, lane, shift, place);
            }
        }
    }

    /// The matrix, a row after another.
    pub fn gather(self, registers: &[Row]) -> Vec<f64> {
        let mut matrix = vec![0.0; self.rows * self.columns];
        self.each(|register, lane, shift, place| {
            matrix[place] = self.element.number(registers[register][lane] >> shift)
        });
        matrix
    }

    pub fn scatter(self, sums: &[f64]) -> Vec<Row> {
        let mut registers = vec![[0; LANES]; self.registers()];
        self.each(|register, lane, shift, place| {
            registers[register][lane] |= self.element.bits(sums[place]) << shift
        });
        registers
    }
}

/// One warp's A·B + C.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Product {
    pub a: Fragment,
    pub b: Fragment,
    pub sums: Fragment,
}

impl Product {
    /// `shape` is such as `m16n8k16`, and `types` are those of the sums, A and B.
    pub fn parse(shape: &str, types: [&str; 3]) -> Option<Self> {
        use Element::{BF16, F16, F32, S8, S32, TF32, U8};
        let [m, n, k] = parse_shape(shape)?;
        let [sums, a, b] = types.map(Element::parse);
        let (sums, a, b) = (sums?, a?, b?);
        let types_agree = matches!(
            (sums, a, b),
            (F32 | F16, F16, F16) | (F32, BF16, BF16) | (F32, TF32, TF32) | (S32, S8 | U8, S8 | U8)
        );
        (types_agree && matches!(k * a.bytes(), 16 | 32)).then(|| Self {
            a: Fragment::of_a(a, m, k),
            b: Fragment::of_b(b, n, k),
            sums: Fragment::of_sums(sums, m, n),
        })
    }

    /// The same for so many of its rows.
    pub fn with_rows(self, rows: usize) -> Self {
        Self { a: Fragment { rows, ..self.a }, sums: Fragment { rows, ..self.sums }, ..self }
    }

    pub fn flops(self) -> u64 {
        let is_float = self.sums.element != Element::S32;
        u64::from(is_float) * 2 * (self.a.rows * self.b.rows * self.a.columns) as u64
    }

    /// Adds A·B to `sums`, which are left for [`Fragment::scatter`] to cut.
    pub fn add(self, a: &[f64], b: &[f64], sums: &mut [f64]) {
        let (n, k) = (self.b.rows, self.b.columns);
        let is_exact = self.sums.element == Element::S32;
        let scales_of_a: Vec<f64> = a.iter().map(|x| self.a.element.scale(*x)).collect();
        // Eight columns at a time, side by side, which the host's vectors can do at once.
        for left in (0..n).step_by(8) {
            let along_k = |depth: usize| std::array::from_fn(|j| b[(left + j) * k + depth]);
            let of_b: Vec<[f64; 8]> = (0..k).map(along_k).collect();
            let scales_of_b: Vec<[f64; 8]> =
                of_b.iter().map(|eight| eight.map(|x| self.b.element.scale(x))).collect();
            for (row, (of_a, scales)) in a.chunks(k).zip(scales_of_a.chunks(k)).enumerate() {
                let sums = sums[row * n + left..].first_chunk_mut::<8>().expect("n is in eights");
                with_wide_vectors(|| {
                    let mut largest = sums.map(|x| self.sums.element.scale(x).max(LEAST_SCALE));
                    for (scale, theirs) in scales.iter().zip(&scales_of_b) {
                        for j in 0..8 {
                            let both = scale * theirs[j];
                            largest[j] = if both > largest[j] { both } else { largest[j] };
                        }
                    }
                    let to_units = largest.map(|scale| if is_exact { 1.0 } else { KEPT / scale });
                    let mut units = [0.0; 8];
                    for (x, theirs) in of_a.iter().zip(&of_b) {
                        for j in 0..8 {
                            units[j] += (x * theirs[j] * to_units[j]).trunc();
                        }
                    }
                    for j in 0..8 {
                        sums[j] = (units[j] + (sums[j] * to_units[j]).trunc()) / to_units[j];
                    }
                });
            }
        }
    }
}

/// m, n and k, if a warp's or a warpgroup's product can have them.
pub(crate) fn parse_shape(shape: &str) -> Option<[usize; 3]> {
    let (m, rest) = shape.strip_prefix('m')?.split_once('n')?;
    let (n, k) = rest.split_once('k')?;
    match [m.parse().ok()?, n.parse().ok()?, k.parse().ok()?] {
        sides @ [8 | 16 | 32 | 64, n @ 8..=256, 4 | 8 | 16 | 32] if n % 8 == 0 => Some(sides),
        _ => None,
    }
}
