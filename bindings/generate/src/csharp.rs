//! C#'s structs, enums and imports. csbindgen writes them as C has them, and they are then given C#'s names and types.

use std::fs;
use std::path::{Path, PathBuf};

use heck::ToPascalCase;
use regex::{Captures, Regex};

use crate::{Result, VERSION};

/// The structs that hold pointers. The hand-written code has safe forms of them.
const INTERNAL_STRUCTS: [&str; 6] =
    ["RawText", "RawColumn", "RawHitColumns", "RawCastColumns", "RawAnswerColumns", "RawFrameInput"];

pub fn declarations(capi: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    // csbindgen would turn `c_char` into `byte`, and strings could not be told from bytes.
    let aliases = scratch.path().join("aliases.rs");
    fs::write(&aliases, "type c_char = Utf8;")?;

    let mut builder = csbindgen::Builder::default()
        .input_extern_file(aliases)
        .always_included_types(["uf_wrap"])
        .csharp_namespace("Underfoot")
        .csharp_import_namespace("System.Numerics")
        .csharp_class_name("Native")
        .csharp_disable_emit_dll_name(true)
        .csharp_type_rename(type_name)
        .csharp_file_header("#nullable enable")
        .csharp_file_footer(version_constant());
    for source in sources(capi)? {
        builder = builder.input_extern_file(source);
    }
    let output = scratch.path().join("Native.g.cs");
    builder.generate_csharp_file(&output)?;

    let text = fs::read_to_string(output)?;
    let text = handles_as_classes(&text)?;
    let text = marshalled_strings(&text)?;
    let text = public_types(&text)?;
    let text = idiomatic_fields(&text)?;
    let text = hidden_fields_of_a_hit(&text)?;
    // C# is given a delta as an array of bytes.
    let text = text.replace("public sealed partial class Delta", "internal sealed partial class Delta");
    // Only the library sets this, to tell a struct that was started from its defaults.
    let text = text.replace("public bool HasDefaults", "private bool HasDefaults");
    Ok(text.lines().map(|line| format!("{}\n", line.trim_end())).collect())
}

/// `boundary/types.rs` is left out, so that its aliases keep their names for [`type_name`]. So is `engine/`, which takes
/// native callbacks.
fn sources(capi: &Path) -> Result<Vec<PathBuf>> {
    let mut sources = vec![capi.join("src/boundary/status.rs"), capi.join("src/boundary/version.rs")];
    for entry in fs::read_dir(capi.join("src"))? {
        let path = entry?.path();
        if path.is_file() {
            sources.push(path);
        }
    }
    sources.sort();
    Ok(sources)
}

fn type_name(rust: String) -> String {
    let name = rust.trim_start_matches("uf_").to_pascal_case();
    match name.as_str() {
        "Surface" | "Impact" | "Effect" | "Asset" | "Condition" | "Key" | "Patch" | "Collider" | "Vehicle"
        | "Walker" | "Emitter" => format!("{name}Id"),
        "Text" | "Column" | "HitColumns" | "CastColumns" | "AnswerColumns" | "FrameInput" => format!("Raw{name}"),
        "Scratch" => "void".into(),
        "Index" => "int".into(),
        "Flag" => "bool".into(),
        "AnyWrap" => "Wrap".into(),
        "Vec2" => "Vector2".into(),
        "Vec3" => "Vector3".into(),
        "Vec4" => "Vector4".into(),
        "Quat" => "Quaternion".into(),
        "Mat4" => "Matrix4x4".into(),
        _ => name,
    }
}

fn version_constant() -> String {
    let [major, minor, patch] = VERSION;
    format!(
        "
namespace Underfoot
{{
    internal static partial class Native
    {{
        /// <summary>The release of these bindings, as <c>UF_VERSION</c> has it.</summary>
        internal const uint Release = {major} * 1000000 + {minor} * 1000 + {patch};
    }}
}}"
    )
}

/// An opaque type becomes a `SafeHandle`, which the runtime keeps alive during a call. Only freeing it takes its address.
fn handles_as_classes(text: &str) -> Result<String> {
    let opaque = Regex::new(r"\[StructLayout.*\s+internal unsafe partial struct (\w+)\s+\{\s+\}")?;
    let names: Vec<&str> = opaque.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
    let parameter = Regex::new(&format!(r"\b({})(\*+) (@?\w+)", names.join("|")))?;

    let text = opaque.replace_all(text, "public sealed partial class $1 : Handle { private $1() { } }");
    let text = parameter.replace_all(&text, |found: &Captures| match found.extract().1 {
        [_, _, "handle"] => "IntPtr handle".into(),
        [class, "**", name] => format!("out {class} {name}"),
        [class, _, name] => format!("{class} {name}"),
    });
    Ok(text.into_owned())
}

fn marshalled_strings(text: &str) -> Result<String> {
    let parameter = Regex::new(r"Utf8\* (@?\w+[,)])")?;
    let text = parameter.replace_all(text, "[MarshalAs(UnmanagedType.LPUTF8Str)] string? $1");
    Ok(text.replace("Utf8*", "byte*"))
}

fn public_types(text: &str) -> Result<String> {
    let declaration = Regex::new(r"internal (unsafe partial struct|enum) (\w+)")?;
    let text = declaration.replace_all(text, |found: &Captures| {
        let (whole, [kind, name]) = found.extract();
        if INTERNAL_STRUCTS.contains(&name) { whole.into() } else { format!("public {kind} {name}") }
    });
    Ok(text.into_owned())
}

fn idiomatic_fields(text: &str) -> Result<String> {
    let field = Regex::new(r"(?m)^ {8}(?:\[MarshalAs\S+ )?public (.+) @?(\w+)(?:\[(\d+)\])?;$")?;
    let text = field.replace_all(text, |found: &Captures| {
        let name = found[2].to_pascal_case();
        let length = found.get(3).map(|length| length.as_str());
        let declaration = match (&found[1], length) {
            // Some runtimes pass no pointer to a struct that holds a `bool`.
            ("bool", _) => {
                let byte = format!("_{}", &found[2]);
                let accessors = format!("readonly get => {byte} != 0; set => {byte} = value ? (byte)1 : (byte)0;");
                format!("public bool {name} {{ {accessors} }}\n        private byte {byte};")
            }
            ("fixed float", Some("16")) => format!("public Matrix4x4 {name};"),
            ("fixed float", Some(length)) => format!("public Vector{length} {name};"),
            (element, Some("4")) if element.contains("SurfaceId") => format!("public FourSurfaces {name};"),
            (other, Some(length)) => format!("public {other} {name}[{length}];"),
            (other, None) => format!("public {other} {name};"),
        };
        format!("        {declaration}")
    });
    Ok(text.into_owned())
}

/// `Hit` and `Cast` have hand-written properties over these, so that one made with a bare `new` has the defaults.
fn hidden_fields_of_a_hit(text: &str) -> Result<String> {
    let fields = Regex::new(r"(?s)(struct Hit\n.*?)public int Triangle;(.*?)public ColliderId Collider;")?;
    let text = fields.replace(text, "${1}internal int RawTriangle;${2}internal ColliderId RawCollider;");
    let fields =
        Regex::new(r"(?s)(struct (?:Hit|Cast)\n.*?)public float Strength;(.*?)public SurfaceId OtherSurface;")?;
    let text = fields.replace_all(&text, "${1}private float RawStrength;${2}private SurfaceId RawOtherSurface;");
    Ok(text.replace("public bool ZeroIsA", "private bool ZeroIsA"))
}
