//! A kernel for each function of the corpus. The tests compile the same functions for the host.

extern crate alloc;

#[path = "corpus/mod.rs"]
mod functions;

use cuda_std::{kernel, thread};
use functions::{Words, for_each_function};

macro_rules! kernels {
    ($($module:ident::$name:ident),*) => {$(
        #[kernel]
        pub unsafe fn $name(inputs: &[[u64; 2]], out: *mut [u64; Words::CAPACITY]) {
            let i = thread::index_1d() as usize;
            if let Some(&[a, b]) = inputs.get(i) {
                let mut words = Words::new();
                functions::$module::$name(a, b, &mut words);
                unsafe { *out.add(i) = words.bits };
            }
        }
    )*};
}
for_each_function!(kernels);
