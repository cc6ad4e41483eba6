"""Labels, buttons and layouts in the house style. Text is always shown as plain text."""

import html
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Literal

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Tone = Literal["info", "good", "warn", "bad", "none"]
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A pair gives a stretch factor; None is empty space that stretches."""

MARKS: dict[Tone, str] = {"info": "", "good": "✓ ", "warn": "⚠ ", "bad": "✕ ", "none": "? "}
"""A status is never colour alone. "none" is grey: nothing could be said either way."""

_MOST_LINES = 6


class Text(QLabel):
    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)

    def set_tone(self, tone: Tone) -> None:
        if self.property("tone") != tone:
            self.setProperty("tone", tone)
            self.style().unpolish(self)
            self.style().polish(self)


class Banner(Text):
    """A message that takes no room until there is one."""

    def __init__(self) -> None:
        super().__init__(role="banner")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: str, tone: Tone = "info") -> None:
        lines = text.split("\n")
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 1 :] = [
                f"… and {len(lines) - _MOST_LINES + 1} more: point here to see them."
            ]
        self.setToolTip(tip(text) if text.count("\n") >= _MOST_LINES else "")
        self.setText(MARKS[tone] + "\n".join(lines) if text else "")
        self.set_tone(tone)
        self.setVisible(bool(text))

    def fail(self, text: str) -> None:
        self.say(text, "bad")


class Foldout(QWidget):
    """Settings for specialists, folded away."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = button(f"▸ {title}", role="fold")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(content.setVisible)
        self.toggle.toggled.connect(lambda on: self.toggle.setText(f"{'▾' if on else '▸'} {title}"))
        self.setLayout(column(self.toggle, content))
        content.hide()


class _NumberField(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        """Without zeros at the end: a field that can take 0.000125 shows 1 as "1"."""
        text = super().textFromValue(value)
        if self.decimals() == 0:
            return text
        return text.rstrip(self.locale().zeroDigit()).removesuffix(self.locale().decimalPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt reports a change at every Enter. That makes a dialog busy, so it ignores the key."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return super().keyPressEvent(event)
        self.interpretText()
        with QSignalBlocker(self):
            super().keyPressEvent(event)
        self.editingFinished.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Typing replaces what is there. Words such as "Not known" would otherwise block it."""
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)


def button(text: str, action: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setProperty("role", role)
    if action:
        made.clicked.connect(lambda: action())
    return made


def allow(control: QAbstractButton, why_not: str) -> None:
    """Enable a button, or disable it and say why."""
    control.setEnabled(not why_not)
    control.setToolTip(tip(why_not))


def tip(text: str) -> str:
    """Qt reads a tool tip as HTML whenever it looks like it."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def shortcut(owner: QWidget, keys: str, action: Callable[[], object]) -> None:
    """Active while `owner` is visible."""
    QShortcut(QKeySequence(keys), owner).activated.connect(action)


def tab_after(first: QWidget, part: QWidget) -> None:
    """For a part that is added late, whose fields the Tab key would otherwise reach last."""
    fields = [
        one
        for one in part.findChildren(QWidget)
        if one.focusPolicy() & Qt.FocusPolicy.TabFocus
        and one.focusProxy() is None
        and one.window() is part.window()
    ]
    for earlier, later in pairwise([first, *fields]):
        QWidget.setTabOrder(earlier, later)


def choice(items: Iterable[tuple[str, object]] = (), name: str = "") -> QComboBox:
    """A drop-down of (text, value). Long entries do not widen the page."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    fill(box, items)
    box.setMinimumContentsLength(
        min(26, max([len(box.itemText(i)) for i in range(box.count())] or [9]))
    )
    return box


def typed_choice(placeholder: str, offers: Iterable[str] = ()) -> QComboBox:
    """A drop-down that also takes new text. It starts empty."""
    box = choice(name=placeholder)
    box.setEditable(True)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    if editor := box.lineEdit():
        editor.setPlaceholderText(placeholder)
        editor.setMaxLength(120)
    fill_texts(box, offers)
    box.setCurrentText("")
    return box


def fill(box: QComboBox, items: Iterable[tuple[str, object]]) -> None:
    """Replace the entries quietly, keeping the current one if it is still there."""
    kept, had_entries = box.currentText(), box.count() > 0
    blocked = box.blockSignals(True)
    box.clear()
    for text, value in items:
        box.addItem(text, value)
    if had_entries or kept:
        box.setCurrentText(kept)
    box.blockSignals(blocked)


def fill_texts(box: QComboBox, texts: Iterable[str]) -> None:
    """With entries that are their own values."""
    fill(box, [(text, text) for text in texts])


def select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def number(
    low: float, high: float, value: float, unit: str = "", decimals: int = 0, unset: str = ""
) -> QDoubleSpinBox:
    """A number field. With `unset`, its lowest value stands for none and shows that text."""
    box = _NumberField()
    box.setDecimals(decimals)
    box.setRange(low, high)
    box.setValue(value)
    box.setSuffix(f" {unit}" if unit else "")
    box.setSpecialValueText(unset)
    return box


def row(*parts: Part, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(name, field)
    return layout


def panel(layout: QLayout, margins: tuple[int, int] = (0, 0), name: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    layout.setContentsMargins(*margins, *margins)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget | None = None) -> QScrollArea:
    """Scrolls only where the screen is too small, so that nothing is ever cut off."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if content:
        area.setWidget(content)
    return area


def card(title: str, *parts: Part) -> QFrame:
    heading = (Text(title, "heading"),) if title else ()
    return panel(column(*heading, *parts), (12, 10), "card")


def _filled(layout: QBoxLayout, parts: Sequence[Part], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout
