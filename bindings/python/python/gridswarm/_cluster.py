"""Spreading work over a Dask cluster, which does the scheduling, retrying and progress."""

import contextlib
import functools
import math
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import NDArray

if TYPE_CHECKING:
    from distributed import Client, Future

Result = TypeVar("Result")

_RETRIES = 2
# Enough tasks to even out their times and to lose little with a worker, but each worth sending.
_TASKS_A_THREAD = 8
_LEAST_TASKS = 16
_MOST_ROWS = 100_000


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
    grid: object,
    solve: Callable[..., Result],
    arrays: Sequence[NDArray[Any]],
    arguments: Sequence[Any],
    progress: bool,
) -> list[Result]:
    """`solve(grid, *parts, *arguments)` for the parts of `arrays`, in order."""
    _check(client)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # A worker fetches a task's result once. Unlike scattered data, it can be made again if
        # every worker that held it is lost.
        shared = client.submit(pickle.loads, pickle.dumps(grid), retries=_RETRIES, pure=False)
    count, tasks = len(arrays[0]), _TASKS_A_THREAD * sum(client.nthreads().values())
    size = min(math.ceil(count / max(tasks, _LEAST_TASKS)), _MOST_ROWS)
    calls = [
        (shared, *(array[first : first + size] for array in arrays))
        for first in range(0, count, size)
    ]
    task = functools.partial(_solve_part, solve, arguments)
    with submitted(client, task, calls, progress) as futures:
        return list(client.gather(futures))


def _solve_part(solve: Callable[..., Result], arguments: Sequence[Any], *parts: Any) -> Result:
    """The arguments are bound in here, where Dask does not search them for keys and tasks."""
    return solve(*parts, *arguments)


def _check(client: object) -> None:
    import distributed

    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
