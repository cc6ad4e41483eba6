"""The papers' figures as plain data, for the window to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from acquisition.signal import Floats

Mark = tuple[float, str]
"""A place on an axis, and its name."""


@dataclass(frozen=True)
class Series:
    name: str
    x: Floats
    y: Floats
    phase: str = ""
    """Gives it that phase's colour."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    style: Literal["points", "scatter", "curves", "orbit"] = "points"
    x_ticks: Sequence[Mark] = ()
    marks: Sequence[Mark] = ()
    least_height: float = 0.0
    """So that scatter of no consequence is not magnified into a trend."""
    y_ticks: Sequence[Mark] = ()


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
    y_ticks: Sequence[Mark] = ()
