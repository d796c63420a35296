fn f1(a: &[course::experiment::Column], b: &[(String, gpu::Counters)]) { let _: course::Table = course::experiment::columns::table(a, b); }
fn f2() { let _: &course::experiment::Column = &course::experiment::columns::INSTRUCTIONS; }
fn f3() { let _: &course::experiment::Column = &course::experiment::columns::ATOMICS; }
fn f4() { let _: &course::experiment::Column = &course::experiment::columns::LOADS; }
fn f5() { let _: &course::experiment::Column = &course::experiment::columns::LOAD_SECTORS; }
fn f6() { let _: &course::experiment::Column = &course::experiment::columns::STORE_SECTORS; }
fn f7() { let _: &course::experiment::Column = &course::experiment::columns::WAVEFRONTS; }
fn f8() { let _: &course::experiment::Column = &course::experiment::columns::TRAFFIC; }
const _: () = { use course::experiment::Experiment; };
fn f9(a: &course::experiment::Experiment) { let _: &&'static str = &a.name; }
fn f10(a: &course::experiment::Experiment) { let _: &(usize, usize) = &a.sizes; }
fn f11(a: &course::experiment::Experiment) { let _: &fn(u128) -> u128 = &a.bytes; }
fn f12(a: &course::experiment::Experiment) { let _: &&'static [course::experiment::Column] = &a.columns; }
fn f13(a: &course::experiment::Experiment) { let _: &fn(&mut course::experiment::Trial<'_>, usize) -> anyhow::Result<()> = &a.run; }
fn f14(a: &course::experiment::Experiment, b: &course::Chapter) { let _: anyhow::Result<()> = <course::experiment::Experiment>::show(a, b); }
fn f15(a: &course::experiment::Experiment, b: &gpu::Device, c: usize, d: &mut course::recorded::Recorded, e: &mut dyn FnMut(&str, course::experiment::Sample<'_>) -> anyhow::Result<Option<std::time::Duration>>) { let _: anyhow::Result<Vec<(String, gpu::Counters)>> = <course::experiment::Experiment>::conduct(a, b, c, d, e); }
fn f16() where course::experiment::Experiment: Send + Sync {  }
const _: () = { use course::experiment::Column; };
fn f17(a: course::experiment::Column) { let _: (&'static str, fn(&gpu::Counters) -> String) = a; }
const _: () = { use course::experiment::Sample; };
fn f18<'s>(a: course::experiment::Sample<'s>) { let _: &'s mut dyn FnMut() -> anyhow::Result<std::time::Duration> = a; }
const _: () = { use course::experiment::Trial; };
fn f19<'t>(a: &course::experiment::Trial<'t>) { let _: &gpu::Stream = &a.stream; }
fn f20<'t>(a: &course::experiment::Trial<'t>) { let _: &f64 = &a.tolerance; }
fn f21(a: &mut course::experiment::Trial<'_>, b: String) { let _: () = <course::experiment::Trial<'_>>::describe(a, b); }
fn f22(a: &course::experiment::Trial<'_>) { let _: bool = <course::experiment::Trial<'_>>::is_timed(a); }
fn f23<T: bytemuck::Pod + Into<f64> + std::fmt::Debug>(a: &mut course::experiment::Trial<'_>, b: (&str, course::recorded::Work), c: (&mut gpu::Buffer<T>, &[T]), d: impl FnMut(&mut gpu::Buffer<T>) -> gpu::Result<()>) { let _: anyhow::Result<()> = <course::experiment::Trial<'_>>::compare::<T>(a, b, c, d); }
fn f24<S>(a: &mut course::experiment::Trial<'_>, b: (&str, course::recorded::Work), c: &mut S, d: impl FnMut(&mut S) -> anyhow::Result<()>, e: impl FnOnce(&mut S) -> anyhow::Result<()>) { let _: anyhow::Result<()> = <course::experiment::Trial<'_>>::contender::<S>(a, b, c, d, e); }
fn f25<T: bytemuck::Pod + Into<f64> + std::fmt::Debug>(a: &mut course::experiment::Trial<'_>, b: &gpu::Buffer<T>) { let _: anyhow::Result<()> = <course::experiment::Trial<'_>>::copy::<T>(a, b); }
#[cfg(feature = "npy")] const _: () = { use course::npy::npyz; };
#[cfg(feature = "npy")] const _: () = { use course::npy::Npy; };
#[cfg(feature = "npy")] fn f26(a: &course::npy::Npy) { let _: &String = &a.element; }
#[cfg(feature = "npy")] fn f27(a: &course::npy::Npy) { let _: &Vec<u64> = &a.shape; }
#[cfg(feature = "npy")] fn f28(a: &course::npy::Npy) { let _: &bool = &a.is_fortran; }
#[cfg(feature = "npy")] fn f29(a: &std::path::Path) { let _: anyhow::Result<course::npy::Npy> = <course::npy::Npy>::open(a); }
#[cfg(feature = "npy")] fn f30(a: &course::npy::Npy) { let _: u64 = <course::npy::Npy>::elements(a); }
#[cfg(feature = "npy")] fn f31(a: course::npy::Npy) { let _: anyhow::Result<Vec<u8>> = <course::npy::Npy>::read(a); }
const _: () = { use course::recorded::Recorded; };
fn f32() { let _: anyhow::Result<course::recorded::Recorded> = <course::recorded::Recorded>::embedded(); }
fn f33(a: &str) { let _: anyhow::Result<course::recorded::Recorded> = <course::recorded::Recorded>::parse(a); }
fn f34(a: &[(&str, String)]) { let _: course::recorded::Recorded = <course::recorded::Recorded>::new(a); }
fn f35(a: &mut course::recorded::Recorded, b: &str, c: std::time::Duration) { let _: () = <course::recorded::Recorded>::add(a, b, c); }
fn f36(a: &mut course::recorded::Recorded, b: &str, c: course::recorded::Work) { let _: () = <course::recorded::Recorded>::add_work(a, b, c); }
fn f37(a: &mut course::recorded::Recorded, b: &str, c: String) { let _: () = <course::recorded::Recorded>::describe(a, b, c); }
fn f38(a: &mut course::recorded::Recorded, b: &str, c: f64) { let _: () = <course::recorded::Recorded>::add_intensity(a, b, c); }
fn f39(a: &course::recorded::Recorded, b: &str) { let _: Option<f64> = <course::recorded::Recorded>::intensity(a, b); }
fn f40(a: &mut course::recorded::Recorded, b: &course::recorded::Recorded) { let _: anyhow::Result<()> = <course::recorded::Recorded>::fill_from(a, b); }
fn f41(a: &course::recorded::Recorded) { let _: String = <course::recorded::Recorded>::to_json(a); }
fn f42(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<&str> = <course::recorded::Recorded>::about(a, b); }
fn f43(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<std::time::Duration> = <course::recorded::Recorded>::time(a, b); }
fn f44(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<&str> = <course::recorded::Recorded>::setting(a, b); }
fn f45(a: &course::recorded::Recorded, b: &str) { let _: Vec<&str> = <course::recorded::Recorded>::group(a, b); }
fn f46(a: &str) { let _: String = <course::recorded::Recorded>::label(a); }
fn f47(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<(f64, &'static str)> = <course::recorded::Recorded>::rate(a, b); }
fn f48(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<String> = <course::recorded::Recorded>::show_rate(a, b); }
fn f49(a: &course::recorded::Recorded, b: &str, c: &str) { let _: anyhow::Result<String> = <course::recorded::Recorded>::share(a, b, c); }
fn f50(a: &course::recorded::Recorded, b: &str) { let _: anyhow::Result<String> = <course::recorded::Recorded>::table(a, b); }
fn f51(a: &course::recorded::Recorded) { let _: anyhow::Result<String> = <course::recorded::Recorded>::caption(a); }
fn f52() where course::recorded::Recorded: Send + Sync {  }
const _: () = { use course::recorded::Work; };
fn f53(a: &course::recorded::Work) { if let course::recorded::Work::Bytes { 0: b, .. } = a { let _: &usize = b; } }
fn f54(a: &course::recorded::Work) { if let course::recorded::Work::Flops { 0: b, .. } = a { let _: &f64 = b; } }
fn f55(a: &course::recorded::Work) { if let course::recorded::Work::Unstated { .. } = a {} }
fn f56() where course::recorded::Work: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq {  }
const _: () = { use course::testing::Ignored; };
fn f57(a: &course::testing::Ignored) { let _: &String = &a.0; }
fn f58() where course::testing::Ignored: Send + Sync + std::fmt::Debug + std::fmt::Display + std::error::Error {  }
fn f59() { let _: gpu::Device = course::testing::checked_simulator(); }
fn f60() { let _: anyhow::Result<gpu::Device> = course::testing::gpu(); }
const _: () = { use course::testing::Suite; };
fn f61(a: &mut course::testing::Suite, b: &str, c: impl FnOnce() -> anyhow::Result<()> + Send + 'static) { let _: () = <course::testing::Suite>::test(a, b, c); }
fn f62(a: &mut course::testing::Suite, b: &str, c: impl FnOnce(&gpu::Device) -> anyhow::Result<()> + Send + 'static) { let _: () = <course::testing::Suite>::on_sim(a, b, c); }
fn f63(a: &mut course::testing::Suite, b: &str, c: impl FnOnce(&gpu::Device) -> anyhow::Result<()> + Send + 'static) { let _: () = <course::testing::Suite>::on_gpu(a, b, c); }
fn f64(a: &mut course::testing::Suite, b: &str, c: impl FnOnce(&gpu::Device) -> anyhow::Result<()> + Clone + Send + 'static) { let _: () = <course::testing::Suite>::on_both(a, b, c); }
fn f65(a: &mut course::testing::Suite, b: &'static [course::experiment::Experiment]) { let _: () = <course::testing::Suite>::experiments(a, b); }
fn f66(a: course::testing::Suite) { let _: std::process::ExitCode = <course::testing::Suite>::run(a); }
fn f67() where course::testing::Suite: Send + Default {  }
fn f68(a: &str, b: &[&str]) { let _: anyhow::Result<(Option<i32>, String)> = course::testing::run_program(a, b); }
fn f69(a: &str) { let _: std::process::Command = course::testing::program(a); }
fn f70(a: &str, b: &[&str]) { let _: anyhow::Result<()> = course::testing::expect_text(a, b); }
fn f71(a: &'static str, b: &'static [&'static str]) { let _: course::testing::Suite = course::testing::chapter_suite(a, b); }
fn f72<T>(a: impl FnOnce() -> anyhow::Result<T>) { let _: anyhow::Result<(T, std::time::Duration)> = course::timing::stopwatch::<T>(a); }
fn f73(a: usize, b: impl FnMut() -> anyhow::Result<std::time::Duration>) { let _: anyhow::Result<std::time::Duration> = course::timing::median(a, b); }
fn f74<T>(a: usize, b: impl FnMut() -> anyhow::Result<T>) { let _: anyhow::Result<std::time::Duration> = course::timing::typical::<T>(a, b); }
fn f75(a: std::time::Duration) { let _: String = course::timing::show(a); }
fn f76(a: std::time::Duration, b: std::time::Duration) { let _: String = course::timing::verdict(a, b); }
const _: () = { use course::Args; };
fn f77(a: &course::Args) { let _: &gpu::Choice = &a.device; }
fn f78(a: &course::Args) { let _: &Option<usize> = &a.size; }
fn f79() where course::Args: Send + Sync + std::fmt::Debug + Clone + clap::FromArgMatches + clap::Args {  }
const _: () = { use course::Chapter; };
fn f80(a: &course::Chapter) { let _: &gpu::Device = &a.device; }
fn f81(a: &course::Chapter) { let _: &gpu::Stream = &a.stream; }
fn f82(a: &course::Args) { let _: anyhow::Result<course::Chapter> = <course::Chapter>::start(a); }
fn f83(a: &gpu::Device, b: Option<usize>) { let _: course::Chapter = <course::Chapter>::on(a, b); }
fn f84(a: &course::Chapter, b: usize, c: usize, d: impl Fn(usize) -> usize) { let _: anyhow::Result<usize> = <course::Chapter>::size(a, b, c, d); }
fn f85() where course::Chapter: Send + Sync {  }
fn f86(a: anyhow::Result<()>) { let _: std::process::ExitCode = course::exit_code(a); }
fn f87<T>(a: gpu::Result<T>) { let _: anyhow::Result<()> = course::expect_a_finding::<T>(a); }
fn f88<T>(a: usize, b: impl FnMut(usize) -> T) { let _: anyhow::Result<Vec<T>> = course::host_vec::<T>(a, b); }
fn f89(a: &str) { let _: () = course::section(a); }
fn f90<T>(a: gpu::SimOptions, b: impl FnOnce(&gpu::Stream) -> T) { let _: (T, gpu::Log) = course::simulate::<T>(a, b); }
fn f91(a: &gpu::Log) { let _: String = course::traffic(a); }
fn f92(a: impl std::fmt::Display) { let _: String = course::varies(a); }
const _: () = { use course::Mismatch; };
fn f93<T>(a: &course::Mismatch<T>) { if let course::Mismatch::Length { expected: b, actual: c, .. } = a { let _: &usize = b;  let _: &usize = c; } }
fn f94<T>(a: &course::Mismatch<T>) { if let course::Mismatch::Element { index: b, expected: c, actual: d, .. } = a { let _: &usize = b;  let _: &T = c;  let _: &T = d; } }
fn f95<T: std::fmt::Debug>(_: &course::Mismatch<T>) { fn is<T, This>() where This: std::fmt::Debug {} is::<T, course::Mismatch<T>>(); }
fn f96<T: Clone>(_: &course::Mismatch<T>) { fn is<T, This>() where This: Clone {} is::<T, course::Mismatch<T>>(); }
fn f97<T: PartialEq>(_: &course::Mismatch<T>) { fn is<T, This>() where This: PartialEq {} is::<T, course::Mismatch<T>>(); }
fn f98<T: std::fmt::Debug>(_: &course::Mismatch<T>) { fn is<T, This>() where This: std::fmt::Display {} is::<T, course::Mismatch<T>>(); }
fn f99<T: Copy + Into<f64> + std::fmt::Debug>(a: &[T], b: &[T]) { let _: anyhow::Result<()> = course::check_against_cpu::<T>(a, b); }
fn f100<T: Copy + Into<f64>>(a: &[T], b: &[T], c: f64) { let _: Option<course::Mismatch<T>> = course::first_mismatch::<T>(a, b, c); }
fn f101<T: std::fmt::Debug>(a: &[T]) { let _: String = course::preview::<T>(a); }
fn f102(a: f64, b: f64) { let _: f64 = course::relative_error(a, b); }
const _: () = { use course::Table; };
fn f103(a: &[&str]) { let _: course::Table = <course::Table>::new(a); }
fn f104(a: &mut course::Table, b: usize) { let _: () = <course::Table>::mark_as_text(a, b); }
fn f105(a: &mut course::Table, b: &[&dyn std::fmt::Display]) { let _: () = <course::Table>::row(a, b); }
fn f106(a: &mut course::Table, b: Vec<String>) { let _: () = <course::Table>::text_row(a, b); }
fn f107() where course::Table: Send + Sync + std::fmt::Display {  }
fn f108(a: u64) { let _: String = course::grouped(a); }
