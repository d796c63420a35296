fn main() {
    // Compiles the crate in the folder `kernels`, and writes a launcher for each kernel.
    kernel_builder::build_crate("kernels");
}
