use anyhow::Result;
use course::{Table, grouped};
use gpu::{Device, LaunchConfig};
use ops::Shape;
use simulator::Interface;

pub fn gpu_and_kernels(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    let input = stream.clone_htod(&[1.0, 2.0, 3.0])?;
    let mut output = stream.alloc(3)?;
    // SAFETY: the output is as long as the input.
    unsafe { kernels::first::double(&stream, LaunchConfig::new(1, 32), &input, &mut output)? };
    assert_eq!(stream.clone_dtoh(&output)?, [2.0, 4.0, 6.0]);
    Ok(())
}

pub fn ops(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let numbers = stream.clone_htod(&[4.0, 1.0, 3.0, 2.0])?;
    assert_eq!(ops::sum(stream, &numbers)?, 10.0);
    assert_eq!(stream.clone_dtoh(&ops::sort(stream, &numbers)?)?, [1.0, 2.0, 3.0, 4.0]);
    let square = ops::matmul(stream, &numbers, &numbers, Shape::new(2, 2, 2))?;
    assert_eq!(stream.clone_dtoh(&square)?, [19.0, 6.0, 18.0, 7.0]);
    Ok(())
}

pub fn course() -> Result<()> {
    let mut table = Table::new(&["name", "count"]);
    table.row(&[&"µs", &grouped(1_234_567)]);
    assert_eq!(table.to_string(), "name      count\n----  ---------\nµs    1,234,567");
    assert!(course::first_mismatch(&[1.0f32], &[1.5], 0.1).is_some());
    Ok(())
}

pub fn simulator() -> Result<()> {
    let interface = Interface::parse(kernels::first::CODE.ptx)?;
    let signature = interface.kernel("double")?.signature.iter().flatten();
    let types: Vec<String> = signature.map(|parameter| parameter.rust_type()).collect();
    assert_eq!(types, ["&[f32]", "*mut f32"]);
    Ok(())
}
