use super::Words;
use alloc::{boxed::Box, collections::BTreeSet, format, vec::Vec};
use core::hint::black_box;
use core::sync::atomic::{AtomicI32, AtomicU8, AtomicU64, Ordering::Relaxed};

pub fn jump_table(a: u64, b: u64, out: &mut Words) {
    for shift in 0..8 {
        out.push(match a >> (4 * shift) & 15 {
            0 => b.wrapping_mul(3),
            1 => b / 5,
            2 | 9 => b.rotate_left(9),
            3 => b % (a | 1),
            4 => continue,
            5 => b.swap_bytes(),
            6 => u64::from(b.count_ones()),
            7 => return,
            8 => !b,
            10 => b.wrapping_sub(a),
            other => other,
        });
    }
}

pub fn recursion(a: u64, b: u64, out: &mut Words) {
    fn fibonacci(n: u64) -> u64 {
        if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
    }
    #[inline(never)]
    fn ping(n: u64, trail: &mut [u8; 8]) -> u64 {
        trail[n as usize % 8] ^= n as u8;
        if n == 0 { 1 } else { pong(n / 2, trail) * 3 + u64::from(trail[1]) }
    }
    #[inline(never)]
    fn pong(n: u64, trail: &mut [u8; 8]) -> u64 {
        if n == 0 { 2 } else { ping(n - 1, trail) + 1 }
    }
    out.push(fibonacci(a % 10));
    out.push(ping(b % 50, &mut a.to_le_bytes()));
}

pub fn indirect_calls(a: u64, b: u64, out: &mut Words) {
    trait Shape {
        fn measure(&self, scale: u8) -> (u64, f32);
    }
    impl Shape for u16 {
        fn measure(&self, scale: u8) -> (u64, f32) {
            (u64::from(*self) * u64::from(scale), 0.5)
        }
    }
    impl Shape for [i8; 3] {
        fn measure(&self, scale: u8) -> (u64, f32) {
            (self[usize::from(scale) % 3] as u64, scale.into())
        }
    }
    static OPERATIONS: [fn(u64, u64) -> u64; 4] =
        [u64::wrapping_add, u64::wrapping_mul, u64::min, |x, y| x ^ y >> 3];
    out.push(OPERATIONS[a as usize % 4](a, b));
    let shapes: [&dyn Shape; 2] = [&(a as u16), &[a as i8, -1, b as i8]];
    let (whole, part) = shapes[b as usize % 2].measure(b as u8);
    out.push(whole ^ u64::from(part.to_bits()));
    let mut total = a;
    let add: &mut dyn FnMut(u64) = &mut |x| total = total.wrapping_add(x);
    black_box(add)(b);
    out.push(total);
}

pub fn iterators(a: u64, b: u64, out: &mut Words) {
    let (x, y) = (a.to_le_bytes(), b.to_le_bytes());
    out.push(x.iter().zip(y.iter().rev()).map(|(x, y)| u64::from(*x) * u64::from(*y)).sum());
    out.push(x.windows(2).filter(|pair| pair[0] < pair[1]).count() as u64);
    out.push(
        x.iter()
            .chain(&y)
            .skip(a as usize % 5)
            .step_by(3)
            .fold(1u64, |all, x| all * 31 + u64::from(*x)),
    );
    out.push(
        y.chunks(3)
            .flat_map(|chunk| chunk.iter().take(2))
            .position(|x| x % 4 == 1)
            .map_or(99, |at| at as u64),
    );
    out.push(
        (0..a % 20)
            .scan(0, |sum, x| Some(core::mem::replace(sum, *sum + x)))
            .take_while(|x| *x < b % 99)
            .last()
            .unwrap_or(7),
    );
}

pub fn local_arrays(a: u64, b: u64, out: &mut Words) {
    let mut values: [u16; 40] = core::array::from_fn(|i| (a.rotate_left(i as u32) ^ b >> i) as u16);
    values[a as usize % 40] = 0;
    values.rotate_left(b as usize % 40);
    values.copy_within(3..3 + a as usize % 20, 11);
    values[..(b as usize % 40).max(25)].sort_unstable();
    values.iter().for_each(|value| out.push((*value).into()));
    out.push(values[..25].partition_point(|value| *value < a as u16) as u64);
}

pub fn structs(a: u64, b: u64, out: &mut Words) {
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    struct Particle {
        kind: u8,
        position: [f32; 3],
        id: Option<u128>,
    }
    #[derive(Clone, Copy)]
    enum Event {
        Nothing,
        Moved(Particle, i16),
        Split { parts: u8, seed: u64 },
    }
    #[repr(C, packed)]
    struct Packed(u8, u64, u16);
    #[inline(never)]
    fn happen(particle: Particle, seed: u64) -> Event {
        match seed % 3 {
            0 => Event::Nothing,
            1 => Event::Moved(Particle { kind: particle.kind ^ 1, ..particle }, seed as i16),
            _ => Event::Split { parts: particle.kind, seed },
        }
    }
    let particle = Particle {
        kind: a as u8,
        position: [a as u8 as f32, 1.0, b as i8 as f32],
        id: (b & 8 == 0).then_some(a.into()),
    };
    out.push(match happen(particle, b) {
        Event::Nothing => 0,
        Event::Moved(moved, by) => {
            u64::from(moved < particle) ^ by as u64 ^ moved.id.unwrap_or(4) as u64
        }
        Event::Split { parts, seed } => seed >> (parts % 8),
    });
    let Packed(x, y, z) = *black_box(&Packed(a as u8, b, a as u16));
    out.push(u64::from(x) ^ y ^ u64::from(z));
}

pub fn tables(a: u64, b: u64, out: &mut Words) {
    const CRC: [u32; 256] = {
        let (mut table, mut i) = ([0; 256], 0);
        while i < 256 * 8 {
            let x = if i % 8 == 0 { i as u32 / 8 } else { table[i / 8] };
            table[i / 8] = x >> 1 ^ (0xedb8_8320 * (x & 1));
            i += 1;
        }
        table
    };
    static NAMES: [(&str, f64, Option<i8>); 3] =
        [("zero", 0.25, None), ("één", -1e300, Some(-1)), ("", 3.0, Some(9))];
    out.push(
        a.to_le_bytes()
            .iter()
            .fold(!0, |crc: u32, byte| CRC[usize::from(crc as u8 ^ byte)] ^ crc >> 8)
            .into(),
    );
    let (name, weight, sign) = NAMES[b as usize % 3];
    out.push(
        name.chars().map(u64::from).sum::<u64>() ^ weight.to_bits() ^ sign.unwrap_or(5) as u64,
    );
}

pub fn loops(a: u64, b: u64, out: &mut Words) {
    let (mut x, mut y, mut turns) = (a, b, 0);
    while y != 0 {
        (x, y) = (y, x % y);
    }
    'outer: for i in 0..a % 9 {
        for j in i..b % 11 {
            turns += j;
            match (i + j + x % 64) % 7 {
                0 => continue 'outer,
                1 if j > 5 => break 'outer,
                2 => break,
                _ => turns += 100,
            }
        }
        turns *= 2;
    }
    assert!(a == 0 || a.is_multiple_of(x), "a divisor divides");
    out.push(x);
    out.push(turns);
}

pub fn heap(a: u64, b: u64, out: &mut Words) {
    let mut values: Vec<u8> = a.to_le_bytes().into_iter().filter(|x| x % 3 != 0).collect();
    values.extend(b.to_le_bytes());
    values.dedup();
    let set: Box<BTreeSet<u8>> = Box::new(values.iter().fold(BTreeSet::new(), |mut set, x| {
        set.insert(*x);
        set
    }));
    set.iter().for_each(|x| out.push((*x).into()));
}

pub fn formatting(a: u64, b: u64, out: &mut Words) {
    let text = format!(
        "{a:#x} {:>8} {:?} {:.3} {:e}",
        b as i16,
        (a as u8 as char, Some(b > a)),
        a as i32 as f32 / 64.0,
        f64::from_bits(b)
    );
    text.as_bytes()
        .chunks(4)
        .for_each(|chunk| out.push(chunk.iter().fold(0, |all, byte| all << 8 | u64::from(*byte))));
}

/// On the heap, since a GPU has no atomics for a thread's own stack.
pub fn atomics(a: u64, b: u64, out: &mut Words) {
    let cells =
        black_box(Box::new((AtomicU64::new(a), AtomicI32::new(a as i32), AtomicU8::new(a as u8))));
    macro_rules! each {
        ($($method:ident)*) => {$(
            out.push(cells.0.$method(b, Relaxed));
            out.push(cells.1.$method(b as i32, Relaxed) as u64);
            out.push(cells.2.$method(b as u8, Relaxed).into());
        )*};
    }
    each!(fetch_add fetch_max fetch_xor fetch_min fetch_sub fetch_or fetch_nand fetch_and swap);
    out.push(
        cells.0.compare_exchange(b & !1, a, Relaxed, Relaxed).map_or_else(|old| old, |old| !old),
    );
    out.push(cells.0.load(Relaxed));
}
