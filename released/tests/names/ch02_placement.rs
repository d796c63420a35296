fn f1() { let _: &u64 = &ch02_placement::SEED; }
fn f2() { let _: &usize = &ch02_placement::FULL_SIZE; }
fn f3() { let _: &usize = &ch02_placement::COLD_SIZE; }
fn f4() { let _: &[usize; 7] = &ch02_placement::CROSSOVER_SIZES; }
fn f5(a: usize) { let _: anyhow::Result<ndarray::Array2<f32>> = ch02_placement::random_matrix(a); }
fn f6(a: ndarray::ArrayView2<'_, f32>) { let _: f64 = ch02_placement::gram_sum_on_cpu(a); }
fn f7(a: ndarray::ArrayView2<'_, f32>) { let _: f64 = ch02_placement::exact_gram_sum(a); }
const _: () = { use ch02_placement::Gram; };
fn f8<'s>(a: &'s gpu::Stream, b: usize) { let _: anyhow::Result<ch02_placement::Gram<'s>> = <ch02_placement::Gram<'s>>::new(a, b); }
fn f9<'s>(a: &mut ch02_placement::Gram<'s>) { let _: anyhow::Result<()> = <ch02_placement::Gram<'s>>::queue_product(a); }
fn f10<'s>(a: &mut ch02_placement::Gram<'s>) { let _: anyhow::Result<f64> = <ch02_placement::Gram<'s>>::sum(a); }
fn f11(a: &mut ch02_placement::Gram<'_>, b: &ops::Cublas) { let _: anyhow::Result<f64> = <ch02_placement::Gram<'_>>::sum_with(a, b); }
fn f12<'s>(_: &ch02_placement::Gram<'s>) { fn is<'s, This>() where This: Send {} is::<ch02_placement::Gram<'s>>(); }
fn f13<'s>(_: &ch02_placement::Gram<'s>) { fn is<'s, This>() where This: Sync {} is::<ch02_placement::Gram<'s>>(); }
