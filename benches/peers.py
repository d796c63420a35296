"""Times CuPy, PyTorch and others on the benchmarks' jobs, and prints one JSON object for each figure.

The GPU benchmarks run this if Python is there. A library that is missing is left out.
The arguments name the groups of figures that are wanted.
"""

import ctypes
import functools
import importlib
import itertools
import json
import statistics
import sys
import timeit
from collections.abc import Callable, Iterator
from typing import Any

# A figure's name, the work that it must do (such as {"bytes": 8}), and the job.
Job = tuple[str, dict[str, float], Callable[[], Any]]
# As the Rust benchmarks do: a card slows as it warms up, so a short burst would flatter a job.
BATCH_SECONDS = 0.002
TOTAL_SECONDS = 0.15
BF16_SECONDS = 2.0
SIDE = 4096
PRODUCT = {"flops": 2.0 * SIDE**3}


def check_product(a: Any, b: Any, c: Any, tolerance: float) -> None:
    """Compares the diagonal, which draws on all of both matrices, with sums made another way."""
    if float(abs((a * b.T).sum(1) - c.diagonal()).max()) > tolerance:
        raise RuntimeError("a product is wrong")


def cupy_jobs(cp: Any) -> Iterator[Job]:
    keys = cp.random.default_rng(1).random(50_000_000, dtype=cp.float32)
    if not bool((cp.diff(cp.sort(keys)) >= 0).all()):
        raise RuntimeError("CuPy's sort is not in order")
    yield "sort/CuPy", {}, lambda: cp.sort(keys)

    a, b = cp.random.default_rng(2).random((2, SIDE, SIDE), dtype=cp.float32) * 2 - 1
    check_product(a, b, a @ b, 1e-3)
    yield "ladder/CuPy", PRODUCT, lambda: a @ b


def cupy_array_jobs(cp: Any) -> Iterator[Job]:
    side = 1 << 14
    x, y = cp.random.default_rng(3).random((2, side, side), dtype=cp.float32)
    row, size = y[:1], 4 * side * side

    def chain() -> Any:
        z = 5 * x
        z = z * z
        return z + z

    if float(abs(chain()[0] - 50 * x[0] ** 2).max()) > 1e-4:
        raise RuntimeError("CuPy's chain is wrong")
    yield "fusion/CuPy,-three-kernels", {"bytes": 2 * size}, chain
    yield "single/CuPy-times-a-number", {"bytes": 2 * size}, lambda: x * 5
    yield "single/CuPy-plus-an-array", {"bytes": 3 * size}, lambda: x + y
    yield "single/CuPy-plus-a-row", {"bytes": 2 * size}, lambda: x + row
    yield "single/CuPy-column-sums", {"bytes": size}, lambda: x.sum(0)
    yield "single/CuPy-row-sums", {"bytes": size}, lambda: x.sum(1)
    yield "single/CuPy-sum", {"bytes": size}, lambda: float(x.sum())


def arrow_jobs(pa: Any) -> Iterator[Job]:
    """Acero runs the filter and the group-by together, on all cores: pyarrow's quickest way."""
    np, acero, pc = map(importlib.import_module, ("numpy", "pyarrow.acero", "pyarrow.compute"))
    random = np.random.default_rng(4)
    for keys, keys_name in ((100, "100"), (2_000_000, "2M")):
        for rows, rows_name in ((10_000_000, "10M"), (100_000_000, "100M")):
            table = pa.table(
                {"key": random.integers(keys, size=rows), "value": random.random(rows)}
            )
            outputs = [("value", f"hash_{name}", None, name) for name in ("count", "mean")]
            steps = [
                acero.Declaration("table_source", acero.TableSourceNodeOptions(table)),
                acero.Declaration("filter", acero.FilterNodeOptions(pc.field("value") > 0.5)),
                acero.Declaration("aggregate", acero.AggregateNodeOptions(outputs, keys=["key"])),
            ]
            query = acero.Declaration.from_sequence(steps).to_table
            if abs(pc.mean(query()["mean"]).as_py() - 0.75) > 0.01:
                raise RuntimeError("pyarrow's means are wrong")
            yield f"query/pyarrow-{rows_name}-rows,-{keys_name}-keys", {"bytes": 16 * rows}, query


def torch_jobs(torch: Any) -> Iterator[Job]:
    numbers = torch.randint(100, (1 << 26,), dtype=torch.int32, device="cuda")
    square = torch.rand(8192, 8192, device="cuda")
    yield "scan/PyTorch", {"bytes": 8 << 26}, lambda: numbers.cumsum(0, dtype=torch.int32)
    yield "transpose/PyTorch", {"bytes": 8 << 26}, lambda: square.t().contiguous()

    torch.backends.cuda.matmul.allow_tf32 = False
    a, b = torch.rand(2, SIDE, SIDE, device="cuda") * 2 - 1
    check_product(a, b, a @ b, 1e-3)
    yield "ladder/PyTorch", PRODUCT, lambda: a @ b
    if torch.cuda.get_device_capability() >= (8, 0):
        x, y = a.bfloat16(), b.bfloat16()
        check_product(x.float(), y.float().t(), (x @ y.t()).float(), 0.5)
        yield "bf16/PyTorch,-to-bf16", PRODUCT, lambda: x @ y.t()


def torch_learning_jobs(torch: Any) -> Iterator[Job]:
    torch.backends.cuda.matmul.allow_tf32 = False
    points, queries = torch.rand(100_000, 64, device="cuda"), torch.rand(10_000, 64, device="cuda")

    def neighbours() -> Any:
        return torch.cdist(queries, points).topk(8, largest=False)

    if abs(float(neighbours().values[0, 0] - (points - queries[0]).norm(dim=1).min())) > 1e-3:
        raise RuntimeError("PyTorch's nearest point is wrong")
    yield "knn/PyTorch,-cdist-and-topk", {"flops": 2.0 * 10_000 * 100_000 * 64}, neighbours

    x, w = torch.rand(1, 1024, 1024), torch.rand(1024, 1024, device="cuda")
    pinned_x, pinned_y = x.pin_memory(), torch.empty_like(x).pin_memory()

    def plain() -> Any:
        return (x.cuda() @ w).cpu()

    def pinned() -> Any:
        return pinned_y.copy_(pinned_x.cuda(non_blocking=True) @ w)

    for name, job in (("plain", plain), ("pinned", pinned)):
        check_product(x[0], w.cpu(), job()[0], 1e-2)
        yield f"serving/PyTorch,-{name}", {}, job


def torch_convolution_jobs(torch: Any) -> Iterator[Job]:
    """cuDNN may try its algorithms and keep the quickest, but may not use TF32."""
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    torch.set_grad_enabled(False)

    def convolution(name: str, work: dict[str, float], shape: Any, weight_shape: Any) -> Job:
        x, w = torch.rand(shape, device="cuda"), torch.rand(weight_shape, device="cuda")
        side = weight_shape[-1]
        job = functools.partial(torch.nn.functional.conv2d, x, w, padding=side // 2)
        first = (x[0, :, :side, :side] * w[0]).sum()
        if abs(float(job()[0, 0, side // 2, side // 2] / first) - 1) > 1e-4:
            raise RuntimeError("PyTorch's convolution is wrong")
        return name, work, job

    yield convolution("filter/PyTorch", {"bytes": 8 << 26}, (1, 1, 8192, 8192), (1, 1, 5, 5))
    flops = 2.0 * 64 * 28 * 28 * 128 * 128 * 9
    yield convolution("layer/PyTorch", {"flops": flops}, (64, 128, 28, 28), (128, 128, 3, 3))


def resnet_jobs(timm: Any) -> Iterator[Job]:
    torch = importlib.import_module("torch")
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    model = torch.inference_mode()(timm.create_model("resnet18").eval().cuda().forward)
    for group, batch in (("resnet-one", 1), ("resnet-batch", 64)):
        images = torch.rand(batch, 3, 224, 224, device="cuda")
        yield f"{group}/PyTorch", {}, functools.partial(model, images)


def uniform(cp: Any, seed: int, count: int) -> Any:
    """The first numbers of `ops::uniform` for that seed."""

    def mix(bits: Any) -> Any:
        bits = (bits ^ (bits >> 30)) * cp.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> 27)) * cp.uint64(0x94D049BB133111EB)
        return bits ^ (bits >> 31)

    steps = cp.arange(count, dtype=cp.uint64) * cp.uint64(0x9E3779B97F4A7C15)
    return (mix(mix(cp.array([seed], dtype=cp.uint64)) + steps) >> 40) / (1 << 24)


def sparse_matrices(cp: Any) -> Iterator[tuple[str, Any, Any]]:
    """The lengths of the rows, and the columns, of each matrix in `sparse::made_up`."""
    side = 4096
    point = cp.arange(side * side)[:, None]
    near = point + cp.array([-side, -1, 0, 1, side])
    is_in_line = (near // side == point // side) | (near % side == point % side)
    exists = (near >= 0) & (near < side * side) & is_in_line
    yield "mesh", exists.sum(1), near[exists]

    rows = 1 << 22
    power_law = 5.5 * (1 / (1 - uniform(cp, 1, rows))) ** (2 / 3)
    for name, lengths in (("even", cp.full(rows, 16)), ("power-law", power_law.astype(cp.int64))):
        ends = lengths.cumsum()
        entry = cp.arange(int(ends[-1]))
        row = cp.searchsorted(ends, entry, side="right")
        band_width = rows // lengths[row]
        within = (uniform(cp, 2, entry.size) * band_width).astype(cp.int64)
        yield name, lengths, (entry - (ends - lengths)[row]) * band_width + within


def cusparse_product(cp: Any, arrays: list[Any], algorithm: int) -> Callable[[], None]:
    """`arrays` is offsets, columns, values, x and y. As for ours, the matrix is studied only once."""
    importlib.import_module("cupy_backends.cuda.libs.cusparse")
    handle = ctypes.c_void_p(cp.cuda.device.get_cusparse_handle())
    library = ctypes.CDLL("cusparse64_12.dll" if sys.platform == "win32" else "libcusparse.so.12")

    def call(name: str, *arguments: Any) -> None:
        if status := getattr(library, f"cusparse{name}")(*arguments):
            raise RuntimeError(f"cusparse{name} gave the status {status}")

    int32, from_zero, float32, untransposed = 2, 0, 0, 0
    offsets, columns, values, x, y = (ctypes.c_void_p(array.data.ptr) for array in arrays)
    rows, entries = ctypes.c_int64(arrays[4].size), ctypes.c_int64(arrays[2].size)
    a, x_vector, y_vector = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    lists = (offsets, columns, values, int32, int32, from_zero, float32)
    call("CreateCsr", ctypes.byref(a), rows, rows, entries, *lists)
    call("CreateDnVec", ctypes.byref(x_vector), rows, x, float32)
    call("CreateDnVec", ctypes.byref(y_vector), rows, y, float32)
    one, zero = ctypes.byref(ctypes.c_float(1)), ctypes.byref(ctypes.c_float(0))
    product = (handle, untransposed, one, a, x_vector, zero, y_vector, float32, algorithm)
    size = ctypes.c_size_t()
    call("SpMV_bufferSize", *product, ctypes.byref(size))
    workspace = cp.empty(size.value + 1, dtype=cp.uint8)
    call("SpMV_preprocess", *product, ctypes.c_void_p(workspace.data.ptr))
    return lambda: call("SpMV", *product, ctypes.c_void_p(workspace.data.ptr))


def cusparse_jobs(cp: Any) -> Iterator[Job]:
    """Whichever of its two algorithms for CSR is the quicker."""
    for name, lengths, columns in sparse_matrices(cp):
        offsets = cp.concatenate([cp.zeros(1, dtype=cp.int64), lengths.cumsum()])
        values = (1 + cp.arange(columns.size) % 3).astype(cp.float32)
        x = (cp.arange(lengths.size) % 5).astype(cp.float32)
        arrays = [offsets.astype(cp.int32), columns.astype(cp.int32), values, x, cp.zeros_like(x)]
        jobs = [cusparse_product(cp, arrays, algorithm) for algorithm in (2, 3)]
        job = min(jobs, key=lambda job: seconds_of(job, cp, TOTAL_SECONDS))
        job()
        totals = cp.concatenate([cp.zeros(1), (values * x[columns]).cumsum(dtype=cp.float64)])
        if not bool((cp.diff(totals[offsets]) == arrays[4]).all()):
            raise RuntimeError("cuSPARSE's product is wrong")
        yield f"sparse-{name}/cuSPARSE", {"bytes": 8 * columns.size + 12 * lengths.size}, job


def torch_row_jobs(torch: Any) -> Iterator[Job]:
    functional = torch.nn.functional
    numbers = torch.rand(4096 * 49152, device="cuda") * 4 - 2
    work = {"bytes": 8 * numbers.numel()}
    yield "passes/PyTorch", work, functools.partial(torch.softmax, numbers.view(4096, -1), 1)
    for width in (768, 4096, 16384, 49152):
        x, (gain, bias) = numbers.view(-1, width), torch.rand(2, width, device="cuda")
        for name, job in (
            ("softmax", functools.partial(torch.softmax, x, 1)),
            ("layer-norm", functools.partial(functional.layer_norm, x, [width], gain, bias)),
            ("rms-norm", functools.partial(functional.rms_norm, x, [width], gain, 1e-5)),
        ):
            yield f"{name}/PyTorch,-{width:,}", work, job


def torch_attention_jobs(torch: Any) -> Iterator[Job]:
    """Each job runs while its backend is the only one allowed."""
    choice = importlib.import_module("torch.nn.attention")
    flash, cudnn = choice.SDPBackend.FLASH_ATTENTION, choice.SDPBackend.CUDNN_ATTENTION
    attend = torch.nn.functional.scaled_dot_product_attention
    numbers = (torch.randint(256, (3, 16384 * 2048), device="cuda") / 64 - 2).bfloat16()

    def job(name: str, backend: Any, inputs: Any, is_causal: bool) -> Iterator[Job]:
        q, k, v = inputs
        last = ((k[0, 0].float() @ q[0, 0, -1].float()) * q.shape[-1] ** -0.5).softmax(0)
        flops = (2.0 if is_causal else 4.0) * q.numel() * q.shape[2]
        run = functools.partial(attend, q, k, v, is_causal=is_causal)
        with choice.sdpa_kernel(backend):
            if float((run()[0, 0, -1] - last @ v[0, 0].float()).abs().max()) > 1e-2:
                raise RuntimeError(f"{name} is wrong")
            yield name, {"flops": flops}, run

    one = numbers[:, : 4096 * 2048].view(3, 1, 16, 4096, 128)
    yield from job("attention/PyTorch,-stored-scores", choice.SDPBackend.MATH, one.float(), False)
    yield from job("attention/PyTorch,-FlashAttention", flash, one, False)
    yield from job("attention/PyTorch,-cuDNN", cudnn, one, False)
    for peer, backend in (("flash-portable/FA2", flash), ("flash-hopper/cuDNN", cudnn)):
        for size, mask, batch in itertools.product((64, 128), ("", ",-causal"), (16, 4, 1)):
            inputs = numbers.view(3, batch, 2048 // size, 16384 // batch, size)
            name = f"{peer}-heads-of-{size},-length-{16384 // batch:,}{mask}"
            yield from job(name, backend, inputs, bool(mask))


def transformers_jobs(transformers: Any) -> Iterator[Job]:
    """`generate` on a model of SmolLM2-1.7B's shape. A figure is one token's share of its time."""
    torch = importlib.import_module("torch")
    config = transformers.LlamaConfig(
        vocab_size=49152,
        hidden_size=2048,
        intermediate_size=8192,
        num_hidden_layers=24,
        num_attention_heads=32,
        tie_word_embeddings=True,
        eos_token_id=None,
    )
    with torch.device("cuda"):
        model = transformers.LlamaForCausalLM(config).bfloat16().eval()
    tokens, prompt = 96, torch.randint(49152, (1, 202), device="cuda")
    work = {"bytes": 2 * model.num_parameters(), "shares": tokens}
    write = functools.partial(model.generate, prompt, max_new_tokens=tokens, do_sample=False)
    yield "writing/transformers", work, write
    # A static cache has it compile the model, and replay that as a graph.
    compiled = functools.partial(write, cache_implementation="static")
    yield "writing/transformers,-compiled", work, compiled


def median_seconds(
    job: Callable[[], Any], event: Callable[[], Any], elapsed: Any, total: float
) -> float:
    """By CUDA events, over batches, after a first run that is thrown away."""

    def batch(runs: int) -> float:
        start, end = event(), event()
        start.record()
        for _ in range(runs):
            job()
        end.record()
        end.synchronize()
        return float(elapsed(start, end)) / 1e3 / runs

    batch(1)
    once = batch(1)
    runs = max(1, int(BATCH_SECONDS / once))
    samples = max(11, int(total / (runs * once)))
    return statistics.median(batch(runs) for _ in range(samples))


def seconds_of(job: Callable[[], Any], library: Any, total: float) -> float:
    """By the library's CUDA events; or for pyarrow, by the host's clock."""
    if library.__name__ == "pyarrow":
        return statistics.median(timeit.repeat(job, repeat=3, number=1))
    cuda = library.cuda if library.__name__ == "cupy" else importlib.import_module("torch").cuda
    if library.__name__ == "cupy":
        return median_seconds(job, cuda.Event, cuda.get_elapsed_time, total)
    timed = functools.partial(cuda.Event, enable_timing=True)
    return median_seconds(job, timed, cuda.Event.elapsed_time, total)


def main() -> None:
    for module, jobs, groups in (
        ("cupy", cupy_jobs, {"sort", "ladder"}),
        ("cupy", cupy_array_jobs, {"fusion", "single"}),
        ("torch", torch_jobs, {"scan", "transpose", "ladder", "bf16"}),
        ("torch", torch_learning_jobs, {"knn", "serving"}),
        ("torch", torch_convolution_jobs, {"filter", "layer"}),
        ("timm", resnet_jobs, {"resnet-one", "resnet-batch"}),
        ("cupy", cusparse_jobs, {"sparse-mesh", "sparse-even", "sparse-power-law"}),
        ("torch", torch_row_jobs, {"passes", "softmax", "layer-norm", "rms-norm"}),
        ("torch", torch_attention_jobs, {"attention", "flash-portable", "flash-hopper"}),
        ("transformers", transformers_jobs, {"writing"}),
        ("pyarrow", arrow_jobs, {"query"}),
    ):
        wanted = groups.intersection(sys.argv[1:] or groups)
        if not wanted:
            continue
        try:
            library = importlib.import_module(module)
        except ImportError:
            print(f"{module} is not installed, so it is left out", file=sys.stderr)
            continue
        for name, work, job in jobs(library):
            if name.split("/")[0] in wanted:
                total = BF16_SECONDS if name.startswith("bf16") else TOTAL_SECONDS
                seconds = seconds_of(job, library, total) / work.get("shares", 1)
                figure = {"name": name, "seconds": seconds, **work}
                print(json.dumps(figure), flush=True)


if __name__ == "__main__":
    main()
