const _: () = { use ops::Cublas; };
fn f1(a: &gpu::Stream) { let _: Result<ops::Cublas, String> = <ops::Cublas>::new(a); }
fn f2<T: ops::CublasInput>(a: &ops::Cublas, b: &gpu::Buffer<T>, c: &gpu::Buffer<T>, d: &mut gpu::Buffer<f32>, e: ops::Shape) { let _: gpu::Result<()> = <ops::Cublas>::matmul_into::<T>(a, b, c, d, e); }
const _: () = { use ops::CublasInput; };
fn f3<This: ops::CublasInput>() { let _ = This::TYPE; }
fn f4(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>, c: &impl gpu::DeviceSlice<f32>, d: &mut impl gpu::DeviceSliceMut<f32>) { let _: gpu::Result<()> = ops::add_into(a, b, c, d); }
fn f5(a: &gpu::Stream, b: u64, c: &mut impl gpu::DeviceSliceMut<f32>) { let _: gpu::Result<()> = ops::fill_uniform(a, b, c); }
fn f6(a: &gpu::Stream, b: u64, c: usize) { let _: gpu::Result<gpu::Buffer<f32>> = ops::random_uniform(a, b, c); }
const _: () = { use ops::bf16; };
const _: () = { use ops::f16; };
const _: () = { use ops::uniform; };
const _: () = { use ops::Shape; };
fn f7(a: &ops::Shape) { let _: &usize = &a.m; }
fn f8(a: &ops::Shape) { let _: &usize = &a.k; }
fn f9(a: &ops::Shape) { let _: &usize = &a.n; }
fn f10(a: &ops::Shape) { let _: &bool = &a.b_transposed; }
fn f11(a: usize, b: usize, c: usize) { let _: ops::Shape = <ops::Shape>::new(a, b, c); }
fn f12(a: ops::Shape) { let _: ops::Shape = <ops::Shape>::with_b_transposed(a); }
fn f13(a: ops::Shape) { let _: f64 = <ops::Shape>::flops(a); }
fn f14() where ops::Shape: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
fn f15(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>, c: &mut impl gpu::DeviceSliceMut<f32>, d: (usize, usize)) { let _: gpu::Result<()> = ops::gram_into(a, b, c, d); }
fn f16(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>, c: &impl gpu::DeviceSlice<f32>, d: ops::Shape) { let _: gpu::Result<gpu::Buffer<f32>> = ops::matmul(a, b, c, d); }
fn f17(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>, c: &impl gpu::DeviceSlice<f32>, d: &mut impl gpu::DeviceSliceMut<f32>, e: ops::Shape) { let _: gpu::Result<()> = ops::matmul_into(a, b, c, d, e); }
const _: () = { use ops::Summer; };
fn f18(a: &gpu::Stream) { let _: gpu::Result<ops::Summer> = <ops::Summer>::new(a); }
fn f19(a: &mut ops::Summer, b: &impl gpu::DeviceSlice<f32>, c: &mut impl gpu::DeviceSliceMut<f64>) { let _: gpu::Result<()> = <ops::Summer>::sum_into(a, b, c); }
fn f20() where ops::Summer: Send + Sync {  }
fn f21(a: &gpu::Stream, b: &impl gpu::DeviceSlice<u8>, c: &mut impl gpu::DeviceSliceMut<u32>) { let _: gpu::Result<()> = ops::histogram_into(a, b, c); }
fn f22(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>) { let _: gpu::Result<f64> = ops::sum(a, b); }
const _: () = { use ops::Scanner; };
fn f23(a: &gpu::Stream, b: usize) { let _: gpu::Result<ops::Scanner> = <ops::Scanner>::new(a, b); }
fn f24(a: &mut ops::Scanner, b: &impl gpu::DeviceSlice<u32>, c: &mut impl gpu::DeviceSliceMut<u32>) { let _: gpu::Result<()> = <ops::Scanner>::scan_into(a, b, c); }
fn f25() where ops::Scanner: Send + Sync {  }
fn f26(a: &gpu::Stream, b: &impl gpu::DeviceSlice<u32>) { let _: gpu::Result<gpu::Buffer<u32>> = ops::exclusive_scan(a, b); }
const _: () = { use ops::Sorter; };
fn f27(a: &gpu::Stream, b: usize) { let _: gpu::Result<ops::Sorter> = <ops::Sorter>::new(a, b); }
fn f28(a: &mut ops::Sorter, b: &impl gpu::DeviceSlice<f32>, c: &mut impl gpu::DeviceSliceMut<f32>) { let _: gpu::Result<()> = <ops::Sorter>::sort_into(a, b, c); }
fn f29() where ops::Sorter: Send + Sync {  }
fn f30(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>) { let _: gpu::Result<gpu::Buffer<f32>> = ops::sort(a, b); }
const _: () = { use ops::TensorKernel; };
fn f31(a: &ops::TensorKernel) { if let ops::TensorKernel::AnyShape { .. } = a {} }
fn f32(a: &ops::TensorKernel) { if let ops::TensorKernel::Pipelined { .. } = a {} }
fn f33(a: &ops::TensorKernel) { if let ops::TensorKernel::Hopper { .. } = a {} }
fn f34(a: ops::TensorKernel, b: &gpu::Stream, c: &impl gpu::DeviceSlice<ops::bf16>, d: &impl gpu::DeviceSlice<ops::bf16>, e: &mut impl gpu::DeviceSliceMut<f32>, f: ops::Shape) { let _: gpu::Result<()> = <ops::TensorKernel>::matmul_into(a, b, c, d, e, f); }
fn f35() where ops::TensorKernel: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
fn f36(a: &gpu::Stream, b: &impl gpu::DeviceSlice<ops::bf16>, c: &impl gpu::DeviceSlice<ops::bf16>, d: &mut impl gpu::DeviceSliceMut<f32>, e: ops::Shape) { let _: gpu::Result<()> = ops::matmul_bf16_into(a, b, c, d, e); }
fn f37(a: &gpu::Stream, b: &impl gpu::DeviceSlice<f32>, c: &mut impl gpu::DeviceSliceMut<f32>, d: (usize, usize)) { let _: gpu::Result<()> = ops::transpose_into(a, b, c, d); }
fn f38(a: &gpu::Stream, b: usize, c: u32) { let _: gpu::LaunchConfig = ops::filling(a, b, c); }
fn f39(a: usize, b: usize, c: u32) { let _: gpu::LaunchConfig = ops::covering(a, b, c); }
fn f40(a: usize) { let _: gpu::LaunchConfig = ops::each(a); }
