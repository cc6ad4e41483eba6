"""A known signal among other columns is read rightly or brings a question, and nothing else."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, event, given, settings
from hypothesis import strategies as st

from acquisition.files.options import ReadOptions
from acquisition.files.reading import read_signal
from acquisition.quality.check import check_signal
from acquisition.system.errors import BenchError

CURRENTS = [
    "Ia;Ib;Ic",
    "ias;ibs;ics",
    "I_U;I_V;I_W",
    "L1;L2;L3",
    "U;V;W",
    "CH1;CH2;CH3",
    "CH1 (V);CH2 (V);CH3 (V)",
    "Strom 1 [A];Strom 2 [A];Strom 3 [A]",
    "A相电流;B相电流;C相电流",
    "Ток 1;Ток 2;Ток 3",
    "Virta R;Virta S;Virta T",
    "Prąd 1;Prąd 2;Prąd 3",
    "rood;geel;blauw",
    "Motor L1;Motor L2;Motor L3",
    "Load current a;Load current b;Load current c",
]
VOLTAGES = ["Va;Vb;Vc", "V_a;V_b;V_c", "Jännite 1;Jännite 2;Jännite 3", "A相电压;B相电压;C相电压"]
VOLTAGES += ["AI4;AI5;AI6", "Napięcie A (V);Napięcie B (V);Napięcie C (V)", "vas;vbs;vcs"]
OTHERS = {
    "dc link": ["Idc (A)", "I_bus", "Zwischenkreis", "Brake current (A)"],
    "speed": ["wr", "Speed (rpm)", "Nopeus", "转速", "n"],
    "flag": ["Event", "Trigger", "Tila", "ok"],
    "angle": ["theta", "Kulma", "pos"],
    "turns": ["Revs", "Energy", "Kierrokset"],
    "vibration": ["Accel (g)", "Tärinä", "ax"],
    "fan": ["Fan current (A)", "Puhallin"],
    "neutral": ["In", "I_N (A)", "Nolla"],
    "index": ["Sample", "No.", "Rivi"],
    "noise": ["Spare", "Temp"],
}
TIMES = ["Time", "t", "Time (s)", "Aika", "Tempo", "时间", "Zeit [ms]", "time_us", "Stamp", "Czas"]


def other_values(kind, angle, random):
    noise, count = random.normal(size=len(angle)), np.arange(len(angle))
    return {
        "dc link": 6.7 + 0.3 * np.cos(6 * angle) + 0.02 * noise,
        "speed": 1450 + 3 * noise,
        "flag": count // 97 % 2,
        "angle": angle % (2 * np.pi),
        "turns": angle / (4 * np.pi),
        "vibration": np.sin(0.48 * angle) + 0.2 * noise,
        "fan": 0.4 * np.sin(angle - 0.5),
        "neutral": 0.1 * np.sin(angle + 1) + 0.01 * noise,
        "index": count + 1,
        "noise": 0.01 * noise,
    }[kind]


def time_cells(name, seconds):
    if name == "Stamp":
        start = datetime(2026, 3, 1, 11, 59, 59, 900_000)
        return [(start + timedelta(seconds=one)).isoformat(" ") for one in seconds]
    factor = {"Zeit [ms]": 1e3, "time_us": 1e6}.get(name, 1)
    return [f"{one * factor:.9g}" for one in seconds]


def phases(angle, size, random):
    sizes = size * random.uniform(0.9, 1.1, (3, 1))
    turned = angle - 2 * np.pi / 3 * np.arange(3)[:, None]
    return (sizes * np.sin(turned) + 0.01 * size * random.normal(size=turned.shape)).round(5)


def write(path, columns, separator=",", decimal="."):
    cells = [[str(cell).replace(".", decimal) for cell in values] for values in columns.values()]
    lines = [list(columns), *zip(*cells, strict=True)]
    path.write_text("\n".join(separator.join(line) for line in lines), encoding="utf-8")
    return path


@settings(suppress_health_check=list(HealthCheck), max_examples=500)
@given(
    currents=st.sampled_from(CURRENTS),
    count=st.sampled_from([1, 2, 3]),
    voltages=st.sampled_from(VOLTAGES),
    kept_voltages=st.sampled_from([0, 0, 1, 2, 3]),
    others=st.lists(st.sampled_from(list(OTHERS)), unique=True, max_size=4),
    time=st.sampled_from(TIMES),
    rate_hz=st.sampled_from([1000, 2000, 5000, 20_000]),
    marks=st.sampled_from([",.", ";,", "\t."]),
    seed=st.integers(0, 999),
)
def test_a_known_signal_among_other_columns_is_read_rightly_or_asked_about(
    tmp_path, currents, count, voltages, kept_voltages, others, time, rate_hz, marks, seed
):
    random = np.random.default_rng(seed)
    seconds = np.arange(max(400, rate_hz // 16)) / rate_hz
    angle = 2 * np.pi * random.choice([50, 60]) * seconds
    amps = phases(angle - random.uniform(0.3, 1.4), random.choice([0.5, 8, 120]), random)
    amps, headings = amps[:count], currents.split(";")[:count]
    # Alone, these are voltages to any reader.
    assume(headings != ["U"] and not (headings == ["CH1 (V)"] and amps.std() > 20))
    volts = phases(angle, random.choice([3.25, 325]), random)
    blocks = [dict(zip(headings, amps, strict=True))]
    blocks.append(dict(list(zip(voltages.split(";"), volts, strict=True))[:kept_voltages]))
    blocks += [{random.choice(OTHERS[one]): other_values(one, angle, random)} for one in others]
    random.shuffle(blocks)
    blocks.insert(random.choice([0, 0, len(blocks)]), {time: time_cells(time, seconds)})
    columns = {str(name): values for block in blocks for name, values in block.items()}
    try:
        signal = read_signal(write(tmp_path / "a.csv", columns, *marks), ReadOptions())
    except BenchError as question:
        event("question")
        assert "--channels" in str(question) or "--rate" in str(question)
        is_plain = not others and not kept_voltages and headings != ["rood", "geel"]
        assert not is_plain or "no current probe" in str(question), "Nothing is in doubt"
        return
    assert signal.rate_hz == pytest.approx(rate_hz)
    assert np.array_equal(signal.currents().samples, amps)
    assert all(signal.samples[row].tolist() in volts.tolist() for row in signal.rows_of("voltage"))


ANGLE = 2 * np.pi * 50 * np.arange(1500) / 1000
AMPS = phases(ANGLE, 8, np.random.default_rng(0))


def read(tmp_path, heading, rows):
    columns = dict(zip(heading.split(";"), rows, strict=True))
    return read_signal(write(tmp_path / "a.csv", columns), ReadOptions(rate_hz=1000))


@pytest.mark.parametrize("heading", CURRENTS)
@pytest.mark.parametrize("kind", ["dc link", "speed", "flag", "turns", "index", "noise"])
def test_a_column_that_is_no_wave_brings_no_question(tmp_path, heading, kind):
    other = other_values(kind, ANGLE, np.random.default_rng(0))
    signal = read(tmp_path, f"{heading};{OTHERS[kind][0]}", [*AMPS, other])
    assert np.array_equal(signal.currents().samples, AMPS)


@pytest.mark.parametrize("heading", CURRENTS)
@pytest.mark.parametrize("dead", [np.zeros(1500), np.random.default_rng(1).normal(0, 0.01, 1500)])
def test_a_dead_phase_is_never_passed_over(tmp_path, heading, dead):
    try:
        signal = read(tmp_path, heading, [AMPS[0], dead, AMPS[2]])
    except BenchError as question:
        assert "--channels" in str(question)
    else:
        assert len(signal.channels) == 3
        assert check_signal(signal).blocking


def test_with_the_motor_off_the_mains_beside_it_is_not_taken_for_its_current(tmp_path):
    quiet = np.random.default_rng(0).normal(0, 0.01, (3, 1500))
    with pytest.raises(BenchError, match="Which columns"):
        read(tmp_path, "Ia;Ib;Ic;Verkko", [*quiet, AMPS[0]])


def test_a_voltage_and_a_current_that_only_have_numbers_are_a_question(tmp_path):
    with pytest.raises(BenchError, match="Which columns"):
        read(tmp_path, "CH1;CH2", [325 * np.sin(ANGLE + 1.05), AMPS[0]])


def test_phases_are_found_in_a_fast_record_of_a_late_start(tmp_path):
    angle = 2 * np.pi * 50 * np.arange(60_000) / 100_000
    amps = phases(angle, 8, np.random.default_rng(0)) * (angle > 0.7 * angle[-1])
    speed = np.clip(angle - 0.7 * angle[-1], 0, 30).round(3)
    signal = read(tmp_path, "x;rood;geel;blauw", [speed, *amps])
    assert np.array_equal(signal.samples, amps)


def test_inspect_lists_a_file_of_voltages_as_that(tmp_path, cli):
    path = write(tmp_path / "a.csv", dict(zip(["Va", "Vb", "Vc"], 40 * AMPS, strict=True)))
    found = cli("inspect", path, "--rate", "1000", "--json").json
    assert (found["channels"], len(found["voltages"]), found["samples"]) == ([], 3, 1500)
    assert "no current" in found["problems"][0]["message"]


def test_unnamed_voltages_beside_a_current_that_starts_late_are_a_question(tmp_path):
    with pytest.raises(BenchError, match="Which columns"):
        read(
            tmp_path,
            "CH1;CH2;CH3;CH4",
            [*AMPS * np.linspace(40, 39, 1500), AMPS[0] * (ANGLE > 300)],
        )


def test_another_machines_current_beside_two_phases_is_a_question(tmp_path):
    with pytest.raises(BenchError, match="Which columns"):
        read(tmp_path, "L1;L2;Fan current (A)", [*AMPS[:2], 0.4 * np.sin(ANGLE - 0.5)])


FAN = 7 * np.sin(ANGLE + 2.3)
QUIET = np.random.default_rng(2).normal(0, 0.01, (3, 1500))


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("L1;Fan current (A)", [AMPS[0], FAN]),
        ("CH1 (V);Fan current (A)", [AMPS[0], FAN]),
        ("L1;Fan current L1 (A)", [AMPS[0], FAN]),
        ("rood;Fan current (A)", [8 * np.sin(0.6 * ANGLE), FAN]),
        ("L1;I_N (A)", [AMPS[0], FAN]),
        ("Ia;Fan current (A)", [AMPS[0], AMPS[1]]),
        ("Ia;Fan current (A)", [AMPS[0], AMPS[0] / 20]),
        ("L1;Puhallin", [AMPS[0], AMPS[1]]),
        ("Ia;Ib;Fan current (A)", AMPS),
        ("CH1;CH2;Puhallin", [*AMPS[:2], FAN]),
        ("Strom 1;Fan current (A)", [AMPS[0], FAN]),
        ("Ia;Ib;Ic;Fan current (A)", [*QUIET, FAN]),
        ("L1;L2;L3;Puhallin", [*QUIET, FAN]),
        ("L1;Fan current a;Fan current b", [FAN, *AMPS[:2]]),
        ("L1;L2;L3;Fan 1 (A);Fan 2 (A);Fan 3 (A)", [*AMPS, *AMPS[::-1] / 20]),
        ("Ia;Ib;Ic;Fan 1 (A);Fan 2 (A);Fan 3 (A)", [*QUIET, *AMPS]),
    ],
)
def test_another_machines_current_is_never_taken_for_a_phase(tmp_path, heading, rows):
    with pytest.raises(BenchError, match="Which columns"):
        read(tmp_path, heading, rows)


@pytest.mark.parametrize(
    ("heading", "other"),
    [
        ("Ia;Puhallin", FAN),
        ("Motor current (A);CH2", FAN),
        ("CH1 (A);CH2 (V)", FAN),
        ("A相电流;Tärinä", np.sin(0.48 * ANGLE)),
        ("Prąd (A);Napięcie (V)", 40 * FAN),
        ("Pump current (A);Spare", QUIET[0]),
    ],
)
def test_one_current_that_nothing_rivals_brings_no_question(tmp_path, heading, other):
    assert np.array_equal(read(tmp_path, heading, [AMPS[0], other]).samples, AMPS[:1])


@pytest.mark.parametrize("heading", ["Untitled;Untitled 1;Untitled 2", "rood;geel;blauw"])
def test_unbalanced_phases_need_not_be_named_as_siblings(tmp_path, heading):
    amps = (AMPS * [[1], [1.6], [1]]).round(5)
    assert np.array_equal(read(tmp_path, heading, amps).samples, amps)
