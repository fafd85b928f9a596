"""Holds the header to released.txt: it may add to that list, but change and remove nothing in it.

With --record, it appends what the header has added, as each release should. Offsets are those of a 64-bit target.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASED = Path(__file__).resolve().with_name("released.txt")
HEADER = RELEASED.parents[1] / "include" / "underfoot.h"


def unnamed(declaration: str) -> str:
    """A parameter's or a member's type."""
    return re.sub(r" ?\b\w+(\[\d+\])?$", r"\1", declaration.strip()) if declaration != "void" else declaration


def declared(header: str) -> dict[str, tuple[str, str]]:
    """For each name, its description, and the C expression of the number that ends that, if one does."""
    found = {}
    for name in re.findall(r"^(?:#define |    )(UF_(?!VERSION|DEFINE)\w+) ", header, re.MULTILINE):
        found[name] = ("constant", name)
    for name in re.findall(r"^#define (UF_VERSION\w*) ", header, re.MULTILINE):
        found[name] = ("macro", "")
    for meaning, name in re.findall(r"^typedef ([\w ]+) (uf_\w+);", header, re.MULTILINE):
        found[name] = (meaning, "")
    for name, body in re.findall(r"^typedef struct (\w+) {\n(.*?)^}", header, re.MULTILINE | re.DOTALL):
        # The library must go on accepting the size that a struct had at first.
        added = re.search(r"// Added by later releases:\n(?: *///.*\n)*.*?(\w+)(?:\[\d+\])?;", body)
        found[name] = ("struct of size", f"offsetof({name}, {added[1]})" if added else f"sizeof({name})")
        for declaration, member in re.findall(r"^    (\w.*?(\w+)(?:\[\d+\])?);", body, re.MULTILINE):
            if not member.startswith("reserved"):
                found[f"{name}.{member}"] = (f"{unnamed(declaration)} at", f"offsetof({name}, {member})")
    for result, name, parameters in re.findall(r"^(\w[\w *]*?) ?\b(uf_\w+)\(([^)]*)\)", header, re.MULTILINE):
        found[name] = (f"{result} ({', '.join(map(unnamed, parameters.split(',')))})", "")
    for name in re.findall(r"^UF_DEFINE_INIT\((\w+),", header, re.MULTILINE):
        found[f"{name}_init"] = (f"static inline {name} (void)", "")
    return found


def measured() -> dict[str, str]:
    """Each name's description, with the numbers that the C compiler gives."""
    prints = [
        f'printf("{name}: {words} %llu\\n", (unsigned long long){number});' if number else f'puts("{name}: {words}");'
        for name, (words, number) in declared(HEADER.read_text("utf-8")).items()
    ]
    source = "\n".join(["#include <stdio.h>", "#include <underfoot.h>", "int main(void) {", *prints, "}"])
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "measure"
        compiler = [os.environ.get("CC", "cc"), "-I", HEADER.parent, "-x", "c", "-", "-o", program]
        subprocess.run(compiler, input=source, text=True, check=True)
        return parse(subprocess.check_output([program], text=True))


def parse(text: str) -> dict[str, str]:
    return dict(line.split(": ") for line in text.splitlines())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true")
    record = parser.parse_args().record
    released, now = parse(RELEASED.read_text("utf-8")), measured()
    broken = [
        f"{name} was released as `{words}`, and is `{now.get(name, 'gone')}`"
        for name, words in released.items()
        if now.get(name) != words
    ]
    if broken:
        sys.exit("\n".join(broken))
    if record:
        RELEASED.write_bytes("".join(f"{name}: {words}\n" for name, words in (released | now).items()).encode())
    print(f"The header keeps all {len(released)} released names, and adds {len(now) - len(released)}")


if __name__ == "__main__":
    main()
