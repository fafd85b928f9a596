"""Lays the C# bindings out as a Unity package or a NuGet package, with a native library for each target."""

import argparse
import subprocess
import sys
from pathlib import Path

import nuget
import unity
from natives import PLATFORMS, ROOT, PackagingError, find_or_build, host_target


def main() -> None:
    parser = argparse.ArgumentParser(prog="packaging", description=__doc__)
    parser.add_argument("kind", choices=["unity", "nuget"])
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="TARGET[=FOLDER]",
        help=f"one of {', '.join(PLATFORMS)}; cargo builds its library, unless FOLDER has it (default: this machine's)",
    )
    parser.add_argument("--out", type=Path, default=ROOT / "target/packages", help="the folder to put the package in")
    arguments = parser.parse_intermixed_args()
    package = unity if arguments.kind == "unity" else nuget
    try:
        natives = [find_or_build(target, package.supports) for target in arguments.targets or [host_target()]]
        print(package.write(arguments.out.resolve(), natives))
    except (PackagingError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
