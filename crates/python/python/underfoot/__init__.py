"""What is under this foot, wheel or bullet?

`bake` turns a surface configuration, with its meshes and terrains, into a `Pack`. A `World` of that pack answers whole
NumPy arrays of hits or casts with their surface, friction and effect.
"""

from . import _native
from ._answers import SOURCE_NAMES, Answer, Answers
from ._bake import bake, bake_text
from ._casts import CastAnswer, CastAnswers, Contact
from ._errors import (
    BakeError,
    BakeWarning,
    Diagnostic,
    Error,
    LoadWarning,
    OutOfStepError,
    PackError,
    SaveError,
    UnknownNameError,
)
from ._hits import NO_SURFACE
from ._pack import Pack
from ._world import World

__version__: str = _native.VERSION

__all__ = [
    "NO_SURFACE",
    "SOURCE_NAMES",
    "Answer",
    "Answers",
    "BakeError",
    "BakeWarning",
    "CastAnswer",
    "CastAnswers",
    "Contact",
    "Diagnostic",
    "Error",
    "LoadWarning",
    "OutOfStepError",
    "Pack",
    "PackError",
    "SaveError",
    "UnknownNameError",
    "World",
    "bake",
    "bake_text",
]

# Tracebacks and pickles name the public module, so that the private ones are free to change.
for _class in (Answer, Answers, CastAnswer, CastAnswers, Contact, Diagnostic, Pack, World):
    _class.__module__ = __name__
for _raised in (BakeError, BakeWarning, Error, LoadWarning, OutOfStepError, PackError, SaveError, UnknownNameError):
    _raised.__module__ = __name__
