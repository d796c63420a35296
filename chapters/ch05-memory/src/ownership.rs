//! Who holds device memory: watching it come and go, and lending it to another library.

use anyhow::Result;
use course::{Table, check_against_cpu, preview, section, varies};
use gpu::cudarc::driver::CudaStream;
use gpu::{Buffer, Stream, format_bytes};
use std::sync::Arc;

/// Prints the memory that is held, after each of a few steps.
pub fn watching_memory(stream: &Stream) -> Result<()> {
    section("Watching memory");
    let device = stream.device();
    let mut table = Table::new(&["after", "our buffers hold", "free"]);
    // ANCHOR: watching
    let mut look = |step: &str| -> Result<()> {
        let ours = device.allocated();
        let free = device.free_memory()?;
        table.row(&[&step, &format_bytes(ours), &format!("{} MB", free / 1_000_000)]);
        Ok(())
    };
    look("nothing yet")?;
    let a = stream.alloc_zeros::<f32>(10_000_000)?;
    look("allocating `a`")?;
    let half = a.slice(0..5_000_000)?;
    look("slicing half of `a`")?;
    let mut b = stream.alloc(half.len())?;
    stream.memcpy_dtod(&half, &mut b)?;
    look("copying that half to `b`")?;
    drop(a);
    look("dropping `a`")?;
    drop(b);
    look("dropping `b`")?;
    // ANCHOR_END: watching
    println!("{table}");
    Ok(())
}

/// Has cudarc write to one of our buffers, with no copy.
pub fn lending_a_buffer(stream: &Stream) -> Result<()> {
    section("Lending a buffer");
    let mut buffer = stream.clone_htod(&[1.0f32, 2.0, 3.0, 4.0])?;
    let address = varies(format!("{:#x}", buffer.device_ptr()));
    let len = buffer.len();
    println!("All that another library needs to know, as the CUDA Array Interface says it:");
    println!("{{'shape': ({len},), 'typestr': '<f4', 'data': ({address}, False), 'version': 3}}");
    let Some(raw) = stream.as_cudarc() else {
        println!("The rest is skipped: cudarc needs a real GPU.");
        return Ok(());
    };
    println!("before: {}", preview(&stream.clone_dtoh(&buffer)?));
    let before = stream.device().allocated();
    clear_half_with_cudarc(raw, &mut buffer)?;
    let numbers = stream.clone_dtoh(&buffer)?;
    println!("after cudarc cleared half of it: {}", preview(&numbers));
    println!("bytes in our buffers: {before} before, {} after", stream.device().allocated());
    check_against_cpu(&[0.0, 0.0, 3.0, 4.0], &numbers)
}

// ANCHOR: lend
fn clear_half_with_cudarc(stream: &Arc<CudaStream>, buffer: &mut Buffer<f32>) -> Result<()> {
    // SAFETY: the address and length are those of a live buffer on this stream's device.
    let mut theirs = unsafe { stream.upgrade_device_ptr::<f32>(buffer.device_ptr(), buffer.len()) };
    let cleared = stream.memset_zeros(&mut theirs.slice_mut(..buffer.len() / 2));
    theirs.leak(); // it was only lent: dropping it would free our memory
    Ok(cleared?)
}
// ANCHOR_END: lend
