"""Runs the commands and configurations of a release's manual. Takes today's `underfoot`, and that release's folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

UNDERFOOT = Path(sys.argv[1]).resolve()
RELEASE = Path(sys.argv[2]).resolve()
DOCS = RELEASE / "docs"
VALLEY = RELEASE / "fixtures/valley"


def blocks(page: str, language: str) -> list[str]:
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert found, f"{page} has no {language}"
    return found


def shell(line: str, folder: Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    """Runs a line with today's command as `underfoot`, and in place of `cargo run`."""
    line = re.sub(r"^cargo run (--release )?-- ", "underfoot ", line)
    environment = os.environ | {"PATH": f"{UNDERFOOT.parent}{os.pathsep}{os.environ['PATH']}", "HOME": str(RELEASE)}
    run = subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert not check or run.returncode == 0, f"{line}\n{run.stdout}{run.stderr}"
    return run


def run_page(page: str, folder: Path) -> str:
    """Runs those of a page's lines that call the command and come to an end. Gives what they print."""
    lines = "".join(blocks(page, "sh")).splitlines()
    calls = [line for line in lines if re.match(r"underfoot |cargo run (--release )?-- ", line) and "--watch" not in line]
    if folder == VALLEY:
        calls = [line for line in calls if "fixtures/" not in line]
    assert calls, page
    return "".join(shell(line, folder).stdout for line in calls)


def check_commands() -> None:
    printed = run_page("../README.md", RELEASE).splitlines()
    for row in "".join(blocks("../README.md", "csv")).splitlines():
        assert row in printed, f"the README's `{row}` is not printed"
    (RELEASE / ".local/share/bash-completion/completions").mkdir(parents=True)
    for page in ["commands.md", "bevy.md", "rapier.md", "../fixtures/README.md"]:
        run_page(page, RELEASE)
    run_page("pipeline.md", VALLEY)


def check_transcripts() -> None:
    for page, folder in [("commands.md", RELEASE), ("checking.md", VALLEY)]:
        for transcript in blocks(page, "console"):
            call, *shown = transcript.removeprefix("$ ").splitlines()
            printed = shell(call, folder).stdout.splitlines()
            # The tables under a story are for people, and may change.
            lasting = shown[: shown.index("")] if "" in shown else shown
            assert all(line in printed for line in lasting), f"{call} printed:\n" + "\n".join(printed)


def check_build_rules() -> None:
    for tool, file in [("make", "Makefile"), ("ninja", "build.ninja")]:
        if shutil.which(tool) is None:
            print(f"{tool} is not installed, so its rule is not run")
            continue
        (VALLEY / file).write_text(blocks("pipeline.md", tool)[0])
        (VALLEY / "level.ufp").unlink(missing_ok=True)
        shell(f"{tool} && underfoot inspect level.ufp --verify", VALLEY)


def check_configuration() -> None:
    """The examples, end to end, are one configuration. The art that it names does not exist."""
    folder = RELEASE / "example"
    (folder / "shared").mkdir(parents=True)
    (folder / "shared/library.toml").touch()
    (folder / "surfaces.toml").write_text("\n".join(blocks("configuration.md", "toml")))
    errors = re.findall(r"^error: (.*)", shell("underfoot check surfaces.toml", folder, check=False).stderr, re.MULTILINE)
    assert errors and all(re.search(r"`[\w/]+\.(glb|r16|png|csv)`", error) for error in errors), errors


check_commands()
check_transcripts()
check_build_rules()
check_configuration()
