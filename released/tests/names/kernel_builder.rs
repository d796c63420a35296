fn f1() { let _: bool = kernel_builder::setup::is_done(); }
fn f2(a: impl Fn(&str)) { let _: kernel_builder::Result<kernel_builder::tools::Tools> = kernel_builder::setup::ensure(a); }
fn f3() { let _: &&str = &kernel_builder::tools::RUST_VERSION; }
fn f4() { let _: &&str = &kernel_builder::tools::LLVM_MAJOR; }
const _: () = { use kernel_builder::tools::Tools; };
fn f5(a: &kernel_builder::tools::Tools) { let _: &kernel_builder::tools::Rust = &a.rust; }
fn f6(a: &kernel_builder::tools::Tools) { let _: &std::path::PathBuf = &a.library; }
fn f7(a: &kernel_builder::tools::Tools) { let _: &kernel_builder::tools::Llvm = &a.llvm; }
fn f8() { let _: kernel_builder::Result<kernel_builder::tools::Tools> = <kernel_builder::tools::Tools>::find(); }
fn f9(a: &kernel_builder::tools::Tools, b: &std::path::Path) { let _: std::process::Command = <kernel_builder::tools::Tools>::cargo(a, b); }
fn f10() where kernel_builder::tools::Tools: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use kernel_builder::tools::Rust; };
fn f11(a: &kernel_builder::tools::Rust) { let _: &std::path::PathBuf = &a.sysroot; }
fn f12(a: &kernel_builder::tools::Rust) { let _: &String = &a.host; }
fn f13() { let _: kernel_builder::Result<kernel_builder::tools::Rust> = <kernel_builder::tools::Rust>::find(); }
fn f14(a: &kernel_builder::tools::Rust, b: &str) { let _: std::path::PathBuf = <kernel_builder::tools::Rust>::program(a, b); }
fn f15() where kernel_builder::tools::Rust: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use kernel_builder::tools::Llvm; };
fn f16(a: &kernel_builder::tools::Llvm) { let _: &std::path::PathBuf = &a.link; }
fn f17(a: &kernel_builder::tools::Llvm) { let _: &std::path::PathBuf = &a.opt; }
fn f18(a: &kernel_builder::tools::Llvm) { let _: &std::path::PathBuf = &a.llc; }
fn f19(a: &kernel_builder::tools::Rust) { let _: kernel_builder::Result<kernel_builder::tools::Llvm> = <kernel_builder::tools::Llvm>::find(a); }
fn f20() where kernel_builder::tools::Llvm: Send + Sync + std::fmt::Debug + Clone {  }
fn f21(a: &kernel_builder::tools::Rust) { let _: kernel_builder::Result<std::path::PathBuf> = kernel_builder::tools::find_library(a); }
const _: () = { use kernel_builder::Flavour; };
fn f22(a: &kernel_builder::Flavour) { if let kernel_builder::Flavour::Optimised { .. } = a {} }
fn f23(a: &kernel_builder::Flavour) { if let kernel_builder::Flavour::Checking { .. } = a {} }
fn f24() where kernel_builder::Flavour: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
const _: () = { use kernel_builder::KernelBuilder; };
fn f25(a: impl AsRef<std::path::Path>) { let _: kernel_builder::KernelBuilder = <kernel_builder::KernelBuilder>::new(a); }
fn f26(a: kernel_builder::KernelBuilder, b: impl AsRef<std::path::Path>) { let _: kernel_builder::KernelBuilder = <kernel_builder::KernelBuilder>::root(a, b); }
fn f27(a: kernel_builder::KernelBuilder, b: kernel_builder::Flavour) { let _: kernel_builder::KernelBuilder = <kernel_builder::KernelBuilder>::flavour(a, b); }
fn f28(a: kernel_builder::KernelBuilder, b: impl AsRef<std::path::Path>) { let _: kernel_builder::KernelBuilder = <kernel_builder::KernelBuilder>::copy_to(a, b); }
fn f29(a: kernel_builder::KernelBuilder, b: bool) { let _: kernel_builder::KernelBuilder = <kernel_builder::KernelBuilder>::colour(a, b); }
fn f30(a: &kernel_builder::KernelBuilder) { let _: kernel_builder::Result<kernel_builder::Ptx> = <kernel_builder::KernelBuilder>::build(a); }
fn f31(a: &kernel_builder::KernelBuilder) { let _: kernel_builder::Result<Option<kernel_builder::Ptx>> = <kernel_builder::KernelBuilder>::cached(a); }
fn f32(a: &kernel_builder::KernelBuilder, b: &std::path::Path) { let _: kernel_builder::Result<Option<kernel_builder::Ptx>> = <kernel_builder::KernelBuilder>::fresh(a, b); }
fn f33(a: &kernel_builder::KernelBuilder) { let _: kernel_builder::Result<std::path::PathBuf> = <kernel_builder::KernelBuilder>::cache_file(a); }
fn f34() where kernel_builder::KernelBuilder: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use kernel_builder::Ptx; };
fn f35(a: &kernel_builder::Ptx) { let _: &String = &a.text; }
fn f36(a: &kernel_builder::Ptx) { let _: &std::path::PathBuf = &a.root; }
fn f37(a: &kernel_builder::Ptx) { let _: Vec<kernel_builder::Kernel> = <kernel_builder::Ptx>::kernels(a); }
fn f38(a: &kernel_builder::Ptx) { let _: Vec<&str> = <kernel_builder::Ptx>::source_paths(a); }
fn f39(a: &kernel_builder::Ptx) { let _: kernel_builder::Result<Vec<(String, String)>> = <kernel_builder::Ptx>::sources(a); }
fn f40() where kernel_builder::Ptx: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use kernel_builder::Error; };
fn f41(a: &kernel_builder::Error) { if let kernel_builder::Error::Compile { 0: b, .. } = a { let _: &String = b; } }
fn f42(a: &kernel_builder::Error) { if let kernel_builder::Error::MissingTool { 0: b, .. } = a { let _: &String = b; } }
fn f43(a: &kernel_builder::Error) { if let kernel_builder::Error::WrongRust { wanted: b, found: c, .. } = a { let _: &&'static str = b;  let _: &String = c; } }
fn f44(a: &kernel_builder::Error) { if let kernel_builder::Error::Tool { tool: b, output: c, .. } = a { let _: &String = b;  let _: &String = c; } }
fn f45(a: &kernel_builder::Error) { if let kernel_builder::Error::Setup { 0: b, .. } = a { let _: &String = b; } }
fn f46(a: &kernel_builder::Error) { if let kernel_builder::Error::File { path: b, cause: c, .. } = a { let _: &std::path::PathBuf = b;  let _: &std::io::Error = c; } }
fn f47() where kernel_builder::Error: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display {  }
const _: () = { use kernel_builder::Result; };
fn f48<T>(a: kernel_builder::Result<T>) { let _: Result<T, kernel_builder::Error> = a; }
const _: () = { use kernel_builder::Kernel; };
fn f49(a: &kernel_builder::Kernel) { let _: &String = &a.name; }
fn f50(a: &kernel_builder::Kernel) { let _: &Vec<kernel_builder::Parameter> = &a.parameters; }
fn f51() where kernel_builder::Kernel: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use kernel_builder::Parameter; };
fn f52(a: &kernel_builder::Parameter) { let _: &String = &a.name; }
fn f53(a: &kernel_builder::Parameter) { let _: &kernel_builder::Passing = &a.passing; }
fn f54(a: &kernel_builder::Parameter) { let _: &String = &a.element; }
fn f55() where kernel_builder::Parameter: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use kernel_builder::Passing; };
fn f56(a: &kernel_builder::Passing) { if let kernel_builder::Passing::Value { .. } = a {} }
fn f57(a: &kernel_builder::Passing) { if let kernel_builder::Passing::Slice { writable: b, .. } = a { let _: &bool = b; } }
fn f58(a: &kernel_builder::Passing) { if let kernel_builder::Passing::Pointer { writable: b, .. } = a { let _: &bool = b; } }
fn f59() where kernel_builder::Passing: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
const _: () = { use kernel_builder::Package; };
fn f60(a: impl Into<std::path::PathBuf>, b: &[String], c: &str) { let _: kernel_builder::Result<kernel_builder::Package> = <kernel_builder::Package>::new(a, b, c); }
fn f61(a: std::path::PathBuf) { let _: kernel_builder::Result<kernel_builder::Package> = <kernel_builder::Package>::of_the_book(a); }
fn f62(a: std::path::PathBuf) { let _: kernel_builder::Result<kernel_builder::Package> = <kernel_builder::Package>::of_the_solutions(a); }
fn f63(a: &kernel_builder::Package) { let _: kernel_builder::Result<Vec<kernel_builder::Status>> = <kernel_builder::Package>::status(a); }
fn f64(a: &kernel_builder::Package) { let _: kernel_builder::Result<Vec<std::path::PathBuf>> = <kernel_builder::Package>::commit(a); }
fn f65(a: &kernel_builder::Package, b: &str, c: kernel_builder::Flavour) { let _: kernel_builder::Result<kernel_builder::Ptx> = <kernel_builder::Package>::ptx(a, b, c); }
fn f66(a: impl FnOnce(std::path::PathBuf) -> kernel_builder::Result<kernel_builder::Package>) { let _: () = <kernel_builder::Package>::run_build_script(a); }
fn f67() where kernel_builder::Package: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use kernel_builder::Status; };
fn f68(a: &kernel_builder::Status) { let _: &String = &a.source; }
fn f69(a: &kernel_builder::Status) { let _: &std::path::PathBuf = &a.ptx; }
fn f70(a: &kernel_builder::Status) { let _: &bool = &a.is_fresh; }
fn f71() where kernel_builder::Status: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
fn f72(a: &str) { let _: () = kernel_builder::build_folder(a); }
fn f73() { let _: std::path::PathBuf = kernel_builder::course_root(); }
fn f74() { let _: std::path::PathBuf = kernel_builder::work_dir(); }
