//! What a device does, on the simulator and on a GPU alike.

use anyhow::{Context, Result};
use gpu::{Activity, Choice, Code, Device, DeviceId, Kind, LaunchConfig};
use kernels::{first, mistakes};
use std::process::ExitCode;
use testing::Suite;

fn message<T>(result: gpu::Result<T>) -> Result<String> {
    Ok(result.err().context("it should have failed")?.to_string())
}

fn main() -> ExitCode {
    let mut suite = Suite::default();
    suite.test("spellings", spellings);
    suite.on_both("views_and_copies", views_and_copies);
    suite.on_both("streams_wait_for_events", streams_wait_for_events);
    suite.on_both("a_panic_leaves_the_device_working", a_panic_leaves_the_device_working);
    suite.on_both("too_much_memory_is_refused", too_much_memory_is_refused);
    suite.on_both("a_buffer_of_another_device_is_refused", a_buffer_of_another_device_is_refused);
    suite.on_sim("only_the_part_that_a_kernel_is_given_must_be_written", |device| {
        let stream = device.default_stream();
        let (input, mut output) = (stream.clone_htod(&[1.0, 2.0])?, stream.alloc(9)?);
        for (part, expected) in [(0..2, None), (4..7, Some("nothing is written at 2"))] {
            let part = &mut output.slice_mut(part)?;
            let (result, log) = device.logged(|| unsafe {
                first::double(&stream, LaunchConfig::new(1, 4), &input, part)
            });
            assert_eq!(log.findings().next().map(|finding| &*finding.label), expected);
            result?;
        }
        Ok(())
    });
    suite.on_both("the_timer_waits", the_timer_waits);
    suite.on_gpu("what_the_driver_refuses_is_put_in_words", |gpu| {
        let load = |version, target, body| {
            message(gpu.load_module(&Code::from_ptx(&format!(
                ".version {version}\n.target {target}\n.address_size 64\n.entry k() {{ {body} }}"
            ))))
        };
        assert!(load("99.0", "sm_70", "ret;")?.contains("update the NVIDIA driver"));
        assert!(load("7.0", "sm_990", "ret;")?.contains("compute capability 99.0 or later"));
        assert!(load("7.0", "sm_70", "banana;")?.contains("line 4"));
        Ok(())
    });
    suite.run()
}

fn spellings() -> Result<()> {
    for text in ["gpu", "gpu:0", "/gpu:0", "gpu0", "cuda:0", "/device:GPU:0"] {
        assert_eq!(text.parse::<Choice>()?, Choice::Device(DeviceId::Gpu(0)));
    }
    assert_eq!(
        ("sim:1".parse::<Choice>()?, "/cpu:0".parse::<Choice>()?),
        (Choice::Device(DeviceId::Sim(1)), Choice::Cpu)
    );
    for text in ["gup", "gpu:", "gpu:-1", "gpu:x", "cpu:1", "auto:0", ""] {
        assert!(message(text.parse::<Choice>())?.starts_with(&format!("`{text}` is not a device")));
    }
    for id in [DeviceId::Gpu(99), DeviceId::Sim(99)] {
        let text = message(Device::open(id))?;
        assert!(
            text.starts_with(&format!("cannot use {id}: ")) && text.contains("sim:0 to sim:3"),
            "{text}"
        );
    }
    Ok(())
}

fn views_and_copies(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    let (input, mut output) = (stream.clone_htod(&[1.0, 2.0, 3.0, 4.0])?, stream.alloc_zeros(5)?);
    let config = LaunchConfig::new(1, 32);
    let (launched, log) = device.logged(|| unsafe {
        first::double(&stream, config, &input.slice(1..3)?, &mut output.slice_mut(2..4)?)
    });
    launched?;
    assert_eq!(log.activities, [Activity::Launch { kernel: "double".into(), config }]);
    stream.memcpy_dtod(&input.slice(3..4)?, &mut output.slice_mut(0..1)?)?;
    assert_eq!(stream.clone_dtoh(&output)?, [4.0, 0.0, 4.0, 6.0, 0.0]);
    assert_eq!(stream.clone_dtoh(&stream.clone_htod::<u8>(&[])?)?, [0u8; 0]);
    assert!(
        message(stream.memcpy_htod(&[1.0], &mut output))?
            .contains("has 5 elements and the other side 1")
    );
    assert!(message(input.slice(2..9))?.contains("2..9"));
    Ok(())
}

fn streams_wait_for_events(device: &Device) -> Result<()> {
    let (one, other, len) = (device.new_stream()?, device.new_stream()?, 20_000);
    let (input, mut middle, mut output) =
        (one.clone_htod(&vec![1.5; len])?, one.alloc(len)?, one.alloc(len)?);
    // One thread is slow enough that the second kernel would overtake it.
    unsafe { first::double_in_one_thread(&one, LaunchConfig::new(1, 1), &input, &mut middle)? };
    other.wait(&one.record_event()?)?;
    unsafe { first::double(&other, LaunchConfig::new(100, 200), &middle, &mut output)? };
    assert_eq!(other.clone_dtoh(&output)?, vec![6.0; len]);
    Ok(())
}

fn a_panic_leaves_the_device_working(device: &Device) -> Result<()> {
    let stream = device.default_stream();
    let (input, mut output) = (stream.clone_htod(&[1.0, 2.0])?, stream.alloc(2)?);
    for _ in 0..2 {
        unsafe {
            mistakes::double_unguarded(&stream, LaunchConfig::new(3, 1), &input, &mut output)?
        };
        let error = stream.synchronize().err().context("it should have panicked")?;
        assert_eq!(error.findings()[0].kind, Kind::Panic);
        for part in [
            "the len is 2 but the index is 2",
            "thread 0 of block 2",
            "kernels/device/mistakes.rs:",
            "2.0 * input[i]",
        ] {
            assert!(error.to_string().contains(part), "{error}");
        }
        unsafe {
            mistakes::double_unguarded(&stream, LaunchConfig::new(2, 1), &input, &mut output)?
        };
        assert_eq!(stream.clone_dtoh(&output)?, [2.0, 4.0]);
    }
    Ok(())
}

fn too_much_memory_is_refused(device: &Device) -> Result<()> {
    let (stream, total) = (device.default_stream(), device.properties().total_memory as usize);
    let held = stream.alloc::<f32>(1000)?;
    for len in [total / 4, total, usize::MAX] {
        assert!(
            message(stream.alloc::<f32>(len))?
                .contains(&format!("does not fit on {}, which has", device.id()))
        );
    }
    drop((held, stream.alloc::<f32>(500)?));
    assert_eq!(device.peak_allocated(), 6000);
    Ok(())
}

fn a_buffer_of_another_device_is_refused(device: &Device) -> Result<()> {
    let (stream, other) =
        (device.default_stream(), Device::open(DeviceId::Sim(1))?.default_stream());
    let (input, mut output) = (stream.clone_htod(&[1.0])?, other.alloc(1)?);
    let launch = unsafe { first::double(&other, LaunchConfig::new(1, 1), &input, &mut output) };
    assert_eq!(
        message(launch)?,
        format!("the buffer for `input` belongs to {}, and cannot be used on sim:1", device.id())
    );
    assert!(message(stream.clone_dtoh(&output))?.contains("belongs to sim:1"));
    Ok(())
}

fn the_timer_waits(device: &Device) -> Result<()> {
    let stream = device.new_stream()?;
    let (input, mut output) = (stream.alloc_zeros(20_000)?, stream.alloc(20_000)?);
    let time = stream.time(|| unsafe {
        first::double_in_one_thread(&stream, LaunchConfig::new(1, 1), &input, &mut output)
    })?;
    assert!(stream.is_idle()?);
    assert_eq!(time.is_none(), device.is_simulator(), "only a GPU's time is a time");
    Ok(())
}
