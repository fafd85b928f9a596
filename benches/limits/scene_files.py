"""Writers of the scenes and images that the levels are made of."""

import json
import struct
import zlib
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Gltf:
    """A glTF document whose buffer is written as it grows."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.buffer = path.with_suffix(".bin").open("wb")
        keys = ["nodes", "meshes", "materials", "textures", "images", "accessors", "bufferViews"]
        self.lists: dict[str, list[Json]] = {key: [] for key in keys}

    def add(self, key: str, **fields: Any) -> int:
        self.lists[key].append(fields)
        return len(self.lists[key]) - 1

    def accessor(self, values: "array[Any]", width: int) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=self.buffer.tell(), byteLength=len(values) * 4)
        values.tofile(self.buffer)
        kind, component = "SCALAR" if width == 1 else f"VEC{width}", 5126 if values.typecode == "f" else 5125
        return self.add("accessors", bufferView=view, componentType=component, count=len(values) // width, type=kind)

    def material(self, name: str, texture: str | None = None) -> int:
        if texture is None:
            return self.add("materials", name=name)
        index = self.add("textures", source=self.add("images", uri=texture))
        return self.add("materials", name=name, pbrMetallicRoughness={"baseColorTexture": {"index": index}})

    def grid(self, side: int, uv_step: float = 1.0) -> Json:
        """A primitive of `side` by `side` flat squares of one unit each."""
        corners = [(x, z) for z in range(side + 1) for x in range(side + 1)]
        firsts = (z * (side + 1) + x for z in range(side) for x in range(side))
        indices = array("I", (at + step for at in firsts for step in (0, side + 1, 1, 1, side + 1, side + 2)))
        attributes = {
            "POSITION": self.accessor(array("f", (value for x, z in corners for value in (x, 0, z))), 3),
            "TEXCOORD_0": self.accessor(array("f", (value * uv_step for pair in corners for value in pair)), 2),
        }
        return {"attributes": attributes, "indices": self.accessor(indices, 1)}

    def halves(self, grid: Json, materials: Sequence[int]) -> list[Json]:
        """Cuts a grid with an even side into its near and its far rows, each with a material."""
        whole = self.lists["accessors"][grid["indices"]]
        count = whole["count"] // 2
        parts = [self.add("accessors", **whole | {"count": count, "byteOffset": at * count * 4}) for at in (0, 1)]
        return [grid | {"indices": part, "material": material} for part, material in zip(parts, materials, strict=True)]

    def mesh(self, grid: Json, material: int) -> int:
        return self.add("meshes", primitives=[grid | {"material": material}])

    def save(self) -> None:
        buffers = [{"uri": self.path.with_suffix(".bin").name, "byteLength": self.buffer.tell()}]
        self.buffer.close()
        self.path.write_text(json.dumps({"asset": {"version": "2.0"}, "buffers": buffers} | self.lists))


def write_png(path: Path, side: int, rows: Iterable[bytes]) -> None:
    """An 8-bit grey image."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer = zlib.compressobj(1)
    data = b"".join(packer.compress(b"\0" + row) for row in rows) + packer.flush()
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b""))


def write_half_painted(path: Path, side: int) -> None:
    """An image that is black on the left and white on the right."""
    write_png(path, side, [bytes(side // 2) + b"\xff" * (side - side // 2)] * side)


def write_fbx_chain(path: Path, names: Sequence[str]) -> None:
    """Nodes that are each under the one before and a metre along x, written last first. The top one is tagged `wood`."""
    lines = [
        "; FBX 7.4.0 project file",
        "FBXHeaderExtension: {\nFBXVersion: 7400\n}",
        'GlobalSettings: {\nProperties70: {\nP: "UnitScaleFactor", "double", "Number", "",100\n}\n}',
        'Objects: {\nGeometry: 1, "Geometry::", "Mesh" {',
        "Vertices: *9 {\na: 0,0,0,0,0,1,1,0,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}",
    ]
    for at, name in reversed(list(enumerate(names))):
        own = '"Lcl Translation", "Lcl Translation", "", "A",1,0,0' if at else '"surface", "KString", "", "U", "wood"'
        lines.append(f'Model: {at + 2}, "Model::{name}", "Mesh" {{\nProperties70: {{\nP: {own}\n}}\n}}')
    lines.append("}\nConnections: {")
    lines.extend(f'C: "OO",{at + 2},{at + 1 if at else 0}\nC: "OO",1,{at + 2}' for at in range(len(names)))
    path.write_text("\n".join(lines) + "\n}\n")
