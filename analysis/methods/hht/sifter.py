"""Empirical mode decomposition that equals EMD-signal's `EMD(FIXE=10, range_thr=0,
total_power_thr=0)`, and EMD-signal's ensemble variants driven through it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from acquisition.signals.arrays import Floats, Indices
from analysis.methods.choices import Decomposition
from analysis.methods.hht import splines
from analysis.methods.hht.compiled import kernel
from analysis.methods.hht.extrema import find_turns, mirror_end
from analysis.methods.hht.splines import LANES

MODES = 8
"""The IMFs that the paper keeps."""
SIFTS = 10
TRIALS = 20
"""Noisy copies that EEMD and CEEMDAN average."""


def emd(signal: ArrayLike, most: int = MODES) -> tuple[Floats, Floats]:
    """Up to `most` IMFs as (modes, time), and the residue, which is not one of them."""
    x = np.ascontiguousarray(signal, dtype=np.float64)
    modes, residue = np.empty((most, len(x))), x.copy()
    if len(x) < 3:
        return modes[:0], residue
    turns, rising = np.empty(len(x), np.intp), np.empty((len(x) // 64 + 1) * 64, np.uint8)
    knots, envelopes = np.empty((5, len(x) // 2 + 8)), np.empty((2, len(x) + LANES))
    for count, mode in enumerate(modes):
        np.copyto(mode, residue)
        if not _sift(mode, turns, rising, knots, envelopes):
            return modes[:count], residue
        residue -= mode
    return modes, residue


def decompose(signal: Floats, kind: Decomposition = "emd", seed: int = 0) -> Floats:
    """Up to `MODES` IMFs, without the residue."""
    if kind == "emd" or not np.ptp(signal):
        return emd(signal)[0]
    from PyEMD import CEEMDAN, EEMD

    sifter = Sifter(with_residue=kind == "ceemdan")
    ensemble = {"eemd": EEMD, "ceemdan": CEEMDAN}[kind](TRIALS, ext_EMD=sifter, parallel=False)
    ensemble.noise_seed(seed)
    modes = np.asarray(ensemble(signal, max_imf=MODES))
    return modes[:-1] if sifter.with_residue else modes


class Sifter:
    """Stands in for EMD-signal's `EMD` as an `ext_EMD`.

    CEEMDAN needs the residue as a last row; EEMD would average that row into an IMF.
    """

    def __init__(self, with_residue: bool = True) -> None:
        self.with_residue = with_residue

    def emd(self, signal: Floats, time: Any = None, max_imf: int = -1) -> Floats:
        modes, residue = emd(signal, max_imf if max_imf > 0 else MODES + 1)
        return np.vstack([modes, residue]) if self.with_residue else modes


@kernel
def _sift(
    x: Floats, turns: Indices, rising: NDArray[np.uint8], knots: Floats, envelopes: Floats
) -> bool:
    """Turn `x` into an IMF in place. False if it runs out of turning points."""
    first, second = envelopes[0, LANES:], envelopes[1, LANES:]
    time, value, scratch = knots[0], knots[1], knots[2:].reshape(-1, 3)
    left, right = np.empty((2, 2), np.intp), np.empty((2, 2), np.intp)
    end = len(x) - 1
    for _ in range(SIFTS):
        count, first_is_max = find_turns(x, turns, rising)
        if count < 3:
            return False
        sign, last_kind = 1.0 if first_is_max else -1.0, (count - 1) % 2
        left_axis = mirror_end(x, turns[:count], sign, left)
        # The far end is the near end of the signal played backwards.
        from_end = end - turns[:count][::-1][:5]
        right_axis = end - mirror_end(x[::-1], from_end, -sign if last_kind else sign, right)
        for kind in range(2):  # The even turns, then the odd.
            images = (left_axis, left[kind], right_axis, end - right[kind ^ last_kind])
            size = _place_knots(x, turns[kind:count:2], images, time, value)
            splines.interpolate(time[:size], value[:size], scratch, envelopes[kind])
        for i in range(len(x)):
            x[i] -= 0.5 * (first[i] + second[i])
    return True


@kernel
def _place_knots(
    x: Floats, own: Indices, images: tuple[int, Indices, int, Indices], time: Floats, value: Floats
) -> int:
    """One envelope's turns, between their mirror images at both ends. Gives their number."""
    left_axis, left, right_axis, right = images
    size = 0
    for sample, following in ((left[0], 2 * left_axis - left[1]), (left[1], own[0])):
        if 2 * left_axis - sample < following:
            time[size], value[size] = 2 * left_axis - sample, x[sample]
            size += 1
    inner_time, inner_value = time[size:], value[size:]
    for i in range(len(own)):
        inner_time[i], inner_value[i] = own[i], x[np.uint64(own[i])]
    size += len(own)
    for sample in (right[1], right[0]):
        if 2 * right_axis - sample > time[size - 1]:
            time[size], value[size] = 2 * right_axis - sample, x[sample]
            size += 1
    return size
