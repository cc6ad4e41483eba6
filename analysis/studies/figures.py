"""The papers' figures as plain data, for the window to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from acquisition.signal import Floats


@dataclass(frozen=True)
class Series:
    name: str
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    scatter: bool = False
    y_ticks: Sequence[tuple[float, str]] = ()


@dataclass(frozen=True)
class HeatMap:
    title: str
    x_label: str
    y_label: str
    values: Floats
    """(x, y)"""
    levels: tuple[float, float]
    scale_label: str
    extent: tuple[float, float, float, float]
    """Left, bottom, width and height."""
    y_ticks: Sequence[tuple[float, str]] = field(default=())
