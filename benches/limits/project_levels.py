"""Godot and Unity projects of any size. As in `large_levels`, each function writes one into the working folder."""

from collections.abc import Iterable
from pathlib import Path

from large_levels import finish, on, spot

GODOT_ROOT = '[node name="Root" type="Node3D"]'
GODOT_MATERIAL = '[gd_resource type="StandardMaterial3D" format=3 uid="uid://{}"]\n[resource]\nresource_name = "{}"\n'
UNITY_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
UNITY_CUBE = "{fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}"


def godot_scene(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("[gd_scene format=3]\n" + "\n".join(lines) + "\n")


def godot_level(lines: Iterable[str], last: int) -> None:
    """Finishes a project whose level has wood at a spot."""
    Path("project.godot").write_text("config_version=5\n")
    godot_scene("level.tscn", lines)
    finish(['scene = [{ file = "level.tscn" }]'], [on(last, "wood")])


def godot_placing(at: int) -> str:
    return f"transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {', '.join(map(str, spot(at)))})"


def godot_plane(material: str) -> list[str]:
    """A material and a mesh, whose id is `plane`."""
    return [
        f'[sub_resource type="StandardMaterial3D" id="material"]\nresource_name = "{material}"',
        '[sub_resource type="PlaneMesh" id="plane"]\nsize = Vector2(1, 1)\nmaterial = SubResource("material")',
    ]


def godot_instances(n: int) -> None:
    """`n` instances of one scene under one node, each with a node inside it overridden."""
    floor = '[node name="Floor" type="MeshInstance3D" parent="."]\nmesh = SubResource("plane")'
    godot_scene("tile.tscn", [*godot_plane("wood"), GODOT_ROOT, floor])
    lines = ['[ext_resource type="PackedScene" path="res://tile.tscn" id="tile"]', GODOT_ROOT]
    for at in range(n):
        lines.append(f'[node name="Tile{at}" parent="." instance=ExtResource("tile")]')
        lines.append(f'[node name="Floor" parent="Tile{at}" index="0"]\n{godot_placing(at)}')
    godot_level(lines, n - 1)


def godot_files(n: int) -> None:
    """`n` materials that have moved, and so are found by their uids."""
    Path("moved").mkdir()
    uids = ["b" + "".join(chr(ord("a") + int(digit)) for digit in str(at)) for at in range(n)]
    for at, uid in enumerate(uids):
        Path(f"moved/{at}.tres").write_text(GODOT_MATERIAL.format(uid, f"wood{at}"))
    lines = [f'[ext_resource uid="uid://{uid}" path="res://{at}.tres" id="{at}"]' for at, uid in enumerate(uids)]
    lines += [*godot_plane("stone"), GODOT_ROOT]
    for at in range(n):
        lines.append(f'[node name="Floor{at}" type="MeshInstance3D" parent="."]\n{godot_placing(at)}')
        lines.append(f'mesh = SubResource("plane")\nmaterial_override = ExtResource("{at}")')
    godot_level(lines, n - 1)


def godot_csg(n: int) -> None:
    """One CSG tree that joins `n` boxes, each to the next."""
    lines = [*godot_plane("wood"), GODOT_ROOT, '[node name="Road" type="CSGCombiner3D" parent="."]']
    for at in range(n):
        lines.append(f'[node name="Box{at}" type="CSGBox3D" parent="Road"]\n{godot_placing(at)}')
        lines.append('size = Vector3(2.5, 0.5, 1)\nmaterial = SubResource("material")')
    godot_level(lines, n - 1)


def unity_guid(number: int) -> str:
    return f"a{number:031x}"


def unity_asset(name: str, number: int, objects: Iterable[str]) -> None:
    Path("Assets").mkdir(exist_ok=True)
    Path("Assets", name).write_text(UNITY_HEADER + "".join(objects))
    Path("Assets", f"{name}.meta").write_text(f"fileFormatVersion: 2\nguid: {unity_guid(number)}\n")


def unity_object(kind: int, number: int, *fields: str) -> str:
    return f"--- !u!{kind} &{number}\nObject:\n" + "".join(f"  {field}\n" for field in fields)


def unity_cube(first: int, position: list[float], material: int) -> str:
    """A game object with the id `first`, and its components with the next three."""
    owner = f"m_GameObject: {{fileID: {first}}}"
    x, y, z = position
    return (
        unity_object(1, first, f"m_Name: Crate{first}")
        + unity_object(4, first + 1, owner, f"m_LocalPosition: {{x: {x}, y: {y}, z: {z}}}")
        + unity_object(33, first + 2, owner, f"m_Mesh: {UNITY_CUBE}")
        + unity_object(23, first + 3, owner, f"m_Materials: [{{fileID: 21, guid: {unity_guid(material)}, type: 2}}]")
    )


def unity_level(objects: Iterable[str], last: int) -> None:
    unity_asset("Level.unity", 0, objects)
    finish(['scene = [{ file = "Assets/Level.unity" }]'], [on(last, "wood")])


def unity_files(n: int) -> None:
    """`n` game objects, each with a material in a file of its own."""
    for at in range(1, n + 1):
        unity_asset(f"wood{at}.mat", at, [unity_object(21, 21, f"m_Name: wood{at}")])
    unity_level((unity_cube(4 * at + 1, spot(at), at + 1) for at in range(n)), n - 1)


def unity_instances(n: int) -> None:
    """`n` instances of one prefab, each moved by its modifications."""
    unity_asset("wood.mat", 1, [unity_object(21, 21, "m_Name: wood")])
    unity_asset("Crate.prefab", 2, [unity_cube(1, [0, 0, 0], 1)])

    def instance(at: int) -> str:
        fields = ["m_Modification:", "  m_Modifications:"]
        for axis, value in zip("xyz", spot(at), strict=True):
            fields.append(f"  - target: {{fileID: 2, guid: {unity_guid(2)}, type: 3}}")
            fields += [f"    propertyPath: m_LocalPosition.{axis}", f"    value: {value}"]
        return unity_object(1001, at + 1, *fields, f"m_SourcePrefab: {{fileID: 100100000, guid: {unity_guid(2)}}}")

    unity_level(map(instance, range(n)), n - 1)
