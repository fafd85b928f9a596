//! Files as people's editors, spreadsheets, systems and version control really leave them.

use std::fs;

use crate::sandbox::Sandbox;

const CONFIG: &str = r#"include = ["rules/library.toml"]
scene = [{ file = "art/floor.obj" }, { file = "art/deck.gltf" }]

[[terrain]]
name = "Field"
position = [10, 0, 0]
size = [4, 0, 2]
heightmap = "art/height.r16"
layers = [{ surface = "grass" }, { surface = "gravel", weights = "art/gravel.r8" }]
trees = [{ surface = "bark", radius = 0.1, height = 2, placements = "art/trees.csv" }]
"#;

const LIBRARY: &str = r#"world.trust_triangles = true
fallback.surface = "dirt"
surface = { dirt = {}, grass = {}, gravel = {}, bark = {}, wood.materials = ["Planks"], stone.textures = ["pavé"] }
"#;

const FLOOR: &str = "mtllib looks/floor.mtl\no Allée\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1
usemtl Planks\nf 1 3 2\nusemtl Flags\nf 2 3 4\n";

const DECK: &str = r#"{
"asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "Deck", "mesh": 0 }],
"meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }], "materials": [{ "name": "Planks" }],
"accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
"bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "data/deck.bin", "byteLength": 36 }]
}
"#;

const TREES: &str = "x,y,z,scale\n10.5,0,0.5,1\n13.5,0,1.5,2.5\n";

/// The first two hits are in one place, so only their triangles tell them apart. The last needs its tree's scale.
const HITS: &str = "x,y,z,collider,triangle\n0.25,0,0.25,Allée,0\n0.25,0,0.25,Allée,1\n5.25,0,0.25,,
11.75,0,1,Field,\n12.25,0,1,Field,\n10.5,0.5,0.5,,\n13.7,0.5,1.5,Field,\n";

const SURFACES: [&str; 7] = ["wood", "stone", "wood", "grass", "gravel", "bark", "bark"];

const QUERY: [&str; 3] = ["query", "level.toml", "hits.csv"];

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a214614ab2935\nsize 12345\n";

/// A level with an input of every kind.
fn files() -> [(&'static str, Vec<u8>); 10] {
    let corners = [5.0f32, 0.0, 0.0, 5.0, 0.0, 1.0, 6.0, 0.0, 0.0];
    [
        ("level.toml", CONFIG.into()),
        ("rules/library.toml", LIBRARY.into()),
        ("art/floor.obj", FLOOR.into()),
        ("art/looks/floor.mtl", "newmtl Flags\nmap_Kd images/pavé.png\n".into()),
        ("art/deck.gltf", DECK.into()),
        ("art/trees.csv", TREES.into()),
        ("hits.csv", HITS.into()),
        ("art/data/deck.bin", corners.map(f32::to_le_bytes).concat()),
        ("art/height.r16", vec![0xff; 8]),
        ("art/gravel.r8", vec![0, 255, 0, 255]),
    ]
}

/// The level, with each text file's content changed by `save`, which is also given its name.
fn saved(save: impl Fn(&str, &str) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files() {
        sandbox.write(name, str::from_utf8(&bytes).map_or(bytes.clone(), |text| save(name, text).into()));
    }
    sandbox
}

fn clean() -> Sandbox {
    saved(|_, text| text.into())
}

#[track_caller]
fn assert_answers(sandbox: &Sandbox, args: &[&str], case: &str) {
    let run = sandbox.run(args);
    assert_eq!(run.stderr, "", "{case}");
    let answers = run.succeeds();
    assert_eq!(
        answers.lines().skip(1).map(|row| row.split(',').next().unwrap()).collect::<Vec<_>>(),
        SURFACES,
        "{case}"
    );
}

type Habit = (&'static str, fn(&str) -> String);

#[test]
fn every_text_file_may_have_a_byte_order_mark_crlf_and_stray_white_space() {
    let habits: [Habit; 6] = [
        ("clean", |text| text.into()),
        ("byte-order mark", |text| format!("\u{feff}{text}")),
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("no last line end", |text| text.trim_end().into()),
        ("blank lines", |text| format!("\n{}", text.replace('\n', "\n\n"))),
        ("all of them, indented", |text| format!("\u{feff}{}", text.replace('\n', " \t\r\n  \r\n "))),
    ];
    for (case, habit) in habits {
        assert_answers(&saved(|_, text| habit(text)), &QUERY, case);
    }
}

#[test]
fn every_text_file_may_be_utf16_and_other_encodings_are_named() {
    for (name, bytes) in files().into_iter().take(7) {
        let sandbox = clean();
        let text = String::from_utf8(bytes).unwrap();
        sandbox.write(name, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_answers(&sandbox, &QUERY, name);

        sandbox.write(name, [text.as_bytes(), b"# caf\xe9\n"].concat());
        let is_warning = name.ends_with(".obj") || name.ends_with(".mtl");
        sandbox.run(&QUERY).ends(i32::from(!is_warning), &[name.rsplit('/').next().unwrap(), "save it as UTF-8"]);
    }
}

#[test]
fn hits_and_trees_read_the_same_from_any_spreadsheet() {
    let habits: [Habit; 9] = [
        ("semicolons", |text| text.replace(',', ";")),
        ("decimal commas", |text| text.replace(',', ";").replace('.', ",")),
        ("tabs", |text| text.replace(',', "\t")),
        ("spaces round cells", |text| text.replace(',', " , ").replace('\n', " \n ")),
        ("quotes", |text| text.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect()),
        ("rows of empty cells", |text| text.replace('\n', "\n,,,\n")),
        ("a title", |text| format!("Survey of the yard, June\n,,,\n{text}")),
        ("whole numbers as floats", |text| text.replace(",0\n", ",0.0\n").replace(",1\n", ",1.0\n")),
        ("capitals", |text| text.replace("x,y,z", "X,Y,Z").replace("scale", "Scale").replace("triangle", "TRIANGLE")),
    ];
    for (case, habit) in habits {
        assert_answers(
            &saved(|name, text| if name.ends_with(".csv") { habit(text) } else { text.into() }),
            &QUERY,
            case,
        );
    }
}

#[test]
fn casts_read_the_same_from_any_spreadsheet() {
    let casts = "x,y,z,dx,dy,dz,wx,wy,wz,skip\n0.25,1,0.25,0,-1.5,0,0.1,0,0,\n0.25,1,0.25,0,-1.5,0,,,,Allée\n";
    let habits: [Habit; 5] = [
        ("clean", |text| text.into()),
        ("byte-order mark and CRLF", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        ("CR", |text| text.replace('\n', "\r")),
        ("decimal commas", |text| text.replace(',', ";").replace('.', ",")),
        ("accents apart", |text| text.replace('é', "e\u{301}")),
    ];
    let sandbox = clean();
    for (case, habit) in habits {
        sandbox.write("tirs d'été.csv", habit(casts));
        let answers = sandbox.run(&["query", "level.toml", "tirs d'été.csv", "--cast"]).succeeds();
        let rows: Vec<&str> = answers.lines().skip(1).collect();
        assert!(rows[0].starts_with("wood,material,") && rows[1].starts_with("dirt,miss,"), "{case}: {answers}");
    }
}

#[test]
fn paths_may_have_spaces_accents_and_backslashes() {
    let sandbox = saved(|_, text| {
        // TOML and JSON double a backslash, and a URI escapes what is not ASCII.
        let text = text.replace("art/", r".\\décor d'été\\").replace("rules/", r"mes règles\\");
        let text = text.replace("data/", r"donn%C3%A9es%20brutes\\").replace("images/", r"C:\Mes images\");
        text.replace("looks/", r"matières 2\")
    });
    for (from, to) in [
        ("art/data", "art/données brutes"),
        ("art/looks", "art/matières 2"),
        ("art", "décor d'été"),
        ("rules", "mes règles"),
        ("level.toml", "île nord.TOML"),
        ("hits.csv", "relevé 1.csv"),
    ] {
        fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
    }
    assert_answers(&sandbox, &["query", "île nord.TOML", "relevé 1.csv"], "configuration");
    sandbox.run(&["bake", "île nord.TOML", "-o", "mes règles/île.ufp"]).succeeds();
    assert_answers(&sandbox, &["query", "mes règles/île.ufp", "relevé 1.csv"], "pack");
}

/// An MTL file only gives textures, so a level without it is still baked.
fn status_without(name: &str) -> i32 {
    i32::from(!name.ends_with(".mtl"))
}

/// Every call that is given a file, with `name` as that file.
fn calls(name: &str) -> Vec<Vec<&str>> {
    let readers: [&[&str]; 9] = [
        &["query", "hits.csv"],
        &["inspect"],
        &["explain", "--at", "0,0,0"],
        &["check"],
        &["map", "-o", "map.png"],
        &["report", "-o", "report.html"],
        &["export", "-o", "out"],
        &["simulate"],
        &["bench"],
    ];
    let others: &[&[&str]] = match name.rsplit('.').next() {
        Some("obj") => return vec![vec!["init", name]],
        Some("toml") => &[&["bake", "-o", "out.ufp"]],
        _ => &[],
    };
    readers.iter().chain(others).map(|call| [&[call[0], name], &call[1..]].concat()).collect()
}

const ARGUMENTS: [&str; 3] = ["level.toml", "level.ufp", "art/floor.obj"];

#[test]
fn a_git_lfs_pointer_in_place_of_any_input_is_named_as_one() {
    for (name, _) in files() {
        let sandbox = clean();
        sandbox.write(name, LFS_POINTER);
        sandbox.run(&QUERY).ends(1, &[name, "Git LFS pointer", "git lfs pull"]);
    }
    let sandbox = clean();
    for name in ARGUMENTS {
        sandbox.write(name, LFS_POINTER);
        calls(name).iter().for_each(|call| _ = sandbox.run(call).ends(1, &[name, "Git LFS pointer", "git lfs pull"]));
    }
    let sandbox = clean();
    sandbox.write("pointer", LFS_POINTER);
    let mut piped = sandbox.command(&["query", "level.toml", "-"]);
    let output = piped.stdin(fs::File::open(sandbox.path("pointer")).unwrap()).output().unwrap();
    crate::sandbox::Run::from(output).ends(1, &["standard input", "Git LFS pointer"]);
}

/// Other systems find the file under either name.
#[test]
#[cfg(target_os = "linux")]
fn a_name_in_the_wrong_letter_case_gets_its_near_miss() {
    let shout = |sandbox: &Sandbox, name: &str| {
        let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let real = format!("{folder}{}", file.to_uppercase());
        fs::rename(sandbox.path(name), sandbox.path(&real)).unwrap();
        format!("did you mean `{real}`? Letter case")
    };
    for (name, _) in files() {
        let sandbox = clean();
        let hint = shout(&sandbox, name);
        sandbox.run(&QUERY).ends(status_without(name), &[name, &hint]);
    }
    let sandbox = clean();
    sandbox.run(&["bake", "level.toml", "-o", "level.ufp"]).succeeds();
    for name in ARGUMENTS {
        let hint = shout(&sandbox, name);
        calls(name).iter().for_each(|call| _ = sandbox.run(call).ends(1, &[name, &hint]));
    }
}

#[test]
fn patterns_and_colliders_match_whichever_file_has_its_accents_encoded_apart() {
    for file in ["rules/library.toml", "art/looks/floor.mtl", "art/floor.obj", "hits.csv"] {
        let sandbox = saved(|name, text| if name == file { text.replace('é', "e\u{301}") } else { text.into() });
        assert_answers(&sandbox, &QUERY, file);
    }
}

#[test]
fn a_name_in_the_rules_is_exact_but_its_near_miss_says_what_cannot_be_seen() {
    let sandbox = saved(|name, text| match name {
        "rules/library.toml" => format!("{text}condition.'gelée' = {{}}\n"),
        _ => text.into(),
    });
    let run = sandbox.run(&[&QUERY[..], &["--condition", "gele\u{301}e"]].concat());
    run.ends(1, &["did you mean `gelée`? Its accents are encoded differently"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_whose_accents_are_encoded_apart_is_a_near_miss_that_says_so() {
    let sandbox = saved(|_, text| text.replace("trees.csv", "été.csv"));
    fs::rename(sandbox.path("art/trees.csv"), sandbox.path("art/e\u{301}te\u{301}.csv")).unwrap();
    sandbox.run(&QUERY).ends(1, &["did you mean `art/e\u{301}te\u{301}.csv`? Its accents are encoded differently"]);
}
