"""Spreading work over a Dask cluster, which does the scheduling, retrying and progress."""

import contextlib
import functools
import math
import pickle
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from distributed import Client, Future

    from gridswarm._cells import Cells

Result = TypeVar("Result")

_RETRIES = 2
# Enough tasks to even out their times and to lose little with a worker, but each worth sending.
_TASKS_A_THREAD = 8
_LEAST_TASKS = 16
_MOST_ROWS = 100_000


class _Copy(NamedTuple):
    """A grid on a cluster, which lets go of it once nothing holds the future."""

    state: tuple[int, bytes]
    future: "Future[Any]"


_COPIES: "weakref.WeakKeyDictionary[Cells, _Copy]" = weakref.WeakKeyDictionary()


@contextlib.contextmanager
def submitted(
    client: "Client", function: Callable[..., Any], calls: Sequence[Sequence[Any]], progress: bool
) -> Iterator[list["Future[Any]"]]:
    """A future for each list of arguments. Those still pending at the end are cancelled."""
    import distributed

    _check(client)
    with warnings.catch_warnings():
        # A batch's own points are all that makes its graph large.
        warnings.filterwarnings("ignore", "Sending large graph")
        columns = zip(*calls, strict=True)
        futures = client.map(function, *columns, retries=_RETRIES, pure=False) if calls else []
    try:
        if progress and futures:
            distributed.progress(futures)
        yield futures
    finally:
        if pending := [future for future in futures if not future.done()]:
            client.cancel(pending)


def split_batch(
    client: "Client",
    grid: "Cells",
    solve: Callable[..., Result],
    arrays: Sequence[Any],
    arguments: Sequence[Any],
    progress: bool,
) -> list[Result]:
    """`solve(grid, *parts, *arguments)` for the parts of `arrays`, in order."""
    _check(client)
    shared = _on_cluster(client, grid)
    count, tasks = len(arrays[0]), _TASKS_A_THREAD * sum(client.nthreads().values())
    size = min(math.ceil(count / max(tasks, _LEAST_TASKS)), _MOST_ROWS)
    calls = [
        (shared, *(array[first : first + size] for array in arrays))
        for first in range(0, count, size)
    ]
    task = functools.partial(_solve_part, solve, arguments)
    with submitted(client, task, calls, progress) as futures:
        return list(client.gather(futures))


def _on_cluster(client: "Client", grid: "Cells") -> "Future[Any]":
    """`grid` as it is now. It is sent again only after a change, or to another cluster."""
    state = grid._native.edits(), pickle.dumps(vars(grid) | {"_native": None})
    known = _COPIES.get(grid)
    is_current = known and known.state == state and known.future.client is client
    if known and is_current and known.future.status not in ("cancelled", "error"):
        return known.future
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A worker fetches a task's result once. Unlike scattered data, it can be made again if
        # every worker that held it is lost.
        future = client.submit(pickle.loads, pickle.dumps(grid), retries=_RETRIES, pure=False)
    _COPIES[grid] = _Copy(state, future)
    return future


def _solve_part(solve: Callable[..., Result], arguments: Sequence[Any], *parts: Any) -> Result:
    """The arguments are bound in here, where Dask does not search them for keys and tasks."""
    return solve(*parts, *arguments)


def _check(client: object) -> None:
    import distributed

    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
