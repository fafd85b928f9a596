"""Levels of any size. Each function writes one into the working folder, with hits whose surfaces it knows.

Where two things could multiply, such as patterns and names, both grow with `n`. Quadratic work then takes 16 times as
long at four times the size.
"""

import math
import random
from array import array
from collections.abc import Iterable
from pathlib import Path

from scene_files import Gltf, write_fbx_chain, write_half_painted, write_png

LIBRARY = """
fallback = { surface = "dirt", impact = "step" }
impact.step = {}
surface.dirt = {}
surface.wood = { materials = ["wood*"] }
surface.stone = { materials = ["stone*"] }
"""
GLTF = 'scene = [{ file = "scene.gltf" }]'
FIELD = '[[terrain]]\nname = "Field"\nsize = [1000, 10, 1000]'
HALVES = 'layers = [{ surface = "wood" }, { surface = "stone", weights = "half.png" }]'

# A position, a collider or none, and the surface there.
Hit = tuple[float, float, float, str, str]


def finish(lines: Iterable[str], hits: Iterable[Hit], includes: str = "") -> None:
    Path("library.toml").write_text(LIBRARY)
    Path("level.toml").write_text(f'include = [{includes}"library.toml"]\n' + "\n".join(lines) + "\n")
    Path("hits.csv").write_text("x,y,z,collider,expected\n" + "".join(",".join(map(str, hit)) + "\n" for hit in hits))


def spot(at: int, spacing: float = 2, y: float = 0) -> list[float]:
    """A place in rows of 1000."""
    return [at % 1000 * spacing, y, at // 1000 * spacing]


def on(at: int, surface: str, collider: str = "") -> Hit:
    x, y, z = spot(at)
    return (x + 0.25, y, z + 0.25, collider, surface)


def squares(names: Iterable[str], **fields: object) -> Gltf:
    """A scene with a wooden square at each spot."""
    scene = Gltf(Path("scene.gltf"))
    mesh = scene.mesh(scene.grid(1), scene.material("wood"))
    for at, name in enumerate(names):
        scene.add("nodes", name=name, mesh=mesh, translation=spot(at), **fields)
    return scene


def rules(n: int) -> None:
    """`n` pairs of surface and impact. Each kind is one line of descent, and an eighth of the pairs have an entry."""
    impacts = math.isqrt(n // 4)
    lines = [GLTF, 'fallback = { surface = "s0", impact = "i0" }', "effect.thud = {}", 'condition.rain = { s1 = "s2" }']
    lines += [f'impact.i{at}.parent = "{f"i{at - 1}" if at else "step"}"' for at in range(impacts - 1)]
    entries = ",".join(f'i{at}="thud"' for at in range(impacts - 1))
    scene = Gltf(Path("scene.gltf"))
    grid, count = scene.grid(1), impacts * 4 - 3
    for at in range(count):
        lines.append(f'[surface.s{at}]\nparent = "{f"s{at - 1}" if at % 64 else "dirt"}"\nmaterials = ["m{at}"]')
        lines.append(f"grip.i{at % (impacts - 1)} = 0.5" + (f"\non = {{{entries}}}" if at % 8 == 0 else ""))
        scene.add("nodes", name=f"n{at}", mesh=scene.mesh(grid, scene.material(f"m{at}")), translation=spot(at))
    scene.save()
    finish(lines, [on(count - 1, f"s{count - 1}")])


def layers(n: int) -> None:
    write_png(Path("ids.png"), 1024, [bytes(x * n // 1024 for x in range(1024))] * 1024)
    listed = ",".join(f'{{ surface = "s{at}", weights = "ids.png", color = "#{f"{at:02x}" * 3}" }}' for at in range(n))
    lines = [*(f"surface.s{at} = {{}}" for at in range(n)), FIELD, f"layers = [{listed}]"]
    finish(lines, [(999.9, 0, 5, "", f"s{n - 1}"), (0.1, 0, 5, "", "s0")])


def image(n: int) -> None:
    side = math.isqrt(n)
    write_half_painted(Path("half.png"), side)
    with Path("height.r16").open("wb") as heights:
        heights.writelines(array("H", [row * 65535 // (side - 1)] * side).tobytes() for row in range(side))
    finish([FIELD, HALVES, 'heightmap = "height.r16"'], [(499, 10, 999.99, "", "wood"), (501, 10, 999.99, "", "stone")])


def triangles(n: int) -> None:
    """Meshes of half a million triangles, each with corners of its own in the file."""
    scene = Gltf(Path("scene.gltf"))
    halves = scene.halves(scene.grid(500), [scene.material("wood"), scene.material("stone")])
    corners, count = array("f", (v for z in range(501) for x in range(501) for v in (x, 0, z))), max(n // 500_000, 1)
    for at in range(count):
        own = {"attributes": {"POSITION": scene.accessor(corners, 3)}}
        mesh = scene.add("meshes", primitives=[half | own for half in halves])
        scene.add("nodes", name=f"n{at}", mesh=mesh, translation=[at % 16 * 500, 0, at // 16 * 500])
    scene.save()
    x, z = (count - 1) % 16 * 500, (count - 1) // 16 * 500
    finish([GLTF], [(x + 499, 0, z + 249, "", "wood"), (x + 499, 0, z + 499, f"n{count - 1}", "stone")])


def instanced(count: int, side: int) -> None:
    """Each instance is stretched in a way of its own."""
    scene, draw = Gltf(Path("scene.gltf")), random.Random(1)
    halves = scene.halves(scene.grid(side), [scene.material("wood"), scene.material("stone")])
    attributes = {
        "TRANSLATION": scene.accessor(array("f", (value for at in range(count) for value in spot(at))), 3),
        "SCALE": scene.accessor(array("f", (draw.uniform(1, 2) / side for _ in range(count * 3))), 3),
    }
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    scene.add("nodes", name="Rock", mesh=scene.add("meshes", primitives=halves), extensions=instancing)
    scene.save()
    finish([GLTF], [on(count - 1, "wood"), on(count - 1, "wood", f"Rock@{count - 1}")])


def instances(n: int) -> None:
    instanced(n, 2)


def detailed_instances(n: int) -> None:
    """`n` instances of a mesh of `n` triangles."""
    instanced(n, math.isqrt(n // 8) * 2)


def nodes(n: int) -> None:
    squares(["Crate"] * n).save()
    finish([GLTF], [on(n - 1, "wood", f"Crate#{n - 1}")])


def chain(names: list[str]) -> None:
    scene = Gltf(Path("scene.gltf"))
    mesh = scene.mesh(scene.grid(1), scene.material("plain"))
    for at, name in enumerate(names):
        own = {"translation": [0.125, 0, 0]} if at else {"extras": {"surface": "wood"}}
        scene.add("nodes", name=name, mesh=mesh, children=[at + 1] * (at + 1 < len(names)), **own)
    scene.save()
    finish([GLTF], [(len(names) / 8 + 0.75, 0, 0.25, "", "wood")])


def deep_gltf(n: int) -> None:
    chain([f"Link{at}" for at in range(n)])


def deep_paths(n: int) -> None:
    """Nodes of one name are known by their paths, which have `n` parts in all."""
    chain(["Link"] * math.isqrt(2 * n))


def deep_fbx(n: int) -> None:
    write_fbx_chain(Path("scene.fbx"), [f"Link{at}" for at in range(n)])
    finish(['scene = [{ file = "scene.fbx" }]'], [(n - 0.75, 0, 0.25, "", "wood")])


def obj_objects(n: int) -> None:
    def part(at: int) -> str:
        x, _, z = spot(at)
        return f"o Crate\nusemtl wood{at}\nv {x} 0 {z}\nv {x} 0 {z + 1}\nv {x + 1} 0 {z}\nf -3 -2 -1\n"

    Path("scene.obj").write_text("".join(map(part, range(n))))
    finish(['scene = [{ file = "scene.obj" }]'], [on(n - 1, "wood")])


def polygon(n: int) -> None:
    """One face in the shape of a saw's blade."""
    turns = ((at * math.tau / n, 100 + at % 2) for at in range(n))
    corners = "".join(f"v {radius * math.cos(angle)} 0 {radius * math.sin(angle)}\n" for angle, radius in turns)
    Path("scene.obj").write_text(f"{corners}usemtl wood\nf {' '.join(str(at + 1) for at in range(n))}\n")
    finish(['scene = [{ file = "scene.obj" }]'], [(3, 0, 4, "", "wood"), (110, 0, 0, "", "dirt")])


def patterns(n: int) -> None:
    """`n` materials, textures and nodes, and a hundredth as many patterns for each."""
    scene, kinds = Gltf(Path("scene.gltf")), n // 100
    grid = scene.grid(1)
    for at in range(n):
        material = scene.material(f"M_Prop_{at % kinds}_{at}.001", f"art/set_{at % kinds}/T_Prop_{at}_Albedo.png")
        scene.add("nodes", name=f"SM_Prop_{at % kinds}_{at}", mesh=scene.mesh(grid, material), translation=spot(at))
    scene.save()
    lines = [
        f'surface.s{at} = {{ materials = ["*_Prop_{at}_*"], textures = ["art/set_{at}/*"] }}' for at in range(kinds)
    ]
    lines += [f'[[object]]\nname = "SM_Prop_{at}_*"\ndecals = false' for at in range(kinds)]
    finish([GLTF, *lines], [on(n - 1, f"s{(n - 1) % kinds}")])


def tiled_uvs(n: int) -> None:
    """`n` triangles that each span many repeats of a mask of 64 `n` texels."""
    scene = Gltf(Path("scene.gltf"))
    scene.add("nodes", name="Floor", mesh=scene.mesh(scene.grid(math.isqrt(n // 2), 50), scene.material("floor")))
    scene.save()
    write_half_painted(Path("half.png"), 8 * math.isqrt(n))
    finish([GLTF, '[[mask]]\nmaterial = "floor"', HALVES], [(0.505, 0, 0.1, "", "wood"), (0.515, 0, 0.1, "", "stone")])


def masked(count: int, side: int, masks: Iterable[str]) -> None:
    scene = Gltf(Path("scene.gltf"))
    grid = scene.grid(1)
    for at in range(count):
        scene.add("nodes", name=f"n{at}", mesh=scene.mesh(grid, scene.material(f"floor{at}")), translation=spot(at))
    scene.save()
    write_half_painted(Path("half.png"), side)
    finish([GLTF, *(f'[[mask]]\nmaterial = "{mask}"\n{HALVES}' for mask in masks)], [on(count - 1, "wood")])


def shared_mask(n: int) -> None:
    masked(n, 32 * math.isqrt(n), ["floor*"])


def repeated_mask(n: int) -> None:
    """A `[[mask]]` for each material, all of one image."""
    masked(n, 128 * math.isqrt(n), (f"floor{at}" for at in range(n)))


def includes(n: int) -> None:
    """Diamonds, one under another: each file includes both of the next two."""
    for at in range(n):
        below = [f"{at // 2 * 2 + step}.toml" for step in (2, 3) if at // 2 * 2 + step < n]
        Path(f"{at}.toml").write_text(f"include = {below}\neffect.e{at} = {{}}\nsurface.dirt.properties.p{at} = 1\n")
    finish([], [on(0, "dirt")], includes='"0.toml", "1.toml", ')


def proxies(n: int) -> None:
    """`n` targets, `n` proxies for them all, and a proxy for each ten."""
    squares(f"Floor_{at // 10}_{at}" for at in range(n)).save()
    lines = [f'[[collider]]\nname = "all{at}"\nsurfaces_from = "Floor_*"' for at in range(n)]
    lines += [f'[[collider]]\nname = "ten{at}"\nsurfaces_from = "Floor_{at}_*"' for at in range(n // 10)]
    finish([GLTF, *lines], [on(7, "wood", "all0"), on(7, "wood", "ten9")])


def volumes(n: int) -> None:
    """Volumes that each lie over a quarter of a terrain, whose texels grow with them."""
    write_half_painted(Path("half.png"), 16 * math.isqrt(n))
    draw = random.Random(1)
    centers = ([draw.uniform(300, 700), at, draw.uniform(300, 700)] for at in range(n))
    lines = [f'[[volume]]\nsurface = "dirt"\ncenter = {center}\nsize = [500, 0.5, 500]' for center in centers]
    finish([FIELD, HALVES, *lines], [(500, n - 1, 500, "Field", "dirt"), (10, 0, 10, "", "wood")])


def stacked_volumes(n: int) -> None:
    """Volumes in one place, of which each replaces the surface of the next."""
    turns = ['surface = "wood"\nreplaces = ["dirt"]', 'surface = "dirt"\nreplaces = ["wood"]']
    lines = [f"[[volume]]\n{turns[at % 2]}\ncenter = [0, 0, 0]\nradius = 1" for at in range(n | 1)]
    finish(lines, [(0, 0, 0, "", "wood")] * 100)


def overlays(n: int) -> None:
    squares(f"Line{at}" for at in range(n)).save()
    field = '[[terrain]]\nname = "Field"\nsize = [2000, 0, 2000]\nlayers = [{ surface = "stone" }]'
    finish([GLTF, field, '[[object]]\nname = "Line*"\noverlay = 0.1'], [on(n - 1, "wood"), on(n, "stone")])


def regions(n: int) -> None:
    """Small regions in one corner of an atlas, and 4 `n` triangles that each span much of its large one."""
    scene, side = Gltf(Path("scene.gltf")), math.isqrt(n)
    grid = scene.grid(math.isqrt(2 * n))
    count = math.isqrt(2 * n) + 1
    uvs = array("f", (0.2 + 0.7 * (value % 2) for z in range(count) for x in range(count) for value in (x, z)))
    grid["attributes"]["TEXCOORD_0"] = scene.accessor(uvs, 2)
    scene.add("nodes", name="Floor", mesh=scene.mesh(grid, scene.material("floor", "atlas.png")))
    scene.save()
    cells = ([value / side / 10 for value in (x, y, x + 1, y + 1)] for x in range(side) for y in range(side))
    listed = "".join(f'{{ surface = "wood", uv = {cell} }},\n' for cell in cells)
    atlas = f'[[atlas]]\ntexture = "atlas"\nregions = [{listed}{{ surface = "stone", uv = [0, 0, 1, 1] }}]'
    finish([GLTF, atlas], [on(0, "stone")])


def trees(n: int) -> None:
    """`n` trees on a thousandth as many tiles."""
    side = math.isqrt(n // 1000)
    Path("trees.csv").write_text("x,y,z\n" + "".join(",".join(map(str, spot(at))) + "\n" for at in range(n)))
    field = f'[[terrain]]\nname = "t{{x}}_{{y}}"\nsize = [{2000 / side}, 0, {2000 / side}]\ntiles = [{side}, {side}]'
    kinds = 'trees = [{ surface = "wood", radius = 0.4, height = 5, placements = "trees.csv" }]'
    finish([field, 'layers = [{ surface = "stone" }]', kinds], [on(n - 1, "wood"), (1, 0, 1, "", "stone")])


def tiles(n: int) -> None:
    side = math.isqrt(n)
    write_half_painted(Path("half.png"), 16)
    field = f'[[terrain]]\nname = "t{{x}}_{{y}}"\nsize = [1, 0, 1]\ntiles = [{side}, {side}]'
    finish([field, HALVES], [(side - 0.1, 0, side - 0.1, "", "stone")])


def placed_scenes(n: int) -> None:
    squares(["Crate"]).save()
    lines = (f'[[scene]]\nfile = "scene.gltf"\nprefix = "{at}/"\nposition = {spot(at)}' for at in range(n))
    finish(lines, [on(n - 1, "wood")])


def effects(n: int) -> None:
    """One line of descent of `n` effects, and `n` conditions."""
    lines = [
        f'effect.e{at} = {{ parent = "e{at - 1}", sounds = ["{at}.ogg"], properties.loud = {at} }}'
        for at in range(1, n)
    ]
    finish(["effect.e0 = {}", *lines, *(f'condition.c{at}.wood = "stone"' for at in range(n))], [on(0, "dirt")])


def misspelt_names(n: int) -> None:
    """Fails: `n` effects whose parents are misspelt."""
    finish((f'effect.footstep_{at}.parent = "footsetp_{at}"' for at in range(n)), [])


def misspelt_files(n: int) -> None:
    """Fails: `n` scenes in the wrong letter case."""
    for at in range(n):
        Path(f"Scene_{at}.obj").touch()
    finish((f'[[scene]]\nfile = "scene_{at}.obj"' for at in range(n)), [])


def warnings(n: int) -> None:
    """`n` unknown tags, and `n` patterns on one line that just miss a node."""
    scene = squares(f"Crate_{at}" for at in range(n))
    for at, node in enumerate(scene.lists["nodes"]):
        node["extras"] = {"surface": f"wodo{at}"}
    scene.save()
    finish([GLTF, f"[[object]]\nname = {[f'Carte_{at}' for at in range(n)]}\ndecals = false"], [on(n - 1, "wood")])


def far_hits(n: int) -> None:
    """20,000 hits from 1e7 to 1e19 away: on a mesh of `n` triangles, on a sheared one, and on a proxy for both."""
    scene, draw = Gltf(Path("scene.gltf")), random.Random(1)
    halves = scene.halves(scene.grid(math.isqrt(n // 8) * 2), [scene.material("wood1"), scene.material("wood2")])
    mesh = scene.add("meshes", primitives=halves)
    scene.add("nodes", name="Plain", mesh=mesh)
    scene.add("nodes", name="Sheared", mesh=mesh, matrix=[1, 0, 0, 0, 0.3, 1, 0, 0, 0.5, 0.2, 1, 0, 0, 5, 0, 1])
    scene.save()

    def hit(at: int) -> Hit:
        x, y, z = (draw.choice([-1, 1]) * draw.uniform(0.5, 1) * 10 ** (7 + at % 13) for _ in range(3))
        return (x * (at % 2), y, z * (at % 2), ["Plain", "Sheared", "Proxy"][at % 3], "wood")

    finish([GLTF, '[[collider]]\nname = "Proxy"\nsurfaces_from = "*"'], map(hit, range(20_000)))
