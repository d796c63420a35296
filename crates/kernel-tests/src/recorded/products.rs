//! Tensor-core products: `mma`, `wmma` and `wgmma`.

use super::operands::{Spread, matrix};
use super::{Case, TILE_BYTES, expand};

const SPREADS: [Spread; 3] = [Spread::Modest, Spread::Tiny, Spread::Wild];
const THREADS: usize = 128;
/// The input is three parts of this size: for B, A and C.
const PART: usize = 64 << 10;

fn input(factors: &str, sums: &str, spread: Spread) -> Vec<u8> {
    let parts = [factors, factors, sums].into_iter().zip(0..);
    parts.flat_map(|(ty, seed)| matrix(ty, spread, seed, PART)).collect()
}

/// Some registers of each thread.
struct Fragment {
    name: char,
    len: usize,
}

impl Fragment {
    fn declare(&self) -> String {
        format!(".reg .b32 {}<{}>;\n", self.name, self.len)
    }

    fn each(&self, base: &str, access: impl Fn(String, usize) -> String) -> String {
        let accesses = (0..self.len).map(|i| access(format!("{}{i}", self.name), 4 * i));
        let start = format!("mad.wide.u32 %at, %n, {}, {base};\n", 4 * self.len);
        [start].into_iter().chain(accesses).collect()
    }

    /// Declares them, and loads them from one `part` of the input.
    fn load(&self, part: usize) -> String {
        let load = |register, at| format!("ld.global.b32 {register}, [%at+{}];", part * PART + at);
        self.declare() + &self.each("%in", load)
    }

    fn store(&self) -> String {
        self.each("%out", |register, at| format!("st.global.b32 [%at+{at}], {register};"))
    }
}

impl std::fmt::Display for Fragment {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let registers: Vec<_> = (0..self.len).map(|i| format!("{}{i}", self.name)).collect();
        write!(f, "{{{}}}", registers.join(", "))
    }
}

fn bytes_of(ty: &str) -> usize {
    match ty {
        "s8" | "u8" => 1,
        "f16" | "bf16" => 2,
        _ => 4,
    }
}

/// The registers in which a warp holds so many numbers.
fn fragment(name: char, ty: &str, numbers: usize) -> Fragment {
    Fragment { name, len: numbers * bytes_of(ty) / (32 * 4) }
}

pub fn mma() -> Vec<Case> {
    const BLOCKS: usize = 16;
    let mut cases = Vec::new();
    for (k, of_a, of_b, sums) in [
        (8, "f16", "f16", "f32"),
        (16, "f16", "f16", "f32"),
        (8, "f16", "f16", "f16"),
        (16, "f16", "f16", "f16"),
        (8, "bf16", "bf16", "f32"),
        (16, "bf16", "bf16", "f32"),
        (4, "tf32", "tf32", "f32"),
        (8, "tf32", "tf32", "f32"),
        (16, "s8", "u8", "s32"),
        (32, "u8", "s8", "s32"),
    ] {
        let name = format!("mma.sync.aligned.m16n8k{k}.row.col.{sums}.{of_a}.{of_b}.{sums}");
        let (a, b) = (fragment('a', of_a, 16 * k), fragment('b', of_b, 8 * k));
        let c = fragment('c', sums, 16 * 8);
        let loads = b.load(0) + &a.load(1) + &c.load(2);
        let body = format!("{loads}\n{name} {c}, {a}, {b}, {c};\n{}", c.store());
        for spread in SPREADS {
            let (input, output_bytes) = (input(of_a, sums, spread), BLOCKS * THREADS * 4 * c.len);
            let case = Case::new(format!("{name} {spread:?}"), &body, input, output_bytes);
            cases.push(Case { grid: (BLOCKS as u32).into(), ..case });
        }
    }
    cases
}

pub fn wmma() -> Vec<Case> {
    let shapes = [(16, 16, 16), (32, 8, 16), (8, 32, 16)];
    let types = [("f16", "f32"), ("f16", "f16"), ("bf16", "f32"), ("s8", "s32")];
    let forms = shapes.into_iter().flat_map(|shape| types.map(|types| (shape, types)));
    let mut cases = Vec::new();
    for ((m, n, k), (ty, sums)) in forms.chain([((16, 16, 8), ("tf32", "f32"))]) {
        let shape = format!("m{m}n{n}k{k}");
        let (mut a, mut b) = (fragment('a', ty, m * k), fragment('b', ty, n * k));
        if ty == "f16" {
            (a.len, b.len) = (8, 8);
        }
        let c = fragment('c', sums, m * n);
        let types = match ty {
            "f16" => format!("{sums}.{sums}"),
            _ => format!("{sums}.{ty}.{ty}.{sums}"),
        };
        for [of_a, of_b, of_c, of_d] in
            [["row", "col", "row", "col"], ["col", "row", "col", "row"], ["row"; 4]]
        {
            // Each warp has 8 KiB of each matrix. Only the last layouts leave the stride unsaid.
            let stride = if of_a == of_b { "" } else { ", 48" };
            let body = format!(
                "{}{}{}shr.u32 %x, %t, 5; mad.wide.u32 %a, %x, 8192, %in; mad.wide.u32 %d, %x, 8192, %out;
                wmma.load.a.sync.aligned.{of_a}.{shape}.global.{ty} {a}, [%a+{PART}]{stride};
                wmma.load.b.sync.aligned.{of_b}.{shape}.global.{ty} {b}, [%a]{stride};
                wmma.load.c.sync.aligned.{of_c}.{shape}.global.{sums} {c}, [%a+{}]{stride};
                wmma.mma.sync.aligned.{of_a}.{of_b}.{shape}.{types} {c}, {a}, {b}, {c};
                wmma.store.d.sync.aligned.{of_d}.{shape}.global.{sums} [%d], {c}{stride};",
                a.declare(),
                b.declare(),
                c.declare(),
                2 * PART,
            );
            let name = format!("wmma {shape} {ty} {sums} {of_a} {of_b} {of_c} {of_d}");
            cases.push(Case::new(name, &body, input(ty, sums, Spread::Modest), 4 * 8192));
        }
    }
    cases
}

/// Where a matrix starts in the tile, its two strides, the swizzle's number, and its first line.
type Descriptor = [u64; 5];

pub fn wgmma() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |form: &str, operands: &str, descriptor: Descriptor, spread| {
        cases.push(warpgroup_case(form, operands, descriptor, spread))
    };
    let usual = [0, 16, 1024, 1, 0];
    for spread in SPREADS {
        add("m64n256k16.f32.bf16.bf16", "%a, %b, 1, 1, 1, 0, 0", usual, spread);
        add("m64n128k16.f32.f16.f16", "%a, %b, 1, 1, 1, 0, 0", usual, spread);
        add("m64n128k16.f16.f16.f16", "%a, %b, 1, 1, 1, 0, 0", usual, spread);
        add("m64n128k8.f32.tf32.tf32", "%a, %b, 1, 1, 1", usual, spread);
        add("m64n64k16.f32.bf16.bf16", "%a, %b, 0, -1, 1, 0, 0", usual, spread);
    }
    add("m64n32k32.s32.s8.u8", "%a, %b, 1", usual, Spread::Modest);
    add("m64n8k8.f32.tf32.tf32", "A, %b, 1, 1, -1", usual, Spread::Modest);
    for operands in expand("A, %b, ⟨%first_block|0⟩, ⟨1, 1|-1, -1⟩, ⟨0|1⟩") {
        add("m64n24k16.f32.f16.f16", &operands, usual, Spread::Modest);
    }
    for descriptor in [
        [0, 128, 256, 0, 0],
        [48, 2048, 144, 0, 0],
        [0, 2048, 256, 3, 0],
        [512, 512, 2048, 3, 0],
        [32, 4096, 512, 2, 0],
        [0, 1024, 2048, 2, 0],
        [96, 2048, 1024, 1, 0],
        [384, 4096, 2048, 1, 0],
        [384, 4096, 1024, 1, 3],
    ] {
        for operands in expand("%a, %b, 1, 1, 1, ⟨0, 0|1, 0|0, 1⟩") {
            add("m64n96k16.f32.bf16.bf16", &operands, descriptor, Spread::Modest);
        }
    }
    cases
}

/// Does the product twice, the second time on the first's result. In `operands`, `A` is a fragment.
fn warpgroup_case(form: &str, operands: &str, descriptor: Descriptor, spread: Spread) -> Case {
    let words: Vec<&str> = form.split(['.', 'n', 'k']).collect();
    let (n, sums, ty) = (words[1].parse::<usize>().expect("a width"), words[3], words[4]);
    let (a, d) = (Fragment { name: 'a', len: 4 }, fragment('d', sums, 16 * n));
    let [start, leading, stride, swizzle, first_line] = descriptor;
    let fields =
        start >> 4 | leading >> 4 << 16 | stride >> 4 << 32 | first_line << 49 | swizzle << 62;
    let product = format!(
        "wgmma.mma_async.sync.aligned.{form} {d}, {};",
        operands.replace('A', &a.to_string())
    );
    let body = format!(
        "FILL_TILE;\n{}{}
        .reg .pred %first_block; setp.eq.u32 %first_block, %block, 0;
        and.b32 %x, %tile, 0x3ffff; shr.u32 %x, %x, 4; cvt.u64.u32 %b, %x;
        add.u64 %b, %b, {fields:#x}; add.u64 %a, %b, {};
        wgmma.fence.sync.aligned; {product} {product}
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n{}",
        a.load(1),
        d.load(2),
        (TILE_BYTES / 2) >> 4,
        d.store(),
    );
    let name = format!("wgmma {form} {operands} {descriptor:?} {spread:?}");
    Case::new(name, &body, input(ty, sums, spread), THREADS * 4 * d.len)
}
