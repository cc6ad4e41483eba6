"""The log of errors that nobody foresaw."""

import logging
from contextlib import closing, suppress
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

_LARGEST_BYTES = 2_000_000
"""Our choice: with one older log beside it, a support file can still be mailed."""


def log_path() -> Path:
    path = user_log_path("MotorBench", appauthor=False) / "motorbench-log.txt"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return path


def _handler(path: Path) -> RotatingFileHandler:
    return RotatingFileHandler(path, maxBytes=_LARGEST_BYTES, backupCount=1, encoding="utf-8")


def log_unexpected(error: BaseException) -> str:
    """Write its traceback to the log, and give the message for the user."""
    path, trace = log_path(), (type(error), error, error.__traceback__)
    with suppress(OSError), closing(_handler(path)) as log:
        log.setFormatter(logging.Formatter("%(asctime)s MotorBench %(message)s"))
        log.emit(logging.makeLogRecord({"msg": version("motorbench"), "exc_info": trace}))
    return (
        f"Something unexpected went wrong ({type(error).__name__}: {str(error)[:300]}). "
        f"Saved recordings are not affected. Please send us the log, {path}; Help opens it."
    )
