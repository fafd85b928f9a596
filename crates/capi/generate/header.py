"""Writes the C header."""

import textwrap

from declarations import (
    CRATE,
    ENUMS,
    IDS,
    Field,
    Item,
    Topic,
    snake,
    type_of,
    variants,
    version,
)


def comment(text: str, indent: str = "") -> str:
    return "".join(f"{indent}/// {line}\n" for line in textwrap.wrap(text, 116 - len(indent)))


def member(field: Field) -> str:
    form = type_of(field.rust)
    return f"{form.c} {field.name}".replace("* ", "*") + (f"[{form.length}]" if form.length else "")


def parameter(field: Field) -> str:
    if field.mode == "string":
        return f"const char *{field.name}"
    form = type_of(field.rust)
    const = "const " if field.mode in ("value", "items") else ""
    if field.count:
        return f"{const}{form.c} *{field.name}, size_t {field.count}"
    if form.length:
        return const + member(field)
    if field.mode == "value" and form.kind not in ("struct", "handle"):
        return member(field)
    return f"{const}{form.c} {'**' if field.mode == 'out' and form.kind == 'handle' else '*'}{field.name}"


def function(item: Item) -> str:
    start = f"uf_status {item.name}("
    words = ", ".join(parameter(field) for field in item.fields).split(", ")
    text = textwrap.fill(
        ", ".join(word.replace(" ", "~") for word in words) + ");", 120, initial_indent=start, subsequent_indent="    "
    )
    runs = [
        f"Each of `{field.name}` is {n} floats."
        for field in item.fields
        if field.count and (n := type_of(field.rust).length)
    ]
    return comment(" ".join([item.doc, *runs])) + text.replace("~", " ") + "\n"


def init(item: Item) -> str:
    """A struct that cannot grow needs no call to the library for its defaults."""
    name = item.name
    if item.grows:
        return f"UF_DEFINE_INIT({name}, {item.defaults or '(void)'})\n"
    if not item.given or all(type_of(field.rust).kind != "reserved" for field in item.fields):
        return ""
    nones = "".join(f"    value.{field.name} = UF_NO_INDEX;\n" for field in item.fields if field.rust == "Option<Index>")
    body = f"    {name} value;\n    memset(&value, 0, sizeof value);\n{nones}    return value;\n"
    return f"static inline {name} {name}_init(void) {{\n{body}}}\n"


def struct(item: Item) -> str:
    name = item.name
    text = comment(item.doc) + f"typedef struct {name} {{\n" + ("    uint32_t size;\n" if item.grows else "")
    for field in item.fields:
        text += "    // Added by later releases:\n" if field.name == item.grew_at.removeprefix("_") else ""
        text += f"{comment(field.doc, '    ')}    {member(field)};\n"
    text += f"}} {name};\n"
    if item.defaults:
        text += f"/// Fills in the defaults.\nuf_status {item.defaults}({name} *value);\n"
    return text + init(item)


def enum(name: str) -> str:
    _, bits, doc = ENUMS[name]
    prefix = "UF_" if name == "Status" else f"UF_{snake(name).upper()}_"
    lines = "".join(
        f"{comment(v.doc, '    ')}    {prefix}{snake(v.name).upper()} = {v.rust},\n" for v in variants(name)
    )
    return f"{comment(doc)}typedef {'int32_t' if bits == 32 else 'uint8_t'} uf_{snake(name)};\nenum {{\n{lines}}};\n"


def handle(item: Item) -> str:
    name = item.name
    return f"{comment(item.doc)}typedef struct {name} {name};\nuf_status {name}_free({name} *handle);\n"


def section(topic: Topic) -> str:
    parts = [f"// ---- {topic.title} ".ljust(120, "-") + "\n"]
    return "\n".join([*parts, *map(struct, topic.structs), *map(function, topic.functions)])


def header(topics: list[Topic]) -> str:
    ids = "".join(f"{comment(doc)}typedef uint{bits}_t uf_{name};\n" for _, name, bits, doc in IDS)
    handles = [handle(item) for topic in topics for item in topic.handles]
    frame = (CRATE / "generate" / "header.h.in").read_text("utf-8")
    for part, number in zip(("@MAJOR@", "@MINOR@", "@PATCH@"), version(), strict=True):
        frame = frame.replace(part, number)
    return frame.replace("@TYPES@\n", "\n".join([ids, *map(enum, ENUMS), *handles])).replace(
        "@TOPICS@\n", "\n".join(map(section, topics))
    )
