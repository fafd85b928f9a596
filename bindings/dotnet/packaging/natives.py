"""The platforms that a package can serve, and the native library for each."""

import subprocess
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SOURCES = ROOT / "bindings/dotnet/Underfoot"
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
DESCRIPTION = "What is under this foot, wheel or bullet? Batched surface lookups for games and simulators."

SO = "libunderfoot_capi.so"
DYLIB = "libunderfoot_capi.dylib"
DLL = "underfoot_capi.dll"
STATIC = "libunderfoot_capi.a"


class PackagingError(Exception):
    pass


@dataclass(frozen=True)
class Platform:
    rid: str
    """.NET's runtime identifier."""
    library: str
    player: str | None = None
    """Unity's build target, as a plugin's import settings name it."""
    cpu: str = "AnyCPU"
    editor: str | None = None
    """The operating system of the Unity Editor that loads this library."""


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux-x64", SO, "Standalone: Linux64", "x86_64", editor="Linux"),
    "aarch64-unknown-linux-gnu": Platform("linux-arm64", SO),
    "x86_64-pc-windows-msvc": Platform("win-x64", DLL, "Standalone: Win64", "x86_64", editor="Windows"),
    "x86_64-apple-darwin": Platform("osx-x64", DYLIB, "Standalone: OSXUniversal", "x86_64", editor="OSX"),
    "aarch64-apple-darwin": Platform("osx-arm64", DYLIB, "Standalone: OSXUniversal", "ARM64", editor="OSX"),
    "aarch64-linux-android": Platform("android-arm64", SO, "Android: Android", "ARM64"),
    "aarch64-apple-ios": Platform("ios-arm64", STATIC, "iPhone: iOS"),
    "wasm32-unknown-emscripten": Platform("browser-wasm", STATIC, "WebGL: WebGL"),
}


@dataclass(frozen=True)
class Native:
    platform: Platform
    path: Path


def host_target() -> str:
    return subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()


def find_or_build(argument: str, is_supported: Callable[[Platform], bool]) -> Native:
    """Takes `TARGET` or `TARGET=FOLDER`."""
    target, _, given_folder = argument.partition("=")
    supported = {name: platform for name, platform in PLATFORMS.items() if is_supported(platform)}
    if target not in supported:
        raise PackagingError(f"this package has no place for `{target}`, only for {', '.join(supported)}")
    folder = Path(given_folder) if given_folder else build(target)
    path = folder / supported[target].library
    if not path.is_file():
        raise PackagingError(f"{path} is missing")
    return Native(supported[target], path)


def build(target: str) -> Path:
    folder = ROOT / "target"
    options = ["--release", "-p", "underfoot-capi", "--target", target, "--target-dir", str(folder)]
    subprocess.run(["cargo", "build", *options], cwd=ROOT, check=True)
    return folder / target / "release"
