const _: () = { use simulator::arguments::Number; };
fn f1(a: &simulator::arguments::Number) { let _: &usize = &a.bytes; }
fn f2(a: &str) { let _: Option<simulator::arguments::Number> = <simulator::arguments::Number>::named(a); }
fn f3(a: simulator::arguments::Number, b: &str) { let _: anyhow::Result<Vec<u8>> = <simulator::arguments::Number>::parse(a, b); }
fn f4(a: simulator::arguments::Number, b: &[u8]) { let _: String = <simulator::arguments::Number>::show(a, b); }
fn f5() where simulator::arguments::Number: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::fmt::Display {  }
fn f6() { let _: &u64 = &simulator::arguments::MAX_BYTES; }
const _: () = { use simulator::arguments::Loader; };
fn f7(a: simulator::arguments::Loader) { let _: fn(&str, u64) -> anyhow::Result<simulator::arguments::Array> = a; }
fn f8(a: &str) { let _: anyhow::Result<gpu::Dim3> = simulator::arguments::parse_dim(a); }
const _: () = { use simulator::arguments::Array; };
fn f9(a: &simulator::arguments::Array) { let _: &simulator::arguments::Number = &a.number; }
fn f10(a: &simulator::arguments::Array) { let _: &Vec<u64> = &a.shape; }
fn f11(a: &simulator::arguments::Array) { let _: &Vec<u8> = &a.bytes; }
fn f12(a: &simulator::arguments::Array) { let _: &Vec<bool> = &a.written; }
fn f13(a: &simulator::arguments::Array) { let _: usize = <simulator::arguments::Array>::num_bytes(a); }
fn f14(a: &simulator::arguments::Array) { let _ = <simulator::arguments::Array>::elements(a); }
fn f15() where simulator::arguments::Array: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use simulator::arguments::Value; };
fn f16(a: &simulator::arguments::Value) { if let simulator::arguments::Value::Scalar { 0: b, .. } = a { let _: &Vec<u8> = b; } }
fn f17(a: &simulator::arguments::Value) { if let simulator::arguments::Value::Buffer { 0: b, 1: c, .. } = a { let _: &simulator::arguments::Array = b;  let _: &Option<usize> = c; } }
fn f18() where simulator::arguments::Value: Send + Sync {  }
fn f19(a: &simulator::Kernel, b: &[String], c: bool, d: simulator::arguments::Loader) { let _: anyhow::Result<Vec<(String, simulator::arguments::Value)>> = simulator::arguments::bind(a, b, c, d); }
fn f20(a: u128, b: simulator::arguments::Number, c: u64) { let _: anyhow::Result<usize> = simulator::arguments::check_size(a, b, c); }
fn f21() { let _: &u64 = &simulator::limits::MEMORY_BYTES; }
fn f22() { let _: &usize = &simulator::limits::PTX_BYTES; }
fn f23() { let _: &usize = &simulator::limits::NESTING; }
fn f24() { let _: &usize = &simulator::limits::REGISTERS; }
fn f25() { let _: &u32 = &simulator::limits::CALL_DEPTH; }
fn f26() { let _: &usize = &simulator::limits::LOCAL_BYTES; }
fn f27() { let _: &usize = &simulator::limits::RESIDENT_BYTES; }
fn f28() { let _: &u64 = &simulator::limits::THREADS; }
fn f29() { let _: &u64 = &simulator::limits::DEFAULT_MAX_STEPS; }
fn f30() { let _: &u64 = &simulator::limits::STEPS_PER_ATOMIC; }
fn f31() { let _: &u64 = &simulator::limits::STEPS_PER_FENCE; }
fn f32() { let _: &u64 = &simulator::limits::HEAP_BYTES; }
fn f33() { let _: &usize = &simulator::limits::OUTPUT_BYTES; }
fn f34() { let _: &u32 = &simulator::limits::SHARED_BYTES; }
fn f35() { let _: &gpu::Multiprocessor = &simulator::limits::MULTIPROCESSOR; }
const _: () = { use simulator::Builds; };
fn f36(a: &simulator::Builds) { let _: &simulator::Module = &a.optimised; }
fn f37(a: &str, b: Option<&str>, c: &mut simulator::Memory) { let _: Result<simulator::Builds, simulator::Error> = <simulator::Builds>::load(a, b, c); }
fn f38(a: &simulator::Builds, b: &mut simulator::Memory, c: &str, d: gpu::LaunchConfig, e: &[Vec<u8>], f: gpu::SimOptions) { let _: Result<simulator::Outcome, simulator::Error> = <simulator::Builds>::launch(a, b, c, d, e, f); }
fn f39() where simulator::Builds: Send + Sync {  }
const _: () = { use simulator::Writers; };
fn f40(a: &simulator::Writers, b: u64) { let _: Option<(simulator::Thread, simulator::Location)> = <simulator::Writers>::of(a, b); }
fn f41() where simulator::Writers: Send + Sync + Default + std::fmt::Debug {  }
const _: () = { use simulator::Counters; };
fn f42(a: &simulator::Counters) { let _: &u64 = &a.instructions; }
fn f43(a: &simulator::Counters) { let _: &u64 = &a.global_load_requests; }
fn f44(a: &simulator::Counters) { let _: &u64 = &a.global_load_sectors; }
fn f45(a: &simulator::Counters) { let _: &u64 = &a.global_load_bytes; }
fn f46(a: &simulator::Counters) { let _: &u64 = &a.global_store_requests; }
fn f47(a: &simulator::Counters) { let _: &u64 = &a.global_store_sectors; }
fn f48(a: &simulator::Counters) { let _: &u64 = &a.global_store_bytes; }
fn f49(a: &simulator::Counters) { let _: &u64 = &a.shared_load_requests; }
fn f50(a: &simulator::Counters) { let _: &u64 = &a.shared_load_wavefronts; }
fn f51(a: &simulator::Counters) { let _: &u64 = &a.shared_store_requests; }
fn f52(a: &simulator::Counters) { let _: &u64 = &a.shared_store_wavefronts; }
fn f53(a: &simulator::Counters) { let _: &u64 = &a.shared_bank_conflicts; }
fn f54(a: &simulator::Counters) { let _: &u64 = &a.branches; }
fn f55(a: &simulator::Counters) { let _: &u64 = &a.divergent_branches; }
fn f56(a: &simulator::Counters) { let _: &u64 = &a.atomics; }
fn f57(a: &simulator::Counters) { let _: &u64 = &a.global_atomics; }
fn f58(a: &simulator::Counters) { let _: &u64 = &a.flops; }
fn f59(a: &simulator::Counters) { let _: &u64 = &a.matrix_products; }
fn f60(a: &gpu::Counters) { let _: Vec<(&'static str, u64)> = <gpu::Counters>::named(a); }
fn f61(_: &gpu::Counters) { fn is<This>() where This: Send {} is::<gpu::Counters>(); }
fn f62(_: &gpu::Counters) { fn is<This>() where This: Sync {} is::<gpu::Counters>(); }
fn f63(_: &gpu::Counters) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Counters>(); }
fn f64(_: &gpu::Counters) { fn is<This>() where This: Clone {} is::<gpu::Counters>(); }
fn f65(_: &gpu::Counters) { fn is<This>() where This: Copy {} is::<gpu::Counters>(); }
fn f66(_: &gpu::Counters) { fn is<This>() where This: Default {} is::<gpu::Counters>(); }
fn f67(_: &gpu::Counters) { fn is<This>() where This: PartialEq {} is::<gpu::Counters>(); }
fn f68(_: &gpu::Counters) { fn is<This>() where This: Eq {} is::<gpu::Counters>(); }
fn f69(_: &gpu::Counters) { fn is<This>() where This: std::ops::AddAssign {} is::<gpu::Counters>(); }
const _: () = { use simulator::Error; };
fn f70(a: &simulator::Error) { if let simulator::Error::Ptx { 0: b, .. } = a { let _: &simulator::PtxError = b; } }
fn f71(a: &simulator::Error) { if let simulator::Error::Unsupported { instruction: b, ptx_line: c, location: d, .. } = a { let _: &String = b;  let _: &u32 = c;  let _: &Option<simulator::Location> = d; } }
fn f72(a: &simulator::Error) { if let simulator::Error::NoSuchKernel { name: b, kernels: c, .. } = a { let _: &String = b;  let _: &Vec<String> = c; } }
fn f73(a: &simulator::Error) { if let simulator::Error::Arguments { 0: b, .. } = a { let _: &String = b; } }
fn f74(a: &simulator::Error) { if let simulator::Error::OutOfMemory { wanted: b, free: c, total: d, .. } = a { let _: &u64 = b;  let _: &u64 = c;  let _: &u64 = d; } }
fn f75(a: &simulator::Error) { if let simulator::Error::Limit { 0: b, .. } = a { let _: &String = b; } }
fn f76() where simulator::Error: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq + std::error::Error + std::fmt::Display + From<simulator::PtxError> {  }
const _: () = { use simulator::PtxError; };
fn f77(a: &simulator::PtxError) { let _: &u32 = &a.line; }
fn f78(a: &simulator::PtxError) { let _: &u32 = &a.column; }
fn f79(a: &simulator::PtxError) { let _: &String = &a.message; }
fn f80(_: &simulator::Error) { fn is<This>() where This: From<simulator::PtxError> {} is::<simulator::Error>(); }
fn f81() where simulator::PtxError: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq + std::error::Error + std::fmt::Display {  }
const _: () = { use simulator::Finding; };
fn f82(a: &simulator::Finding) { let _: &gpu::Kind = &a.kind; }
fn f83(a: &simulator::Finding) { let _: &simulator::Severity = &a.severity; }
fn f84(a: &simulator::Finding) { let _: &String = &a.message; }
fn f85(a: &simulator::Finding) { let _: &simulator::Location = &a.location; }
fn f86(a: &simulator::Finding) { let _: &String = &a.label; }
fn f87(a: &simulator::Finding) { let _: &Vec<(simulator::Location, String)> = &a.related; }
fn f88(a: &simulator::Finding) { let _: &Vec<String> = &a.notes; }
fn f89(a: &simulator::Finding) { let _: &String = &a.help; }
fn f90(a: gpu::Kind, b: impl Into<String>, c: simulator::Location) { let _: gpu::Finding = <gpu::Finding>::new(a, b, c); }
fn f91(a: gpu::Finding) { let _: gpu::Finding = <gpu::Finding>::warning(a); }
fn f92(a: gpu::Finding, b: impl Into<String>) { let _: gpu::Finding = <gpu::Finding>::label(a, b); }
fn f93(a: gpu::Finding, b: simulator::Location, c: impl Into<String>) { let _: gpu::Finding = <gpu::Finding>::related(a, b, c); }
fn f94(a: gpu::Finding, b: impl Into<String>) { let _: gpu::Finding = <gpu::Finding>::note(a, b); }
fn f95(a: gpu::Finding, b: impl Into<String>) { let _: gpu::Finding = <gpu::Finding>::help(a, b); }
fn f96(a: &gpu::Finding) { let _: bool = <gpu::Finding>::is_error(a); }
fn f97(a: &gpu::Finding) { let _: String = <gpu::Finding>::summary(a); }
fn f98(a: &gpu::Finding, b: &[(impl AsRef<str>, impl AsRef<str>)], c: bool) { let _: String = <gpu::Finding>::render(a, b, c); }
fn f99(_: &gpu::Finding) { fn is<This>() where This: Send {} is::<gpu::Finding>(); }
fn f100(_: &gpu::Finding) { fn is<This>() where This: Sync {} is::<gpu::Finding>(); }
fn f101(_: &gpu::Finding) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Finding>(); }
fn f102(_: &gpu::Finding) { fn is<This>() where This: Clone {} is::<gpu::Finding>(); }
fn f103(_: &gpu::Finding) { fn is<This>() where This: PartialEq {} is::<gpu::Finding>(); }
fn f104(_: &gpu::Finding) { fn is<This>() where This: Eq {} is::<gpu::Finding>(); }
const _: () = { use simulator::Kind; };
fn f105(a: &simulator::Kind) { if let simulator::Kind::Launch { .. } = a {} }
fn f106(a: &simulator::Kind) { if let simulator::Kind::OutOfBounds { .. } = a {} }
fn f107(a: &simulator::Kind) { if let simulator::Kind::Misaligned { .. } = a {} }
fn f108(a: &simulator::Kind) { if let simulator::Kind::Panic { .. } = a {} }
fn f109(a: &simulator::Kind) { if let simulator::Kind::Barrier { .. } = a {} }
fn f110(a: &simulator::Kind) { if let simulator::Kind::WarpMask { .. } = a {} }
fn f111(a: &simulator::Kind) { if let simulator::Kind::Race { .. } = a {} }
fn f112(a: &simulator::Kind) { if let simulator::Kind::Uninitialised { .. } = a {} }
fn f113(a: &simulator::Kind) { if let simulator::Kind::NoProgress { .. } = a {} }
fn f114(a: &simulator::Kind) { if let simulator::Kind::Unwritten { .. } = a {} }
fn f115() { let _ = <gpu::Kind>::ALL; }
fn f116(a: gpu::Kind) { let _: &'static str = <gpu::Kind>::name(a); }
fn f117(a: gpu::Kind) { let _: String = <gpu::Kind>::page(a); }
fn f118(_: &gpu::Kind) { fn is<This>() where This: Send {} is::<gpu::Kind>(); }
fn f119(_: &gpu::Kind) { fn is<This>() where This: Sync {} is::<gpu::Kind>(); }
fn f120(_: &gpu::Kind) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Kind>(); }
fn f121(_: &gpu::Kind) { fn is<This>() where This: Clone {} is::<gpu::Kind>(); }
fn f122(_: &gpu::Kind) { fn is<This>() where This: Copy {} is::<gpu::Kind>(); }
fn f123(_: &gpu::Kind) { fn is<This>() where This: PartialEq {} is::<gpu::Kind>(); }
fn f124(_: &gpu::Kind) { fn is<This>() where This: Eq {} is::<gpu::Kind>(); }
fn f125(_: &gpu::Kind) { fn is<This>() where This: std::hash::Hash {} is::<gpu::Kind>(); }
fn f126(_: &gpu::Kind) { fn is<This>() where This: PartialOrd {} is::<gpu::Kind>(); }
fn f127(_: &gpu::Kind) { fn is<This>() where This: Ord {} is::<gpu::Kind>(); }
const _: () = { use simulator::Location; };
fn f128(a: &simulator::Location) { let _: &String = &a.file; }
fn f129(a: &simulator::Location) { let _: &u32 = &a.line; }
fn f130() { let _ = <simulator::Location>::PTX; }
fn f131() where simulator::Location: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq + std::hash::Hash + PartialOrd + Ord + std::fmt::Display {  }
const _: () = { use simulator::Severity; };
fn f132(a: &simulator::Severity) { if let simulator::Severity::Error { .. } = a {} }
fn f133(a: &simulator::Severity) { if let simulator::Severity::Warning { .. } = a {} }
fn f134(a: simulator::Severity) { let _: &'static str = <simulator::Severity>::name(a); }
fn f135() where simulator::Severity: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + PartialOrd + Ord {  }
const _: () = { use simulator::Reach; };
fn f136(a: &simulator::Reach) { let _: &String = &a.buffer; }
fn f137(a: &simulator::Reach) { let _: &simulator::AccessKind = &a.kind; }
fn f138(a: &simulator::Reach) { let _: &simulator::Location = &a.location; }
fn f139(a: &simulator::Reach) { let _: &Vec<std::ops::Range<u64>> = &a.spans; }
fn f140() where simulator::Reach: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use simulator::Interface; };
fn f141(a: &simulator::Interface) { let _: &(u32, u32) = &a.version; }
fn f142(a: &simulator::Interface) { let _: &String = &a.target; }
fn f143(a: &simulator::Interface) { let _: &std::collections::BTreeMap<u32, String> = &a.files; }
fn f144(a: &simulator::Interface) { let _: &Vec<simulator::Kernel> = &a.kernels; }
fn f145(a: &simulator::Interface) { let _: &bool = &a.can_panic; }
fn f146(a: &str) { let _: Result<simulator::Interface, simulator::PtxError> = <simulator::Interface>::parse(a); }
fn f147(a: &simulator::Interface, b: &str) { let _: Result<&simulator::Kernel, simulator::Error> = <simulator::Interface>::kernel(a, b); }
fn f148() where simulator::Interface: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use simulator::Kernel; };
fn f149(a: &simulator::Kernel) { let _: &String = &a.name; }
fn f150(a: &simulator::Kernel) { let _: &simulator::Location = &a.location; }
fn f151(a: &simulator::Kernel) { let _: &Vec<simulator::Parameter> = &a.parameters; }
fn f152(a: &simulator::Kernel) { let _: &Option<Vec<simulator::RustParameter>> = &a.signature; }
fn f153(a: &simulator::Kernel) { let _: &u64 = &a.shared_bytes; }
fn f154(a: &simulator::Kernel) { let _: &Option<u64> = &a.max_threads; }
fn f155(a: &simulator::Kernel) { let _: &bool = &a.makes_calls; }
fn f156(a: &simulator::Kernel, b: &[Vec<u8>]) { let _: Result<(), simulator::Error> = <simulator::Kernel>::check_arguments(a, b); }
fn f157() where simulator::Kernel: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use simulator::Parameter; };
fn f158(a: &simulator::Parameter) { let _: &String = &a.name; }
fn f159(a: &simulator::Parameter) { let _: &String = &a.ty; }
fn f160(a: &simulator::Parameter) { let _: &u64 = &a.bytes; }
fn f161() where simulator::Parameter: Send + Sync + std::fmt::Debug + Clone {  }
const _: () = { use simulator::RustParameter; };
fn f162(a: &simulator::RustParameter) { let _: &String = &a.name; }
fn f163(a: &simulator::RustParameter) { let _: &bool = &a.is_buffer; }
fn f164(a: &simulator::RustParameter) { let _: &bool = &a.is_slice; }
fn f165(a: &simulator::RustParameter) { let _: &bool = &a.is_writable; }
fn f166(a: &simulator::RustParameter) { let _: &String = &a.element; }
fn f167(a: &simulator::RustParameter) { let _: &u64 = &a.element_bytes; }
fn f168(a: &simulator::RustParameter) { let _: String = <simulator::RustParameter>::rust_type(a); }
fn f169() where simulator::RustParameter: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use simulator::AccessKind; };
fn f170(a: &simulator::AccessKind) { if let simulator::AccessKind::Read { .. } = a {} }
fn f171(a: &simulator::AccessKind) { if let simulator::AccessKind::Write { .. } = a {} }
fn f172(a: &simulator::AccessKind) { if let simulator::AccessKind::Atomic { .. } = a {} }
fn f173() where simulator::AccessKind: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::hash::Hash {  }
const _: () = { use simulator::Options; };
fn f174(a: &simulator::Options) { let _: &bool = &a.checks; }
fn f175(a: &simulator::Options) { let _: &u64 = &a.max_steps; }
fn f176(a: &simulator::Options) { let _: &simulator::Tracing = &a.tracing; }
fn f177(a: &simulator::Options) { let _: &bool = &a.footprint; }
fn f178() { let _: gpu::SimOptions = <gpu::SimOptions>::checked(); }
fn f179(_: &gpu::SimOptions) { fn is<This>() where This: Send {} is::<gpu::SimOptions>(); }
fn f180(_: &gpu::SimOptions) { fn is<This>() where This: Sync {} is::<gpu::SimOptions>(); }
fn f181(_: &gpu::SimOptions) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::SimOptions>(); }
fn f182(_: &gpu::SimOptions) { fn is<This>() where This: Clone {} is::<gpu::SimOptions>(); }
fn f183(_: &gpu::SimOptions) { fn is<This>() where This: Copy {} is::<gpu::SimOptions>(); }
fn f184(_: &gpu::SimOptions) { fn is<This>() where This: PartialEq {} is::<gpu::SimOptions>(); }
fn f185(_: &gpu::SimOptions) { fn is<This>() where This: Eq {} is::<gpu::SimOptions>(); }
fn f186(_: &gpu::SimOptions) { fn is<This>() where This: Default {} is::<gpu::SimOptions>(); }
const _: () = { use simulator::Outcome; };
fn f187(a: &simulator::Outcome) { let _: &Vec<gpu::Finding> = &a.findings; }
fn f188(a: &simulator::Outcome) { let _: &gpu::Counters = &a.counters; }
fn f189(a: &simulator::Outcome) { let _: &Vec<(simulator::Location, gpu::Counters)> = &a.lines; }
fn f190(a: &simulator::Outcome) { let _: &String = &a.output; }
fn f191(a: &simulator::Outcome) { let _: &simulator::Trace = &a.trace; }
fn f192(a: &simulator::Outcome) { let _: &simulator::Writers = &a.writers; }
fn f193(a: &simulator::Outcome) { let _: &Vec<simulator::Reach> = &a.footprint; }
fn f194(a: &simulator::Outcome) { let _: bool = <simulator::Outcome>::has_errors(a); }
fn f195() where simulator::Outcome: Send + Sync + std::fmt::Debug + Default {  }
const _: () = { use simulator::Stride; };
fn f196(a: &simulator::Stride) { let _: &simulator::Thread = &a.first; }
fn f197(a: &simulator::Stride) { let _: &u32 = &a.lanes; }
fn f198(a: &simulator::Stride) { let _: &simulator::Location = &a.location; }
fn f199(a: &simulator::Stride) { let _: &usize = &a.touches; }
fn f200() where simulator::Stride: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use simulator::Touch; };
fn f201(a: &simulator::Touch) { let _: &u64 = &a.request; }
fn f202(a: &simulator::Touch) { let _: &simulator::Thread = &a.thread; }
fn f203(a: &simulator::Touch) { let _: &simulator::AccessKind = &a.kind; }
fn f204(a: &simulator::Touch) { let _: &String = &a.buffer; }
fn f205(a: &simulator::Touch) { let _: &bool = &a.is_shared; }
fn f206(a: &simulator::Touch) { let _: &u64 = &a.offset; }
fn f207(a: &simulator::Touch) { let _: &u64 = &a.bytes; }
fn f208(a: &simulator::Touch) { let _: &u64 = &a.cost; }
fn f209(a: &simulator::Touch) { let _: &simulator::Location = &a.location; }
fn f210() where simulator::Touch: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use simulator::Trace; };
fn f211(a: &simulator::Trace) { let _: &Vec<simulator::Touch> = &a.touches; }
fn f212(a: &simulator::Trace) { let _: &Vec<simulator::Stride> = &a.strides; }
fn f213(a: &simulator::Trace) { let _: &bool = &a.is_cut; }
fn f214() where simulator::Trace: Send + Sync + std::fmt::Debug + Clone + Default {  }
const _: () = { use simulator::Tracing; };
fn f215(a: &simulator::Tracing) { if let simulator::Tracing::Off { .. } = a {} }
fn f216(a: &simulator::Tracing) { if let simulator::Tracing::First { 0: b, .. } = a { let _: &usize = b; } }
fn f217() where simulator::Tracing: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
const _: () = { use simulator::Memory; };
fn f218(a: &simulator::Memory) { let _: &Vec<std::ops::Range<u64>> = &a.given; }
fn f219(a: u64) { let _: simulator::Memory = <simulator::Memory>::new(a); }
fn f220(a: &simulator::Memory) { let _: u64 = <simulator::Memory>::total(a); }
fn f221(a: &simulator::Memory) { let _: u64 = <simulator::Memory>::available(a); }
fn f222(a: &mut simulator::Memory, b: u64, c: u64) { let _: Result<u64, simulator::Error> = <simulator::Memory>::alloc(a, b, c); }
fn f223(a: &mut simulator::Memory, b: u64) { let _: () = <simulator::Memory>::free(a, b); }
fn f224(a: &simulator::Memory, b: u64, c: usize) { let _: &[u8] = <simulator::Memory>::read(a, b, c); }
fn f225(a: &mut simulator::Memory, b: u64, c: &[u8]) { let _: () = <simulator::Memory>::write(a, b, c); }
fn f226(a: &mut simulator::Memory, b: u64, c: usize, d: u8) { let _: () = <simulator::Memory>::fill(a, b, c, d); }
fn f227(a: &mut simulator::Memory, b: u64, c: u64, d: usize) { let _: () = <simulator::Memory>::copy(a, b, c, d); }
fn f228(a: &simulator::Memory, b: u64, c: usize) { let _: bool = <simulator::Memory>::is_written(a, b, c); }
fn f229() where simulator::Memory: Send + Sync + std::fmt::Debug + Clone + Default {  }
const _: () = { use simulator::Limit; };
fn f230(a: &simulator::Limit) { if let simulator::Limit::Threads { .. } = a {} }
fn f231(a: &simulator::Limit) { if let simulator::Limit::Blocks { .. } = a {} }
fn f232(a: &simulator::Limit) { if let simulator::Limit::Registers { .. } = a {} }
fn f233(a: &simulator::Limit) { if let simulator::Limit::SharedMemory { .. } = a {} }
fn f234(_: &gpu::Limit) { fn is<This>() where This: Send {} is::<gpu::Limit>(); }
fn f235(_: &gpu::Limit) { fn is<This>() where This: Sync {} is::<gpu::Limit>(); }
fn f236(_: &gpu::Limit) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Limit>(); }
fn f237(_: &gpu::Limit) { fn is<This>() where This: Clone {} is::<gpu::Limit>(); }
fn f238(_: &gpu::Limit) { fn is<This>() where This: Copy {} is::<gpu::Limit>(); }
fn f239(_: &gpu::Limit) { fn is<This>() where This: PartialEq {} is::<gpu::Limit>(); }
fn f240(_: &gpu::Limit) { fn is<This>() where This: Eq {} is::<gpu::Limit>(); }
fn f241(_: &gpu::Limit) { fn is<This>() where This: std::fmt::Display {} is::<gpu::Limit>(); }
const _: () = { use simulator::Multiprocessor; };
fn f242(a: &simulator::Multiprocessor) { let _: &u32 = &a.max_threads; }
fn f243(a: &simulator::Multiprocessor) { let _: &u32 = &a.max_blocks; }
fn f244(a: &simulator::Multiprocessor) { let _: &u32 = &a.registers; }
fn f245(a: &simulator::Multiprocessor) { let _: &u32 = &a.shared_bytes; }
fn f246(a: &simulator::Multiprocessor) { let _: &u32 = &a.reserved_shared_bytes; }
fn f247(a: &simulator::Multiprocessor) { let _: &u32 = &a.shared_lot; }
fn f248() { let _ = <gpu::Multiprocessor>::V100; }
fn f249() { let _ = <gpu::Multiprocessor>::T4; }
fn f250() { let _ = <gpu::Multiprocessor>::A100; }
fn f251() { let _ = <gpu::Multiprocessor>::RTX_3090; }
fn f252() { let _ = <gpu::Multiprocessor>::RTX_4090; }
fn f253() { let _ = <gpu::Multiprocessor>::H100; }
fn f254() { let _ = <gpu::Multiprocessor>::CARDS; }
fn f255(a: (u32, u32), b: u32, c: u32, d: u32) { let _: gpu::Multiprocessor = <gpu::Multiprocessor>::of(a, b, c, d); }
fn f256(a: &gpu::Multiprocessor, b: gpu::Needs) { let _: gpu::Occupancy = <gpu::Multiprocessor>::occupancy(a, b); }
fn f257(_: &gpu::Multiprocessor) { fn is<This>() where This: Send {} is::<gpu::Multiprocessor>(); }
fn f258(_: &gpu::Multiprocessor) { fn is<This>() where This: Sync {} is::<gpu::Multiprocessor>(); }
fn f259(_: &gpu::Multiprocessor) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Multiprocessor>(); }
fn f260(_: &gpu::Multiprocessor) { fn is<This>() where This: Clone {} is::<gpu::Multiprocessor>(); }
fn f261(_: &gpu::Multiprocessor) { fn is<This>() where This: Copy {} is::<gpu::Multiprocessor>(); }
fn f262(_: &gpu::Multiprocessor) { fn is<This>() where This: PartialEq {} is::<gpu::Multiprocessor>(); }
fn f263(_: &gpu::Multiprocessor) { fn is<This>() where This: Eq {} is::<gpu::Multiprocessor>(); }
const _: () = { use simulator::Needs; };
fn f264(a: &simulator::Needs) { let _: &u32 = &a.threads; }
fn f265(a: &simulator::Needs) { let _: &u32 = &a.registers; }
fn f266(a: &simulator::Needs) { let _: &u32 = &a.shared_bytes; }
fn f267(_: &gpu::Needs) { fn is<This>() where This: Send {} is::<gpu::Needs>(); }
fn f268(_: &gpu::Needs) { fn is<This>() where This: Sync {} is::<gpu::Needs>(); }
fn f269(_: &gpu::Needs) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Needs>(); }
fn f270(_: &gpu::Needs) { fn is<This>() where This: Clone {} is::<gpu::Needs>(); }
fn f271(_: &gpu::Needs) { fn is<This>() where This: Copy {} is::<gpu::Needs>(); }
fn f272(_: &gpu::Needs) { fn is<This>() where This: PartialEq {} is::<gpu::Needs>(); }
fn f273(_: &gpu::Needs) { fn is<This>() where This: Eq {} is::<gpu::Needs>(); }
const _: () = { use simulator::Occupancy; };
fn f274(a: &simulator::Occupancy) { let _: &u32 = &a.blocks; }
fn f275(a: &simulator::Occupancy) { let _: &u32 = &a.warps; }
fn f276(a: &simulator::Occupancy) { let _: &f64 = &a.share; }
fn f277(a: &simulator::Occupancy) { let _: &gpu::Limit = &a.limit; }
fn f278(_: &gpu::Occupancy) { fn is<This>() where This: Send {} is::<gpu::Occupancy>(); }
fn f279(_: &gpu::Occupancy) { fn is<This>() where This: Sync {} is::<gpu::Occupancy>(); }
fn f280(_: &gpu::Occupancy) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Occupancy>(); }
fn f281(_: &gpu::Occupancy) { fn is<This>() where This: Clone {} is::<gpu::Occupancy>(); }
fn f282(_: &gpu::Occupancy) { fn is<This>() where This: Copy {} is::<gpu::Occupancy>(); }
fn f283(_: &gpu::Occupancy) { fn is<This>() where This: PartialEq {} is::<gpu::Occupancy>(); }
const _: () = { use simulator::PanicRecord; };
fn f284(a: &simulator::PanicRecord) { let _: &[u8; 72] = &a.0; }
fn f285() { let _ = <simulator::PanicRecord>::SYMBOL; }
fn f286() { let _ = <simulator::PanicRecord>::SIZE; }
fn f287(a: &simulator::PanicRecord) { let _: u32 = <simulator::PanicRecord>::count(a); }
fn f288(a: &simulator::PanicRecord, b: &simulator::Interface, c: impl Fn(u64, usize) -> Option<Vec<u8>>) { let _: gpu::Finding = <simulator::PanicRecord>::finding(a, b, c); }
fn f289() where simulator::PanicRecord: Send + Sync {  }
const _: () = { use simulator::Module; };
fn f290(a: &str, b: &mut simulator::Memory) { let _: Result<simulator::Module, simulator::Error> = <simulator::Module>::load(a, b); }
fn f291(a: &simulator::Module, b: &mut simulator::Memory, c: &str, d: gpu::LaunchConfig, e: &[Vec<u8>], f: gpu::SimOptions) { let _: Result<simulator::Outcome, simulator::Error> = <simulator::Module>::launch(a, b, c, d, e, f); }
fn f292(a: &simulator::Module) { let _: &simulator::Interface = <simulator::Module>::interface(a); }
fn f293() where simulator::Module: Send + Sync {  }
const _: () = { use simulator::Dim3; };
fn f294(a: &simulator::Dim3) { let _: &u32 = &a.x; }
fn f295(a: &simulator::Dim3) { let _: &u32 = &a.y; }
fn f296(a: &simulator::Dim3) { let _: &u32 = &a.z; }
fn f297(a: gpu::Dim3) { let _: u64 = <gpu::Dim3>::count(a); }
fn f298(a: gpu::Dim3, b: u32) { let _: gpu::Dim3 = <gpu::Dim3>::position(a, b); }
fn f299(_: &gpu::Dim3) { fn is<This>() where This: Send {} is::<gpu::Dim3>(); }
fn f300(_: &gpu::Dim3) { fn is<This>() where This: Sync {} is::<gpu::Dim3>(); }
fn f301(_: &gpu::Dim3) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::Dim3>(); }
fn f302(_: &gpu::Dim3) { fn is<This>() where This: Clone {} is::<gpu::Dim3>(); }
fn f303(_: &gpu::Dim3) { fn is<This>() where This: Copy {} is::<gpu::Dim3>(); }
fn f304(_: &gpu::Dim3) { fn is<This>() where This: PartialEq {} is::<gpu::Dim3>(); }
fn f305(_: &gpu::Dim3) { fn is<This>() where This: Eq {} is::<gpu::Dim3>(); }
fn f306(_: &gpu::Dim3) { fn is<This>() where This: std::hash::Hash {} is::<gpu::Dim3>(); }
fn f307(_: &gpu::Dim3) { fn is<This>() where This: From<u32> {} is::<gpu::Dim3>(); }
fn f308(_: &gpu::Dim3) { fn is<This>() where This: From<(u32, u32)> {} is::<gpu::Dim3>(); }
fn f309(_: &gpu::Dim3) { fn is<This>() where This: From<(u32, u32, u32)> {} is::<gpu::Dim3>(); }
fn f310(_: &gpu::Dim3) { fn is<This>() where This: std::fmt::Display {} is::<gpu::Dim3>(); }
const _: () = { use simulator::LaunchConfig; };
fn f311(a: &simulator::LaunchConfig) { let _: &gpu::Dim3 = &a.grid_dim; }
fn f312(a: &simulator::LaunchConfig) { let _: &gpu::Dim3 = &a.block_dim; }
fn f313(a: &simulator::LaunchConfig) { let _: &u32 = &a.shared_mem_bytes; }
fn f314(a: &simulator::LaunchConfig) { let _: &bool = &a.has_large_shared_mem; }
fn f315() { let _ = <gpu::LaunchConfig>::MAX_BLOCK_THREADS; }
fn f316() { let _ = <gpu::LaunchConfig>::MAX_BLOCK; }
fn f317() { let _ = <gpu::LaunchConfig>::MAX_GRID; }
fn f318(a: impl Into<gpu::Dim3>, b: impl Into<gpu::Dim3>) { let _: gpu::LaunchConfig = <gpu::LaunchConfig>::new(a, b); }
fn f319(a: gpu::LaunchConfig, b: u32) { let _: gpu::LaunchConfig = <gpu::LaunchConfig>::with_shared_mem(a, b); }
fn f320(a: gpu::LaunchConfig, b: u32) { let _: gpu::LaunchConfig = <gpu::LaunchConfig>::with_large_shared_mem(a, b); }
fn f321(a: &gpu::LaunchConfig) { let _: u64 = <gpu::LaunchConfig>::threads(a); }
fn f322(a: &gpu::LaunchConfig, b: &simulator::Kernel, c: &gpu::Multiprocessor) { let _: Option<gpu::Finding> = <gpu::LaunchConfig>::refusal(a, b, c); }
fn f323(_: &gpu::LaunchConfig) { fn is<This>() where This: Send {} is::<gpu::LaunchConfig>(); }
fn f324(_: &gpu::LaunchConfig) { fn is<This>() where This: Sync {} is::<gpu::LaunchConfig>(); }
fn f325(_: &gpu::LaunchConfig) { fn is<This>() where This: std::fmt::Debug {} is::<gpu::LaunchConfig>(); }
fn f326(_: &gpu::LaunchConfig) { fn is<This>() where This: Clone {} is::<gpu::LaunchConfig>(); }
fn f327(_: &gpu::LaunchConfig) { fn is<This>() where This: Copy {} is::<gpu::LaunchConfig>(); }
fn f328(_: &gpu::LaunchConfig) { fn is<This>() where This: PartialEq {} is::<gpu::LaunchConfig>(); }
fn f329(_: &gpu::LaunchConfig) { fn is<This>() where This: Eq {} is::<gpu::LaunchConfig>(); }
const _: () = { use simulator::Thread; };
fn f330(a: &simulator::Thread) { let _: &gpu::Dim3 = &a.block; }
fn f331(a: &simulator::Thread) { let _: &gpu::Dim3 = &a.thread; }
fn f332() where simulator::Thread: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::hash::Hash + std::fmt::Display {  }
const _: () = { use simulator::Stamp; };
fn f333() where simulator::Stamp: Send + Sync + std::fmt::Debug + Clone + Default {  }
const _: () = { use simulator::StreamOrder; };
fn f334<T: Clone>(a: &mut simulator::StreamOrder<T>) { let _: usize = <simulator::StreamOrder<T>>::add_stream(a); }
fn f335<T: Clone>(a: &simulator::StreamOrder<T>) { let _: bool = <simulator::StreamOrder<T>>::has_several(a); }
fn f336<T: Clone>(a: &mut simulator::StreamOrder<T>, b: usize) { let _: simulator::Stamp = <simulator::StreamOrder<T>>::advance(a, b); }
fn f337<T: Clone>(a: &mut simulator::StreamOrder<T>, b: usize, c: &simulator::Stamp) { let _: () = <simulator::StreamOrder<T>>::wait(a, b, c); }
fn f338<T: Clone>(a: &mut simulator::StreamOrder<T>, b: usize) { let _: () = <simulator::StreamOrder<T>>::host_waits(a, b); }
fn f339<T: Clone>(a: &mut simulator::StreamOrder<T>, b: u64) { let _: () = <simulator::StreamOrder<T>>::forget(a, b); }
fn f340<T: Clone>(a: &mut simulator::StreamOrder<T>, b: simulator::Work<T>) { let _: Option<(gpu::Finding, Vec<T>)> = <simulator::StreamOrder<T>>::enter(a, b); }
fn f341<T>(_: &simulator::StreamOrder<T>) { fn is<T, This>() where This: Default {} is::<T, simulator::StreamOrder<T>>(); }
const _: () = { use simulator::Work; };
fn f342<T>(a: &simulator::Work<T>) { let _: &simulator::Stamp = &a.stamp; }
fn f343<T>(a: &simulator::Work<T>) { let _: &String = &a.what; }
fn f344<T>(a: &simulator::Work<T>) { let _: &Vec<simulator::Reach> = &a.reaches; }
fn f345<T>(a: &simulator::Work<T>) { let _: &Option<T> = &a.tag; }
