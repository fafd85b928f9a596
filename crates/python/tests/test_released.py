"""The package may add to released.txt, but change and remove nothing in it.

At a release, `python test_released.py` appends what has been added.
"""

import inspect
from collections.abc import Iterator
from pathlib import Path

import underfoot

RELEASED = Path(__file__).with_name("released.txt")


def parameters(name: str, function: object) -> Iterator[str]:
    """Each one's place or kind, and its default. The required ones are listed together, so that none can be added."""
    found = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    required = [one.name for one in found if one.default is one.empty and one.kind != one.VAR_POSITIONAL]
    # Only the package makes these, so they may gain fields.
    if function not in (underfoot.Answer, underfoot.Diagnostic):
        yield f"{name} requires ({', '.join(required)})"
    for place, one in enumerate(found):
        kind = "by keyword" if one.kind == one.KEYWORD_ONLY else f"at {place}"
        yield f"{name} takes {one.replace(annotation=one.empty)} {kind}"


def interface() -> Iterator[str]:
    for number, source in enumerate(underfoot.SOURCE_NAMES):
        yield f"SOURCE_NAMES[{number}] is {source}"
    for name in underfoot.__all__:
        item = getattr(underfoot, name)
        yield name
        if inspect.isfunction(item):
            yield from parameters(name, item)
        elif inspect.isclass(item):
            yield from (f"{name} inherits {base.__name__}" for base in item.__mro__[1:-1])
            if "__init__" in vars(item) and item is not underfoot.Answers:
                yield from parameters(name, item)
            for member in sorted({*vars(item), *inspect.get_annotations(item)}):
                if not member.startswith("_"):
                    yield f"{name}.{member}"
                    if inspect.isroutine(method := getattr(item, member, None)):
                        yield from parameters(f"{name}.{member}", method)


def test_all_that_was_released_is_still_there() -> None:
    released, now = RELEASED.read_text("utf-8").splitlines(), set(interface())
    assert released
    assert [line for line in released if line not in now] == []


if __name__ == "__main__":
    lines = dict.fromkeys([*RELEASED.read_text("utf-8").splitlines(), *interface()])
    RELEASED.write_bytes("".join(f"{line}\n" for line in lines).encode())
