use cuda_builder::{CudaBuilder, NvvmArch};
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=kernels");
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    CudaBuilder::new("kernels")
        .arch(NvvmArch::Compute75)
        .copy_to(out_dir.join("kernels.ptx"))
        .build()
        .unwrap();
}
