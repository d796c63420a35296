"""Makes the Rust kernel a PyTorch operator. First write its PTX, with `cargo run -- ptx`."""

import cupy
import torch

BLOCK = 256
KERNEL = cupy.RawModule(path="saxpy.ptx").get_function("saxpy")


def saxpy(a: float, x: torch.Tensor, y: torch.Tensor) -> None:
    """Adds `a * x` to `y`, in place."""
    # The kernel sees only addresses, so its whole contract is checked here.
    if x.shape != y.shape or x.device != y.device:
        raise ValueError("x and y must have the same shape, and be on the same GPU")
    if x.dtype != torch.float32 or y.dtype != torch.float32:
        raise ValueError("x and y must hold float32")
    if not x.is_contiguous() or not y.is_contiguous():
        raise ValueError("x and y must be contiguous")
    if abs(x.data_ptr() - y.data_ptr()) < x.nbytes:
        raise ValueError("x and y must not share memory")

    blocks = max(1, (x.numel() + BLOCK - 1) // BLOCK)
    x_slice = (cupy.uint64(x.data_ptr()), cupy.uint64(x.numel()))
    y_output = (cupy.uint64(y.data_ptr()), cupy.uint64(y.numel()))
    stream = torch.cuda.current_stream(x.device)
    with cupy.cuda.Device(x.device.index), cupy.cuda.Stream.from_external(stream):
        KERNEL((blocks,), (BLOCK,), (cupy.float32(a), *x_slice, *y_output))


OPERATOR = torch.library.custom_op("rust::saxpy", saxpy, mutates_args=["y"], device_types="cuda")


def main() -> None:
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.arange(1000, dtype=torch.float32, device="cuda")
        y = torch.ones_like(x)
        torch.ops.rust.saxpy(2.0, x, y)
        torch.testing.assert_close(y, 2 * x + 1, rtol=0, atol=0)
        print(y[:4])


if __name__ == "__main__":
    main()
