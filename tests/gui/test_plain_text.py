"""What users type stays text: in widgets, reports, exports and file names."""

import csv
import html

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from acquisition.workspace.records import Tags
from analysis.learning.training import train
from analysis.methods.recipe import Options
from gui.window import PAGES
from tests.support.documents import pdf_text
from tests.support.signals import motor

ODD = {
    "<b>x</b>": "healthy",
    "=1+1": "stator-short",
    "../a": "broken-bar",
    "CON": "misalignment",
    "베어링 손상": "bearing-damage",
}


@pytest.fixture
def odd(workspace):
    for seed, (label, fault) in enumerate([*ODD.items()] * 3):
        workspace.add(motor(fault, 3, seed), Tags(label=label, motor=label, note=label, load=label))
    train(workspace, Options())
    return workspace


def test_in_the_window_and_its_tables(open_window, odd, chosen_file, tmp_path):
    user = open_window(odd, source="simulator", connected=True, operator="<b>x</b>")
    user.wait(lambda: user.bench.header)
    user.choose(user.window.side.motor, "<b>x</b>")
    assert user.diagnose().label == "<b>x</b>"
    for name in PAGES:
        user.go(name)
    for label in user.window.findChildren(QLabel):
        if "<b>x" in label.text():
            assert label.textFormat() == Qt.TextFormat.PlainText, label.text()
    shown = QTextDocument()
    shown.setHtml(user.window.page("Diagnose").view.evidence.text())
    assert "takes show" in shown.toPlainText()

    chosen_file(tmp_path / "table.csv")
    user.go("Dataset").table.save_csv()
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as saved:
        labels = {row["Label"] for row in csv.DictReader(saved)}
    assert labels == set(ODD) - {"=1+1"} | {"'=1+1"}
    assert all(path.name.isascii() and "CON" not in path.name for path in odd.folder.rglob("*"))


def test_in_reports_from_the_command_line(cli, odd, tmp_path, qapp):
    takes = [odd.path_of(take.id) for take in odd.recordings()[:5]]
    for name in ("report.html", "report.pdf"):
        assert (
            cli(
                "diagnose", odd.folder, *takes, "--operator", "<i>y", "--report", tmp_path / name
            ).code
            == 0
        )
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(html.escape(label) in page for label in ODD)
    assert not any(raw in page for raw in ("<b>x", "<i>y", "http://", "https://", "<script"))
    assert page.count('src="data:image/svg') == page.count("<img") == 20
    text = pdf_text(tmp_path / "report.pdf")
    assert all(words in text for words in ("<b>x</b>", "=1+1", "../a", "<i>y"))
    assert cli("diagnose", odd.folder, takes[0], "--report", tmp_path / "r.docx").refused(
        ".pdf or .html"
    )
