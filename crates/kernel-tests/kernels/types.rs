//! Structs, constant memory and generic kernels.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::SeqCst};
use cuda_std::glam::{Vec3, Vec4};
use cuda_std::{address_space, bf16, kernel, thread};
use kernel_support::for_types;

const SIDES: usize = 3;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Mixed {
    flag: u8,
    scale: f32,
    count: i64,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Padded([f32; SIDES]);

#[derive(Clone, Copy)]
#[repr(C, align(128))]
pub struct Roomy {
    a: u64,
    inner: Padded,
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Squeezed {
    tag: u8,
    id: u32,
}

#[derive(Clone, Copy)]
pub struct Loose {
    pub small: u8,
    pub id: u32,
    pub other: u16,
}

#[kernel]
pub unsafe fn by_value(before: u8, mixed: Mixed, out: *mut f32) {
    unsafe { *out = f32::from(before + mixed.flag) + mixed.scale * mixed.count as f32 };
}

#[kernel]
pub unsafe fn over_aligned(before: u8, roomy: Roomy, after: u8, out: *mut u64) {
    unsafe { *out = u64::from(before + after) + roomy.a + roomy.inner.0[2] as u64 };
}

#[kernel]
pub unsafe fn in_a_slice(points: &[Padded], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < points.len() {
        unsafe { *out.add(i) = points[i].0[2] };
    }
}

#[kernel]
pub unsafe fn packed(records: &[Squeezed], out: *mut u32) {
    let i = thread::index_1d() as usize;
    unsafe { *out.add(i) = records[i].id + u32::from(records[i].tag) };
}

#[kernel]
pub unsafe fn loose(
    record: *const Loose, // <loose>
    out: *mut u32,
) {
    unsafe { *out = (*record).id };
}

#[kernel]
pub unsafe fn vectors(direction: Vec3, points: &[Vec4], out: *mut f32) {
    let i = thread::index_1d() as usize;
    unsafe { *out.add(i) = points[i].truncate().dot(direction) };
}

#[address_space(constant)]
static mut WEIGHTS: [f32; 4] = [0.0; 4];

#[kernel]
pub unsafe fn from_a_table(spread: usize, out: *mut f32) {
    let i = thread::index_1d() as usize;
    unsafe { *out.add(i) = WEIGHTS[i % spread] }; // <from_a_table>
}

/// Each instance has a tile of its own type.
#[for_types(u8, bf16, f64, [u32; 2])]
#[kernel]
pub unsafe fn reversed<T: Copy>(x: &[T], out: *mut T) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<T>; 32] = [MaybeUninit::uninit(); 32];
    let i = thread::index_1d() as usize;
    unsafe { TILE[i] = MaybeUninit::new(x[i]) };
    thread::sync_threads();
    unsafe { *out.add(i) = TILE[x.len() - 1 - i].assume_init() };
}

#[kernel]
pub unsafe fn local_atomic(out: *mut u32) {
    let count = AtomicU32::new(5);
    count.fetch_add(2, SeqCst);
    let _ = count.compare_exchange(7, 9, SeqCst, SeqCst);
    unsafe { *out = count.load(SeqCst) };
}
