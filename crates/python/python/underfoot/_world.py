"""Packs, their names, and the edits over them."""

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _hits, _native
from ._answers import Answer, Answers
from ._casts import CastAnswer, CastAnswers
from ._errors import LoadWarning
from ._hits import NO_SURFACE
from ._pack import Pack

_ANSWERS = ("sources", "colliders", "effects", "decals", "frictions", "media", "sheltered")


class World:
    """One or more packs, ready to answer hits. Any number of threads may query and edit it.

    It pickles and copies with its packs and edits. Ids and handles follow from the packs and their order alone, so they
    are the same in every process. They may differ after another bake: store names in logs.
    """

    surface_names: tuple[str, ...]
    """The name of each surface id."""
    impact_names: tuple[str, ...]
    """The name of each impact id. Id 0 is none, and has an empty name."""
    effect_names: tuple[str, ...]
    """The name of each effect id. Id 0 is none, and has an empty name."""
    condition_names: tuple[str, ...]
    """The name of every condition."""
    units_per_metre: float
    """How many of the world's units make a metre."""

    def __init__(
        self,
        pack: Pack | str | PathLike[str],
        *more: Pack | str | PathLike[str],
        origin: ArrayLike | None = None,
        threads: bool = True,
    ) -> None:
        """Takes packs, or the paths of their files. Several are joined by name, as the tiles of a large world are.

        Positions are in the level's own coordinates, and float64 ones keep their precision however far that lies from zero.
        Given an `origin`, they are relative to it instead. With `threads`, a batch that is large enough to gain is split
        over all cores.
        """
        packs = [one if isinstance(one, Pack) else Pack.open(one) for one in (pack, *more)]
        for notice in self._open(packs, None if origin is None else _point(origin, "origin"), threads):
            warnings.warn(notice, LoadWarning, stacklevel=2)

    def _open(self, packs: list[Pack], origin: list[float] | None, threads: bool) -> list[str]:
        self._opened = (packs, origin, threads)
        # What is subtracted from the caller's positions before they are rounded to float32.
        self._centre = np.zeros(3)
        if origin is None:
            level = next((pack for pack in packs if pack._native.has_shapes()), packs[0])
            origin = list(level.origin)
            self._centre = np.array(origin)
        self._native = _native.World(packs[0]._native, origin, threads)
        notices = [notice for pack in packs[1:] for notice in self._native.load(pack._native)]
        surfaces, impacts, effects, conditions = self._native.names()
        self.surface_names, self.condition_names = tuple(surfaces), tuple(conditions)
        self.impact_names, self.effect_names = ("", *impacts), ("", *effects)
        self.units_per_metre = self._native.units_per_metre()
        return notices

    def resolve(
        self,
        positions: ArrayLike,
        *,
        colliders: _hits.Column = None,
        triangles: _hits.Column = None,
        impacts: _hits.Column = None,
        strengths: _hits.Column = None,
        other_surfaces: _hits.Column = None,
        columns: Iterable[str] = _ANSWERS,
        copy: bool | None = None,
    ) -> Answers:
        """Answers a batch of hits, with the GIL released. Do not write to the arrays from another thread meanwhile.

        `positions` has the shape (n, 3). Each other column has n values, or is one value for all. Colliders are handles
        or names, and impacts are ids or names; 0, "", None and NaN mean none. So does a negative triangle number.
        `strengths` and `other_surfaces` choose among the variants of effects. A missing strength is 1. Surfaces are ids or
        names, and since 0 is a surface, their id for none is `NO_SURFACE`.

        Float32 positions, 64-bit handles, 32-bit triangles, float32 strengths and uint16 ids are read in place, at any
        forward stride. Anything else is converted first. As in NumPy, `copy=False` raises
        `ValueError` rather than convert, and `copy=True` copies even what could be read in place.

        `columns` names the attributes of `Answers` to fill, besides `surfaces`: by default all but `blends`. A stale
        handle or a position that is not finite is no error, but an answer whose source is "invalid".
        """
        native = self._native
        points, is_centred = _hits.positions(positions, copy, self._centre)
        count = len(points)
        answers = native.resolve(
            points,
            _hits.ids(colliders, count, copy, "colliders", _hits.COLLIDER_TYPES, native.collider),
            _hits.triangles(triangles, count, copy),
            _hits.ids(impacts, count, copy, "impacts", _hits.IMPACT_TYPES, native.impact),
            _hits.strengths(strengths, count, copy),
            _hits.ids(other_surfaces, count, copy, "other_surfaces", _hits.SURFACE_TYPES, native.surface, NO_SURFACE),
            [columns] if isinstance(columns, str) else list(columns),
            not is_centred and bool(self._centre.any()),
        )
        return Answers(answers, self.surface_names, self.effect_names)

    def answer(
        self,
        position: ArrayLike,
        *,
        collider: int | str | None = None,
        triangle: int | None = None,
        impact: int | str | None = None,
        strength: float | None = None,
        other_surface: int | str | None = None,
    ) -> Answer:
        """Answers one hit, by name. It is for scripts and prompts: a loop over many hits should call `resolve`."""
        one = self.resolve(
            [_point(position, "position")],
            colliders=collider,
            triangles=triangle,
            impacts=impact,
            strengths=strength,
            other_surfaces=other_surface,
            columns=(*_ANSWERS, "blends"),
        )
        return one._row(0)

    def cast(
        self,
        positions: ArrayLike,
        vectors: ArrayLike | None = None,
        *,
        colliders: _hits.Column = None,
        skips: _hits.Column = None,
        impacts: _hits.Column = None,
        strengths: _hits.Column = None,
        other_surfaces: _hits.Column = None,
        widths: ArrayLike | None = None,
        samples: int = 5,
        through: int | None = None,
        columns: Iterable[str] = _ANSWERS,
        copy: bool | None = None,
    ) -> CastAnswers:
        """Answers a batch of casts: the segment from each position to that position plus its vector, ends included.

        `vectors` has the shape (n, 3), or is one vector for all. Without it, each goes straight down for the configuration's
        `reach`. A cast meets only its collider, if it has one, and passes through its skip. The rest is as for `resolve`.

        `widths` are vectors across the casts, such as a tyre's tread, in the same shapes. Each stands for `samples` parallel
        casts, at most 16. With `through`, from 1 to 256, each cast has that many rows: what it passes through, and then misses.

        One that meets nothing has the source "miss". One whose vector is zero or not finite has the source "invalid".
        """
        native = self._native
        starts, is_centred = _hits.positions(positions, copy, self._centre)
        count = len(starts)
        answers = native.cast(
            starts,
            _hits.vectors(vectors, count, copy),
            _hits.ids(colliders, count, copy, "colliders", _hits.COLLIDER_TYPES, native.collider),
            _hits.ids(skips, count, copy, "skips", _hits.COLLIDER_TYPES, native.collider),
            _hits.ids(impacts, count, copy, "impacts", _hits.IMPACT_TYPES, native.impact),
            _hits.strengths(strengths, count, copy),
            _hits.ids(other_surfaces, count, copy, "other_surfaces", _hits.SURFACE_TYPES, native.surface, NO_SURFACE),
            _hits.vectors(widths, count, copy, "widths"),
            samples,
            through,
            [columns] if isinstance(columns, str) else list(columns),
            not is_centred and bool(self._centre.any()),
        )
        centre = self._centre if is_centred else np.zeros(3)
        return CastAnswers(answers, self.surface_names, self.effect_names, self.collider_names, centre)

    def answer_cast(
        self,
        position: ArrayLike,
        vector: ArrayLike | None = None,
        *,
        collider: int | str | None = None,
        skip: int | str | None = None,
        impact: int | str | None = None,
        strength: float | None = None,
        other_surface: int | str | None = None,
        width: ArrayLike | None = None,
        samples: int = 5,
    ) -> CastAnswer:
        """Answers one cast, by name. It is for scripts and prompts: a loop over many casts should call `cast`."""
        one = self.cast(
            [_point(position, "position")],
            None if vector is None else _point(vector, "vector"),
            colliders=collider,
            skips=skip,
            impacts=impact,
            strengths=strength,
            other_surfaces=other_surface,
            widths=None if width is None else _point(width, "width"),
            samples=samples,
            columns=(*_ANSWERS, "blends"),
        )
        return one._row(0)

    def crossings(
        self,
        position: ArrayLike,
        vector: ArrayLike | None = None,
        *,
        collider: int | str | None = None,
        skip: int | str | None = None,
        impact: int | str | None = None,
        strength: float | None = None,
        other_surface: int | str | None = None,
        most: int = 256,
    ) -> list[CastAnswer]:
        """What one cast passes through, nearest first, by name. A miss has none, and an invalid cast has its one answer."""
        rows = self.cast(
            [_point(position, "position")],
            None if vector is None else _point(vector, "vector"),
            colliders=collider,
            skips=skip,
            impacts=impact,
            strengths=strength,
            other_surfaces=other_surface,
            through=most,
            columns=(*_ANSWERS, "blends"),
        )
        first = rows._row(0)
        return [first] if first.source == "invalid" else [rows._row(row) for row in range(int(rows.met.sum()))]

    def surface(self, name: str) -> int:
        """The id of the surface with this name."""
        return self._native.surface(name)

    def impact(self, name: str) -> int:
        """The id of the impact with this name."""
        return self._native.impact(name)

    def effect(self, name: str) -> int:
        """The id of the effect with this name. One that is written inline is named `surface.impact`."""
        return self._native.effect(name)

    def collider(self, name: str, pack: int | None = None) -> int:
        """The handle of the collider with this name. If several packs have one, say which `pack`, counting from 0."""
        return self._native.collider(name) if pack is None else self._native.collider_in(pack, name)

    def collider_near(self, node: str, position: ArrayLike) -> int:
        """Of the colliders whose node has this name, the handle of the one at a position."""
        return self._native.collider_near(node, (_point(position, "position") - self._centre).tolist())

    def collider_names(self) -> dict[int, str]:
        """Every collider's name, by its handle."""
        return dict(self._native.colliders())

    def is_hidden(self, collider: int | str) -> bool:
        """Whether a collider's node is hidden, so that searches and casts pass it by."""
        return self._native.is_hidden(self._handle(collider))

    def surface_properties(self, name: str) -> dict[str, float | list[float] | bool | str]:
        """A surface's `properties`, inherited ones included."""
        return self._native.surface_properties(name)

    def effect_properties(self, name: str) -> dict[str, float | list[float] | bool | str]:
        """An effect's `properties`, inherited ones included."""
        return self._native.effect_properties(name)

    def impact_properties(self, name: str) -> dict[str, float | list[float] | bool | str]:
        """An impact's `properties`, inherited ones included."""
        return self._native.impact_properties(name)

    def is_on(self, condition: str) -> bool:
        """Whether a condition's amount is over 0. All are off at first."""
        return self.condition_amount(condition) > 0

    def condition_amount(self, condition: str) -> float:
        """A condition's amount, from 0 to 1."""
        return self._native.condition_amount(condition)

    def set_condition(self, condition: str, on: bool | float = True) -> None:
        """Switches a condition, such as rain, or sets its amount from 0 to 1."""
        self._native.set_condition(condition, on)

    def set_friction(self, surface: str, friction: float | None) -> None:
        """Sets a surface's friction, and that of those that inherit it. None brings back the configuration's."""
        self._native.set_friction(surface, friction)

    def set_grip(self, surface: str, impact: str, grip: float | None) -> None:
        """Sets a surface's grip for an impact, which their heirs inherit. `None` brings back the baked one."""
        self._native.set_grip(surface, impact, grip)

    def set_surface(self, collider: int | str, surface: str | None) -> None:
        """Overrides a collider's surface everywhere on it, or with None clears that."""
        self._native.set_surface(self._handle(collider), surface)

    def set_hidden(self, collider: int | str, hidden: bool | None) -> None:
        """Hides a collider from searches and casts, or shows a hidden one. None brings back what was baked."""
        self._native.set_hidden(self._handle(collider), hidden)

    def set_transform(self, collider: int | str, matrix: ArrayLike) -> None:
        """Moves a mesh. The 4 by 4 matrix takes its own coordinates to the world's, with the position in `matrix[:3, 3]`."""
        array = np.array(matrix, dtype=np.float64)
        if array.shape != (4, 4) or not np.allclose(array[3], (0, 0, 0, 1), atol=1e-6):
            raise ValueError("the matrix must be 4 by 4, with 0, 0, 0, 1 as its last row")
        array[:3, 3] -= self._centre
        self._native.set_transform(self._handle(collider), array.T.ravel().tolist())

    def save(self) -> bytes:
        """All its edits, as bytes that a game in any language restores."""
        return self._native.save()

    def write_save(self, path: str | PathLike[str]) -> None:
        """Writes its save to a file, whole or not at all. A file that is not a save is never replaced."""
        self._native.write_save(path)

    def restore(self, save: bytes | bytearray | memoryview | str | PathLike[str]) -> list[str]:
        """Replaces all its edits with those of a save, given as bytes or as a file's path.

        Its packs may be new bakes of the saved ones. It gives a sentence for each thing that no longer exists, and restores
        the rest. After a `SaveError` nothing has changed.
        """
        if isinstance(save, (str, PathLike)):
            return self._native.restore_file(save)
        return self._native.restore(bytes(save))

    def delta_since(self, earlier: "World") -> bytes:
        """The changes that lead from `earlier`, which is a `copy.copy` that was kept, to this world."""
        return self._native.delta_since(earlier._native)

    def apply_delta(self, delta: bytes | bytearray | memoryview) -> bool:
        """Applies a delta, after which it has just the sender's edits. One older than the last is passed over, with False.

        `OutOfStepError` means that one was missed, or that this world has other packs or edits of its own. Nothing has
        changed then.
        """
        return self._native.apply_delta(bytes(delta))

    def _handle(self, collider: int | str) -> int:
        return self.collider(collider) if isinstance(collider, str) else collider

    def __copy__(self) -> "World":
        clone = object.__new__(type(self))
        clone.__dict__.update(self.__dict__)
        clone._native = self._native.copy()
        return clone

    def __getstate__(self) -> tuple[Any, ...]:
        return self._opened, self.save()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        opened, save = state
        self._open(*opened)
        self.restore(save)

    def __repr__(self) -> str:
        return f"<underfoot.World of {len(self.surface_names)} surfaces>"


def _point(given: ArrayLike, what: str) -> list[float]:
    array = np.asarray(given, dtype=np.float64)
    if array.shape != (3,):
        raise ValueError(f"the {what} must be three numbers, not of the shape {array.shape}")
    return [float(number) for number in array]
