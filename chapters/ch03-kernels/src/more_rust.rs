//! The Rust that later listings use. All of it runs on the host.

use course::section;
use std::mem::MaybeUninit;

pub fn examples() {
    closures();
    ranges();
    iterators();
    generics();
    uninitialised();
    pointers();
}

// ANCHOR: twice
fn twice(step: impl Fn(i32) -> i32, start: i32) -> i32 {
    step(step(start))
}
// ANCHOR_END: twice

fn closures() {
    section("Closures");
    // ANCHOR: closures
    let double = |x| 2 * x;
    println!("double(5) is {}", double(5));

    let bonus = 100;
    let add_bonus = |x| x + bonus; // it captures `bonus`
    println!("add_bonus(5) is {}", add_bonus(5));

    println!("twice(add_bonus, 5) is {}", twice(add_bonus, 5));
    // ANCHOR_END: closures
}

fn ranges() {
    section("Ranges");
    // ANCHOR: ranges
    for i in (1..10).step_by(4) {
        println!("step_by: {i}");
    }

    // The same, as a plain loop:
    let mut i = 1;
    while i < 10 {
        println!("while:   {i}");
        i += 4;
    }
    // ANCHOR_END: ranges
}

fn iterators() {
    section("Map and collect");
    // ANCHOR: map
    let prices = [3, 5, 2];
    let doubled: Vec<i32> = prices.iter().map(|price| 2 * price).collect();

    let mut by_loop = Vec::new();
    for i in 0..prices.len() {
        by_loop.push(2 * prices[i]);
    }
    // ANCHOR_END: map
    println!("doubled is {doubled:?}, and by_loop is {by_loop:?}");

    section("Zip and sum");
    // ANCHOR: zip
    let amounts = [10, 1, 4];
    let bill: i32 = prices.iter().zip(amounts).map(|(price, amount)| price * amount).sum();

    let mut by_loop = 0;
    for i in 0..prices.len() {
        by_loop += prices[i] * amounts[i];
    }
    // ANCHOR_END: zip
    println!("bill is {bill}, and by_loop is {by_loop}");

    section("Chunks and enumerate");
    // ANCHOR: chunks
    for (number, chunk) in prices.chunks(2).enumerate() {
        println!("chunks:  {number} is {chunk:?}");
    }

    for number in 0..prices.len().div_ceil(2) {
        let start = 2 * number;
        let end = prices.len().min(start + 2);
        println!("by loop: {number} is {:?}", &prices[start..end]);
    }
    // ANCHOR_END: chunks
}

// ANCHOR: table
/// An array of `N` values, in which element `i` is `rule(i)`.
fn table<T: Copy + Default, const N: usize>(rule: impl Fn(usize) -> T) -> [T; N] {
    let mut values = [T::default(); N];
    for i in 0..N {
        values[i] = rule(i);
    }
    values
}
// ANCHOR_END: table

fn generics() {
    section("Generics");
    // ANCHOR: generics
    let squares = table::<usize, 5>(|i| i * i);
    let halves = table::<f32, 3>(|i| i as f32 / 2.0);
    // ANCHOR_END: generics
    println!("squares is {squares:?}, and halves is {halves:?}");
}

fn uninitialised() {
    section("Room with no value");
    // ANCHOR: uninit
    static mut TILE: [MaybeUninit<u32>; 6] = [MaybeUninit::uninit(); 6];

    // SAFETY: only this thread uses `TILE`, and it reads only the element that it has written.
    unsafe { TILE[4] = MaybeUninit::new(40) };
    let value = unsafe { TILE[4].assume_init() };
    // ANCHOR_END: uninit
    println!("value is {value}");
}

fn pointers() {
    section("Rows and columns");
    // ANCHOR: pointers
    static mut TILE: [MaybeUninit<u32>; 6] = [MaybeUninit::uninit(); 6];
    let tile = (&raw mut TILE).cast::<[[u32; 3]; 2]>(); // 2 rows of 3

    for row in 0..2 {
        for column in 0..3 {
            // SAFETY: only this thread uses `TILE`, and it has room for 2 × 3 numbers.
            unsafe { (*tile)[row][column] = (10 * row + column) as u32 };
        }
    }
    // SAFETY: every element has been written.
    let by_row_and_column = unsafe { (*tile)[1][2] };
    let by_place = unsafe { TILE[5].assume_init() };
    // ANCHOR_END: pointers
    println!("(*tile)[1][2] is {by_row_and_column}, and TILE[5] is {by_place}");
}
