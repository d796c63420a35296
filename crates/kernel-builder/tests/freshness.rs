//! When committed PTX counts as fresh. None of this needs the kernel tools.

use kernel_builder::{Package, course_root};
use std::fs;

const FILES: [&str; 5] =
    ["device/first.rs", "device/sizing.rs", "ptx/first.ptx", "ptx/sizing.ptx", "ptx/toolchain.txt"];

/// The sources whose PTX is stale in a copy of two of the book's modules, with each file edited.
fn stale(edit: impl Fn(&str, String) -> String) -> Vec<String> {
    let root = tempfile::Builder::new().prefix("another place ").tempdir().unwrap();
    let [from, to] = [course_root(), root.path().into()].map(|top| top.join("kernels"));
    for path in FILES {
        fs::create_dir_all(to.join(path).parent().unwrap()).unwrap();
        fs::write(to.join(path), edit(path, plain_text::read(from.join(path)).unwrap())).unwrap();
    }
    let package = Package::new(root.path(), &["kernels/dev*".into()], "kernels/ptx").unwrap();
    let status = package.status().unwrap();
    assert_eq!(status.len(), 2);
    status.into_iter().filter(|status| !status.is_fresh).map(|status| status.source).collect()
}

#[test]
fn a_checkout_with_cr_lf_in_another_place_is_fresh() {
    assert_eq!(stale(|_, text| text.replace('\n', "\r\n")), [""; 0]);
}

#[test]
fn an_edit_makes_only_its_own_module_stale() {
    let edit = |path: &str, text: String| if path == FILES[0] { text + "\n" } else { text };
    assert_eq!(stale(edit), ["kernels/device/first.rs"]);
}

#[test]
fn another_toolchain_makes_every_module_stale() {
    assert_eq!(stale(|path, text| if path == FILES[4] { "0\n".into() } else { text }).len(), 2);
}
