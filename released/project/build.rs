fn main() {
    // Compiles each file in the folder `kernels`, and writes a launcher for each kernel.
    kernel_builder::build_folder("kernels");
}
