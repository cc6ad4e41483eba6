"""COMTRADE records of a motor's three currents."""

import numpy as np

from tests.support.signals import motor

COUNTS = np.round(1000 * motor(seconds=6).samples[:, :1200]).astype(int)


def halves(
    kind="ASCII",
    rates="1\n1000,1200",
    side="1,1,P",
    year=",1999",
    counts=COUNTS,
    skews_us=(0, 0, 0),
):
    """Phases C, B and A, which only the field for the phase tells."""
    channels = [
        f"{n},CH{n},{p},,A,0.001,0,{skews_us[-n]},-32767,32767,{side}"
        for n, p in enumerate("CBA", 1)
    ]
    dates = ["01/03/2026,10:05:58.000000"] * 2
    lines = [f"Prüfstand,Rec{year}", "4,3A,1D", *channels, "1,Trip,,,0", "50", rates, *dates, kind]
    cfg = "\r\n".join([*lines, "1", ""]).encode("cp1252")
    rows = [(n + 1, 1000 * n, *row, 0) for n, row in enumerate(counts[::-1].T.tolist())]
    if kind == "ASCII":
        return cfg, "".join(",".join(map(str, row)) + "\r\n" for row in rows).encode()
    value = {"BINARY": "<i2", "BINARY32": "<i4", "FLOAT32": "<f4"}[kind]
    return cfg, np.array(rows, f"<u4,<u4,{value},{value},{value},<u2").tobytes()


def pair(folder, cfg, dat):
    (folder / "a.CFG").write_bytes(cfg)
    (folder / "a.DAT").write_bytes(dat)
    return folder / "a.CFG"
