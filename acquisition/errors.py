"""The errors that a user is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class BenchError(Exception):
    """Something cannot be done. The message names the cause and the next step."""


class Cancelled(Exception):
    """The user cancelled a job."""


@contextmanager
def disk_errors(action: str) -> Iterator[None]:
    """Report a failure of the file system as "Cannot <action>: <cause>"."""
    try:
        yield
    except OSError as error:
        raise BenchError(
            f"Cannot {action}: {error.strerror or error}. "
            "Check that the folder is there, is writable and has free space."
        ) from error
