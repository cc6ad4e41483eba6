"""Plots of phase currents."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel

from acquisition.signals.channels import PHASES
from analysis.display.axes import round_above
from analysis.display.views import Curves
from gui.plots.plot import Plot
from gui.theme import PHASE_COLOURS

_SHRINKS_BELOW, _GROWS_ABOVE, _HEADROOM = 0.45, 0.98, 1.1
"""Our choice: far enough apart that a wavering current does not make the axis jump."""
_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


def steady_limit(peak: float, last: float) -> float:
    """A round axis limit above `peak` that stays at `last` for as long as that fits."""
    if _SHRINKS_BELOW * last < peak < _GROWS_ABOVE * last:
        return last
    return round_above(max(_HEADROOM * peak, 1e-9), _STEPS)


def phase_key() -> QLabel:
    """Which colour is which phase."""
    entries = [f'<b style="color:{PHASE_COLOURS[phase]}">━ {phase}</b>' for phase in PHASES]
    return QLabel("<span>Phase " + " &nbsp;".join(entries) + "</span>")


class PhasePlot(Plot):
    """One curve for each phase."""

    def __init__(self, x_label: str, y_label: str, title: str = "") -> None:
        super().__init__(x_label, y_label, title)
        self.curves = {phase: self.curve(PHASE_COLOURS[phase], phase) for phase in reversed(PHASES)}

    def draw(self, phases: Sequence[str], curves: Curves | None) -> None:
        for phase, item in self.curves.items():
            if curves and phase in phases:
                item.setData(curves.x, curves.y[phases.index(phase)])
            else:
                item.clear()
                item.update()


class SpectrumPlot(PhasePlot):
    def __init__(self, title: str = "") -> None:
        super().__init__("Frequency (Hz)", "Level (dB)", title)
        self.frame((0, 200), (-100, 12))
