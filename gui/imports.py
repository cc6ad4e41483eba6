"""Imports at their usual speed.

Once PySide6 is loaded it reads the source of every module that is imported, to see whether that
might use `from __feature__ import snake_case`. Nothing here does.
"""

import builtins
import importlib


def load_qt_without_import_hook() -> None:
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
