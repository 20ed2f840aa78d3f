"""One look for every plot. They are drawn without pyplot, whose state all threads would share."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evalsite.errors import InputError

KINDS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
ACCENT = "#0f6b72"
COLOURS = [ACCENT, "#d55e00", "#56b4e9", "#cc79a7", "#e69f00", "#009e73", "#0072b2", "#555555"]
MARKERS = "osD^vP*X<"


def literal(text: str) -> str:
    """Between dollar signs matplotlib would read mathematics, and it hides a label after `_`."""
    text = text if len(text) <= 50 else text[:49] + "…"
    return (f" {text}" if text.startswith("_") else text).replace("$", r"\$")


def style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def draw(paint: Callable[[Axes], None], title: str, kind: str, height: float = 3.2) -> bytes:
    if kind not in KINDS:
        raise InputError(f"A plot can be {', '.join(KINDS)}, not '{kind}'.")
    figure = Figure((6.4, height), layout="constrained")
    paint(axes := figure.subplots())
    axes.set_title(title, loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[1]:
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(file := io.BytesIO(), format=kind, dpi=200)
    return file.getvalue()
