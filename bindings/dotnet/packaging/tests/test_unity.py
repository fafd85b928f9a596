"""The Unity package's files, with stand-ins for the native libraries."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PACKAGING = Path(__file__).resolve().parents[1]
TARGETS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-linux-android", "aarch64-apple-ios"]


class UnityPackage(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ["underfoot_capi.dll", "libunderfoot_capi.dylib", "libunderfoot_capi.so", "libunderfoot_capi.a"]:
            (self.folder / name).write_text(name)

    def run_packaging(self, targets, out="out"):
        arguments = [f"{target}={self.folder}" for target in targets]
        command = [sys.executable, "-B", PACKAGING, "unity", *arguments, "--out", self.folder / out]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def package(self, targets, out="out"):
        result = self.run_packaging(targets, out)
        self.assertEqual(result.stderr, "")
        return Path(result.stdout.strip())

    def guids(self, package):
        assets = [path for path in package.rglob("*") if path.suffix != ".meta"]
        metas = {asset.relative_to(package): Path(f"{asset}.meta").read_text() for asset in assets}
        return {asset: re.search(r"^guid: ([0-9a-f]{32})$", meta, re.MULTILINE)[1] for asset, meta in metas.items()}

    def test_the_manifest_has_the_bindings_release_and_the_assembly_allows_unsafe_code(self):
        package = self.package(TARGETS)
        manifest = json.loads((package / "package.json").read_text())
        self.assertRegex(manifest["name"], r"^com(\.[a-z0-9_-]+){2,}$")
        major, minor, patch = manifest["version"].split(".")
        self.assertIn(f"{major} * 1000000 + {minor} * 1000 + {patch};", (package / "Runtime/Native.g.cs").read_text())
        self.assertIs(json.loads((package / "Runtime/Underfoot.asmdef").read_text())["allowUnsafeCode"], True)
        self.assertTrue((package / "LICENSE-MIT.txt").is_file())

    def test_every_asset_has_a_guid_of_its_own_that_is_the_same_in_any_build(self):
        guids = self.guids(self.package(TARGETS))
        self.assertEqual(len(set(guids.values())), len(guids))
        self.assertLess(self.guids(self.package(TARGETS[1:], "elsewhere")).items(), guids.items())

    def test_each_library_goes_to_its_own_player_and_editor_alone(self):
        plugins = self.package(TARGETS) / "Plugins"
        for library, expected in {
            "win-x64/underfoot_capi.dll": [("Editor", "x86_64", "Windows"), ("Win64", "x86_64", "")],
            "osx-arm64/libunderfoot_capi.dylib": [("Editor", "ARM64", "OSX"), ("OSXUniversal", "ARM64", "")],
            "android-arm64/libunderfoot_capi.so": [("Android", "ARM64", "")],
            "ios-arm64/libunderfoot_capi.a": [("iOS", "AnyCPU", "")],
        }.items():
            enabled = r": (\w*)\s+second:\s+enabled: 1\s+settings:\s*(?:CPU: (\w+))?(?:\s+Default.*\s+OS: (\w+))?"
            self.assertEqual(re.findall(enabled, (plugins / f"{library}.meta").read_text()), expected)

    def test_a_second_run_leaves_nothing_of_the_first(self):
        self.package(TARGETS)
        self.assertFalse((self.package(TARGETS[1:]) / "Plugins/win-x64").exists())

    def test_a_wrong_target_or_a_missing_library_is_named_and_the_last_package_stays(self):
        package = self.package(TARGETS)
        (self.folder / "underfoot_capi.dll").unlink()
        for target, words in [("aarch64-unknown-linux-gnu", "no place for"), (TARGETS[0], "underfoot_capi.dll is missing")]:
            result = self.run_packaging([target])
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)
        self.assertTrue((package / "Plugins/win-x64/underfoot_capi.dll").is_file())


if __name__ == "__main__":
    unittest.main()
