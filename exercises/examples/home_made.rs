//! A safe output and a safe launch, made from nothing but a pointer and a length.

use anyhow::{Result, ensure};
use gpu::{Buffer, Device, LaunchConfig, SimOptions, Stream};

// ANCHOR: launch
/// Launches `double`, if that is sound.
fn launch_double(
    stream: &Stream,
    config: LaunchConfig,
    input: &Buffer<f32>,
    output: &mut Buffer<f32>,
) -> Result<()> {
    let len = output.len();
    let threads_along_x = u64::from(config.grid_dim.x) * u64::from(config.block_dim.x);
    ensure!(config.threads() == threads_along_x, "the launch must be along x only");
    ensure!(threads_along_x >= len as u64, "there must be a thread for each element");
    // SAFETY: the launch is along x, `len` is the buffer's own, and `&mut` keeps it from being `input`.
    unsafe { device::double_entry(stream, config, input, output, len)? };
    Ok(())
}
// ANCHOR_END: launch

fn main() -> Result<()> {
    let simulator = Device::simulator();
    simulator.set_sim_options(SimOptions::checked());
    let stream = simulator.default_stream();
    let input = stream.clone_htod(&[1.0, 2.0, 3.0])?;
    let mut output = stream.alloc(3)?;

    // ANCHOR: tries
    for config in [LaunchConfig::new(1, 4), LaunchConfig::new(1, 2), LaunchConfig::new(1, (4, 2))] {
        print!("a block of {}: ", config.block_dim);
        match launch_double(&stream, config, &input, &mut output) {
            Ok(()) => println!("{:?}", stream.clone_dtoh(&output)?),
            Err(refusal) => println!("{refusal}"),
        }
    }
    // ANCHOR_END: tries
    Ok(())
}

#[project::kernels]
mod device {
    use cuda_std::kernel;
    use owned::Output;

    // ANCHOR: kernel
    /// Whoever writes this function needs no `unsafe`.
    fn double(input: &[f32], output: Output) {
        if let Some(slot) = output.slot() {
            slot.set(2.0 * input[slot.index()]);
        }
    }

    /// # Safety
    /// As for `Output::new`.
    #[kernel]
    pub unsafe fn double_entry(input: &[f32], start: *mut f32, len: usize) {
        // SAFETY: whoever launches this has made the same promises.
        let output = unsafe { Output::new(start, len) };
        double(input, output);
    }
    // ANCHOR_END: kernel

    mod owned {
        use cuda_std::thread;

        // ANCHOR: output
        /// A list of which thread `i` owns element `i`.
        pub struct Output {
            start: *mut f32,
            len: usize,
        }

        impl Output {
            /// # Safety
            /// The launch must be along x only. `start` must point to `len` numbers that nothing
            /// else uses.
            pub unsafe fn new(start: *mut f32, len: usize) -> Self {
                Self { start, len }
            }

            /// This thread's element, if it has one.
            pub fn slot(&self) -> Option<Slot> {
                let block = thread::block_idx_x() as usize;
                let threads = thread::block_dim_x() as usize;
                let index = block * threads + thread::thread_idx_x() as usize;
                if index >= self.len {
                    return None;
                }
                // SAFETY: the index is inside the buffer.
                let element = unsafe { self.start.add(index) };
                Some(Slot { element, index })
            }
        }
        // ANCHOR_END: output

        // ANCHOR: slot
        /// The right to write one element.
        pub struct Slot {
            element: *mut f32,
            index: usize,
        }

        impl Slot {
            pub fn index(&self) -> usize {
                self.index
            }

            pub fn set(&self, value: f32) {
                // SAFETY: it is inside the buffer, and no other thread has a slot for it.
                unsafe { *self.element = value };
            }
        }
        // ANCHOR_END: slot
    }
}
