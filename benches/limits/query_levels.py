"""Levels whose queries grow with them, so that a query whose cost follows the level's size shows as quadratic work.

As in `large_levels`, each function writes one into the working folder. In `hits.csv`, a column `expected_NAME` holds what
the answer's column `NAME` must be.
"""

import math
from array import array
from collections.abc import Iterable
from pathlib import Path

from large_levels import GLTF, HALVES, finish, spot, squares
from scene_files import Gltf, write_half_painted

GROUND = '[[terrain]]\nname = "Field"\nsize = [2000, 0, 2000]\nlayers = [{ surface = "stone" }]'
WATER = 'surface.water = { materials = ["water"], muffles = 1 }'


def write_queries(header: str, rows: Iterable[Iterable[object]]) -> None:
    Path("hits.csv").write_text(header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))


def over(at: int, y: float) -> list[float]:
    """A point over the middle of a spot's square."""
    x, _, z = spot(at)
    return [x + 0.5, y, z + 0.5]


def casts(n: int) -> None:
    """`n` squares, and a slanting cast from far above at each, with a width. Every other one falls between them."""
    squares(f"Crate{at}" for at in range(n)).save()
    finish([GLTF], [])

    def cast(at: int) -> list[object]:
        x, y, z = over(at, 100)
        return [x - 30 + at % 2, y, z - 40, 60, -200, 80, 0.2, 0, 0, "dirt" if at % 2 else "wood"]

    write_queries("x,y,z,dx,dy,dz,wx,wy,wz,expected", map(cast, range(n)))


def long_casts(n: int) -> None:
    """A slope of `n` height samples, and an eighth as many casts that fly level across most of it."""
    side = math.isqrt(n)
    write_half_painted(Path("half.png"), 16)
    Path("height.r16").write_bytes(array("H", (x * 65535 // (side - 1) for x in range(side))).tobytes() * side)
    finish(['[[terrain]]\nname = "Field"\nsize = [1000, 100, 1000]\nheightmap = "height.r16"', HALVES], [])
    count = n // 8
    write_queries("x,y,z,dx,dy,dz,expected", ([1, 90, at * 900 / count, 999, 0, 50, "stone"] for at in range(count)))


def crossings(n: int) -> None:
    """`n` squares in one stack, and a sixteenth as many casts through all of it, which ask for their first crossings."""
    scene = Gltf(Path("scene.gltf"))
    mesh = scene.mesh(scene.grid(1), scene.material("wood"))
    for at in range(n):
        scene.add("nodes", name=f"Shelf{at}", mesh=mesh, translation=[0, -at / 4, 0])
    scene.save()
    finish([GLTF], [])
    write_queries("x,y,z,dx,dy,dz,expected", ([0.25, 1 - at, 0.5, 0, -n, 0, "wood"] for at in range(n // 16)))


def media(n: int) -> None:
    """`n` ponds and `n` volumes of reeds on one terrain, and a hit in each."""
    scene = Gltf(Path("scene.gltf"))
    mesh = scene.mesh(scene.grid(1), scene.material("water"))
    for at in range(n):
        scene.add("nodes", name=f"Pond{at}", mesh=mesh, translation=spot(at, y=0.5))
    scene.save()
    reeds = [over(at, 0) for at in range(n, 2 * n)]
    volumes = (f'[[volume]]\nsurface = "wood"\nmedium = true\ncenter = {center}\nradius = 0.75' for center in reeds)
    finish([GLTF, WATER, GROUND, '[[object]]\nname = "Pond*"\nmedium = 2', *volumes], [])
    hits = ([*over(at, 0), "stone", "water" if at < n else "wood"] for at in range(2 * n))
    write_queries("x,y,z,expected,expected_medium", hits)


def roofs(n: int) -> None:
    """`n` roofs in the rain, and a hit under each and beside it."""
    squares(f"Roof{at}" for at in range(n)).save()
    scene = 'scene = [{ file = "scene.gltf", position = [0, 3, 0] }]'
    finish([scene, "world.roof = 5", 'condition.rain.stone = "dirt"', GROUND], [])
    write_queries("x,y,z,expected", ([*over(at, 0), "stone" if at < n else "dirt"] for at in range(2 * n)))


def variants(n: int) -> None:
    """`n` variants: effects in lines of descent of 64, which each inherit 8. There is a hit for each variant."""
    count = n // 8
    lines = [f'effect.e{at}.parent = "e{at - 1}"' for at in range(count) if at % 64]
    for at in range(0, count, 64):
        lines += [f"effect.e{at}.variant.v{least}.when.strength = {least}" for least in range(8, 0, -1)]
    finish([*lines, f'surface.dirt.on.step = "e{count - 1}"'], [])
    hits = ([0, 0, 0, at % 8 + 1, "dirt", f"e{count - 1}/v{at % 8 + 1}"] for at in range(n))
    write_queries("x,y,z,strength,expected,expected_effect", hits)


def variants_of_one(n: int) -> None:
    """`n` variants of one effect, each for an impact by a pattern. The last holds."""
    lines = [f'effect.thud.variant.v{at}.when.impact = "*kick{at}"' for at in range(n - 1)]
    finish([*lines, "effect.thud.variant.last.when.strength = 1", 'surface.dirt.on.step = "thud"'], [])
    write_queries("x,y,z,expected,expected_effect", [[0, 0, 0, "dirt", "thud/last"]])


def saves(n: int) -> None:
    """`n` squares on a terrain, for the example `saves` to edit."""
    squares(f"Crate{at}" for at in range(n)).save()
    finish([GLTF, GROUND], [])
