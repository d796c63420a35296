//! It shares tiles, but works out every score, and then masks those of later tokens.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{GpuFloat, address_space, intrinsics, kernel, thread};

    /// The numbers in a query, a key or a value.
    pub const SIZE: usize = 64;
    /// The quads in one.
    const QUADS: usize = SIZE / 4;
    /// One over the root of `SIZE`.
    const SCALE: f32 = 0.125;
    /// The threads in a block, each of which has a query.
    pub const THREADS: usize = 64;
    /// The keys, or the values, in a tile.
    const KEYS: usize = 32;

    /// Four neighbouring numbers that move in one load or store.
    #[derive(Clone, Copy)]
    #[repr(C, align(16))]
    struct Quad([f32; 4]);
    type Row = [Quad; QUADS];
    type Tile = [Row; KEYS];

    /// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
    #[inline(always)]
    fn exp(x: f32) -> f32 {
        unsafe { intrinsics::fast_expf(x) }
    }

    /// The block copies `count` rows to a tile. They start at `first`, and are `step` rows apart.
    ///
    /// # Safety
    /// The rows must exist, and fit. No thread may read `tile` between the barriers round this call.
    #[inline(always)]
    unsafe fn fill(tile: *mut Tile, first: *const Row, step: usize, count: usize) {
        let thread = thread::thread_idx_x() as usize;
        let quad = thread % QUADS;
        for row in (thread / QUADS..count).step_by(THREADS / QUADS) {
            unsafe { (*tile)[row][quad] = (*first.add(row * step))[quad] };
        }
    }

    /// The dot product of a query and a key.
    #[inline(always)]
    fn dot(query: &Row, key: &Row) -> f32 {
        // Four sums, so that each multiply-add need not wait for the one before.
        let mut sums = [0.0; 4];
        for quad in 0..QUADS {
            let from_key = key[quad];
            for i in 0..4 {
                sums[i] = GpuFloat::mul_add(query[quad].0[i], from_key.0[i], sums[i]);
            }
        }
        sums[0] + sums[1] + sums[2] + sums[3]
    }

    /// Multiplies every number of a row by `factor`.
    #[inline(always)]
    fn multiply(row: &mut Row, factor: f32) {
        for quad in 0..QUADS {
            for i in 0..4 {
                row[quad].0[i] *= factor;
            }
        }
    }

    /// Adds a value, times its weight, to the accumulators.
    #[inline(always)]
    fn add_value(accumulators: &mut Row, weight: f32, value: &Row) {
        for quad in 0..QUADS {
            let from_value = value[quad];
            for i in 0..4 {
                let sum = accumulators[quad].0[i];
                accumulators[quad].0[i] = GpuFloat::mul_add(weight, from_value.0[i], sum);
            }
        }
    }

    /// Causal attention, with a thread for each query.
    ///
    /// # Safety
    /// Launch a block of `THREADS` for each head along x, and for each `THREADS` tokens along y. The
    /// buffers must be shaped as the task says, and start at multiples of 16 bytes.
    #[kernel]
    pub unsafe fn attend(
        q: &[f32],
        k: &[f32],
        v: &[f32],
        output: *mut f32,
        tokens: usize,
        key_heads: usize,
    ) {
        #[address_space(shared)]
        static mut KEY_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
        #[address_space(shared)]
        static mut VALUE_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
        let key_tile = (&raw mut KEY_TILE).cast::<Tile>();
        let value_tile = (&raw mut VALUE_TILE).cast::<Tile>();
        let queries = q.as_ptr().cast::<Row>();
        let keys = k.as_ptr().cast::<Row>();
        let values = v.as_ptr().cast::<Row>();

        let heads = thread::grid_dim_x() as usize;
        let head = thread::block_idx_x() as usize;
        let key_head = head / (heads / key_heads);
        let first_token = thread::block_idx_y() as usize * THREADS;
        let token = first_token + thread::thread_idx_x() as usize;

        // A spare thread repeats the last query, since it must stay to help with the tiles.
        let own_row = token.min(tokens - 1) * heads + head;
        let mut query = [Quad([0.0; 4]); QUADS];
        for quad in 0..QUADS {
            query[quad] = unsafe { (*queries.add(own_row))[quad] };
        }
        let mut greatest = f32::MIN;
        let mut total = 0.0;
        let mut accumulators = [Quad([0.0; 4]); QUADS];

        for first_key in (0..tokens).step_by(KEYS) {
            let count = KEYS.min(tokens - first_key);
            let first_row = first_key * key_heads + key_head;
            unsafe { fill(key_tile, keys.add(first_row), key_heads, count) };
            unsafe { fill(value_tile, values.add(first_row), key_heads, count) };
            thread::sync_threads(); // both tiles are full

            for key in 0..count {
                let mask = if first_key + key <= token { 0.0 } else { f32::NEG_INFINITY };
                let score = dot(&query, unsafe { &(*key_tile)[key] }) * SCALE + mask;
                if score > greatest {
                    let correction = exp(greatest - score);
                    multiply(&mut accumulators, correction);
                    total *= correction;
                    greatest = score;
                }
                let weight = exp(score - greatest);
                total += weight;
                add_value(&mut accumulators, weight, unsafe { &(*value_tile)[key] });
            }
            thread::sync_threads(); // everyone has finished with them
        }

        if token < tokens {
            multiply(&mut accumulators, 1.0 / total);
            for quad in 0..QUADS {
                unsafe { (*output.cast::<Row>().add(own_row))[quad] = accumulators[quad] };
            }
        }
    }
}

/// Writes the causal attention of a sequence's tokens to one another.
pub fn fused_attention(
    stream: &Stream,
    q: &Buffer<f32>,
    k: &Buffer<f32>,
    v: &Buffer<f32>,
    output: &mut Buffer<f32>,
    heads: usize,
    key_heads: usize,
) -> Result<()> {
    let tokens = q.len() / (heads * device::SIZE);
    if tokens == 0 {
        return Ok(());
    }
    let grid = (heads as u32, tokens.div_ceil(device::THREADS) as u32);
    let config = LaunchConfig::new(grid, device::THREADS as u32);
    // SAFETY: the launch is as the kernel asks, and the task promises the buffers' shapes.
    unsafe { device::attend(stream, config, q, k, v, output, tokens, key_heads) }
}
