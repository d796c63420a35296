fn f1() { let _: &course::experiment::Experiment = &ch11_inference::experiments::SERVING; }
fn f2() { let _: &[course::experiment::Experiment; 1] = &ch11_inference::experiments::ALL; }
fn f3() { let _: &i32 = &ch11_inference::proto::kind::FLOAT; }
fn f4() { let _: &i32 = &ch11_inference::proto::kind::INT; }
fn f5() { let _: &i32 = &ch11_inference::proto::kind::TENSOR; }
fn f6() { let _: &i32 = &ch11_inference::proto::kind::FLOATS; }
fn f7() { let _: &i32 = &ch11_inference::proto::kind::INTS; }
fn f8() { let _: &i32 = &ch11_inference::proto::FLOAT; }
fn f9() { let _: &i32 = &ch11_inference::proto::INT64; }
fn f10(a: i32) { let _: String = ch11_inference::proto::type_name(a); }
const _: () = { use ch11_inference::proto::Model; };
fn f11(a: &ch11_inference::proto::Model) { let _: &i64 = &a.ir_version; }
fn f12(a: &ch11_inference::proto::Model) { let _: &String = &a.producer_name; }
fn f13(a: &ch11_inference::proto::Model) { let _: &Option<ch11_inference::proto::Graph> = &a.graph; }
fn f14(a: &ch11_inference::proto::Model) { let _: &Vec<ch11_inference::proto::OperatorSet> = &a.opset_import; }
fn f15() where ch11_inference::proto::Model: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::OperatorSet; };
fn f16(a: &ch11_inference::proto::OperatorSet) { let _: &String = &a.domain; }
fn f17(a: &ch11_inference::proto::OperatorSet) { let _: &i64 = &a.version; }
fn f18() where ch11_inference::proto::OperatorSet: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Graph; };
fn f19(a: &ch11_inference::proto::Graph) { let _: &Vec<ch11_inference::proto::Node> = &a.node; }
fn f20(a: &ch11_inference::proto::Graph) { let _: &String = &a.name; }
fn f21(a: &ch11_inference::proto::Graph) { let _: &Vec<ch11_inference::proto::Tensor> = &a.initializer; }
fn f22(a: &ch11_inference::proto::Graph) { let _: &Vec<ch11_inference::proto::ValueInfo> = &a.input; }
fn f23(a: &ch11_inference::proto::Graph) { let _: &Vec<ch11_inference::proto::ValueInfo> = &a.output; }
fn f24() where ch11_inference::proto::Graph: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Node; };
fn f25(a: &ch11_inference::proto::Node) { let _: &Vec<String> = &a.input; }
fn f26(a: &ch11_inference::proto::Node) { let _: &Vec<String> = &a.output; }
fn f27(a: &ch11_inference::proto::Node) { let _: &String = &a.name; }
fn f28(a: &ch11_inference::proto::Node) { let _: &String = &a.op_type; }
fn f29(a: &ch11_inference::proto::Node) { let _: &Vec<ch11_inference::proto::Attribute> = &a.attribute; }
fn f30(a: &ch11_inference::proto::Node) { let _: &String = &a.domain; }
fn f31() where ch11_inference::proto::Node: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Attribute; };
fn f32(a: &ch11_inference::proto::Attribute) { let _: &String = &a.name; }
fn f33(a: &ch11_inference::proto::Attribute) { let _: &Option<f32> = &a.f; }
fn f34(a: &ch11_inference::proto::Attribute) { let _: &Option<i64> = &a.i; }
fn f35(a: &ch11_inference::proto::Attribute) { let _: &Option<ch11_inference::proto::Tensor> = &a.t; }
fn f36(a: &ch11_inference::proto::Attribute) { let _: &Vec<f32> = &a.floats; }
fn f37(a: &ch11_inference::proto::Attribute) { let _: &Vec<i64> = &a.ints; }
fn f38(a: &ch11_inference::proto::Attribute) { let _: &i32 = &a.kind; }
fn f39(a: &ch11_inference::proto::Attribute) { let _: f32 = <ch11_inference::proto::Attribute>::f(a); }
fn f40(a: &ch11_inference::proto::Attribute) { let _: i64 = <ch11_inference::proto::Attribute>::i(a); }
fn f41() where ch11_inference::proto::Attribute: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Tensor; };
fn f42(a: &ch11_inference::proto::Tensor) { let _: &Vec<i64> = &a.dims; }
fn f43(a: &ch11_inference::proto::Tensor) { let _: &i32 = &a.data_type; }
fn f44(a: &ch11_inference::proto::Tensor) { let _: &Vec<f32> = &a.float_data; }
fn f45(a: &ch11_inference::proto::Tensor) { let _: &Vec<i64> = &a.int64_data; }
fn f46(a: &ch11_inference::proto::Tensor) { let _: &String = &a.name; }
fn f47(a: &ch11_inference::proto::Tensor) { let _: &Vec<u8> = &a.raw_data; }
fn f48(a: &ch11_inference::proto::Tensor) { let _: &Vec<ch11_inference::proto::Entry> = &a.external_data; }
fn f49() where ch11_inference::proto::Tensor: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Entry; };
fn f50(a: &ch11_inference::proto::Entry) { let _: &String = &a.key; }
fn f51(a: &ch11_inference::proto::Entry) { let _: &String = &a.value; }
fn f52() where ch11_inference::proto::Entry: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::ValueInfo; };
fn f53(a: &ch11_inference::proto::ValueInfo) { let _: &String = &a.name; }
fn f54(a: &ch11_inference::proto::ValueInfo) { let _: &Option<ch11_inference::proto::Type> = &a.kind; }
fn f56() where ch11_inference::proto::ValueInfo: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Type; };
fn f57(a: &ch11_inference::proto::Type) { let _: &Option<ch11_inference::proto::TensorType> = &a.tensor_type; }
fn f58() where ch11_inference::proto::Type: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::TensorType; };
fn f59(a: &ch11_inference::proto::TensorType) { let _: &i32 = &a.elem_type; }
fn f60(a: &ch11_inference::proto::TensorType) { let _: &Option<ch11_inference::proto::Shape> = &a.shape; }
fn f61() where ch11_inference::proto::TensorType: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Shape; };
fn f62(a: &ch11_inference::proto::Shape) { let _: &Vec<ch11_inference::proto::Dimension> = &a.dim; }
fn f63() where ch11_inference::proto::Shape: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
const _: () = { use ch11_inference::proto::Dimension; };
fn f64(a: &ch11_inference::proto::Dimension) { let _: &Option<i64> = &a.dim_value; }
fn f65(a: &ch11_inference::proto::Dimension) { let _: &Option<String> = &a.dim_param; }
fn f66(a: &ch11_inference::proto::Dimension) { let _: i64 = <ch11_inference::proto::Dimension>::dim_value(a); }
fn f67(a: &ch11_inference::proto::Dimension) { let _: &str = <ch11_inference::proto::Dimension>::dim_param(a); }
fn f68() where ch11_inference::proto::Dimension: Send + Sync + Clone + PartialEq + Default + std::fmt::Debug {  }
fn f69() { let _: &&str = &ch11_inference::runtime::INSTALL; }
const _: () = { use ch11_inference::runtime::Provider; };
fn f70(a: &ch11_inference::runtime::Provider) { if let ch11_inference::runtime::Provider::Cpu { .. } = a {} }
fn f71(a: &ch11_inference::runtime::Provider) { if let ch11_inference::runtime::Provider::Cuda { .. } = a {} }
fn f72() where ch11_inference::runtime::Provider: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + clap::ValueEnum {  }
const _: () = { use ch11_inference::runtime::Runtime; };
fn f73() { let _: anyhow::Result<Option<&'static ch11_inference::runtime::Runtime>> = <ch11_inference::runtime::Runtime>::load(); }
fn f74(a: &ch11_inference::runtime::Runtime, b: &ch11_inference::Model, c: ch11_inference::runtime::Provider) { let _: anyhow::Result<ch11_inference::runtime::RuntimeSession> = <ch11_inference::runtime::Runtime>::session(a, b, c); }
fn f75() where ch11_inference::runtime::Runtime: Send + Sync {  }
const _: () = { use ch11_inference::runtime::RuntimeSession; };
fn f76(a: &mut ch11_inference::runtime::RuntimeSession, b: &[ndarray::ArrayD<f32>]) { let _: anyhow::Result<Vec<ndarray::ArrayD<f32>>> = <ch11_inference::runtime::RuntimeSession>::run(a, b); }
fn f77(a: &mut ch11_inference::runtime::RuntimeSession) { let _: anyhow::Result<Vec<String>> = <ch11_inference::runtime::RuntimeSession>::providers_that_ran(a); }
fn f78() where ch11_inference::runtime::RuntimeSession: Send + Sync {  }
fn f79() { let _: Option<std::path::PathBuf> = ch11_inference::runtime::library(); }
fn f80(a: &str, b: f32) { let _: ch11_inference::proto::Attribute = ch11_inference::writer::float(a, b); }
fn f81(a: &str, b: i64) { let _: ch11_inference::proto::Attribute = ch11_inference::writer::int(a, b); }
fn f82(a: &str, b: &[i64]) { let _: ch11_inference::proto::Attribute = ch11_inference::writer::ints(a, b); }
fn f83(a: &ch08_arrays::Array) { let _: anyhow::Result<ch11_inference::Model> = ch11_inference::writer::matmul(a); }
fn f84(a: &ch10_ml::Scaler, b: &ch10_ml::Network) { let _: anyhow::Result<ch11_inference::Model> = ch11_inference::writer::network(a, b); }
fn f85() { let _: &u64 = &ch11_inference::MOST_BYTES; }
const _: () = { use ch11_inference::Model; };
fn f86(a: &ch11_inference::Model) { let _: &ch11_inference::proto::Graph = &a.graph; }
fn f87(a: &ch11_inference::Model) { let _: &i64 = &a.opset; }
fn f88(a: &std::path::Path) { let _: anyhow::Result<ch11_inference::Model> = <ch11_inference::Model>::open(a); }
fn f89(a: &[u8]) { let _: anyhow::Result<ch11_inference::Model> = <ch11_inference::Model>::from_bytes(a); }
fn f90(a: &ch11_inference::Model) { let _: Vec<u8> = <ch11_inference::Model>::to_bytes(a); }
fn f91(a: &ch11_inference::Model, b: &std::path::Path) { let _: anyhow::Result<()> = <ch11_inference::Model>::save(a, b); }
fn f92(a: &ch11_inference::Model) { let _: Vec<ch11_inference::Port> = <ch11_inference::Model>::inputs(a); }
fn f93(a: &ch11_inference::Model) { let _: Vec<ch11_inference::Port> = <ch11_inference::Model>::outputs(a); }
fn f94(a: ch11_inference::Model, b: &str, c: &str) { let _: ch11_inference::Model = <ch11_inference::Model>::input(a, b, c); }
fn f95(a: ch11_inference::Model, b: &str, c: &str) { let _: ch11_inference::Model = <ch11_inference::Model>::output(a, b, c); }
fn f96(a: ch11_inference::Model, b: &str, c: &ch08_arrays::Array) { let _: anyhow::Result<ch11_inference::Model> = <ch11_inference::Model>::weights(a, b, c); }
fn f97(a: ch11_inference::Model, b: &str, c: &[&str], d: &str) { let _: ch11_inference::Model = <ch11_inference::Model>::node(a, b, c, d); }
fn f98(a: ch11_inference::Model, b: &str, c: &[&str], d: &str, e: Vec<ch11_inference::proto::Attribute>) { let _: ch11_inference::Model = <ch11_inference::Model>::node_with(a, b, c, d, e); }
fn f99() where ch11_inference::Model: Send + Sync + std::fmt::Debug + Clone + Default {  }
const _: () = { use ch11_inference::Port; };
fn f100(a: &ch11_inference::Port) { let _: &String = &a.name; }
fn f101() where ch11_inference::Port: Send + Sync + std::fmt::Debug + Clone + for<'a> From<&'a ch11_inference::proto::ValueInfo> + std::fmt::Display {  }
const _: () = { use ch11_inference::Node; };
fn f102(a: &ch11_inference::Node) { let _: &i64 = &a.opset; }
fn f103(a: &ch11_inference::Node, b: &str, c: f32) { let _: anyhow::Result<f32> = <ch11_inference::Node>::float(a, b, c); }
fn f104(a: &ch11_inference::Node, b: &str, c: i64) { let _: anyhow::Result<i64> = <ch11_inference::Node>::int(a, b, c); }
fn f105(a: &ch11_inference::Node, b: &str) { let _: anyhow::Result<Option<&[i64]>> = <ch11_inference::Node>::ints(a, b); }
fn f106(a: &ch11_inference::Node, b: i64, c: (usize, Option<usize>)) { let _: anyhow::Result<usize> = <ch11_inference::Node>::axis(a, b, c); }
fn f107() where ch11_inference::Node: Send + Sync {  }
fn f108() { let _: &[ch11_inference::Operator; 16] = &ch11_inference::OPERATORS; }
const _: () = { use ch11_inference::Operator; };
fn f109(a: &ch11_inference::Operator) { let _: &&'static str = &a.name; }
fn f110(a: &ch11_inference::Operator) { let _: &std::ops::RangeInclusive<usize> = &a.inputs; }
fn f111(a: &ch11_inference::Operator) { let _: &&'static [&'static str] = &a.attributes; }
fn f112(a: &ch11_inference::Operator) { let _: &fn(&ch11_inference::Node, &[ch11_inference::Tensor]) -> anyhow::Result<ch11_inference::Tensor> = &a.run; }
fn f113() where ch11_inference::Operator: Send + Sync + Clone {  }
const _: () = { use ch11_inference::Session; };
fn f114(a: &gpu::Device, b: &ch11_inference::Model) { let _: anyhow::Result<ch11_inference::Session> = <ch11_inference::Session>::new(a, b); }
fn f115(a: &gpu::Device, b: &ch11_inference::Model, c: &[ch11_inference::Operator]) { let _: anyhow::Result<ch11_inference::Session> = <ch11_inference::Session>::with_operators(a, b, c); }
fn f116(a: &ch11_inference::Session, b: Vec<ch08_arrays::Array>) { let _: anyhow::Result<Vec<ch08_arrays::Array>> = <ch11_inference::Session>::run(a, b); }
const _: () = { use ch11_inference::Tensor; };
fn f117(a: &ch11_inference::Tensor) { if let ch11_inference::Tensor::Floats { 0: b, 1: c, .. } = a { let _: &std::rc::Rc<ch08_arrays::Array> = b;  let _: &Vec<usize> = c; } }
fn f118(a: &ch11_inference::Tensor) { if let ch11_inference::Tensor::Ints { 0: b, .. } = a { let _: &Vec<i64> = b; } }
fn f119(a: &ch11_inference::Tensor) { let _: anyhow::Result<ch08_arrays::ArrayView<'_>> = <ch11_inference::Tensor>::floats(a); }
fn f120(a: &ch11_inference::Tensor) { let _: anyhow::Result<&[i64]> = <ch11_inference::Tensor>::ints(a); }
fn f121() where ch11_inference::Tensor: Clone + From<ch08_arrays::ArrayBase<gpu::Buffer<f32>>> {  }
