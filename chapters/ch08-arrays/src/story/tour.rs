//! Each part of the library, on arrays small enough to read.

use anyhow::{Result, bail};
use arrays::{Array, ArrayView, standardise};
use course::{check_against_cpu, first_mismatch, section, traffic};
use gpu::{Device, DeviceId, format_bytes};
use ndarray::{ArrayD, Axis, array, s};

fn show(name: &str, array: &ArrayView) -> Result<()> {
    let gap = if array.shape().len() > 1 { "\n" } else { " " };
    println!("{name} ={gap}{}", array.to_ndarray()?);
    Ok(())
}

fn check(expected: ArrayD<f32>, found: &ArrayView) -> Result<()> {
    anyhow::ensure!(expected.shape() == found.shape(), "the shape is {:?}", found.shape());
    check_against_cpu(&expected.iter().copied().collect::<Vec<_>>(), &found.to_vec()?)
}

fn refused<T>(outcome: Result<T>) -> Result<()> {
    let Err(error) = outcome else { bail!("this should have been refused") };
    println!("This goes wrong on purpose:\nerror: {error}");
    Ok(())
}

/// 0 to 11 in three rows, on the device and on the CPU.
fn twelve(device: &Device) -> Result<(Array, ArrayD<f32>)> {
    let on_cpu = ndarray::Array::range(0.0, 12.0, 1.0).into_shape_with_order(vec![3, 4])?;
    Ok((Array::arange(device, 12)?.reshape(&[3, 4])?, on_cpu))
}

pub fn making(device: &Device) -> Result<()> {
    section("Making arrays");
    let (made, log) = device.logged(|| -> Result<_> {
        // ANCHOR: making
        let ones = Array::ones(device, &[2, 3])?;
        let counting = Array::arange(device, 5)?;
        let spaced = Array::linspace(device, 0.0, 1.0, 5)?;
        let random = Array::random(device, &[1000, 1000], 7)?;
        // ANCHOR_END: making
        Ok([ones, counting, spaced, random])
    });
    let [ones, counting, spaced, random] = made?;
    println!("making all four: {}", traffic(&log));
    show("ones", &ones.view())
        .and(show("counting", &counting.view()))
        .and(show("spaced", &spaced.view()))?;
    let (shape, bytes) = (random.shape(), format_bytes(random.num_bytes() as u64));
    println!("random has the shape {shape:?}, and takes {bytes} on {}", random.device().id());
    check(ndarray::Array::linspace(0.0, 1.0, 5).into_dyn(), &spaced.view())
}

pub fn views(device: &Device) -> Result<()> {
    section("Views");
    let (a, on_cpu) = twelve(device)?;
    let (views, log) = device.logged(|| -> Result<_> {
        // ANCHOR: views
        let turned = a.t();
        let odd_columns = a.slice_axis(1, 1..4, 2)?;
        let wide = a.view().reshape(&[2, 6])?;
        // ANCHOR_END: views
        Ok([("a", a.view()), ("turned", turned), ("odd_columns", odd_columns), ("wide", wide)])
    });
    let views = views?;
    println!("making the views: {}", traffic(&log));
    for (name, view) in &views {
        show(&format!("{name}, with strides {:?},", view.strides()), view)?;
    }
    check(on_cpu.slice(s![.., 1..4;2]).to_owned().into_dyn(), &views[2].1)
}

pub fn broadcasting(device: &Device) -> Result<()> {
    section("Broadcasting");
    // ANCHOR: broadcasting
    let column = Array::from_slice(device, &[3, 1], &[10.0, 20.0, 30.0])?;
    let row = Array::arange(device, 4)?;
    let table = (&column + &row)?;
    // ANCHOR_END: broadcasting
    show("table", &table.view())?;
    println!("stretched to [3, 4], the row has strides {:?}", row.broadcast(&[3, 4])?.strides());
    check((array![[10.0], [20.0], [30.0]] + array![0.0, 1.0, 2.0, 3.0]).into_dyn(), &table.view())?;
    refused(&table + &Array::arange(device, 3)?)
}

pub fn in_place(device: &Device) -> Result<()> {
    section("In place");
    let mut a = Array::ones(device, &[1000, 1000])?;
    let b = Array::ones(device, &[1000, 1000])?;
    let held = device.allocated();
    let report = |name: &str| {
        println!("{name:10} needed {} more", format_bytes(device.peak_allocated() - held));
        device.reset_peak();
    };
    device.reset_peak();
    // ANCHOR: in_place
    a = (&(&a + &b)? * 3.0)?;
    report("new arrays");
    a.add_in_place(&b)?;
    a.mul_number_in_place(3.0)?;
    report("in place");
    // ANCHOR_END: in_place
    check_against_cpu(&[21e6], &[a.sum()?])
}

pub fn axes(device: &Device) -> Result<()> {
    section("Sums along an axis");
    let (a, on_cpu) = twelve(device)?;
    // ANCHOR: axes
    let down = a.sum_axis(0)?;
    let along = a.mean_axis(1)?;
    let total = a.sum()?;
    // ANCHOR_END: axes
    show("a", &a.view()).and(show("down", &down.view())).and(show("along", &along.view()))?;
    println!("total = {total}");
    check(on_cpu.sum_axis(Axis(0)), &down.view())
}

pub fn sorting_and_multiplying(device: &Device) -> Result<()> {
    section("Sorting and multiplying");
    let (a, _) = twelve(device)?;
    // ANCHOR: sort_and_dot
    let jumbled = Array::from_slice(device, &[5], &[2.5, -1.0, f32::NAN, 7.0, 0.0])?;
    let sorted = jumbled.sorted()?;
    let gram = a.dot(&a.t())?;
    // ANCHOR_END: sort_and_dot
    show("sorted", &sorted.view()).and(show("gram", &gram.view()))?;
    check(
        array![[14.0, 38.0, 62.0], [38.0, 126.0, 214.0], [62.0, 214.0, 366.0]].into_dyn(),
        &gram.view(),
    )
}

pub fn generic(device: &Device) -> Result<()> {
    section("One function for both");
    // ANCHOR: generic
    let on_cpu = array![[150.0, 1.0], [160.0, 3.0], [170.0, 3.0], [200.0, 9.0]].into_dyn();
    let on_device = Array::from_ndarray(device, &on_cpu)?;
    let expected = standardise(&on_cpu)?;
    let (found, log) = device.logged(|| standardise(&on_device));
    // ANCHOR_END: generic
    let found = found?.to_ndarray()?;
    println!("{found:.3}\non the device: {}", traffic(&log));
    let [expected, found] = [expected, found].map(|array| array.into_iter().collect::<Vec<_>>());
    if let Some(mismatch) = first_mismatch(&expected, &found, 1e-6) {
        bail!("{mismatch}");
    }
    println!("ok: the CPU's array gives the same");
    Ok(())
}

pub fn fusing_by_hand(device: &Device) -> Result<()> {
    section("Fusing by hand");
    let stream = &device.default_stream();
    // ANCHOR: chain_plain
    let input = stream.clone_htod(&[1.0, 2.0, 3.0])?;
    let mut output = stream.alloc(input.len())?;
    let config = ops::each(input.len());
    // SAFETY: there is a thread, and room, for each number.
    unsafe { kernels::arrays::chain_plain(stream, config, &input, &mut output)? };
    // ANCHOR_END: chain_plain
    let found = stream.clone_dtoh(&output)?;
    println!("output = {found:?}");
    check_against_cpu(&[50.0, 200.0, 450.0], &found)
}

pub fn two_devices(device: &Device) -> Result<()> {
    section("Two devices");
    let another_gpu =
        Device::gpus().into_iter().find(|gpu| !device.is_simulator() && gpu.id() != device.id());
    let simulator = DeviceId::Sim(usize::from(device.id() != DeviceId::Sim(1)));
    let other = &another_gpu.map_or_else(|| Device::open(simulator), Ok)?;
    // ANCHOR: two_devices
    let here = Array::ones(device, &[3])?;
    let there = Array::arange(other, 3)?;
    refused(&here + &there)?;
    let sum = (&here + &there.to_device(device)?)?;
    // ANCHOR_END: two_devices
    show("after the move, sum", &sum.view())?;
    check(array![1.0, 2.0, 3.0].into_dyn(), &sum.view())
}
