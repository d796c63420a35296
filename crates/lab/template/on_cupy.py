"""Runs the Rust kernel on CuPy arrays. First write its PTX, with `cargo run -- ptx`."""

import cupy

saxpy = cupy.RawModule(path="saxpy.ptx").get_function("saxpy")
x = cupy.arange(1000, dtype=cupy.float32)
y = cupy.ones_like(x)

# A slice or an output is two arguments: its address, and then its length in 64 bits.
blocks = (x.size + 255) // 256
saxpy((blocks,), (256,), (cupy.float32(2), x, cupy.uint64(x.size), y, cupy.uint64(y.size)))

cupy.testing.assert_array_equal(y, 2 * x + 1)
print(y[:4])
