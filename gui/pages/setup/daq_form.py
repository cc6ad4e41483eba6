"""Choosing a DAQ device and saying how each phase is wired to it."""

from contextlib import suppress
from functools import cached_property

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit

from acquisition.signals.measurement import DEFAULT_RATE_HZ
from acquisition.sources.base import Source
from acquisition.sources.daq import (
    HIGHEST_RATE_HZ,
    LOWEST_RATE_HZ,
    DaqSettings,
    DaqSource,
    Device,
)
from acquisition.sources.makes import MAKES
from acquisition.sources.remote import THIS_PC, Remote
from acquisition.system.errors import BenchError
from gui.bench import Bench
from gui.pages.setup.source_form import SourceForm
from gui.pages.setup.wiring import Wiring
from gui.parts.basics import (
    Foldout,
    Text,
    button,
    choice,
    column,
    fill,
    fill_texts,
    form,
    number,
    panel,
    row,
    tab_after,
    typed_choice,
)
from gui.parts.dialogs import file_to_open
from gui.parts.job_bar import JobBar
from gui.parts.questions import Holder, ask_first


def device_title(make: str) -> str:
    return f"{MAKES[make].title} device"


class DaqForm(SourceForm, Holder):
    subject = "wiring"

    def __init__(self, bench: Bench, make: str) -> None:
        super().__init__(bench)
        self._make, self._title = make, device_title(make)
        saved = bench.preferences.daq
        self._saved = saved if saved and saved.make == make else None
        self.device = choice(name="Device")
        self.device.setPlaceholderText(f"Press Search to find {self._title}s")
        self.device.currentIndexChanged.connect(self._offer)
        self.search_button = button("Search", self.search)
        self.search_bar = JobBar(passing=True)
        self._found: list[Device] = []
        self._wiring_layout = column()
        self._wiring_place = panel(self._wiring_layout)
        self._wiring_place.hide()
        rate_hz = self._saved.rate_hz if self._saved else DEFAULT_RATE_HZ
        self.rate = number(LOWEST_RATE_HZ, HIGHEST_RATE_HZ, rate_hz, "S/s")
        self.remote = QLineEdit()
        self.remote.setPlaceholderText("Empty for this PC, or HOST:PORT")
        self.certificate = QLineEdit()
        self.certificate.setAccessibleName("Server's certificate")
        self.certificate.setPlaceholderText("Needed for another PC")
        self.certificate_button = button("Choose…", self._choose_certificate)
        self.unencrypted = QCheckBox("Allow an unencrypted connection")
        self.unencrypted.setToolTip("Others on the network could read and alter the signal.")
        self.remote.textChanged.connect(self._enable_security)
        self.certificate.textChanged.connect(self._enable_security)
        # The choice was made for one host, and does not pass to the next.
        self.remote.textEdited.connect(lambda: self.unencrypted.setChecked(False))
        self._show_server(self._saved.server if self._saved else THIS_PC)
        self.profile = typed_choice("Name of a saved wiring")
        self.profile.activated.connect(self._ask_to_load)
        self.save_profile_button = button("Save", self._save_profile)
        self._list_profiles()
        more = form(
            ("Sample rate", self.rate),
            ("Remote chassis", self.remote),
            ("Its certificate", row((self.certificate, 1), self.certificate_button)),
            ("", row(self.unencrypted, None)),
            ("Bench profile", row((self.profile, 1), self.save_profile_button)),
        )
        self.more = Foldout("Rate, remote chassis and profiles", panel(more))
        top = row(Text("Device"), (self.device, 1), self.search_button)
        self.setLayout(column(top, self.search_bar, self._wiring_place, self.more))
        self._is_edited = False
        for edited in (
            self.rate.valueChanged,
            self.remote.textEdited,
            self.certificate.textEdited,
            self.unencrypted.clicked,
        ):
            edited.connect(self._note_edit)

    @cached_property
    def wiring(self) -> Wiring:
        """Made once a device is found, since it has more fields than all the rest of the page."""
        made = Wiring()
        made.edited.connect(self._note_edit)
        self._wiring_layout.addWidget(made)
        tab_after(self.search_button, made)
        return made

    def at_stake(self) -> str:
        if not self._is_edited:
            return ""
        return "The wiring on the Set up page was changed but not applied, and would be lost."

    def showEvent(self, event: QShowEvent) -> None:
        if self.search_bar.job is None:
            self.search()

    def search(self) -> None:
        job = self.bench.lanes.views.start(MAKES[self._make].find_devices, self.server())
        self.search_bar.watch(job, f"Searching for {self._title}s", self._list)

    def server(self) -> Remote:
        address, certificate = self.remote.text().strip(), self.certificate.text().strip()
        if not address:
            return THIS_PC
        return Remote(address, certificate, self.unencrypted.isChecked() and not certificate)

    def settings(self) -> DaqSettings:
        device = self.device.currentData()
        if device is None:
            if self._saved:
                return self._saved.reached_by(self.server())
            raise BenchError("No device is chosen. Press Search and pick one.")
        return DaqSettings(
            make=self._make,
            device=device.name,
            inputs=self.wiring.currents(),
            voltages=self.wiring.optional.voltages.value(),
            speed=self.wiring.optional.speed.value(),
            rate_hz=self.rate.value(),
        ).reached_by(self.server())

    def connect_source(self, bar: JobBar) -> None:
        settings = self.bench.preferences.daq = self.settings()
        self._is_edited = False
        self.bench.connect_source(MAKES[self._make].source(settings))

    def adopt(self, source: Source) -> None:
        if isinstance(source, DaqSource) and source.settings.make == self._make:
            self._saved = self.bench.preferences.daq = source.settings
            self._show_saved(source.settings)
            self._offer()

    def _note_edit(self) -> None:
        self._is_edited = True

    def _show_saved(self, saved: DaqSettings) -> None:
        self.rate.setValue(saved.rate_hz)
        self._show_server(saved.server)
        self._is_edited = False

    def _show_server(self, server: Remote) -> None:
        self.remote.setText(server.address)
        self.certificate.setText(server.certificate)
        self.unencrypted.setChecked(server.unencrypted)
        self._enable_security()

    def _enable_security(self) -> None:
        server = self.server()
        self.certificate.setEnabled(bool(server.address))
        self.certificate_button.setEnabled(bool(server.address))
        self.unencrypted.setEnabled(bool(server.address) and not server.certificate)

    def _choose_certificate(self) -> None:
        kinds = "Certificates (*.pem *.crt *.cer);;All files (*)"
        if path := file_to_open(self, "The server's certificate", kinds):
            self.certificate.setText(str(path))
            self._note_edit()

    def _list(self, devices: list[Device]) -> None:
        if self.device.currentData():
            with suppress(BenchError):  # Wiring that is half entered cannot be kept.
                self._saved = self.settings()
        self._found = devices
        fill(self.device, [(device.title, device) for device in devices])
        if not devices:
            self.search_bar.banner.say(
                f"No {self._title} with analog inputs was found. Plug it in, then search again.",
                "warn",
            )
        names = [device.name for device in devices]
        wanted = self._saved.device if self._saved else ""
        self.device.setCurrentIndex(names.index(wanted) if wanted in names else 0)
        self._offer()

    def _offer(self) -> None:
        device = self.device.currentData()
        self._wiring_place.setVisible(device is not None)
        if device is None:
            return
        was_edited = self._is_edited
        saved = self._saved if self._saved and self._saved.device == device.name else None
        self.wiring.offer(device, self._found, saved)
        self._is_edited = was_edited

    def _list_profiles(self) -> None:
        profiles = self.bench.preferences.profiles
        names = sorted(name for name, one in profiles.items() if one.make == self._make)
        fill_texts(self.profile, names)

    def _save_profile(self) -> None:
        name = self.profile.currentText().strip()
        if not name:
            raise BenchError("Type a name for the profile first.")
        self.bench.preferences.profiles[name] = self.settings()
        self.bench.preferences.save()
        self._is_edited = False
        self._list_profiles()
        self.search_bar.banner.say(f"Saved the profile '{name}'.", "good")

    def _ask_to_load(self) -> None:
        ask_first(self, "Load this profile?", [self.at_stake()], "Load anyway", self._load_profile)

    def _load_profile(self) -> None:
        self._saved = self.bench.preferences.profiles[self.profile.currentData()]
        self._show_saved(self._saved)
        self.device.clear()
        self.search()
