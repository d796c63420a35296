const _: () = { use ch13_scaling::cluster::Worker; };
fn f1(a: &ch13_scaling::cluster::Worker) { if let ch13_scaling::cluster::Worker::Cpu { .. } = a {} }
fn f2(a: &ch13_scaling::cluster::Worker) { if let ch13_scaling::cluster::Worker::Device { 0: b, .. } = a { let _: &gpu::Device = b; } }
fn f3() where ch13_scaling::cluster::Worker: Send + Sync + std::fmt::Debug + Clone + std::fmt::Display {  }
const _: () = { use ch13_scaling::cluster::Part; };
fn f4(a: &ch13_scaling::cluster::Part) { let _: &usize = &a.number; }
fn f5(a: &ch13_scaling::cluster::Part) { let _: &usize = &a.of; }
fn f6(a: ch13_scaling::cluster::Part, b: usize) { let _: std::ops::Range<usize> = <ch13_scaling::cluster::Part>::share(a, b); }
fn f7() where ch13_scaling::cluster::Part: Send + Sync + std::fmt::Debug + Clone + Copy {  }
const _: () = { use ch13_scaling::cluster::Cluster; };
fn f8(a: Vec<ch13_scaling::cluster::Worker>) { let _: ch13_scaling::cluster::Cluster = <ch13_scaling::cluster::Cluster>::new(a); }
fn f9(a: &[gpu::Choice]) { let _: anyhow::Result<ch13_scaling::cluster::Cluster> = <ch13_scaling::cluster::Cluster>::open(a); }
fn f10() { let _: bool = <ch13_scaling::cluster::Cluster>::is_a_rank(); }
fn f11(a: &[gpu::Choice], b: impl FnOnce(&ch13_scaling::cluster::Cluster) -> anyhow::Result<()>) { let _: anyhow::Result<()> = <ch13_scaling::cluster::Cluster>::as_a_rank(a, b); }
fn f12(a: &ch13_scaling::cluster::Cluster) { let _: bool = <ch13_scaling::cluster::Cluster>::is_first(a); }
fn f13(a: &ch13_scaling::cluster::Cluster) { let _: &[(ch13_scaling::cluster::Part, ch13_scaling::cluster::Worker)] = <ch13_scaling::cluster::Cluster>::workers(a); }
fn f14<T: Send>(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<T> + Sync) { let _: anyhow::Result<Vec<T>> = <ch13_scaling::cluster::Cluster>::each::<T>(a, b); }
fn f15(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<Vec<f64>> + Sync) { let _: anyhow::Result<Vec<f64>> = <ch13_scaling::cluster::Cluster>::sum(a, b); }
fn f16<T: serde::Serialize + serde::de::DeserializeOwned + Send>(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<T> + Sync) { let _: anyhow::Result<Vec<T>> = <ch13_scaling::cluster::Cluster>::gather::<T>(a, b); }
fn f17() where ch13_scaling::cluster::Cluster: Send + Sync {  }
fn f18() { let _: &course::experiment::Experiment = &ch13_scaling::experiments::OVERLAP; }
fn f19() { let _: &course::experiment::Experiment = &ch13_scaling::experiments::GRAPH; }
fn f20() { let _: &[course::experiment::Experiment; 2] = &ch13_scaling::experiments::ALL; }
const _: () = { use ch13_scaling::group_by::Groups; };
fn f21(a: &ch13_scaling::group_by::Groups) { let _ = <ch13_scaling::group_by::Groups>::means(a); }
fn f22<'de>(_: &ch13_scaling::group_by::Groups) { fn is<'de, This>() where This: serde::Deserialize<'de> {} is::<ch13_scaling::group_by::Groups>(); }
fn f23() where ch13_scaling::group_by::Groups: Send + Sync + std::fmt::Debug + Default + serde::Serialize {  }
fn f24(a: &ch13_scaling::cluster::Cluster, b: &arrow_array::RecordBatch) { let _: anyhow::Result<ch13_scaling::group_by::Groups> = ch13_scaling::group_by::group_mean(a, b); }
fn f25(a: &gpu::Device, b: &arrow_array::RecordBatch) { let _: anyhow::Result<(ch13_scaling::group_by::Groups, usize)> = ch13_scaling::group_by::in_chunks(a, b); }
const _: () = { use ch13_scaling::kmeans::Clusters; };
fn f26(a: &ch13_scaling::kmeans::Clusters) { let _: &Vec<f32> = &a.centres; }
fn f27(a: &ch13_scaling::kmeans::Clusters) { let _: &Vec<f64> = &a.history; }
fn f28() where ch13_scaling::kmeans::Clusters: Send + Sync + std::fmt::Debug {  }
fn f29(a: &ch13_scaling::cluster::Cluster, b: &[f32], c: usize, d: usize) { let _: anyhow::Result<ch13_scaling::kmeans::Clusters> = ch13_scaling::kmeans::fit(a, b, c, d); }
fn f30() { let _: &usize = &ch13_scaling::mean::MOST_NUMBERS; }
const _: () = { use ch13_scaling::mean::Chunked; };
fn f31(a: &ch13_scaling::mean::Chunked) { let _: &usize = &a.len; }
fn f32(a: &ch13_scaling::mean::Chunked) { let _: &usize = &a.chunk; }
fn f33(a: ch13_scaling::mean::Chunked, b: &ch13_scaling::cluster::Cluster) { let _: anyhow::Result<f64> = <ch13_scaling::mean::Chunked>::mean(a, b); }
fn f34() where ch13_scaling::mean::Chunked: Send + Sync + std::fmt::Debug + Clone + Copy {  }
const _: () = { use ch13_scaling::Cluster; };
fn f35(a: Vec<ch13_scaling::cluster::Worker>) { let _: ch13_scaling::cluster::Cluster = <ch13_scaling::cluster::Cluster>::new(a); }
fn f36(a: &[gpu::Choice]) { let _: anyhow::Result<ch13_scaling::cluster::Cluster> = <ch13_scaling::cluster::Cluster>::open(a); }
fn f37() { let _: bool = <ch13_scaling::cluster::Cluster>::is_a_rank(); }
fn f38(a: &[gpu::Choice], b: impl FnOnce(&ch13_scaling::cluster::Cluster) -> anyhow::Result<()>) { let _: anyhow::Result<()> = <ch13_scaling::cluster::Cluster>::as_a_rank(a, b); }
fn f39(a: &ch13_scaling::cluster::Cluster) { let _: bool = <ch13_scaling::cluster::Cluster>::is_first(a); }
fn f40(a: &ch13_scaling::cluster::Cluster) { let _: &[(ch13_scaling::cluster::Part, ch13_scaling::cluster::Worker)] = <ch13_scaling::cluster::Cluster>::workers(a); }
fn f41<T: Send>(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<T> + Sync) { let _: anyhow::Result<Vec<T>> = <ch13_scaling::cluster::Cluster>::each::<T>(a, b); }
fn f42(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<Vec<f64>> + Sync) { let _: anyhow::Result<Vec<f64>> = <ch13_scaling::cluster::Cluster>::sum(a, b); }
fn f43<T: serde::Serialize + serde::de::DeserializeOwned + Send>(a: &ch13_scaling::cluster::Cluster, b: impl Fn(ch13_scaling::cluster::Part, &ch13_scaling::cluster::Worker) -> anyhow::Result<T> + Sync) { let _: anyhow::Result<Vec<T>> = <ch13_scaling::cluster::Cluster>::gather::<T>(a, b); }
fn f44(_: &ch13_scaling::cluster::Cluster) { fn is<This>() where This: Send {} is::<ch13_scaling::cluster::Cluster>(); }
fn f45(_: &ch13_scaling::cluster::Cluster) { fn is<This>() where This: Sync {} is::<ch13_scaling::cluster::Cluster>(); }
const _: () = { use ch13_scaling::Part; };
fn f46(a: &ch13_scaling::Part) { let _: &usize = &a.number; }
fn f47(a: &ch13_scaling::Part) { let _: &usize = &a.of; }
fn f48(a: ch13_scaling::cluster::Part, b: usize) { let _: std::ops::Range<usize> = <ch13_scaling::cluster::Part>::share(a, b); }
fn f49(_: &ch13_scaling::cluster::Part) { fn is<This>() where This: Send {} is::<ch13_scaling::cluster::Part>(); }
fn f50(_: &ch13_scaling::cluster::Part) { fn is<This>() where This: Sync {} is::<ch13_scaling::cluster::Part>(); }
fn f51(_: &ch13_scaling::cluster::Part) { fn is<This>() where This: std::fmt::Debug {} is::<ch13_scaling::cluster::Part>(); }
fn f52(_: &ch13_scaling::cluster::Part) { fn is<This>() where This: Clone {} is::<ch13_scaling::cluster::Part>(); }
fn f53(_: &ch13_scaling::cluster::Part) { fn is<This>() where This: Copy {} is::<ch13_scaling::cluster::Part>(); }
const _: () = { use ch13_scaling::Worker; };
fn f54(a: &ch13_scaling::Worker) { if let ch13_scaling::Worker::Cpu { .. } = a {} }
fn f55(a: &ch13_scaling::Worker) { if let ch13_scaling::Worker::Device { 0: b, .. } = a { let _: &gpu::Device = b; } }
fn f56(_: &ch13_scaling::cluster::Worker) { fn is<This>() where This: Send {} is::<ch13_scaling::cluster::Worker>(); }
fn f57(_: &ch13_scaling::cluster::Worker) { fn is<This>() where This: Sync {} is::<ch13_scaling::cluster::Worker>(); }
fn f58(_: &ch13_scaling::cluster::Worker) { fn is<This>() where This: std::fmt::Debug {} is::<ch13_scaling::cluster::Worker>(); }
fn f59(_: &ch13_scaling::cluster::Worker) { fn is<This>() where This: Clone {} is::<ch13_scaling::cluster::Worker>(); }
fn f60(_: &ch13_scaling::cluster::Worker) { fn is<This>() where This: std::fmt::Display {} is::<ch13_scaling::cluster::Worker>(); }
