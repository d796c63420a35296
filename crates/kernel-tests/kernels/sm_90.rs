//! The same kernels again, with the instructions that compute capability 9.0 adds.

kernel_support::requires!(sm_90);

mod halves;
mod warps;
