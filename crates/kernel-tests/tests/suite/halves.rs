//! `f16` and `bf16`: the simulator against a reference, and a GPU against the simulator, bit for bit.

use crate::{built, entry, expect_text, map, need_a_card_for};
use anyhow::{Result, ensure};
use gpu::{Device, bf16, f16};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use testing::{Suite, checked_simulator};

/// LLVM picks other instructions for each.
const FILES: [&str; 3] = ["halves.rs", "sm_80.rs", "sm_90.rs"];
const SIGN: u16 = 0x8000;

struct Format {
    name: &'static str,
    infinity: u16,
    value: fn(u16) -> f64,
}

const FORMATS: [Format; 2] = [
    Format { name: "f16", infinity: 0x7c00, value: |bits| f16::from_bits(bits).to_f64() },
    Format { name: "bf16", infinity: 0x7f80, value: |bits| bf16::from_bits(bits).to_f64() },
];

/// The bits of each result, and what they should be, or `None` where any NaN will do.
type Results = Vec<(u64, Option<u64>)>;
type Case = fn(&Device, &str, &Format) -> Result<Results>;
const CASES: [(&str, Case); 4] =
    [("widen", widen), ("narrow", narrow), ("singly", singly), ("in_pairs", in_pairs)];

pub fn add(suite: &mut Suite) {
    for file in FILES {
        for (format, (kernel, case)) in FORMATS.iter().flat_map(|f| CASES.map(|case| (f, case))) {
            let name =
                format!("halves::{}::{kernel}_{}", file.trim_end_matches(".rs"), format.name);
            let run = move |device: &Device| case(device, &built(file)?.optimised, format);
            suite.on_sim(&name, move |device| {
                let results = run(device)?;
                expect_all(
                    results.iter().map(|(actual, wanted)| (*actual, wanted.unwrap_or(*actual))),
                )
            });
            suite.on_gpu(&name, move |gpu| {
                need_a_card_for(gpu, file)?;
                let (real, simulated) = (run(gpu)?, run(&checked_simulator())?);
                println!("{} results", real.len());
                expect_all(simulated.iter().zip(real).map(|(ours, theirs)| (ours.0, theirs.0)))
            });
        }
    }
    suite.test("halves::each_operation_is_one_instruction", || {
        for (file, kernel, instructions) in [
            ("halves.rs", "widen_f16", &["cvt.f32.f16", "cvt.f64.f16"][..]),
            ("halves.rs", "narrow_f16", &["cvt.rn.f16.f32", "cvt.rn.f16.f64"]),
            ("halves.rs", "singly_f16", &["add.rn.f16", "mul.rn.f16", "fma.rn.f16", "setp.lt.f16"]),
            ("halves.rs", "in_pairs_f16", &["add.rn.f16x2", "sub.rn.f16x2", "fma.rn.f16x2"]),
            ("sm_80.rs", "narrow_bf16", &["cvt.rn.bf16.f32", "cvt.rn.bf16x2.f32"]),
            ("sm_80.rs", "in_pairs_bf16", &["fma.rn.bf16x2"]),
            ("sm_90.rs", "in_pairs_bf16", &["add.rn.bf16x2", "mul.rn.bf16x2"]),
        ] {
            expect_text(&entry(file, kernel)?, instructions)?;
        }
        let widening = entry("halves.rs", "widen_f16")?;
        ensure!(widening.matches("bra").count() == 1, "only the guard may branch: {widening}");
        Ok(())
    });
}

fn expect_all(actual_and_wanted: impl Iterator<Item = (u64, u64)>) -> Result<()> {
    let wrong: Vec<_> = actual_and_wanted.enumerate().filter(|(_, (a, b))| a != b).collect();
    let shown: Vec<_> = wrong.iter().step_by(wrong.len() / 12 + 1).collect();
    ensure!(wrong.is_empty(), "{} differ; (place, (simulated, wanted)): {shown:x?}", wrong.len());
    Ok(())
}

impl Format {
    /// Infinity stands for the next power of two, so that rounding may treat it like the rest.
    fn size(&self, bits: u16) -> f64 {
        match bits == self.infinity {
            true => 2.0 * self.size(bits - 1) - self.size(bits - 2),
            false => (self.value)(bits),
        }
    }

    /// The nearest to `x + lost`, where `lost` is too small for `x` to hold. A tie goes to the even one.
    fn nearest(&self, x: f64, lost: f64) -> u16 {
        let (mut below, mut above) = (0, self.infinity);
        while above - below > 1 {
            let middle = below.midpoint(above);
            *if self.size(middle) <= x.abs() { &mut below } else { &mut above } = middle;
        }
        let halfway = self.size(below).midpoint(self.size(above));
        let excess = if x.abs() == halfway { lost * x.signum() } else { x.abs() - halfway };
        let goes_up = excess > 0.0 || (excess == 0.0 && below % 2 == 1);
        (if goes_up { above } else { below }) | if x.is_sign_negative() { SIGN } else { 0 }
    }

    /// `actual`, beside the rounding of `x + y`.
    fn sum(&self, actual: u16, x: f64, y: f64) -> (u64, Option<u64>) {
        let sum = x + y;
        let lost = if x.abs() > y.abs() { y - (sum - x) } else { x - (sum - y) };
        let wanted = match sum.is_nan() {
            true => (!(self.value)(actual).is_nan()).then_some(0x7fff),
            false => Some(self.nearest(sum, lost).into()),
        };
        (actual.into(), wanted)
    }

    fn rounded(&self, actual: u16, x: f64) -> (u64, Option<u64>) {
        self.sum(actual, x, -0.0)
    }

    /// The sum, the difference, the product and the fused multiply-add.
    fn arithmetic(&self, operands: [u16; 3], actual: [u16; 4]) -> [(u64, Option<u64>); 4] {
        let [a, b, c] = operands.map(self.value);
        let terms = [(a, b), (a, -b), (a * b, -0.0), (a * b, c)];
        std::array::from_fn(|i| self.sum(actual[i], terms[i].0, terms[i].1))
    }

    /// Every three of some awkward numbers; then each of the 65,536 beside any two, and beside two of like size.
    fn operands(&self) -> Vec<[u16; 3]> {
        let (top, one) = (self.infinity, self.nearest(1.0, 0.0));
        let awkward = [0, 1, 2, one - 1, one, one + 1, top - 1, top, top + 1, 0x7fff];
        let awkward = [awkward, awkward.map(|bits| bits | SIGN)].concat();
        let mut all = Vec::new();
        for a in &awkward {
            all.extend(awkward.iter().flat_map(|b| awkward.iter().map(|c| [*a, *b, *c])));
        }
        let mut rng = SmallRng::seed_from_u64(16);
        for a in 0..=u16::MAX {
            all.push([a, rng.random(), rng.random()]);
            let b = a ^ rng.random::<u16>() & (SIGN | 0x7ff);
            let product = self.nearest((self.value)(a) * (self.value)(b), 0.0);
            all.push([a, b, product ^ rng.random::<u16>() & (SIGN | 0x3f)]);
        }
        all
    }
}

fn widen(device: &Device, ptx: &str, format: &Format) -> Result<Results> {
    let all: Vec<u16> = (0..=u16::MAX).collect();
    let rows: Vec<[u64; 2]> = map(device, ptx, &format!("widen_{}", format.name), &all)?;
    let both = |(bits, [single, double]): (u16, [u64; 2])| {
        let x = (format.value)(bits);
        let are_nans =
            x.is_nan() && f32::from_bits(single as u32).is_nan() && f64::from_bits(double).is_nan();
        let wanted = |bits: u64| (!are_nans).then_some(bits);
        [(single, wanted((x as f32).to_bits().into())), (double, wanted(x.to_bits()))]
    };
    Ok(all.into_iter().zip(rows).flat_map(both).collect())
}

/// Each of the 65,536; the tie above it; and the nearest `f32`s and `f64`s on each side of that tie.
fn narrow(device: &Device, ptx: &str, format: &Format) -> Result<Results> {
    let mut all = vec![f64::MAX, f64::MIN, 1e-300, -1e-300];
    for bits in 0..=u16::MAX {
        let (x, size) = ((format.value)(bits), bits & !SIGN);
        let tie = if x.is_finite() { x.midpoint(format.size(size + 1).copysign(x)) } else { x };
        let [above, below] = [(tie as f32).next_up(), (tie as f32).next_down()].map(f64::from);
        all.extend([x, tie, above, below, tie.next_up(), tie.next_down()]);
    }
    let rows: Vec<[u16; 4]> = map(device, ptx, &format!("narrow_{}", format.name), &all)?;
    let four = |(i, row): (usize, &[u16; 4])| {
        let [single, other] = [all[i], all[i ^ 1]].map(|x| f64::from(x as f32));
        let exact = [all[i], single, -single, other];
        std::array::from_fn::<_, 4, _>(|k| format.rounded(row[k], exact[k]))
    };
    Ok(rows.iter().enumerate().flat_map(four).collect())
}

fn singly(device: &Device, ptx: &str, format: &Format) -> Result<Results> {
    let (operands, mut results) = (format.operands(), Vec::new());
    let rows: Vec<[u16; 6]> = map(device, ptx, &format!("singly_{}", format.name), &operands)?;
    for (three, [sum, difference, product, fused, quotient, order]) in
        operands.into_iter().zip(rows)
    {
        let [a, b, _] = three.map(format.value);
        let holds = [a < b, a <= b, a == b, a >= b, a > b];
        results.extend(format.arithmetic(three, [sum, difference, product, fused]));
        results.push(format.rounded(quotient, f64::from(a as f32 / b as f32)));
        results.push((
            order.into(),
            Some(holds.iter().fold(0, |bits, flag| 2 * bits + u64::from(*flag))),
        ));
    }
    Ok(results)
}

fn in_pairs(device: &Device, ptx: &str, format: &Format) -> Result<Results> {
    let (operands, mut results) = (format.operands(), Vec::new());
    let paired = |[first, second]: &[[u16; 3]; 2]| [0, 1, 2].map(|k| [first[k], second[k]]);
    let pairs: Vec<_> = operands.as_chunks().0.iter().map(paired).collect();
    let rows: Vec<[[u16; 2]; 4]> = map(device, ptx, &format!("in_pairs_{}", format.name), &pairs)?;
    for (i, three) in operands.iter().enumerate() {
        results.extend(format.arithmetic(*three, rows[i / 2].map(|pair| pair[i % 2])));
    }
    Ok(results)
}
