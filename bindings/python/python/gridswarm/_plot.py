"""Pictures of a grid: in matplotlib, and for a notebook without it."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridswarm import _native
from gridswarm._cells import Cells
from gridswarm._crowd import Simulation
from gridswarm._measures import Allocation, ChokePoint, Field, Territories
from gridswarm._routes import Route

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Overlay: TypeAlias = (
    Route
    | ChokePoint
    | Field
    | Allocation
    | Territories
    | Simulation
    | NDArray[Any]
    | Sequence["Overlay"]
)

_LIGHT, _HEAVY, _SOLID = np.array([(243, 239, 224), (140, 112, 62), (58, 60, 68)], np.float32)
_ROUTES = ["#d1342f", "#1f66c1", "#12936a", "#8e3fc2", "#e08a00", "#d6409f", "#0e9db5"]
_GATE = "#0b57d0"
_THUMBNAIL_SIDE = 512


def _terrain(cost: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Solid cells are dark, and open ones browner the more they weigh."""
    is_open = np.isfinite(cost)
    depth = np.log1p(cost, where=is_open, out=np.zeros_like(cost))
    least, most = depth.min(where=is_open, initial=np.inf), depth.max(initial=0)
    share = np.clip((depth - least) / (most - least), 0, 1) if least < most else depth * 0
    ground = _LIGHT + share[..., None] * (_HEAVY - _LIGHT)
    return np.asarray(np.where(is_open[..., None], ground, _SOLID), np.uint8)


def thumbnail(grid: Cells) -> bytes | None:
    if 0 in grid.shape:
        return None
    pixels, side = _terrain(grid.cost), max(grid.shape)
    shrink, scale = math.ceil(side / _THUMBNAIL_SIDE), min(max(_THUMBNAIL_SIDE // side, 1), 24)
    for axis, length in enumerate(grid.shape):
        # The mean, so that thin walls fade and do not vanish.
        firsts = np.arange(0, length, shrink)
        counts = np.expand_dims(np.diff(firsts, append=length), (1 - axis, 2))
        means = np.add.reduceat(pixels, firsts, axis, dtype=np.uint32) // counts
        pixels = means.astype(np.uint8).repeat(scale, axis)
    return _native.encode_png(np.ascontiguousarray(pixels).reshape(len(pixels), -1))


def plot(grid: Cells, overlays: Iterable[Overlay], ax: "Axes | None", label: str | None) -> "Axes":
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    cost, overlays = grid.cost, list(_flattened(overlays))
    # Smoothed ground would show as a fringe round the cells that an array covers.
    has_array = any(
        isinstance(each, Field | Allocation | Territories | np.ndarray) for each in overlays
    )
    ax.imshow(_terrain(cost), interpolation="nearest" if has_array else None)
    ax.set(xlabel="column", ylabel="row", autoscale_on=False)
    routes: list[Route] = []
    gates: list[ChokePoint] = []
    for overlay in overlays:
        match overlay:
            case Route():
                routes.append(overlay)
            case ChokePoint():
                gates.append(overlay)
            case Field():
                _values(ax, overlay.cost, cost, label or "cost", "plasma_r")
            case np.ndarray():
                _values(ax, overlay, cost, label, None)
            case Allocation():
                _labels(ax, overlay.labels)
            case Territories():
                _territories(ax, overlay)
            case Simulation():
                _crowd(ax, overlay)
            case _:
                raise TypeError(f"{type(overlay).__name__} cannot be drawn on a grid")
    _routes(ax, [route for route in routes if len(route.waypoints)])
    for rank, gate in enumerate(gates, 1):
        rows, columns = np.transpose(gate.ends)
        ax.plot(columns, rows, color=_GATE, linewidth=3, marker="o", markersize=2)
        _label(ax, str(rank), gate.place)
    height, width = grid.cell_size or (1, 1)
    ax.set_aspect(height / width)
    return ax


def _flattened(overlays: Iterable[Any]) -> Iterable[Any]:
    for overlay in overlays:
        if isinstance(overlay, Sequence) and not isinstance(overlay, ChokePoint | str):
            yield from _flattened(overlay)
        else:
            yield overlay


def _values(
    ax: "Axes", values: NDArray[Any], cost: NDArray[Any], label: str | None, colours: str | None
) -> None:
    if values.shape != cost.shape:
        raise ValueError(f"an array of shape {values.shape} is not of the grid's, {cost.shape}")
    hidden = ~np.isfinite(values) | np.isinf(cost)
    image = ax.imshow(np.ma.masked_array(values, hidden), cmap=colours, interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label=label)


def _labels(ax: "Axes", labels: NDArray[np.int32]) -> None:
    shown = np.ma.masked_array(labels % 10, labels < 0)
    ax.imshow(shown, cmap="tab10", vmin=-0.5, vmax=9.5, alpha=0.7, interpolation="nearest")


def _territories(ax: "Axes", territories: Territories) -> None:
    _labels(ax, territories.labels)
    ax.scatter(*territories.bases.T[::-1], color="white", edgecolors="black")
    for number, base in enumerate(territories.bases):
        _label(ax, f"base {number}", base)


def _routes(ax: "Axes", routes: list[Route]) -> None:
    from matplotlib.collections import LineCollection
    from matplotlib.patheffects import withStroke

    if not routes:
        return
    colours = [_ROUTES[index % len(_ROUTES)] for index in range(len(routes))]
    walks, walk_colours, links = [], [], []
    for route, colour in zip(routes, colours, strict=True):
        line = route.waypoints[:, ::-1]
        walks += np.split(line, [hop + 1 for hop in route.hops])
        walk_colours += [colour] * (len(route.hops) + 1)
        links += [line[hop : hop + 2] for hop in route.hops]
    # A white edge keeps a line visible on ground of its own colour.
    edge = withStroke(linewidth=3.2, foreground="white")
    ax.add_collection(LineCollection(walks, colors=walk_colours, path_effects=[edge]))
    ax.add_collection(LineCollection(links, colors="black", linestyles=":"))
    starts, ends = np.array([route.waypoints[[0, -1], ::-1] for route in routes]).swapaxes(0, 1)
    ax.scatter(*starts.T, color=colours, edgecolors="white", zorder=3)
    ax.scatter(*ends.T, color="white", edgecolors=colours, linewidths=1.5, zorder=3)


def _crowd(ax: "Axes", crowd: Simulation) -> None:
    from matplotlib.collections import LineCollection, PatchCollection
    from matplotlib.patches import Circle

    trails = crowd.positions[..., ::-1].swapaxes(0, 1)
    ax.add_collection(LineCollection(list(trails), colors=_ROUTES[1], linewidths=0.5, alpha=0.4))
    ends = zip(trails[:, -1], crowd.radius, crowd.states[-1], strict=True)
    discs = [Circle(end, radius) for end, radius, state in ends if state != "removed"]
    ax.add_collection(PatchCollection(discs, facecolors=_ROUTES[1], zorder=3))


def _label(ax: "Axes", text: str, point: Any) -> None:
    plate = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ax.annotate(text, (point[1], point[0]), (5, 5), textcoords="offset points", bbox=plate)
