"""Times PyTorch, CuPy and pyarrow on the sweep's cases, and prints a line of JSON for each.

The argument is a folder that holds `cases.json`. The inputs are drawn as in `src/sweep/`, and the
times are taken as they are there.
"""

import importlib
import json
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

torch, cp, pa, pc, csv = map(
    importlib.import_module,
    ("torch", "cupy", "pyarrow", "pyarrow.compute", "pyarrow.csv"),
)

# Each way of doing a case, by the name of its library.
Ways = list[tuple[str, Callable[[], Any]]]
BATCH_SECONDS = 1e-3
MOST_RUNS = 200
LONG_SECONDS = 5e-3
KEY_STEP = 1_000_003
# Past this, pyarrow takes seconds over a table that the GPU's libraries already hold.
MOST_CPU_ROWS = 300_000


@dataclass
class Case:
    """One operation on one shape."""

    operation: str
    variant: str
    sides: list[int]
    folder: Path


def rand(*shape: int) -> Any:
    return torch.rand(*shape, device="cuda")


def both(job: Callable[..., Any], *tensors: Any) -> Ways:
    """For a job that reads the same in both libraries. It is given the library, and then the arrays."""
    arrays = [cp.from_dlpack(tensor) for tensor in tensors]
    return [
        ("PyTorch", lambda: job(torch, *tensors)),
        ("CuPy", lambda: job(cp, *arrays)),
    ]


def keys(spread: str, many: int, count: int) -> Any:
    fractions = rand(count).double()
    if spread == "skewed keys":
        return (many**fractions).long() - 1
    return (fractions * (min(many, 10) if spread == "few keys" else many)).long()


def product(case: Case) -> Ways:
    m, k, n = case.sides
    dtype = torch.float32 if case.operation == "f32 product" else torch.bfloat16
    a, b = (2 * rand(m, k) - 1).to(dtype), (2 * rand(k * n) - 1).to(dtype)
    b = b.view(k, n) if case.variant == "A·B" else b.view(n, k).t()
    if case.operation == "bf16 product to f32":
        return [("PyTorch", lambda: torch.mm(a, b, out_dtype=torch.float32))]
    c = torch.empty(m, n, dtype=dtype, device="cuda")
    ways: Ways = [("PyTorch", lambda: torch.mm(a, b, out=c))]
    return ways + (both(lambda _, a, b: a @ b, a, b)[1:] if dtype == torch.float32 else [])


def gram(case: Case) -> Ways:
    r = 2 * rand(*case.sides) - 1
    return both(lambda _, r, transposed: r @ transposed, r, r.t())


def add(case: Case) -> Ways:
    return both(lambda xp, a, b, c: xp.add(a, b, out=c), *(rand(*case.sides) for _ in range(3)))


def random_numbers(case: Case) -> Ways:
    x, generator = rand(*case.sides), cp.random.default_rng(1)
    y = cp.from_dlpack(x)
    return [
        ("PyTorch", x.uniform_),
        ("CuPy", lambda: generator.random(dtype=cp.float32, out=y)),
    ]


def scan(case: Case) -> Ways:
    x = keys("many keys", 100, *case.sides).int()
    return both(lambda xp, x, y: xp.cumsum(x, 0, dtype=xp.int32, out=y), x, x.clone())


def histogram(case: Case) -> Ways:
    x = keys(case.variant, 256, *case.sides).byte()
    ways = both(lambda xp, x: xp.bincount(x, minlength=256), x)
    return [*ways, ("PyTorch", lambda: torch.histc(x, 256, 0, 255))]


def sort(case: Case) -> Ways:
    return both(
        lambda xp, x: xp.sort(x),
        keys(case.variant, 1 << 24, *case.sides).float() / 3 - 1,
    )


def contiguous(view: Any) -> Ways:
    array = cp.from_dlpack(view)
    in_order = torch.contiguous_format
    return [
        ("PyTorch", lambda: view.clone(memory_format=in_order)),
        ("CuPy", lambda: array.copy(order="C")),
    ]


def stack(case: Case) -> Any:
    rows, columns = case.sides
    if not case.variant.startswith("four"):
        return rand(1, rows, columns)
    return rand(4, -(-rows // 4), columns) if rows > columns else rand(4, rows, -(-columns // 4))


def copy_of_a_view(case: Case) -> Ways:
    x = stack(case)
    return contiguous(x[:, :, ::2] if case.variant == "every other column" else x.mT)


def elementwise(case: Case) -> Ways:
    rows, columns = case.sides
    x = rand(rows, columns)
    if case.variant == "times a number":
        return both(lambda _, x: x * 5.0, x)
    shapes = {"plus a row": (1, columns), "plus a column": (rows, 1)}
    other = rand(*shapes[case.variant]) if case.variant in shapes else rand(columns, rows).t()
    return both(lambda _, x, other: x + other, x, other)


def axis_sum(case: Case) -> Ways:
    axis = 2 if case.variant == "of rows" else 1
    return both(lambda _, x: x.sum(axis), stack(case))


def softmax(case: Case) -> Ways:
    x = 8 * rand(*case.sides)
    return [("PyTorch", lambda: x.softmax(1))]


def table(case: Case) -> tuple[Any, Any]:
    rows = case.sides[0]
    spread = case.variant if case.variant.endswith("keys") else "many keys"
    values = torch.rand(rows, dtype=torch.float64, device="cuda")
    return keys(spread, -(-rows // 4), rows) * KEY_STEP, values


def on_host(**columns: Any) -> Any:
    return pa.table({name: column.cpu().numpy() for name, column in columns.items()})


def with_arrow(ways: Ways, key: Any, value: Any, job: Callable[[Any], Any]) -> Ways:
    """Adds pyarrow's way for a short table, once the others are seen to give as many rows."""
    if len(key) > MOST_CPU_ROWS:
        return ways
    host = on_host(key=key, value=value)
    if any(len(way()[0]) != len(job(host)) for _, way in ways):
        raise RuntimeError("the peers disagree")
    return [*ways, ("pyarrow", lambda: job(host))]


def rows_above(xp: Any, key: Any, value: Any, limit: float) -> tuple[Any, Any]:
    (rows,) = xp.where(value > limit)
    return key[rows], value[rows]


def filter_rows(case: Case) -> Ways:
    key, value = table(case)
    limit = 1 - float(case.variant.removesuffix("% kept")) / 100
    ways = both(lambda xp, key, value: rows_above(xp, key, value, limit), key, value)
    return with_arrow(ways, key, value, lambda host: host.filter(pc.greater(host["value"], limit)))


def torch_groups(key: Any, value: Any) -> tuple[Any, Any, Any]:
    distinct, groups, counts = torch.unique(key, return_inverse=True, return_counts=True)
    return distinct, counts, torch.bincount(groups, value) / counts


def arrow_groups(host: Any) -> Any:
    return host.group_by("key").aggregate([("value", "count"), ("value", "mean")])


def group_by(case: Case) -> Ways:
    key, value = table(case)
    return with_arrow([("PyTorch", lambda: torch_groups(key, value))], key, value, arrow_groups)


def table_sort(case: Case) -> Ways:
    key, value = table(case)
    name, by, other = ("value", value, key) if case.variant == "by value" else ("key", key, value)
    their_by, their_other = cp.from_dlpack(by), cp.from_dlpack(other)

    def by_torch() -> tuple[Any, Any]:
        in_order, rows = by.sort(stable=True)
        return in_order, other[rows]

    def by_cupy() -> tuple[Any, Any]:
        rows = their_by.argsort()
        return their_by[rows], their_other[rows]

    ways: Ways = [("PyTorch", by_torch), ("CuPy", by_cupy)]
    return with_arrow(ways, key, value, lambda host: host.sort_by(name))


def join(case: Case) -> Ways:
    key, value = table(case)
    many = 10 if case.variant == "few keys" else -(-len(key) // 4)
    their_key = torch.arange(0, many, 2, device="cuda").flip(0) * KEY_STEP
    weight = rand(len(their_key)).double()
    other = on_host(key=their_key, weight=weight)

    def by_torch() -> tuple[Any, Any, Any]:
        """As a join must, this allows for any number of matches."""
        in_order, order = their_key.sort(stable=True)
        firsts = torch.searchsorted(in_order, key)
        counts = torch.searchsorted(in_order, key, right=True) - firsts
        lefts = torch.repeat_interleave(counts)
        shifts = firsts - (counts.cumsum(0) - counts)
        rights = order[shifts[lefts] + torch.arange(len(lefts), device="cuda")]
        return key[lefts], value[lefts], weight[rights]

    def by_arrow(host: Any) -> Any:
        return host.join(other, "key", join_type="inner")

    return with_arrow([("PyTorch", by_torch)], key, value, by_arrow)


def rolling_mean(case: Case) -> Ways:
    value, window = table(case)[1], case.sides[1]
    return [
        ("PyTorch", lambda: value.unfold(0, window, 1).mean(1)),
        ("PyTorch", lambda: torch.avg_pool1d(value[None], window, 1)),
    ]


def nearest(case: Case) -> Ways:
    count, points_count, features = case.sides
    queries, points = rand(count, features), rand(points_count, features)
    norms, columns = points.square().sum(1), points.t()

    def choose(distances: Any) -> Any:
        is_centroid = case.operation == "nearest centroid"
        return distances.min(1) if is_centroid else distances.topk(8, largest=False)

    return [
        ("PyTorch", lambda: choose(torch.cdist(queries, points))),
        # This leaves out each query's own |q|², and so ranks the points without giving distances.
        ("PyTorch", lambda: choose(torch.addmm(norms, queries, columns, alpha=-2))),
    ]


def copy(case: Case) -> Ways:
    on_device = rand(*case.sides)
    host, array = on_device.cpu(), cp.from_dlpack(on_device)
    numbers, wait = host.numpy(), cp.cuda.get_current_stream().synchronize
    if case.variant == "to the host":
        return [
            ("PyTorch", lambda: host.copy_(on_device)),
            ("CuPy", lambda: array.get(out=numbers)),
        ]
    return [
        ("PyTorch", lambda: on_device.copy_(host)),
        ("CuPy", lambda: (array.set(numbers), wait())),
    ]


def query(case: Case) -> Ways:
    key, value = (column.cpu() for column in table(case))
    acero = importlib.import_module("pyarrow.acero")
    outputs = [("value", f"hash_{name}", None, name) for name in ("count", "mean")]
    steps = [
        ("table_source", acero.TableSourceNodeOptions(on_host(key=key, value=value))),
        ("filter", acero.FilterNodeOptions(pc.field("value") > 0.5)),
        ("aggregate", acero.AggregateNodeOptions(outputs, keys=["key"])),
    ]
    plan = acero.Declaration.from_sequence([acero.Declaration(*step) for step in steps])
    ways: Ways = [
        (
            "PyTorch",
            lambda: torch_groups(*rows_above(torch, key.cuda(), value.cuda(), 0.5)),
        )
    ]
    # With many keys, pyarrow is tens of times as slow as with few.
    is_hopeless = case.variant != "few keys" and len(key) > MOST_CPU_ROWS
    return ways if is_hopeless else [*ways, ("pyarrow", plan.to_table)]


def csv_file(case: Case) -> Ways:
    rows, columns = case.sides
    text = pa.py_buffer((case.folder / f"{case.variant}-{rows}-{columns}.csv").read_bytes())
    return [("pyarrow", lambda: csv.read_csv(pa.BufferReader(text)))]


OPERATIONS: dict[str, Callable[[Case], Ways]] = {
    "f32 product": product,
    "bf16 product": product,
    "bf16 product to f32": product,
    "Gram matrix": gram,
    "add": add,
    "random numbers": random_numbers,
    "sum": lambda case: both(lambda _, x: x.sum(), rand(*case.sides)),
    "scan": scan,
    "histogram": histogram,
    "sort": sort,
    "transpose": lambda case: contiguous(rand(*case.sides).t()),
    "element-wise": elementwise,
    "copy of a view": copy_of_a_view,
    "axis sum": axis_sum,
    "softmax": softmax,
    "filter": filter_rows,
    "group-by": group_by,
    "table sort": table_sort,
    "join": join,
    "rolling mean": rolling_mean,
    "nearest neighbours": nearest,
    "nearest centroid": nearest,
    "copy": copy,
    "query with upload": query,
    "CSV file": csv_file,
}


def seconds(way: Callable[[], Any], best: float) -> float:
    """By CUDA events, which count the host's work too. A way far slower than the `best` is run once."""

    def batch(runs: int) -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda.synchronize()
        start.record()
        for _ in range(runs):
            way()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3 / runs

    batch(1)
    once = batch(1)
    if once > max(5 * best, LONG_SECONDS):
        return once
    runs = int(min(max(BATCH_SECONDS / once, 1), MOST_RUNS))
    return statistics.median(batch(runs) for _ in range(3 if once > LONG_SECONDS else 9))


def main() -> None:
    torch.backends.cuda.matmul.allow_tf32 = False
    folder = Path(sys.argv[1])
    for entry in json.loads((folder / "cases.json").read_text(encoding="utf-8")):
        case = Case(entry["operation"], entry["variant"], entry["sides"], folder)
        times: dict[str, float] = {}
        for library, way in OPERATIONS[case.operation](case):
            time = seconds(way, min(times.values(), default=float("inf")))
            times[library] = min(time, times.get(library, time))
        print(json.dumps(times), flush=True)
        # Each library keeps what it has freed, and would starve the others.
        if torch.cuda.memory_reserved() + cp.get_default_memory_pool().total_bytes() > 8e9:
            torch.cuda.empty_cache()
            cp.get_default_memory_pool().free_all_blocks()


if __name__ == "__main__":
    main()
