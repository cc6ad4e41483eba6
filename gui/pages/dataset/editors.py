"""The dialogs that edit recordings' tags and trims."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from acquisition.workspace.fault_modes import fault_modes
from acquisition.workspace.loads import USUAL_LOADS, tidy_load
from acquisition.workspace.records import Recording
from analysis.display.viewing.overview import Overview
from gui.bench import Bench
from gui.panels.viewer.preview import OverviewTabs
from gui.parts.basics import Text, button, form, number, row, typed_choice
from gui.parts.dialogs import FormDialog

_ROUNDING_S = 0.005
"""Half the last digit of the time fields."""
Apply = Callable[[dict[str, Any]], object]


def ask_tags(parent: QWidget, bench: Bench, first: Recording, count: int, apply: Apply) -> None:
    offers = {
        "label": fault_modes(bench.label_counts),
        "motor": bench.motor_names,
        "load": list(USUAL_LOADS),
        "batch": [],
        "note": [],
    }
    placeholder = "As it is" if count > 1 else "None"
    fields = {tag: typed_choice(placeholder, texts) for tag, texts in offers.items()}
    for tag, field in fields.items():
        field.setAccessibleName(tag)
        if count == 1:
            field.setCurrentText(getattr(first, tag))
    at_first = {tag: field.currentText() for tag, field in fields.items()}

    def confirm() -> None:
        """Only what was changed, since a field shows just the beginning of a long text."""
        typed = {tag: field.currentText() for tag, field in fields.items()}
        changed = {tag: text.strip() for tag, text in typed.items() if text != at_first[tag]}
        if count > 1:
            changed = {tag: text for tag, text in changed.items() if text}
        if "load" in changed:
            changed["load"] = tidy_load(changed["load"])
        if changed:
            apply(changed)

    title = "Relabel this recording" if count == 1 else f"Relabel {count} recordings"
    FormDialog(parent, title, "Save").open_with(
        confirm, form(*((tag.capitalize(), field) for tag, field in fields.items()))
    )


def ask_trim(
    parent: QWidget, take: Recording, overview: Overview, plots: OverviewTabs, apply: Apply
) -> None:
    whole = (0.0, overview.seconds)
    trimmed = (take.trim_start_s, take.trim_start_s + take.seconds)
    span = (
        trimmed
        if take.trim_start_s or take.trim_end_s
        else overview.check.suggested_trim_s or whole
    )
    start, end = (number(0, overview.seconds, at, "s", 2) for at in span)
    plots.setMinimumSize(680, 260)
    plots.mark(span, movable=True)

    def show(times: tuple[float, float]) -> None:
        start.setValue(times[0])
        end.setValue(times[1])

    def confirm() -> None:
        to_the_end = end.value() >= overview.seconds - _ROUNDING_S
        apply({"trim_start_s": start.value(), "trim_end_s": None if to_the_end else end.value()})

    plots.region.sigRegionChangeFinished.connect(lambda: show(plots.region.getRegion()))
    for field in (start, end):
        field.setMinimumWidth(110)
        field.editingFinished.connect(
            lambda: plots.mark((start.value(), end.value()), movable=True)
        )
    all_of_it = button("All of it", lambda: plots.mark(whole, movable=True))
    FormDialog(parent, "Trim this recording", "Trim").open_with(
        confirm,
        Text(
            "Drag the edges, or type the times. Only the marked part is used; the file stays whole."
        ),
        (plots, 1),
        row(Text("From"), start, Text("to"), end, all_of_it, None),
    )
