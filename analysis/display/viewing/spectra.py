"""The spectrum and the spectrogram of a selected time, and the cursors that read them."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from acquisition.quality.check import check_signal
from acquisition.signals.arrays import Floats
from acquisition.signals.channels import Role
from acquisition.signals.measurement import Measurement
from acquisition.signals.supply import LOWEST_SUPPLY_HZ, fast_length
from acquisition.system.errors import BenchError
from analysis.display.marks import fault_marks
from analysis.display.viewing.opening import Opened
from analysis.display.views import Curves, thinned
from analysis.figures import HeatMap, Mark
from analysis.physics.lines import SEGMENT_S, level_db, levels_db, refined
from analysis.physics.observation import TOP_RATE_HZ, Observation

Cursor = Literal["peak", "sidebands", "harmonics"]

MOST_SAMPLES, FEWEST_SAMPLES = 1 << 19, 32
"""Of one transform."""
MOST_PIECES = 8
"""A longer selection gives the mean power of so many pieces, spread evenly over it."""
PADDED_UP_TO = 1 << 20
"""Up to fourfold padding, with which a peak reads within 0.1 dB."""
COLUMNS, ROWS, MOST_FRAME = 240, 300, 1 << 15
FRAMES_ACROSS, LONGEST_FRAME_S = 6, 4.0
SPECTROGRAM_DB = (-80.0, 0.0)
CURSOR_MARKS = 8
FIRST_ORDERS = 2.2
"""Until frequencies are chosen, they reach to this many times the supply's."""


class Line(NamedTuple):
    hertz: float
    level_db: float


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The channels' mean power, against the strongest line."""

    power: Floats
    step_hz: float
    supply_hz: float
    marks: list[Mark]

    def curve(self, low_hz: float, high_hz: float, points: int) -> Curves:
        low, high = self._places(low_hz, high_hz, margin=2)
        hertz = np.arange(low, high, dtype=np.float64) * self.step_hz
        shown = thinned(np.asarray(hertz, np.float64), self.power[None, low:high], points)
        return Curves(shown.x, levels_db(shown.y))

    def peak_near(self, hertz: float, within_hz: float) -> Line:
        """The highest peak within reach, and never the mere flank of one beyond it."""
        low, high = self._places(hertz - within_hz, hertz + within_hz, margin=2)
        near = self.power[low:high]
        tops = 1 + np.flatnonzero((near[1:-1] >= near[:-2]) & (near[1:-1] >= near[2:]))
        if not len(tops):
            at = self._places(hertz, hertz, margin=0)[0]
            return Line(at * self.step_hz, level_db(self.power[at]))
        found_hz, power = refined(self.power, low + int(tops[near[tops].argmax()]), self.step_hz)
        return Line(found_hz, level_db(power))

    def aligned_on(self, other: "Spectrum") -> "Spectrum":
        """Stretched so that its supply and harmonics lie on the other's."""
        return replace(self, step_hz=self.step_hz * other.supply_hz / self.supply_hz)

    def _places(self, low_hz: float, high_hz: float, margin: int) -> tuple[int, int]:
        low = int(np.clip(low_hz / self.step_hz - margin, 0, len(self.power) - 1))
        return low, int(np.clip(high_hz / self.step_hz + margin + 1, low + 1, len(self.power)))


Views = tuple[list[Spectrum | None], HeatMap | None]


def views_of(
    signals: list[Opened], role: Role, span_s: tuple[float, float], span_hz: tuple[float, float]
) -> Views:
    """An overlay's spectrum is of its whole length."""
    first, *others = signals
    spectra = [spectrum_of(first, role, span_s)]
    spectra += [spectrum_of(one, role, (0, one.waveform.seconds), marked=False) for one in others]
    if spectra[0] and not span_hz[1]:
        span_hz = (0, FIRST_ORDERS * spectra[0].supply_hz)
    return spectra, spectrogram_of(first, role, span_s, span_hz)


def spectrum_of(
    opened: Opened, role: Role, span_s: tuple[float, float], *, marked: bool = True
) -> Spectrum | None:
    """None if the span holds too few samples, or only a constant. `marked` names fault lines."""
    rate_hz, (start_s, end_s) = opened.header.rate_hz, span_s
    piece_s = min(end_s - start_s, SEGMENT_S, MOST_SAMPLES / rate_hz)
    count = min(round((end_s - start_s) / piece_s), MOST_PIECES) if piece_s > 0 else 1
    longest = max(1, round(piece_s * rate_hz))
    size = fast_length(max(2 * longest, min(4 * longest, PADDED_UP_TO)))
    power = np.zeros(size // 2 + 1)
    for at_s in np.linspace(start_s, end_s - piece_s, count):
        start, end = opened.unbroken(at_s, at_s + piece_s)
        if end - start >= FEWEST_SAMPLES:
            window = _window(end - start)
            for row in opened.header.rows_of(role):  # One at a time, to hold little.
                _add_power(power, opened.waveform.channel(row, start, end), window, size)
    first = min(max(1, int(LOWEST_SUPPLY_HZ * size / rate_hz)), len(power) - 2)
    if size < FEWEST_SAMPLES or not power[first:-1].any():
        return None
    supply_hz, most = refined(power, first + int(power[first:-1].argmax()), rate_hz / size)
    power /= most
    marks = _marks(opened.between(end_s - piece_s, end_s), opened) if marked else []
    return Spectrum(power, rate_hz / size, supply_hz, marks)


def spectrogram_of(
    opened: Opened, role: Role, span_s: tuple[float, float], span_hz: tuple[float, float]
) -> HeatMap | None:
    """Against its strongest line, wherever that lies. Each row shows the most in its band."""
    rate_hz, rows = opened.header.rate_hz, opened.header.rows_of(role)
    frame_s = min((span_s[1] - span_s[0]) / FRAMES_ACROSS, LONGEST_FRAME_S)
    length = min(round(frame_s * rate_hz), MOST_FRAME, opened.waveform.length)
    if length < FEWEST_SAMPLES:
        return None
    size = fast_length(min(8 * length, 2 * MOST_FRAME))
    low_hz, high_hz = np.clip(span_hz, 0, rate_hz / 2)
    edges = np.linspace(low_hz, high_hz, ROWS + 1) * size / rate_hz
    bins = np.rint(edges).astype(np.intp).clip(0, size // 2)
    columns, most, window = [], 1e-300, _window(length)
    for centre_s in np.linspace(*span_s, COLUMNS):
        start = int(np.clip(centre_s * rate_hz - length / 2, 0, opened.waveform.length - length))
        power = np.zeros(size // 2 + 1)
        for samples in opened.waveform.samples(start, start + length)[rows]:
            _add_power(power, samples, window, size)
        columns.append(np.maximum.reduceat(power, bins)[:-1])
        most = max(most, float(power.max()))
    extent = (span_s[0], low_hz, span_s[1] - span_s[0], high_hz - low_hz)
    levels = levels_db(np.array(columns) / most)
    return HeatMap("", "Time (s)", "Frequency (Hz)", levels, SPECTROGRAM_DB, "Level (dB)", extent)


def cursor_places(cursor: Cursor, line: Line, supply_hz: float) -> list[float]:
    """Where else a cursor on that line stands, in Hz."""
    if cursor == "harmonics":
        return [multiple * line.hertz for multiple in range(2, CURSOR_MARKS + 2)]
    if cursor == "sidebands":
        multiples = [one for one in range(-3, 4) if one not in (0, 1)]
        return [abs(supply_hz + one * (line.hertz - supply_hz)) for one in multiples]
    return []


def cursor_words(cursor: Cursor, line: Line, spectrum: Spectrum) -> str:
    words = f"{line.hertz:.2f} Hz, {line.level_db:.1f} dB"
    offset_hz = line.hertz - spectrum.supply_hz
    if cursor == "sidebands":
        other = spectrum.peak_near(abs(spectrum.supply_hz - offset_hz), 2 * spectrum.step_hz)
        slip = abs(offset_hz) / (2 * spectrum.supply_hz)
        return (
            f"{words}, {offset_hz:+.2f} Hz from the supply. The other side: "
            f"{other.level_db:.1f} dB. If they are the rotor's, the slip is {slip:.2%}."
        )
    return f"{words}, {line.hertz / spectrum.supply_hz:.3f} × the supply."


def _window(length: int) -> Floats:
    """Hann's, and not the cached one: every zoom has another length, of up to 4 MB."""
    return np.hanning(length + 2)[1:-1] / length


def _add_power(power: Floats, samples: Floats, window: Floats, size: int) -> None:
    """One channel's, in proportion to amplitude squared at any length. It spoils `samples`."""
    samples -= samples.mean()
    samples *= window
    spectrum = np.fft.rfft(samples, size)
    for part in (spectrum.real, spectrum.imag):
        power += np.square(part, out=part)


def _marks(part: Measurement, opened: Opened) -> list[Mark]:
    if part.length < FEWEST_SAMPLES:
        return []
    part = _slowed(part)
    check = check_signal(part) if part.length >= FEWEST_SAMPLES else None
    if check is None or check.blocking or check.longest is None:
        return []
    try:
        return fault_marks(Observation.of(part, check.longest, opened.motor))
    except BenchError:  # A bearing that is not known takes only its own marks with it.
        return fault_marks(Observation.of(part, check.longest, replace(opened.motor, bearings="")))


def _slowed(part: Measurement) -> Measurement:
    """To about `TOP_RATE_HZ`, by dropping the higher frequencies.

    Its ends ring, which moves no line. The proper filter would load 60 MB of SciPy into the worker.
    """
    if part.rate_hz <= TOP_RATE_HZ:
        return part
    length = fast_length(part.length)
    fewer = max(2, int(length * TOP_RATE_HZ / part.rate_hz))
    rows = [np.fft.irfft(np.fft.rfft(row[:length]), fewer) for row in part.samples]
    share = fewer / length
    return replace(part, samples=share * np.array(rows), rate_hz=share * part.rate_hz)
