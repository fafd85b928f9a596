"""The NuGet package: the assembly, and runtimes/RID/native for each platform."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from natives import DESCRIPTION, SOURCES, STATIC, VERSION, Native, Platform


def supports(platform: Platform) -> bool:
    """The assembly is compiled once, to import from a shared library."""
    return platform.library != STATIC


def write(out: Path, natives: list[Native]) -> Path:
    with tempfile.TemporaryDirectory() as libraries:
        for native in natives:
            folder = Path(libraries, native.platform.rid, "native")
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(native.path, folder)
        # MSBuild would take a comma to start another property.
        properties = {"Version": VERSION, "Description": DESCRIPTION.replace(",", "%2C"), "NativeLibraries": libraries}
        options = ["--output", str(out), "--verbosity", "quiet", "--disable-build-servers"]
        options += [f"-p:{name}={value}" for name, value in properties.items()]
        subprocess.run(["dotnet", "pack", str(SOURCES), *options], check=True)
    return out / f"Underfoot.{VERSION}.nupkg"
