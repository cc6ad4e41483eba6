"""MotorBench's entry point. Commands parse and print; they import their work only when run."""

# ruff: noqa: E402 - Ctrl-C must be quiet during the imports too.
import sys
from types import TracebackType

from gui.last_resort import show_failure


def _unless_interrupted(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if issubclass(kind, KeyboardInterrupt):
        return
    sys.__excepthook__(kind, error, trace)
    if sys.stderr is None:
        show_failure(f"{kind.__name__}: {error}\n\nInstall MotorBench again.")


sys.excepthook = _unless_interrupted

import atexit
import gc
import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from acquisition.system.errors import BenchError
from acquisition.system.jobs.progress import SILENT, Progress
from acquisition.transfer.choices import ExportFormat, LabelFrom
from analysis.methods.choices import DEFAULT_METHOD, Decomposition, Grouping

if TYPE_CHECKING:
    from acquisition.files.options import ReadOptions
    from acquisition.sources.base import Source
    from acquisition.workspace.folder import Workspace
    from acquisition.workspace.records import Recording, Tags

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_UNPLUG_WAIT_S = 20.0

Folder = Annotated[Path, typer.Argument(metavar="WORKSPACE", help="The workspace folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Rate = Annotated[
    float | None,
    typer.Option("--rate", metavar="HZ", help="Sample rate, unless the file records it."),
]
Channels = Annotated[
    str | None,
    typer.Option("--channels", metavar="A,B,C", help="The phases' columns, by name or number."),
]
Flip = Annotated[str | None, typer.Option(metavar="PHASE", help="Correct a reversed sensor.")]
Encoding = Annotated[
    str,
    typer.Option(metavar="NAME", help="Of a text file whose letters show wrongly: cp1251, gbk."),
]
Part = Annotated[str, typer.Option(metavar="NAME", help="The sheet, group or array to read.")]
Scale = Annotated[float, typer.Option(help="Amperes for each unit in the file.")]
Voltages = Annotated[
    str | None,
    typer.Option(metavar="A,B,C", help="Columns or channels, in phase order. -B reverses one."),
]
VoltageScale = Annotated[float, typer.Option(help="Volts for each unit in the file.")]
LineVoltages = Annotated[
    bool, typer.Option("--line-voltages", help="The voltages are AB, BC and, if given, CA.")
]
Speed = Annotated[str, typer.Option(metavar="COLUMN", help="The shaft speed's column or channel.")]
SpeedScale = Annotated[float | None, typer.Option(help="The rpm for each unit in the file.")]
METHOD_HELP = "auto, envelope-svc, hht-fcbf-pso or a variant."
Method = Annotated[str, typer.Option(help=METHOD_HELP)]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="Seed for everything random.")]
HoldOut = Annotated[
    Grouping | None,
    typer.Option(help="By default the strictest tag that leaves every class in training."),
]
AllPhases = Annotated[bool, typer.Option("--all-phases", help="HHT on every phase, not the first.")]
Sifter = Annotated[Decomposition, typer.Option(help="How HHT finds its IMFs.")]
Report = Annotated[Path | None, typer.Option(metavar="PATH", help="Write a .pdf or .html report.")]
Motor = Annotated[str, typer.Option(help="Name of the motor.")]
Load = Annotated[str, typer.Option(help="Its load, such as 75%.")]
Batch = Annotated[str, typer.Option(help="Names the takes made in one sitting.")]
Operator = Annotated[str, typer.Option(help="Who took the measurement.")]
Start = Annotated[bool, typer.Option("--start", help="Wait for the motor to be switched on.")]
Rating = Annotated[float | None, typer.Option(help="From the nameplate; 0 for not known.")]
BEARINGS_HELP = "Such as 6205, balls/ball mm/pitch mm, or BPFO=3.585 BPFI=5.415 (x shaft speed)."
SOURCE_HELP = "sim:FAULT, replay:FILE or ni:DEVICE."


@app.callback(invoke_without_command=True)
def window(context: typer.Context) -> None:
    """Diagnose induction motors from their current. With no command, opens the window."""
    if context.invoked_subcommand is None:
        _open_window(None, demo=False)


@app.command()
def demo(folder: Annotated[Path | None, typer.Argument(metavar="[WORKSPACE]")] = None) -> None:
    """Open the window on a simulated bench, ready to diagnose."""
    _open_window(folder, demo=True)


Host = Annotated[str, typer.Option(metavar="HOST", help="An NI gRPC Device Server.")]
Certificate = Annotated[str, typer.Option(metavar="FILE", help="That server's, in PEM form.")]
Unencrypted = Annotated[
    bool, typer.Option("--unencrypted", help="Allow another PC without a certificate.")
]


@app.command()
def support(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new text file.")],
    remote: Host = "",
    certificate: Certificate = "",
    unencrypted: Unencrypted = False,
    as_json: Json = False,
) -> None:
    """Save versions, the self-test and the log in one file to send us."""
    from acquisition.sources.remote import Remote
    from acquisition.sources.support import save_support_file

    if os.path.lexists(file):
        raise BenchError(f"{file} exists already. Give a new name for the support file.")
    save_support_file(file, Remote(remote, certificate, unencrypted))
    _print(as_json, {"file": str(file)}, [f"Saved {file}. It holds no recordings."])


@app.command()
def devices(
    remote: Host = "",
    certificate: Certificate = "",
    unencrypted: Unencrypted = False,
    self_test: Annotated[
        bool, typer.Option("--self-test", help="Check each; print a text to send us.")
    ] = False,
    unplug: Annotated[
        bool,
        typer.Option("--unplug", help="In the self-test, also ask for each cable to be pulled."),
    ] = False,
    as_json: Json = False,
) -> None:
    """List the NI devices that have analog inputs."""
    from acquisition.sources.makes import find_devices, self_test_lines
    from acquisition.sources.remote import Remote

    server = Remote(remote, certificate, unencrypted)
    if self_test:
        report = []
        for line in self_test_lines(server, _UNPLUG_WAIT_S if unplug else 0):
            report.append(line)
            typer.echo(line, err=as_json)
        if as_json:
            _print(as_json, report, [])
        return
    found = find_devices(server)
    lines = [f"{device.title}: {', '.join(device.channels)}" for device in found]
    _print(as_json, [asdict(device) for device in found], lines or ["No NI device was found."])


@app.command()
def record(
    context: typer.Context,
    folder: Folder,
    source: Annotated[str, typer.Option(help=SOURCE_HELP)],
    label: Annotated[str, typer.Option(help="The fault mode.")],
    seconds: Annotated[
        float | None,
        typer.Option(help="Length of the take, 30 by default; with --start, of running after it."),
    ] = None,
    start: Start = False,
    rate: Rate = None,
    channels: Channels = None,
    flip: Flip = None,
    part: Part = "",
    encoding: Encoding = "",
    scale: Scale = 1.0,
    voltages: Voltages = None,
    voltage_scale: VoltageScale = 1.0,
    line_voltages: LineVoltages = False,
    speed: Speed = "",
    speed_scale: SpeedScale = None,
    motor: Motor = "",
    load: Load = "",
    batch: Batch = "",
    operator: Operator = "",
    as_json: Json = False,
) -> None:
    """Record one labelled take."""
    from acquisition.live.take import TAKE_S, record_take
    from acquisition.workspace.records import Tags

    tags = Tags(label=label, motor=motor, load=load, batch=batch, operator=operator)
    live = _source(source, _reading(context))
    if start:
        return _record_start(folder, live, tags, seconds, as_json)
    with _progress() as progress:
        take = record_take(folder, live, tags, TAKE_S if seconds is None else seconds, progress)
    _print(as_json, _listed(_open(folder), take), [_recorded(take)])


def _record_start(
    folder: Path, source: "Source", tags: "Tags", running_s: float | None, as_json: bool
) -> None:
    from analysis.display.verdicts import verdict_lines
    from analysis.verdicts.start_commands import record_start

    take, case = record_start(folder, source, tags, running_s, _tell)
    verdict = case.verdict.model_dump()
    document = _listed(_open(folder), take) | {"starts": verdict["starts"], "verdict": verdict}
    _print(as_json, document, [_recorded(take), *verdict_lines(case.verdict)])


def _recorded(take: "Recording") -> str:
    return f"Recorded {take.seconds:g} s of '{take.label}' as {take.id}."


def _tell(text: str) -> None:
    typer.echo(text, err=True)


@app.command("import")
def import_(
    context: typer.Context,
    folder: Folder,
    paths: Annotated[
        list[Path], typer.Argument(help="Files, folders, zips or manifests; or another workspace.")
    ],
    label: Annotated[str, typer.Option(help="The fault mode of all of them.")] = "",
    label_from: Annotated[LabelFrom, typer.Option(help="The name that labels a file.")] = "folder",
    rate: Rate = None,
    channels: Channels = None,
    flip: Flip = None,
    part: Part = "",
    encoding: Encoding = "",
    scale: Scale = 1.0,
    voltages: Voltages = None,
    voltage_scale: VoltageScale = 1.0,
    line_voltages: LineVoltages = False,
    speed: Speed = "",
    speed_scale: SpeedScale = None,
    motor: Motor = "",
    load: Load = "",
    batch: Batch = "",
    as_json: Json = False,
) -> None:
    """Add recordings from files, or merge another workspace: all of it, or none."""
    from acquisition.transfer.importing import import_files
    from acquisition.workspace.labels import open_label_notes
    from acquisition.workspace.records import Tags

    tags = Tags(label=label, motor=motor, load=load, batch=batch)
    with _progress() as progress:
        result = import_files(folder, paths, tags, _reading(context), label_from, progress)
    workspace = _open(folder, quietly=True)
    added = [_listed(workspace, one) for one in result.added]
    summary, *notes = result.in_words()
    for note in [*notes, *open_label_notes(workspace)]:
        _tell(note)
    _print(as_json, added, [summary])


@app.command("list")
def list_(folder: Folder, as_json: Json = False) -> None:
    """List the dataset's recordings."""
    from analysis.display.tables import recordings_table

    workspace = _open(folder)
    found = workspace.recordings()
    _print(as_json, [_listed(workspace, one) for one in found], [recordings_table(found).as_text()])


@app.command()
def inspect(
    context: typer.Context,
    file: Path,
    rate: Rate = None,
    channels: Channels = None,
    flip: Flip = None,
    part: Part = "",
    encoding: Encoding = "",
    scale: Scale = 1.0,
    voltages: Voltages = None,
    voltage_scale: VoltageScale = 1.0,
    line_voltages: LineVoltages = False,
    speed: Speed = "",
    speed_scale: SpeedScale = None,
    as_json: Json = False,
) -> None:
    """Run the signal check on a file."""
    from acquisition.files.reading import read_signal
    from acquisition.quality.inspection import in_words, inspect_signal

    found = inspect_signal(read_signal(file, _reading(context), any_columns=True))
    _print(as_json, found, in_words(found))


@app.command()
def train(
    folder: Folder,
    method: Annotated[
        str | None, typer.Option(help=f"{METHOD_HELP} Naming one puts it in use.")
    ] = None,
    hold_out: HoldOut = None,
    seed: Seed = 0,
    all_phases: AllPhases = False,
    decomposition: Sifter = "emd",
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Train a model. It is put in use if it beats chance and is no worse than the one in use."""
    from analysis.learning import training
    from analysis.methods.recipe import Options
    from gui import report_file

    if report:
        report_file.check_report_path(report)
    options = Options(
        method=method or DEFAULT_METHOD,
        seed=seed,
        all_phases=all_phases,
        decomposition=decomposition,
    )
    with _progress() as progress:
        trained = training.train(
            _open(folder), options, progress, by_name=method is not None, hold_out=hold_out
        )
    if report:
        report_file.save_model_report(trained.card, report)
    _print(as_json, trained.document(), trained.in_words())


@app.command()
def evaluate(
    folder: Folder,
    method: Method = DEFAULT_METHOD,
    hold_out: HoldOut = None,
    snr: Annotated[float | None, typer.Option(metavar="DB", help="Add white noise.")] = None,
    seed: Seed = 0,
    all_phases: AllPhases = False,
    decomposition: Sifter = "emd",
    as_json: Json = False,
) -> None:
    """Score a method on recordings that it has not seen."""
    from analysis.display.tables import evaluation_tables
    from analysis.learning import training
    from analysis.methods.recipe import Options

    with _progress() as progress:
        options = Options(
            method=method, seed=seed, all_phases=all_phases, decomposition=decomposition
        )
        result = training.evaluate(_open(folder), options, hold_out, snr, progress)
    tables = [table.as_text() for table in evaluation_tables(result)]
    _print(as_json, result.model_dump(), [*result.in_words(), *result.advice, "", *tables])


@app.command()
def compare(
    folder: Folder,
    methods: Annotated[
        list[str] | None, typer.Option("--method", help="Only this one; repeatable.")
    ] = None,
    repeats: Annotated[int, typer.Option(min=0, help="Of the noise study; 0 leaves it out.")] = 10,
    hold_out: HoldOut = None,
    seed: Seed = 0,
    all_phases: AllPhases = False,
    decomposition: Sifter = "emd",
    as_json: Json = False,
) -> None:
    """Print the papers' tables for this dataset."""
    from analysis.methods.recipe import Options
    from analysis.studies.comparison import paper_studies
    from analysis.studies.paper_tables import all_tables

    options = Options(seed=seed, all_phases=all_phases, decomposition=decomposition)
    with _progress() as progress:
        studies = paper_studies(_open(folder), options, methods or (), repeats, hold_out, progress)
    document = {name: study.model_dump() for name, study in studies.items()}
    _print(as_json, document, [table.as_text() for table in all_tables(studies)])


@app.command()
def diagnose(
    context: typer.Context,
    folder: Folder,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...")] = None,
    source: Annotated[str | None, typer.Option(help=SOURCE_HELP)] = None,
    start: Start = False,
    rate: Rate = None,
    channels: Channels = None,
    flip: Flip = None,
    part: Part = "",
    encoding: Encoding = "",
    scale: Scale = 1.0,
    voltages: Voltages = None,
    voltage_scale: VoltageScale = 1.0,
    line_voltages: LineVoltages = False,
    speed: Speed = "",
    speed_scale: SpeedScale = None,
    motor: Motor = "",
    load: Load = "",
    operator: Operator = "",
    job: Annotated[str, typer.Option(help="The job number, kept with the verdict.")] = "",
    rpm: Annotated[
        float | None, typer.Option(min=1, max=1e5, help="Shaft speed, if it was measured.")
    ] = None,
    poles: Annotated[
        int, typer.Option(min=0, max=48, help="Number of poles, from the nameplate.")
    ] = 0,
    bearings: Annotated[str, typer.Option(help=BEARINGS_HELP)] = "",
    no_model: Annotated[bool, typer.Option("--no-model", help="Judge by physics alone.")] = False,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Diagnose files, or a live source."""
    from acquisition.workspace.records import Occasion
    from analysis.display.evidence import charts_for
    from analysis.display.verdicts import verdict_lines
    from analysis.learning.cards import active_card
    from analysis.verdicts import capture
    from analysis.verdicts.judging import Judge
    from analysis.verdicts.start_commands import diagnose_start
    from gui import report_file

    if bool(files) == bool(source):
        raise BenchError("Give either files to diagnose or --source.")
    if start and files:
        raise BenchError("--start is for a live --source. A start in a file is found without it.")
    if report:
        report_file.check_report_path(report)
    workspace, options = _open(folder), _reading(context)
    occasion = Occasion(motor, load, operator, rpm, poles, bearings, physics_only=no_model, job=job)
    judge = Judge(workspace, charts_for if report else None)
    notes: list[str] = []
    with _progress() as progress:
        if source and start:
            cases = [diagnose_start(judge, _source(source, options), occasion, _tell)]
        elif source:
            seconds = capture.analysis_seconds(None if no_model else active_card(workspace))
            signal = capture.capture_from(_source(source, options), seconds, progress)
            cases = [judge.signal_and_keep(signal, occasion, progress)]
        else:
            judged = judge.files(files or [], options, occasion, progress)
            cases, notes = judged.cases, judged.notes
    for note in notes:
        _tell(note)
    if report and (caution := report_file.issue_report(workspace, cases, report)):
        _tell(caution)
    lines = [line for case in cases for line in verdict_lines(case.verdict)]
    _print(as_json, [case.verdict.model_dump() for case in cases], lines)


@app.command()
def history(
    folder: Folder,
    motor: Annotated[str, typer.Option(metavar="NAME", help="Only this motor's.")] = "",
    search: Annotated[
        str, typer.Option(metavar="TEXT", help="Name, serial, owner, job, date, outcome or id.")
    ] = "",
    struck: Annotated[bool, typer.Option("--struck", help="Those struck out instead.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Reprint the newest one's report.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List past verdicts, the newest first."""
    from analysis.display.found_verdicts import found_table
    from analysis.verdicts.searching import search_history

    workspace = _open(folder)
    found = search_history(workspace, search, motor, struck=struck)
    if report and not found:
        raise BenchError("No verdict matches, so there is no report to write.")
    if report:
        _reprint(workspace, found[0].id, report)
    if as_json:
        _print(as_json, [one._asdict() | {"struck": struck} for one in found], [])
    else:
        typer.echo(found_table(found).as_text() if found else "No verdict matches.")


def _reprint(workspace: "Workspace", diagnosis_id: str, path: Path) -> None:
    from analysis.display.evidence import charts_for
    from analysis.figures import when
    from analysis.verdicts.judging import Judge
    from gui import report_file

    case = Judge(workspace, charts_for).reopen_id(diagnosis_id)
    if caution := report_file.issue_report(workspace, [case], path):
        _tell(caution)
    _tell(f"Wrote {path}: the verdict of {when(case.at)} on '{case.occasion.motor}'.")


@app.command("motor")
def motor_(
    folder: Folder,
    name: str,
    poles: Annotated[int | None, typer.Option(min=0, max=48, help="From the nameplate.")] = None,
    rated_rpm: Rating = None,
    rated_hz: Rating = None,
    rated_amps: Rating = None,
    rated_volts: Rating = None,
    rated_kw: Rating = None,
    stator_ohms: Annotated[
        float | None, typer.Option(help="Of one phase of the equivalent star.")
    ] = None,
    bearings: Annotated[str | None, typer.Option(help=BEARINGS_HELP)] = None,
    serial: str | None = None,
    owner: str | None = None,
    limits: Annotated[
        str | None, typer.Option(metavar="NAME", help="A set of limits; '' for the workspace's.")
    ] = None,
    rename: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its takes and verdicts follow.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a motor, or change its nameplate. What is not given stays."""
    from acquisition.workspace.motors import describe_motor, nameplate_in_words
    from analysis.acceptance.stored_limits import limit_set_id
    from analysis.physics.bearings import bearings_in

    bearings_in(bearings or "")
    given = {
        "name": rename,
        "poles": poles,
        "rated_rpm": rated_rpm,
        "rated_hz": rated_hz,
        "rated_amps": rated_amps,
        "rated_volts": rated_volts,
        "rated_kw": rated_kw,
        "stator_ohms": stator_ohms,
        "bearings": bearings,
        "serial": serial,
        "owner": owner,
    }
    values = {key: value for key, value in given.items() if value is not None}
    workspace = _open(folder, create=True)
    if limits is not None:
        values["limit_set"] = limit_set_id(workspace, limits)
    saved = describe_motor(workspace, name, values)
    _print(as_json, vars(saved), [f"{saved.name}: {nameplate_in_words(saved) or 'no nameplate'}."])


@app.command("label")
def label_(
    folder: Folder,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="Without it, lists them.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="healthy, a finding code such as broken-bar, or other.")
    ] = None,
    rename: Annotated[str | None, typer.Option(metavar="TEXT", help="It keeps its kind.")] = None,
    as_json: Json = False,
) -> None:
    """Say what a label means."""
    from acquisition.workspace.labels import changed_labels

    labels = changed_labels(_open(folder), text, kind, rename)
    lines = [f"{label.name}: {label.kind or 'open'}" for label in labels]
    _print(as_json, [{"label": label.name, "kind": label.kind} for label in labels], lines)


@app.command()
def export(
    folder: Folder,
    target: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    kind: Annotated[ExportFormat, typer.Option("--format")] = "csv",
    features: Annotated[
        str, typer.Option(metavar="METHOD", help="Write this method's feature table instead.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Write the dataset as files, with a manifest that imports again."""
    from acquisition.transfer.exporting import export_dataset
    from analysis.learning.dataset import export_features
    from analysis.methods.recipe import Options

    with _progress() as progress:
        if features:
            path = export_features(
                _open(folder), Options(method=features), target / "features.csv", progress
            )
        else:
            path = export_dataset(_open(folder), target, kind, progress)
    _print(as_json, {"path": str(path)}, [f"Wrote {path}."])


@app.command()
def verify(
    folder: Folder,
    accept: Annotated[
        bool,
        typer.Option(
            "--accept",
            help="Set the journal's unreadable lines aside, once you have checked the dataset.",
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """Check every file, and repair what has a second copy. Exits with 2 if any is damaged."""
    from analysis import verification

    if accept:
        _open(folder).catalogue.accept_damage()
    with _progress() as progress:
        result = verification.verify(folder, progress)
    if result.damaged:
        if as_json:
            _print(as_json, vars(result), [])
        raise BenchError("\n".join(result.in_words()))
    _print(as_json, vars(result), result.in_words())


@app.command()
def backup(
    folder: Folder,
    target: Annotated[Path, typer.Argument(metavar="FILE", help="Such as bench.mbbackup.")],
    as_json: Json = False,
) -> None:
    """Write the whole workspace to one file."""
    from acquisition.transfer.backup import back_up

    with _progress() as progress:
        made = back_up(_open(folder), target, progress)
    document = {"path": str(made.path), "takes": made.takes, "notes": made.notes}
    _print(as_json, document, [f"Wrote {made.path}.", *made.notes])


@app.command()
def restore(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    folder: Annotated[Path, typer.Argument(metavar="WORKSPACE", help="A new or empty folder.")],
    as_json: Json = False,
) -> None:
    """Make a workspace from a backup. To merge one into a workspace, import it."""
    from acquisition.transfer import backup as backups

    with _progress() as progress:
        made = backups.restore(source, folder, progress)
    _print(as_json, {"path": str(made)}, [f"Restored to {made}."])


@app.command()
def shortcut() -> None:
    """Put MotorBench on the desktop."""
    from gui.shortcut import make_shortcuts

    typer.echo("\n".join(f"Made {path}." for path in make_shortcuts()))


def _open_window(folder: Path | None, *, demo: bool) -> None:
    from gui.imports import load_qt_without_import_hook
    from gui.screen import require_display

    require_display()
    gc.disable()  # Imports leave no garbage to look for, and the window collects by itself.
    load_qt_without_import_hook()
    from gui.app import run_window

    gc.freeze()  # Or its first collection would walk all that was imported.
    raise typer.Exit(run_window(folder, demo=demo))


def _open(folder: Path, *, create: bool = False, quietly: bool = False) -> "Workspace":
    from acquisition.workspace.folder import Workspace

    workspace = Workspace(folder, create=create)
    if not quietly:
        for notice in workspace.notices:
            _tell(notice)
    return workspace


def _reading(context: typer.Context) -> "ReadOptions":
    """From the options that every command which reads a signal has."""
    from acquisition.files.options import ReadOptions, split_channels, split_places

    given = context.params
    return ReadOptions(
        rate_hz=given["rate"],
        channels=split_channels(given["channels"]),
        flip=split_channels((given["flip"] or "").upper()),
        part=given["part"],
        encoding=given["encoding"],
        scale=given["scale"],
        voltages=split_places(given["voltages"]),
        voltage_scale=given["voltage_scale"],
        line_voltages=given["line_voltages"],
        speed=given["speed"],
        speed_scale=given["speed_scale"],
        suggests_options=True,
    )


def _source(spec: str, options: "ReadOptions") -> "Source":
    from acquisition.sources.spec import source_named

    return source_named(spec, options)


def _listed(workspace: "Workspace", recording: "Recording") -> dict[str, Any]:
    path = str(workspace.path_of(recording.id))
    return vars(recording) | {"path": path, "interrupted": bool(recording.interrupted)}


def _print(as_json: bool, document: object, lines: list[str]) -> None:
    typer.echo(json.dumps(document, indent=1, allow_nan=False) if as_json else "\n".join(lines))


@contextmanager
def _progress() -> Iterator[Progress]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield SILENT
        return
    from rich import console, progress

    columns = (progress.BarColumn(), progress.TextColumn("{task.description}", markup=False))
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield Progress(
            lambda share, text: bar.update(task, completed=share, description=text or None)
        )


def run() -> None:
    # Looking for cycles during the imports and at the exit takes a quarter of a short command.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Work is spread over recordings; more threads inside each small product only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # The search slows the start.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe cannot encode every label.
    try:
        app(prog_name="motorbench")
    except BenchError as error:
        show_failure(str(error))
        sys.exit(2)
    except MemoryError:
        show_failure("There is not enough memory. Close other programs, or split the input.")
        sys.exit(2)
    except Exception as error:
        from acquisition.system.log import log_unexpected

        show_failure(log_unexpected(error))
        sys.exit(1)


if __name__ == "__main__":
    run()
