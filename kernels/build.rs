use kernel_builder::Package;

fn main() {
    Package::run_build_script(|root| Package::new(root, &["kernels/device".into()], "kernels/ptx"));
}
