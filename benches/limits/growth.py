"""Runs the command on large levels, and again at a quarter of the size, and prints how its CPU time and memory grow.

It fails if a command fails, if an answer is wrong, or if either grows clearly faster than the level. Linux only.
"""

import argparse
import csv
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import large_levels as levels
import project_levels
import query_levels

COMMANDS = {
    "bake": "level.toml -o level.ufp",
    "query": "level.ufp hits.csv",
    "inspect": "level.ufp --json --verify",
    "explain": "level.ufp --at 0.25,0,0.25",
    "check": "level.ufp --json",
    "map": "level.ufp -o map.png",
    "report": "level.toml -o report.html",
    "export": "level.ufp -o exported",
    "simulate": "level.ufp --seconds 1",
    "bench": "level.ufp",
    "init": "scene.gltf",
}
ON_A_PACK = "bake query inspect explain check map report export simulate bench"
ALL = ON_A_PACK + " init"
# Seconds. The growth of a shorter time is mostly noise.
NOTICEABLE = 0.5
# Linear memory grows by 4, and by up to twice that where a list has just doubled its room.
MOST_MEMORY_GROWTH = 8


@dataclass
class Case:
    write: Callable[[int], None]
    size: int
    commands: str = "bake query"
    # Linear work grows by 4, and quadratic work by 16.
    most_growth: float = 8
    status: int = 0
    query_options: str = ""


CASES = [
    Case(levels.rules, 4096 * 1024, ALL + " edits"),
    Case(levels.layers, 254, ON_A_PACK),
    Case(levels.image, 16385**2, ON_A_PACK),
    Case(levels.triangles, 4_000_000, ALL),
    Case(levels.instances, 1_000_000, ALL),
    Case(levels.detailed_instances, 40_000, "bake query inspect check export simulate init"),
    Case(levels.nodes, 1_000_000, "bake query init"),
    Case(levels.deep_gltf, 10_000, ALL),
    Case(levels.deep_fbx, 10_000),
    Case(levels.deep_paths, 10_000**2 // 2, ALL),
    Case(levels.obj_objects, 100_000),
    # Clipping ears is quadratic, which is why a concave polygon has a limit.
    Case(levels.polygon, 1 << 17, most_growth=24),
    Case(levels.patterns, 100_000, "bake query check init"),
    Case(levels.tiled_uvs, 1 << 20, "bake query check"),
    Case(levels.shared_mask, 1 << 16, "bake query check"),
    Case(levels.repeated_mask, 1024),
    Case(levels.includes, 20_000),
    Case(levels.proxies, 100_000),
    Case(levels.volumes, 1 << 16, "bake query check"),
    Case(levels.stacked_volumes, 1 << 16),
    Case(levels.overlays, 200_000, "bake query check"),
    Case(levels.regions, 1 << 16),
    Case(levels.trees, 1_000_000, "bake query check"),
    Case(levels.tiles, 1 << 20, "bake query map"),
    Case(levels.placed_scenes, 100_000),
    Case(levels.effects, 100_000, "bake query check"),
    Case(levels.misspelt_names, 100_000, "bake", status=1),
    Case(levels.misspelt_files, 20_000, "bake", status=1),
    Case(levels.warnings, 20_000, "bake query report"),
    Case(levels.far_hits, 2_000_000, "query", most_growth=2.5),
    Case(query_levels.casts, 400_000, query_options="--cast"),
    Case(query_levels.long_casts, 2048**2, query_options="--cast"),
    Case(query_levels.crossings, 400_000, query_options="--cast --through 4"),
    Case(query_levels.media, 100_000, "bake query check", query_options="--add medium"),
    Case(query_levels.roofs, 200_000, query_options="--condition rain"),
    Case(query_levels.variants, 1 << 17, "bake query check"),
    Case(query_levels.variants_of_one, 1 << 17),
    Case(query_levels.saves, 200_000, "saves"),
    Case(project_levels.godot_instances, 200_000),
    Case(project_levels.godot_files, 40_000),
    Case(project_levels.godot_csg, 4000),
    Case(project_levels.unity_instances, 200_000),
    Case(project_levels.unity_files, 40_000),
]

# Seconds, and the peak memory in MiB if it was measured.
Figure = tuple[float, int | None]


def run(command: list[str], status: int) -> Figure:
    """Runs a program with its output in `out.txt`, and gives its CPU time on all threads."""
    with open("out.txt", "wb") as out, open("errors.txt", "wb") as errors:
        child = subprocess.Popen(command, stdout=out, stderr=errors)
    _, code, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(code)
    if child.returncode != status:
        raise RuntimeError(f"{command[1:]} ended with {child.returncode}:\n{Path('errors.txt').read_text()[-2000:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10


def check_answers() -> None:
    """Each row of answers must have what its hit expects. A cast with several crossings has a row for each."""
    with open("hits.csv") as hits, open("out.txt") as answers:
        groups = groupby(enumerate(csv.DictReader(answers)), lambda row: row[1].get("line", row[0]))
        for hit, (_, rows) in zip(csv.DictReader(hits), groups, strict=True):
            expected = {key.removeprefix("expected_"): cell for key, cell in hit.items() if key.startswith("expected_")}
            expected["surface"] = hit["expected"]
            for _, answer in rows:
                if any(answer[column] != cell for column, cell in expected.items()):
                    raise RuntimeError(f"{hit} was answered with {answer}")


def measure(case: Case, size: int, programs: Path, only: list[str] | None) -> dict[str, Figure]:
    figures: dict[str, Figure] = {}
    names = [name for name in case.commands.split() if only is None or name in only]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # In a process of its own, since a program's peak memory starts from that of its parent.
        writer = multiprocessing.get_context("fork").Process(target=case.write, args=(size,))
        writer.start()
        writer.join()
        if writer.exitcode != 0:
            raise RuntimeError("the level could not be written")
        if "bake" not in names:
            run([str(programs / "underfoot"), "bake", *COMMANDS["bake"].split()], case.status)
        for name in names:
            if name == "edits":
                run([str(programs / "examples/edits"), "level.ufp"], 0)
                figures |= {edit: (time, None) for edit, time in json.loads(Path("out.txt").read_text()).items()}
            elif name == "saves":
                figures[name] = run([str(programs / "examples/saves"), "level.ufp"], 0)
            else:
                options = f"{COMMANDS[name]} {case.query_options if name == 'query' else ''}".split()
                figures[name] = run([str(programs / "underfoot"), name, *options], case.status)
            if name == "query":
                check_answers()
    return figures


def report(case: Case, size: int, programs: Path, only: list[str] | None) -> bool:
    """Prints a row for each command, and gives whether all is well."""
    try:
        small, large = (measure(case, n, programs, only) for n in (size // 4, size))
    except RuntimeError as error:
        print(f"{case.write.__name__:<19}FAILED: {error}", flush=True)
        return False
    is_well = True
    for name, (time, memory) in large.items():
        growth = time / max(small[name][0], 1e-9)
        # An edit's time is the least of several tries, so a short one counts too. It is by the clock, and so less steady.
        most, least_time = (case.most_growth, NOTICEABLE) if memory is not None else (12, 1e-3)
        memory_growth = (memory or 0) / (small[name][1] or 1)
        is_steep = (growth > most and time > least_time) or memory_growth > MOST_MEMORY_GROWTH
        is_well &= not is_steep
        row = f"{case.write.__name__:<19}{size:>12,}  {name:<22}{time:>10.4f}{growth:>8.1f}{memory or '':>10}"
        row += f"{memory_growth:>8.1f}" if memory else ""
        print(row + "  TOO STEEP" * is_steep, flush=True)
    return is_well


def main() -> int:
    cases = {case.write.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the built programs, such as target/release")
    parser.add_argument("cases", nargs="*", help=f"by default all of: {', '.join(cases)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each size")
    parser.add_argument("--only", type=lambda text: text.split(","), help="the commands to run, such as bake,query")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.cases) - set(cases):
        parser.error(f"no such case: {', '.join(unknown)}")
    programs, chosen = arguments.programs.resolve(), [cases[name] for name in arguments.cases or cases]
    print(f"{'LEVEL':<19}{'SIZE':>12}  {'COMMAND':<22}{'SECONDS':>10}{'GROWTH':>8}{'PEAK MiB':>10}{'GROWTH':>8}")
    results = [report(case, int(case.size * arguments.scale), programs, arguments.only) for case in chosen]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
