"""The Unity package: the sources, so that each player compiles its own imports, and a plugin for each platform."""

import hashlib
import json
import shutil
from pathlib import Path

from natives import DESCRIPTION, ROOT, SOURCES, VERSION, Native, Platform

NAME = "com.underfoot.underfoot"
MANIFEST = {
    "name": NAME,
    "version": VERSION,
    "displayName": "underfoot",
    "description": DESCRIPTION,
    # The first release with long support that has .NET Standard 2.1 and C# 9.
    "unity": "2021.3",
    "license": "MIT OR Apache-2.0",
}
ASSEMBLY = {"name": "Underfoot", "allowUnsafeCode": True, "noEngineReferences": True}


def supports(platform: Platform) -> bool:
    return platform.player is not None


def write(out: Path, natives: list[Native]) -> Path:
    package = out / NAME
    if package.exists():
        shutil.rmtree(package)
    for source in SOURCES.rglob("*.cs"):
        copy(source, package / "Runtime" / source.relative_to(SOURCES))
    for licence in ROOT.glob("LICENSE-*"):
        copy(licence, package / f"{licence.name}.txt")
    write_json(package / "package.json", MANIFEST)
    write_json(package / "Runtime/Underfoot.asmdef", ASSEMBLY)

    importers = {}
    for native in natives:
        plugin = package / "Plugins" / native.platform.rid / native.platform.library
        copy(native.path, plugin)
        importers[plugin] = plugin_importer(native.platform)

    # Unity writes no .meta file into a package from a registry or Git, and ignores whatever has none there.
    for asset in list(package.rglob("*")):
        settings = "folderAsset: yes\n" if asset.is_dir() else importers.get(asset, "")
        meta = f"fileFormatVersion: 2\nguid: {guid(asset.relative_to(package))}\n{settings}"
        Path(f"{asset}.meta").write_text(meta, "utf-8", newline="\n")
    return package


def guid(asset: Path) -> str:
    """It follows from the path alone, so that a project's references survive an upgrade."""
    return hashlib.sha256(f"{NAME}/{asset.as_posix()}".encode()).hexdigest()[:32]


def plugin_importer(platform: Platform) -> str:
    """Import settings that give the library to one player, and to the Editor of the same system."""
    editor = {"CPU": platform.cpu, "DefaultValueInitialized": "true", "OS": platform.editor or "AnyOS"}
    return (
        "PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 0\n  platformData:\n"
        + platform_data("Any: ", False, {})
        + platform_data("Editor: Editor", platform.editor is not None, editor)
        + platform_data(str(platform.player), True, {"CPU": platform.cpu})
    )


def platform_data(name: str, is_enabled: bool, settings: dict[str, str]) -> str:
    listed = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
    return f"  - first:\n      {name}\n    second:\n      enabled: {int(is_enabled)}\n      settings:{listed}\n"


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", "utf-8", newline="\n")
