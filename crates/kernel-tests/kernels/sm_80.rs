//! The same kernels again, with the instructions that compute capability 8.0 adds.

kernel_support::requires!(sm_80);

mod halves;
mod warps;
