fn f1() { let _: &u64 = &ch09_dataframes::csv::MOST_BYTES; }
const _: () = { use ch09_dataframes::csv::Options; };
fn f2(a: &ch09_dataframes::csv::Options) { let _: &Option<char> = &a.delimiter; }
fn f3(a: &ch09_dataframes::csv::Options) { let _: &Option<bool> = &a.has_header; }
fn f4(a: &ch09_dataframes::csv::Options) { let _: &Option<char> = &a.decimal; }
fn f5() where ch09_dataframes::csv::Options: Send + Sync + std::fmt::Debug + Clone + Copy + Default + clap::FromArgMatches + clap::Args {  }
const _: () = { use ch09_dataframes::csv::Csv; };
fn f6(a: &ch09_dataframes::csv::Csv) { let _: &arrow_array::RecordBatch = &a.table; }
fn f7(a: &ch09_dataframes::csv::Csv) { let _: &Vec<String> = &a.notes; }
fn f8(a: &ch09_dataframes::csv::Csv) { let _: &Vec<usize> = &a.lines; }
fn f9(a: &std::path::Path, b: ch09_dataframes::csv::Options) { let _: anyhow::Result<ch09_dataframes::csv::Csv> = <ch09_dataframes::csv::Csv>::open(a, b); }
fn f10(a: &[u8], b: ch09_dataframes::csv::Options) { let _: anyhow::Result<ch09_dataframes::csv::Csv> = <ch09_dataframes::csv::Csv>::parse(a, b); }
fn f11(a: &ch09_dataframes::csv::Csv, b: &str) { let _: anyhow::Result<usize> = <ch09_dataframes::csv::Csv>::find(a, b); }
fn f12(a: &ch09_dataframes::csv::Csv, b: &str) { let _: anyhow::Result<usize> = <ch09_dataframes::csv::Csv>::find_numbers(a, b); }
fn f13() where ch09_dataframes::csv::Csv: Send + Sync {  }
fn f14() { let _: &course::experiment::Experiment = &ch09_dataframes::experiments::QUERY; }
fn f15() { let _: &[course::experiment::Experiment; 1] = &ch09_dataframes::experiments::ALL; }
const _: () = { use ch09_dataframes::Column; };
fn f16(a: &ch09_dataframes::Column) { let _: anyhow::Result<arrow_array::ArrayRef> = <ch09_dataframes::Column>::to_arrow(a); }
fn f17(a: &ch09_dataframes::Column) { let _: anyhow::Result<ch09_dataframes::Column> = <ch09_dataframes::Column>::to_uppercase(a); }
fn f18(a: &ch09_dataframes::Column, b: u32) { let _: anyhow::Result<ch09_dataframes::Column> = <ch09_dataframes::Column>::rolling_mean(a, b); }
fn f19(a: &ch09_dataframes::Column, b: &ch09_dataframes::Column, c: unsafe fn(&gpu::Stream, gpu::LaunchConfig, kernels::cells::Cells, kernels::cells::Cells, &mut gpu::Buffer<u64>, &mut gpu::Buffer<u32>) -> gpu::Result<()>) { let _: anyhow::Result<ch09_dataframes::Column> = unsafe { <ch09_dataframes::Column>::zip(a, b, c) }; }
fn f20(a: &ch09_dataframes::Column) { let _: usize = <ch09_dataframes::Column>::len(a); }
fn f21(a: &ch09_dataframes::Column) { let _: bool = <ch09_dataframes::Column>::is_empty(a); }
fn f22(a: &ch09_dataframes::Column) { let _: ch09_dataframes::Kind = <ch09_dataframes::Column>::kind(a); }
fn f23(a: &ch09_dataframes::Column) { let _: usize = <ch09_dataframes::Column>::num_bytes(a); }
fn f24(a: &ch09_dataframes::Column) { let _: &gpu::Stream = <ch09_dataframes::Column>::stream(a); }
fn f25(a: &ch09_dataframes::Column) { let _: anyhow::Result<kernels::cells::Cells> = <ch09_dataframes::Column>::number_cells(a); }
fn f26(a: &ch09_dataframes::Column) { let _: anyhow::Result<gpu::View<'_, i64>> = <ch09_dataframes::Column>::ints(a); }
fn f27(a: &ch09_dataframes::Column, b: gpu::Buffer<i64>) { let _: anyhow::Result<ch09_dataframes::Column> = <ch09_dataframes::Column>::with_ints(a, b); }
fn f28<'v>(a: &ch09_dataframes::Column, b: ch09_dataframes::Test, c: impl Into<ch09_dataframes::Value<'v>>) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Column>::compare(a, b, c); }
fn f29<'v>(a: &ch09_dataframes::Column, b: impl IntoIterator<Item: Into<ch09_dataframes::Value<'v>>>) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Column>::is_in(a, b); }
fn f30(a: &ch09_dataframes::Column) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Column>::is_null(a); }
fn f31(a: &ch09_dataframes::Column) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Column>::is_not_null(a); }
fn f32(a: &ch09_dataframes::Column) { let _: anyhow::Result<usize> = <ch09_dataframes::Column>::count(a); }
fn f33() where ch09_dataframes::Column: Send + Sync + Clone {  }
const _: () = { use ch09_dataframes::Kind; };
fn f34(a: &ch09_dataframes::Kind) { if let ch09_dataframes::Kind::Int { .. } = a {} }
fn f35(a: &ch09_dataframes::Kind) { if let ch09_dataframes::Kind::Float { .. } = a {} }
fn f36(a: &ch09_dataframes::Kind) { if let ch09_dataframes::Kind::Text { .. } = a {} }
fn f37() where ch09_dataframes::Kind: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::fmt::Display {  }
fn f38() { let _: &usize = &ch09_dataframes::MOST_ROWS; }
const _: () = { use ch09_dataframes::Value; };
fn f39<'a>(a: &ch09_dataframes::Value<'a>) { if let ch09_dataframes::Value::Int { 0: b, .. } = a { let _: &i64 = b; } }
fn f40<'a>(a: &ch09_dataframes::Value<'a>) { if let ch09_dataframes::Value::Float { 0: b, .. } = a { let _: &f64 = b; } }
fn f41<'a>(a: &ch09_dataframes::Value<'a>) { if let ch09_dataframes::Value::Text { 0: b, .. } = a { let _: &&'a str = b; } }
fn f42<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: Send {} is::<ch09_dataframes::Value<'a>>(); }
fn f43<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: Sync {} is::<ch09_dataframes::Value<'a>>(); }
fn f44<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: std::fmt::Debug {} is::<ch09_dataframes::Value<'a>>(); }
fn f45<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: Clone {} is::<ch09_dataframes::Value<'a>>(); }
fn f46<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: Copy {} is::<ch09_dataframes::Value<'a>>(); }
fn f47<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: PartialEq {} is::<ch09_dataframes::Value<'a>>(); }
fn f48(_: &ch09_dataframes::Value<'_>) { fn is<This>() where This: From<i64> {} is::<ch09_dataframes::Value<'_>>(); }
fn f49(_: &ch09_dataframes::Value<'_>) { fn is<This>() where This: From<f64> {} is::<ch09_dataframes::Value<'_>>(); }
fn f50<'a>(_: &ch09_dataframes::Value<'a>) { fn is<'a, This>() where This: From<&'a str> {} is::<ch09_dataframes::Value<'a>>(); }
const _: () = { use ch09_dataframes::Frame; };
fn f51(a: &ch09_dataframes::Frame, b: &str, c: &str) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::group_mean(a, b, c); }
fn f52(a: &ch09_dataframes::Frame, b: &str, c: ch09_dataframes::Order) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::sort_by(a, b, c); }
fn f53(a: &ch09_dataframes::Frame, b: &ch09_dataframes::Frame, c: &str, d: ch09_dataframes::Join) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::join(a, b, c, d); }
fn f54(a: &ch09_dataframes::Frame, b: usize) { let _: anyhow::Result<String> = <ch09_dataframes::Frame>::preview(a, b); }
fn f55(a: &gpu::Device, b: &arrow_array::RecordBatch) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::from_arrow(a, b); }
fn f56(a: &ch09_dataframes::Frame) { let _: anyhow::Result<arrow_array::RecordBatch> = <ch09_dataframes::Frame>::to_arrow(a); }
fn f57(a: &ch09_dataframes::Frame) { let _: usize = <ch09_dataframes::Frame>::rows(a); }
fn f58(a: &ch09_dataframes::Frame) { let _: usize = <ch09_dataframes::Frame>::num_bytes(a); }
fn f59(a: &ch09_dataframes::Frame) { let _ = <ch09_dataframes::Frame>::names(a); }
fn f60(a: &ch09_dataframes::Frame, b: &str) { let _: anyhow::Result<&ch09_dataframes::Column> = <ch09_dataframes::Frame>::column(a, b); }
fn f61(a: &ch09_dataframes::Frame, b: &[&str]) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::select(a, b); }
fn f62(a: &ch09_dataframes::Frame, b: &[&str]) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::drop_columns(a, b); }
fn f63(a: &ch09_dataframes::Frame, b: &str, c: &str) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::rename(a, b, c); }
fn f64(a: &ch09_dataframes::Frame, b: &str, c: ch09_dataframes::Column) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::with_column(a, b, c); }
fn f65(a: &ch09_dataframes::Frame, b: &ch09_dataframes::Mask) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::filter(a, b); }
fn f66(a: &ch09_dataframes::Frame, b: usize) { let _: anyhow::Result<ch09_dataframes::Frame> = <ch09_dataframes::Frame>::head(a, b); }
fn f67() where ch09_dataframes::Frame: Send + Sync + Clone {  }
const _: () = { use ch09_dataframes::Join; };
fn f68(a: &ch09_dataframes::Join) { if let ch09_dataframes::Join::Inner { .. } = a {} }
fn f69(a: &ch09_dataframes::Join) { if let ch09_dataframes::Join::Left { .. } = a {} }
fn f70() where ch09_dataframes::Join: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
const _: () = { use ch09_dataframes::Order; };
fn f71(a: &ch09_dataframes::Order) { if let ch09_dataframes::Order::Ascending { .. } = a {} }
fn f72(a: &ch09_dataframes::Order) { if let ch09_dataframes::Order::Descending { .. } = a {} }
fn f73() where ch09_dataframes::Order: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
fn f74(a: &arrow_array::RecordBatch) { let _: usize = ch09_dataframes::arrow_bytes(a); }
fn f75(a: &dyn arrow_array::Array, b: usize) { let _: serde_json::Value = ch09_dataframes::cell(a, b); }
const _: () = { use ch09_dataframes::Mask; };
fn f76(a: &ch09_dataframes::Mask, b: &ch09_dataframes::Mask) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Mask>::and(a, b); }
fn f77(a: &ch09_dataframes::Mask, b: &ch09_dataframes::Mask) { let _: anyhow::Result<ch09_dataframes::Mask> = <ch09_dataframes::Mask>::or(a, b); }
fn f78(a: &ch09_dataframes::Mask) { let _: anyhow::Result<usize> = <ch09_dataframes::Mask>::count(a); }
fn f79() where ch09_dataframes::Mask: Send + Sync {  }
const _: () = { use ch09_dataframes::Test; };
fn f80(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::Less { .. } = a {} }
fn f81(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::AtMost { .. } = a {} }
fn f82(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::Equal { .. } = a {} }
fn f83(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::NotEqual { .. } = a {} }
fn f84(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::AtLeast { .. } = a {} }
fn f85(a: &ch09_dataframes::Test) { if let ch09_dataframes::Test::Greater { .. } = a {} }
fn f86() where ch09_dataframes::Test: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
fn f87() { let _: &&[u8] = &ch09_dataframes::FLIGHTS; }
fn f88() { let _: &&[u8] = &ch09_dataframes::AIRLINES; }
