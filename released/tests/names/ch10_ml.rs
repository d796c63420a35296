fn f1() { let _: &course::experiment::Experiment = &ch10_ml::experiments::KNN; }
fn f2() { let _: &[course::experiment::Experiment; 1] = &ch10_ml::experiments::ALL; }
fn f3() { let _: &usize = &ch10_ml::kmeans::MOST_ROUNDS; }
const _: () = { use ch10_ml::kmeans::KMeans; };
fn f4(a: &ch10_ml::kmeans::KMeans) { let _: &ch08_arrays::Array = &a.centres; }
fn f5(a: &ch10_ml::kmeans::KMeans) { let _: &Vec<f64> = &a.history; }
fn f6(a: &ch08_arrays::Array, b: usize, c: u64) { let _: anyhow::Result<ch10_ml::kmeans::KMeans> = <ch10_ml::kmeans::KMeans>::fit(a, b, c); }
fn f7(a: &ch08_arrays::Array, b: ch08_arrays::Array) { let _: anyhow::Result<ch10_ml::kmeans::KMeans> = <ch10_ml::kmeans::KMeans>::fit_from(a, b); }
fn f8(a: &ch10_ml::kmeans::KMeans, b: &ch08_arrays::Array) { let _: anyhow::Result<Vec<u32>> = <ch10_ml::kmeans::KMeans>::predict(a, b); }
fn f9() where ch10_ml::kmeans::KMeans: Send + Sync {  }
fn f10(a: &[f64]) { let _: bool = ch10_ml::kmeans::has_settled(a); }
fn f11(a: &ch08_arrays::Array, b: usize, c: u64) { let _: anyhow::Result<ch08_arrays::Array> = ch10_ml::kmeans::first_centres(a, b, c); }
fn f12(a: &ch08_arrays::Array, b: &ch08_arrays::Array) { let _: anyhow::Result<(gpu::Buffer<u32>, ch08_arrays::Array)> = ch10_ml::kmeans::assign(a, b); }
fn f13(a: &ch08_arrays::Array, b: &gpu::Buffer<u32>, c: usize) { let _: anyhow::Result<gpu::Buffer<f64>> = ch10_ml::kmeans::tally(a, b, c); }
fn f14(a: &ch08_arrays::Array, b: &gpu::Buffer<f64>) { let _: anyhow::Result<ch08_arrays::Array> = ch10_ml::kmeans::move_centres(a, b); }
const _: () = { use ch10_ml::Dataset; };
fn f15(a: &ch10_ml::Dataset) { let _: &ch08_arrays::Array = &a.features; }
fn f16(a: &ch10_ml::Dataset) { let _: &Vec<u32> = &a.labels; }
fn f17(a: &ch10_ml::Dataset) { let _: &Vec<String> = &a.classes; }
fn f18(a: &gpu::Device, b: &ch09_dataframes::csv::Csv, c: &str, d: &[String]) { let _: anyhow::Result<ch10_ml::Dataset> = <ch10_ml::Dataset>::from_csv(a, b, c, d); }
fn f19(a: &ch10_ml::Dataset) { let _: usize = <ch10_ml::Dataset>::rows(a); }
fn f20(a: &ch10_ml::Dataset, b: &[u32]) { let _: anyhow::Result<ch10_ml::Dataset> = <ch10_ml::Dataset>::take(a, b); }
fn f21(a: &ch10_ml::Dataset, b: u64) { let _: anyhow::Result<(ch10_ml::Dataset, ch10_ml::Dataset)> = <ch10_ml::Dataset>::split(a, b); }
fn f22() where ch10_ml::Dataset: Send + Sync {  }
fn f23() { let _: &usize = &ch10_ml::MOST_CLASSES; }
const _: () = { use ch10_ml::KMeans; };
fn f24(a: &ch10_ml::KMeans) { let _: &ch08_arrays::Array = &a.centres; }
fn f25(a: &ch10_ml::KMeans) { let _: &Vec<f64> = &a.history; }
fn f26(a: &ch08_arrays::Array, b: usize, c: u64) { let _: anyhow::Result<ch10_ml::kmeans::KMeans> = <ch10_ml::kmeans::KMeans>::fit(a, b, c); }
fn f27(a: &ch08_arrays::Array, b: ch08_arrays::Array) { let _: anyhow::Result<ch10_ml::kmeans::KMeans> = <ch10_ml::kmeans::KMeans>::fit_from(a, b); }
fn f28(a: &ch10_ml::kmeans::KMeans, b: &ch08_arrays::Array) { let _: anyhow::Result<Vec<u32>> = <ch10_ml::kmeans::KMeans>::predict(a, b); }
fn f29(_: &ch10_ml::kmeans::KMeans) { fn is<This>() where This: Send {} is::<ch10_ml::kmeans::KMeans>(); }
fn f30(_: &ch10_ml::kmeans::KMeans) { fn is<This>() where This: Sync {} is::<ch10_ml::kmeans::KMeans>(); }
const _: () = { use ch10_ml::Index; };
fn f31(a: &ch08_arrays::Array) { let _: anyhow::Result<ch10_ml::Index> = <ch10_ml::Index>::new(a); }
fn f32(a: &ch10_ml::Index, b: &ch08_arrays::Array, c: usize) { let _: anyhow::Result<gpu::Buffer<u64>> = <ch10_ml::Index>::search(a, b, c); }
fn f33(a: &ch10_ml::Index, b: &ch08_arrays::Array, c: usize) { let _: anyhow::Result<gpu::Buffer<u64>> = <ch10_ml::Index>::search_plainly(a, b, c); }
fn f34(a: &ch10_ml::Index, b: &gpu::Buffer<u64>) { let _: anyhow::Result<Vec<(f32, u32)>> = <ch10_ml::Index>::fetch(a, b); }
fn f35() where ch10_ml::Index: Send + Sync {  }
const _: () = { use ch10_ml::Knn; };
fn f36(a: &ch10_ml::Dataset, b: usize) { let _: anyhow::Result<ch10_ml::Knn> = <ch10_ml::Knn>::fit(a, b); }
fn f37() where ch10_ml::Knn: Send + Sync + ch10_ml::Classifier {  }
fn f38() { let _: &usize = &ch10_ml::MOST_NEIGHBOURS; }
const _: () = { use ch10_ml::Layer; };
fn f39(a: &ch10_ml::Layer) { let _: &ch08_arrays::Array = &a.weights; }
fn f40(a: &ch10_ml::Layer) { let _: &ch08_arrays::Array = &a.bias; }
fn f41() where ch10_ml::Layer: Send + Sync {  }
const _: () = { use ch10_ml::Network; };
fn f42(a: &ch10_ml::Network) { let _: &ch10_ml::Layer = &a.hidden; }
fn f43(a: &ch10_ml::Network) { let _: &ch10_ml::Layer = &a.output; }
fn f44(a: &gpu::Device, b: [usize; 3], c: u64) { let _: anyhow::Result<ch10_ml::Network> = <ch10_ml::Network>::new(a, b, c); }
fn f45(a: &ch10_ml::Network, b: &ch08_arrays::ArrayView<'_>) { let _: anyhow::Result<(ch08_arrays::Array, ch08_arrays::Array)> = <ch10_ml::Network>::forward(a, b); }
fn f46(a: &ch10_ml::Network, b: &ch08_arrays::ArrayView<'_>, c: &impl gpu::DeviceSlice<u32>) { let _: anyhow::Result<(ch08_arrays::Array, ch10_ml::Network)> = <ch10_ml::Network>::gradient(a, b, c); }
fn f47(a: &ch10_ml::Dataset, b: ch10_ml::Training, c: impl FnMut(f64)) { let _: anyhow::Result<ch10_ml::Network> = <ch10_ml::Network>::fit(a, b, c); }
fn f48() where ch10_ml::Network: Send + Sync + ch10_ml::Classifier {  }
const _: () = { use ch10_ml::Training; };
fn f49(a: &ch10_ml::Training) { let _: &usize = &a.hidden; }
fn f50(a: &ch10_ml::Training) { let _: &usize = &a.epochs; }
fn f51(a: &ch10_ml::Training) { let _: &usize = &a.batch; }
fn f52(a: &ch10_ml::Training) { let _: &f32 = &a.rate; }
fn f53(a: &ch10_ml::Training) { let _: &u64 = &a.seed; }
fn f54() where ch10_ml::Training: Send + Sync + std::fmt::Debug + Clone + Copy + Default {  }
fn f55(a: &ch08_arrays::ArrayView<'_>) { let _: anyhow::Result<ch08_arrays::Array> = ch10_ml::softmax(a); }
const _: () = { use ch10_ml::Scaler; };
fn f56(a: &ch10_ml::Scaler) { let _: &ch08_arrays::Array = &a.mean; }
fn f57(a: &ch10_ml::Scaler) { let _: &ch08_arrays::Array = &a.scale; }
fn f58(a: &ch08_arrays::Array) { let _: anyhow::Result<ch10_ml::Scaler> = <ch10_ml::Scaler>::fit(a); }
fn f59(a: &ch10_ml::Scaler, b: &ch10_ml::Dataset) { let _: anyhow::Result<ch10_ml::Dataset> = <ch10_ml::Scaler>::transform(a, b); }
fn f60() where ch10_ml::Scaler: Send + Sync {  }
const _: () = { use ch10_ml::Classifier; };
fn f61<This: ch10_ml::Classifier>(a: &This, b: &ch08_arrays::Array) { let _: anyhow::Result<Vec<u32>> = <This as ch10_ml::Classifier>::predict(a, b); }
fn f62<This: ch10_ml::Classifier>(a: &This, b: &ch10_ml::Dataset) { let _: anyhow::Result<f64> = <This as ch10_ml::Classifier>::score(a, b); }
const _: () = { use ch10_ml::Confusion; };
fn f63(a: &[u32], b: &[u32]) { let _: ch10_ml::Confusion = <ch10_ml::Confusion>::new(a, b); }
fn f64(a: &ch10_ml::Confusion, b: u32, c: u32) { let _: usize = <ch10_ml::Confusion>::count(a, b, c); }
fn f65(a: &ch10_ml::Confusion, b: &[String], c: &[String]) { let _: course::Table = <ch10_ml::Confusion>::table(a, b, c); }
fn f66() where ch10_ml::Confusion: Send + Sync {  }
fn f67(a: &gpu::Device) { let _: anyhow::Result<ch10_ml::Dataset> = ch10_ml::digits(a); }
