"""Exceptions and warnings. All of them pickle, so they can come back from a worker process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """One error or warning of a bake. `message` is the cause alone, and `line` counts from 1."""

    severity: Literal["error", "warning"]
    message: str
    file: Path | None
    line: int | None


class Error(Exception):
    """The base of underfoot's own exceptions."""


class BakeError(Error, ValueError):
    """A bake failed. It prints as the command's report, and `diagnostics` has every error and warning of the run."""

    def __init__(self, report: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(report)
        self.diagnostics = diagnostics


class PackError(Error, ValueError):
    """The bytes are not a pack, or are one that is truncated, damaged or from a later release."""


class SaveError(Error, ValueError):
    """The bytes are not a save or a delta, or are one that is damaged, from a later release or for other coordinates."""


class OutOfStepError(SaveError):
    """A delta does not follow from the world's packs and edits. The world needs a save from the sender."""


class UnknownNameError(Error, LookupError):
    """No collider, surface, impact, effect or condition has that name, or several packs have a collider of it."""


class BakeWarning(UserWarning):
    """An input of a bake is usable, but probably not what was meant."""


class LoadWarning(UserWarning):
    """Two packs of a world define a name differently, and the first one's definition holds."""
