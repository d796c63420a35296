//! Every public name of the release, used with the types that it had, a line each. The lines were
//! printed from rustdoc's JSON. Nothing calls them: the test is that they compile.

#![allow(clippy::all, irrefutable_let_patterns, unused)]

#[rustfmt::skip]
mod ch02_placement;
#[rustfmt::skip]
mod ch04_sizing;
#[rustfmt::skip]
mod ch05_memory;
#[rustfmt::skip]
mod ch06_cooperation;
#[rustfmt::skip]
mod ch07_matmul;
#[rustfmt::skip]
mod ch08_arrays;
#[rustfmt::skip]
mod ch09_dataframes;
#[rustfmt::skip]
mod ch10_ml;
#[rustfmt::skip]
mod ch11_inference;
#[rustfmt::skip]
mod ch12_tensor_cores;
#[rustfmt::skip]
mod ch13_scaling;
#[rustfmt::skip]
mod course;
#[rustfmt::skip]
mod gpu;
#[rustfmt::skip]
mod kernel_builder;
#[rustfmt::skip]
mod kernel_support;
#[rustfmt::skip]
mod kernels;
#[rustfmt::skip]
mod ops;
#[rustfmt::skip]
mod simulator;
