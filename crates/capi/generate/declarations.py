"""Reads the interface from the invocations of `handle!`, `structs!` and `functions!` in the crate's source."""

import re
from dataclasses import dataclass, field
from pathlib import Path

CRATE = Path(__file__).resolve().parent.parent
TOPICS = "worlds names colliders hits batches properties edits wheels feet frame commands decals scenes bake"
DOC = r"((?: *///.*\n)+)"


@dataclass(frozen=True)
class Type:
    """A Rust type's names in C and C#.

    `kind` is number, bool, id, enum, array, struct, handle, text, pointer or reserved.
    """

    kind: str
    c: str
    cs: str
    length: int = 0


@dataclass
class Field:
    """A struct's member, a function's argument or an enum's variant.

    An argument's `mode` is value, string, mutable, items, list or out, and `count` names the length of its array.
    """

    name: str
    rust: str
    doc: str = ""
    mode: str = "value"
    count: str = ""


@dataclass
class Item:
    """A handle, a struct or a function. `grew_at` is the first field that a struct gained after its release."""

    name: str
    doc: str
    fields: list[Field] = field(default_factory=list)
    grows: bool = False
    given: bool = False
    defaults: str = ""
    grew_at: str = ""


@dataclass
class Topic:
    """One source file's declarations."""

    name: str
    title: str
    handles: list[Item] = field(default_factory=list)
    structs: list[Item] = field(default_factory=list)
    functions: list[Item] = field(default_factory=list)


def pascal(name: str) -> str:
    return "".join(word.title() for word in name.removeprefix("uf_").split("_"))


def snake(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


# Rust's name, C's, the bits, and what it is.
IDS = [
    ("SurfaceId", "surface", 16, "A surface: a number from 0, with no gaps."),
    ("ImpactId", "impact", 16, "A kind of impact: a number from 1, with no gaps."),
    ("EffectId", "effect", 32, "An effect: a number from 1, with no gaps."),
    ("AssetId", "asset", 32, "A clip, particles, a spawn, a decal or a state: a number from 1, with no gaps."),
    ("ConditionId", "condition", 32, "A condition, such as rain."),
    ("PropertyKey", "key", 32, "The name of a property."),
    ("PackId", "pack_id", 32, "A pack that a world has loaded."),
    ("PatchId", "patch", 64, "A volume or a painted disc that was added at run time."),
    ("Collider", "collider", 64, "A collider. It goes stale when the collider is removed."),
    ("Vehicle", "vehicle", 64, "A vehicle. The low 32 bits are a small index that no other live one has."),
    ("Walker", "walker", 64, "A walker. The low 32 bits are a small index that no other live one has."),
    ("Emitter", "emitter", 64, "A source of strikes' sounds."),
    ("DecalId", "decal_id", 64, "A decal in the pool."),
]
# The crate that defines each, its bits, and what it is.
ENUMS = {
    "Status": ("capi", 32, "What a call came to."),
    "Source": ("underfoot", 8, "What decided a surface."),
    "ColliderKind": ("underfoot", 8, "What shape a collider has."),
    "LoopKind": ("underfoot", 8, "Which of a wheel's two loops."),
    "LoopAction": ("underfoot", 8, "What to do with a loop."),
    "Skip": ("underfoot", 8, "Why a step was not taken."),
    "Wrap": ("bake", 8, "What a texture coordinate outside 0 to 1 reads."),
}
TYPES = {
    "u8": Type("number", "uint8_t", "byte"),
    "u16": Type("number", "uint16_t", "ushort"),
    "u32": Type("number", "uint32_t", "uint"),
    "u64": Type("number", "uint64_t", "ulong"),
    "usize": Type("number", "size_t", "nuint"),
    "f32": Type("number", "float", "float"),
    "f64": Type("number", "double", "double"),
    "Index": Type("number", "uint32_t", "int"),
    "bool": Type("bool", "bool", "bool"),
    "Text": Type("text", "uf_text", "Text"),
    "Vec2": Type("array", "float", "Vector2", 2),
    "Vec3": Type("array", "float", "Vector3", 3),
    "Vec4": Type("array", "float", "Vector4", 4),
    "Quat": Type("array", "float", "Quaternion", 4),
    "Mat4": Type("array", "float", "Matrix4x4", 16),
    "[SurfaceId; 4]": Type("array", "uf_surface", "FourSurfaces", 4),
    "*const u8": Type("pointer", "const void *", "void*"),
    **{rust: Type("id", f"uf_{c}", pascal(c).removesuffix("Id") + "Id") for rust, c, _, _ in IDS},
    **{name: Type("enum", f"uf_{snake(name)}", name) for name in ENUMS},
}


def type_of(rust: str) -> Type:
    """An `Option` or a `Box` has its content's form."""
    if rust.startswith("*mut "):
        target = type_of(rust.removeprefix("*mut "))
        return Type("pointer", f"{target.c} *", f"{target.cs}*")
    if reserved := re.fullmatch(r"Reserved<(\d+)>", rust):
        return Type("reserved", "uint8_t", "byte", int(reserved[1]))
    wrapped = re.fullmatch(r"(?:Option|Box)<(.+)>", rust)
    return type_of(wrapped[1]) if wrapped else TYPES[rust]


def prose(doc: str) -> str:
    return " ".join(line.strip().removeprefix("///").strip() for line in doc.splitlines())


def variants(name: str) -> list[Field]:
    """An enum's variants, each with its value in `rust`. Only this crate's comments are written for C."""
    crate = ENUMS[name][0]
    source = "\n".join(path.read_text("utf-8") for path in sorted((CRATE.parent / crate / "src").rglob("*.rs")))
    (body,) = re.findall(rf"^pub enum {name} {{\n(.*?)^}}", source, re.DOTALL | re.MULTILINE)
    found = re.findall(DOC + r"(?: *#.*\n)* *(\w+)(?: = (\d+))?,", body)
    own = crate == "capi"
    listed = [Field(word, value or str(at), prose(doc) if own else "") for at, (doc, word, value) in enumerate(found)]
    if name == "Skip":
        return [Field("None", "0"), *(Field(variant.name, str(int(variant.rust) + 1)) for variant in listed)]
    return listed


def argument(text: str) -> Field:
    name, rust = text.strip().split(": ")
    name, _, count = name.removesuffix("]").partition("[")
    if rust in ("&str", "Option<&str>"):
        return Field(name, rust, mode="string")
    if rust == "&[u8]":
        return Field(name, "u8", mode="items", count=count)
    if rust.startswith("&"):
        return Field(name, rust[1:].removeprefix("mut "), mode="mutable" if rust.startswith("&mut ") else "value")
    if wrapped := re.fullmatch(r"(Items|List|Out)<(.+)>", rust):
        return Field(name, wrapped[2], mode=wrapped[1].lower(), count=count)
    return Field(name, rust)


def member(text: str, struct: str) -> Field:
    if reserved := re.fullmatch(r" *_(reserved\d*): (Reserved<\d+>) = Reserved,", text):
        return Field(reserved[1], reserved[2])
    if found := re.fullmatch(DOC + r" *(\w+): (.+?)(?: = .+)?,", text):
        return Field(found[2], found[3], prose(found[1]))
    raise ValueError(f"each field of {struct} needs a comment and one line")


def topic(name: str) -> Topic:
    source = (CRATE / "src" / f"{name}.rs").read_text("utf-8").replace("<'_>", "")
    found = Topic(name, source.splitlines()[0].removeprefix("//! "))
    for doc, c, rust in re.findall(DOC + r" *(uf_\w+) = (\w+), uf_\w+_free", source):
        TYPES[rust] = Type("handle", c, pascal(c))
        found.handles.append(Item(c, prose(doc)))
    struct = DOC + r" *(growing|fixed) (\w+) for (\w+) as it(?: grew at (\w+))? {\n((?:.*\n)*?)    }([^;]*);"
    for doc, kind, c, rust, grew_at, body, rest in re.findall(struct, source):
        TYPES[rust] = Type("struct", c, pascal(c))
        fields = [member(text, c) for text in re.findall(r"(?: *///.*\n)*.+", body)]
        defaults = "".join(re.findall(r"default (uf_\w+) =", rest))
        found.structs.append(Item(c, prose(doc), fields, kind == "growing", "=>" in rest, defaults, grew_at))
    for doc, c, arguments in re.findall(DOC + r" *fn (uf_\w+)\(([^)]*)\)", source):
        fields = [argument(text) for text in arguments.split(",") if text.strip()]
        found.functions.append(Item(c, prose(doc), fields))
    return found


def topics() -> list[Topic]:
    """Every topic, each after those whose structs it uses."""
    return [topic(name) for name in TOPICS.split()]


def version() -> list[str]:
    """The major, minor and patch numbers."""
    manifest = (CRATE.parent.parent / "Cargo.toml").read_text("utf-8")
    (found,) = re.findall(r'^version = "(\d+)\.(\d+)\.(\d+)', manifest, re.MULTILINE)
    return list(found)
