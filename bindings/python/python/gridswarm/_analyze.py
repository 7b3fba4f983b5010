"""Folders of maps and scenarios as a table."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast

from gridswarm import _cluster, _native
from gridswarm._arguments import as_count, as_list, as_threads
from gridswarm._map_options import MapOptions, Path, reader, warn

if TYPE_CHECKING:
    import pandas
    from distributed import Client, Future

Row: TypeAlias = dict[str, Any]
Outcome: TypeAlias = tuple[list[Row], list[str]]
"""An entry's rows, and its warnings."""


def analyze(
    paths: Path | Iterable[Path],
    client: "Client | None" = None,
    *,
    algorithm: str | Iterable[str] = "auto",
    corners: str | Iterable[str] = "strict",
    sizes: int | Iterable[int] = (2, 4),
    prepare: bool | Iterable[bool] = False,
    labels: bool = False,
    no_check: bool = False,
    buckets: bool = False,
    stats: bool = False,
    repeat: int = 1,
    sample: int | None = None,
    all_formats: bool = False,
    threads: int | None = None,
    progress: bool = False,
    **map_options: Unpack[MapOptions],
) -> "pandas.DataFrame":
    """The table of `gridswarm analyze --format csv` for maps, scenarios and folders of them.

    The keywords are that command's flags; `prepare=(False, True)` runs both ways. A bad file gets
    a row that says why in the column `error`, and the rest go on.

    With a Dask `client`, each scenario or lone map is a task, and the workers must see the files
    under the same absolute paths. `threads` is then for each task, and 1 unless it is given, and
    `progress` shows Dask's bar.
    """
    import pandas

    if buckets and stats:
        raise ValueError(
            "a row is a bucket or a query, so `buckets` and `stats` do not go together"
        )
    flags = {
        "algorithm": _some(algorithm, "algorithm"),
        "corners": _some(corners, "corners"),
        "sizes": [as_count(side, "a size", 2) for side in as_list(sizes)],
        "prepare": _some(labels if prepare is False else prepare, "prepare"),
        "labels": labels,
        "no_check": no_check,
        "buckets": buckets,
        "stats": stats,
        "repeat": as_count(repeat, "repeat", 1),
        "sample": None if sample is None else as_count(sample, "sample", 1),
        "all_formats": all_formats,
    }
    repeated = map_options.keys() & {"solid_layer", "solid_property", "solid_class", "solid_tiles"}
    lists = {name: as_list(value) for name, value in map_options.items() if name in repeated}
    map_options = cast(MapOptions, {**map_options, **lists})
    words = ", ".join(f"{name}={value!r}" for name, value in {**flags, **map_options}.items())
    threads = as_threads(1 if client is not None and threads is None else threads)
    job = _Job(flags | {"flags": words}, map_options, threads, os.getcwd())

    analysis = _native.Analysis(job.settings, reader(map_options))
    entries, problems = analysis.find(as_list(paths))
    if client is None:
        outcomes = [job.run(*entry) for entry in entries]
    else:
        with _cluster.submitted(client, job.run, entries, progress) as futures:
            outcomes = [_awaited(*task) for task in zip(futures, entries, strict=True)]

    warn(message for _, messages in outcomes for message in messages)
    rows = [row for rows, _ in outcomes for row in rows]
    for file, why in problems:
        is_scenario = str(file).lower().endswith(".scen")
        rows.append(_failed(file, None, why) if is_scenario else _failed(None, file, why))
    return pandas.DataFrame(rows, columns=[*analysis.columns(), "error"])


def _some(value: Any, name: str) -> list[Any]:
    items = value.split(",") if isinstance(value, str) else as_list(value)
    if not items:
        raise ValueError(f"{name} needs at least one value")
    return [item.strip() if isinstance(item, str) else item for item in items]


@dataclass(frozen=True)
class _Job:
    settings: dict[str, Any]
    map_options: MapOptions
    threads: int
    folder: str
    """The caller's working directory, which a worker's need not be."""

    def run(self, scenario: str | None, map: str | None) -> Outcome:
        maps = reader(self.map_options)
        analysis = _native.Analysis(self.settings, maps)
        files = [file and os.path.join(self.folder, file) for file in (scenario, map)]
        try:
            values = analysis.rows(files[0], files[1], self.threads)
        except (OSError, ValueError, MemoryError) as error:
            return [_failed(scenario, map, str(error))], maps.warnings()
        columns, names = analysis.columns(), _names(scenario, map)
        return [dict(zip(columns, row, strict=True)) | names for row in values], maps.warnings()


def _awaited(future: "Future[Outcome]", entry: tuple[str | None, str | None]) -> Outcome:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return [_failed(*entry, "every worker that took this up died, perhaps out of memory")], []


def _names(scenario: str | None, map: str | None) -> Row:
    return {column: file for column, file in (("scenario", scenario), ("map", map)) if file}


def _failed(scenario: str | None, map: str | None, why: str) -> Row:
    return _names(scenario, map) | {"error": why}
