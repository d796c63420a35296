use kernel_builder::Package;

fn main() {
    Package::run_build_script(|root| {
        Package::new(root, &["solutions/ch*".into()], "solutions/ptx")
    });
}
