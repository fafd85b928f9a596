"""Follows tutorial.md with Blender's exporter, then tries each of its traps. Takes the `underfoot` command's path."""

import contextlib
import json
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import bpy
import level

UNDERFOOT = Path(sys.argv[1]).resolve()
PAGE = Path(__file__).resolve().parents[1] / "tutorial.md"


def underfoot(*args: str) -> str:
    """Both streams of a run that must succeed."""
    run = subprocess.run([UNDERFOOT, *args], capture_output=True, text=True, check=False)
    assert run.returncode == 0, f"underfoot {shlex.join(args)}\n{run.stdout}{run.stderr}"
    return run.stdout + run.stderr


def follow_the_page() -> None:
    """Runs each command, which must print the lines under it in their order, and saves each file."""
    commands = 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if language == "toml":
            with open("surfaces.toml", "a", encoding="utf-8") as configuration:
                configuration.write("\n" + block)
        elif language == "csv":
            Path("hits.csv").write_text(block, encoding="utf-8")
        else:
            for command, *shown in (step.splitlines() for step in block.split("$ underfoot ")[1:]):
                printed = underfoot(*shlex.split(command))
                lines = iter(printed.splitlines())
                assert all(line in lines for line in shown), f"underfoot {command} printed:\n{printed}"
                commands += 1
    assert commands > 0


def query(old: str = "", new: str = "") -> tuple[list[str], str]:
    """The surfaces of the page's hits after one change to the configuration, and all that was printed."""
    text = Path("surfaces.toml").read_text(encoding="utf-8")
    assert old in text
    Path("changed.toml").write_text(text.replace(old, new), encoding="utf-8")
    printed = underfoot("query", "changed.toml", "hits.csv")
    return [row.split(",")[0] for row in printed.splitlines()[1:8]], printed


def glb(path: str) -> tuple[Any, bytes]:
    """A GLB's document and its binary chunk."""
    data = Path(path).read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end + 8 :]


def try_the_traps() -> None:
    """In the order of the page's list."""
    bpy.ops.export_scene.gltf(filepath="defaults.glb")
    surfaces, printed = query("yard.glb", "defaults.glb")
    assert (surfaces[5], surfaces[3]) == ("unknown", "grass") and "warning" not in printed, printed

    document, binary = glb("yard.glb")
    assert document["images"][0]["name"] == "gravel_albedo" and "uri" not in document["images"][0]
    bpy.ops.export_scene.gltf(filepath="separate.gltf", export_format="GLTF_SEPARATE")
    assert json.loads(Path("separate.gltf").read_bytes())["images"][0]["uri"] == "gravel_albedo.png"
    assert "`textures/*` matches no texture" in query('"gravel_albedo"', '"textures/*"')[1]

    colliders = json.loads(underfoot("inspect", "yard.ufp", "--json"))["colliders"]
    assert {"Left/Barrel", "Right/Barrel"} <= {collider["name"] for collider in colliders}
    assert query('name = "Patio"', 'name = "Barrel"')[0][6] == "concrete"

    lawn = next(node for node in document["nodes"] if node["name"] == "Lawn")
    paint = document["accessors"][document["meshes"][lawn["mesh"]]["primitives"][0]["attributes"]["COLOR_1"]]
    start = document["bufferViews"][paint["bufferView"]]["byteOffset"]
    assert (paint["componentType"], paint["type"]) == (5123, "VEC4")
    assert round(max(struct.unpack_from(f"<{4 * paint['count']}H", binary, start)[::4]) / 65535, 2) == 0.32
    assert query("srgb = true")[0][2] == "grass"

    bpy.ops.export_scene.fbx(filepath="yard.fbx")
    fbx = Path("yard.fbx").read_bytes()
    # The property's value follows its three type names, as a `D` and a double. It is the unit in centimetres.
    assert struct.unpack_from("<d", fbx, fbx.index(b"D", fbx.index(b"UnitScaleFactor")) + 1)[0] == 1.0
    assert "20.0 by 20.0" in underfoot("init", "yard.fbx")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        level.build()
        level.export("yard.glb")
        follow_the_page()
        try_the_traps()
    print("The tutorial and its traps hold.")
