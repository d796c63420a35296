fn main() {
    kernel_builder::build_crate("kernels");
}
