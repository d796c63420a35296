"""Times CuPy, PyTorch and pyarrow on the benchmarks' jobs, and prints one JSON object for each figure.

The GPU benchmarks run this if Python is there. A library that is missing is left out.
The arguments name the groups of figures that are wanted.
"""

import functools
import importlib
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
    cuda = library.cuda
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
                figure = {"name": name, "seconds": seconds_of(job, library, total), **work}
                print(json.dumps(figure), flush=True)


if __name__ == "__main__":
    main()
