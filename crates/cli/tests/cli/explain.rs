//! `underfoot explain`.

use serde_json::{Value, json};

use crate::sandbox::{FLOOR, LEVEL, Sandbox};

fn story(sandbox: &Sandbox, args: &str) -> Value {
    sandbox.run(&[&["explain", "level.toml", "--json"], &args.split(' ').collect::<Vec<_>>()[..]].concat()).json()
}

/// Where the first line of a configuration that has `words` is.
fn line_of(configuration: &str, words: &str) -> Value {
    json!({ "file": "level.toml", "line": configuration.lines().position(|line| line.contains(words)).unwrap() + 1 })
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_text_tells_the_answer_the_triangle_each_source_and_the_effect_search() {
    let args =
        ["explain", "level.toml", "--at", "0.1,0,0.1", "--collider", "Floor", "--triangle", "1", "--impact", "tyre"];
    let expected = "\
surface    wood
source     material at level.toml:7
impact     tyre
effect     dirt.footstep
decals     allowed: nothing forbids them
friction   1, and rolling resistance 1

collider   Floor
triangle   0: triangle 1 is 0.566 away, past the tolerance of 0.05, so the nearest is used
distance   0.000
material   Planks

SOURCE    ANSWER  WHY
volume    -       no volume holds the position
override  -       nothing was set at run time
overlay   -       no overlay has an answer here
tag       -       `Floor` has no tag
mask      -       the material has no mask
atlas     -       the material has no texture with an atlas
material  wood    `Planks` matches this surface's `materials` (level.toml:7)

SEARCH FROM           ENTRY              EFFECT         LINE
the surface           wood: on.tyre      -
the fallback surface  dirt: on.tyre      -
both fallbacks        dirt: on.footstep  dirt.footstep  level.toml:4
";
    assert_eq!(Sandbox::new().run(&args).succeeds(), expected);
}

#[test]
fn each_way_to_settle_a_triangle_has_its_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", format!("collider = [{{ name = 'Box', surfaces_from = 'Floor' }}]\n{LEVEL}"));
    for (args, finding, triangle, surface) in [
        ("--at 0.9,0,0.9 --collider Floor --triangle 1", "believed", Some(1), "stone"),
        ("--at 0.9,0,0.9 --collider Floor --triangle 0", "too_far", Some(1), "stone"),
        ("--at 0.9,0,0.9 --collider Floor --triangle -1", "searched", Some(1), "stone"),
        ("--at 0.9,0,0.9 --collider Floor --triangle 99999999999", "searched", Some(1), "stone"),
        ("--at -.5,0,-.5", "nearest_collider", Some(0), "wood"),
        ("--at -5,0,-5", "out_of_reach", None, "dirt"),
        ("--at -5,0,-5 --collider Box", "proxy", Some(0), "wood"),
        ("--at 11,0,1 --collider Field --triangle 3", "no_triangle_needed", None, "grass"),
        ("--at NaN,0,0", "invalid", None, "dirt"),
    ] {
        let story = story(&sandbox, args);
        let told = json!([story["finding"], story["triangle"], story["surface"]]);
        assert_eq!(told, json!([finding, triangle, surface]), "{args}");
    }
    let reason = story(&sandbox, "--at 0,3,0")["finding_reason"].to_string();
    assert!(reason.contains("`Floor`, is 3.000 away"), "{reason}");
}

#[test]
fn a_terrain_tells_its_weights_and_a_condition_its_swap_unless_it_is_sheltered() {
    let sandbox = Sandbox::new();
    sandbox.write("gravel.r8", [51, 255, 51, 255]);
    let wet = story(&sandbox, "--at 10.5,0,0.5 --condition rain --condition frost");
    assert_eq!(column(&wet["layers"], "surface"), ["grass", "gravel"]);
    assert_eq!(column(&wet["layers"], "weight"), [0.8, 0.2]);
    assert_eq!((&wet["surface"], &wet["decided_at"]), (&json!("dirt"), &line_of(LEVEL, "layers =")));
    assert_eq!(wet["condition"], json!({ "name": "rain", "amount": 1.0, "at": line_of(LEVEL, "condition.rain") }));

    sandbox.write("level.toml", format!("object = [{{ name = 'Field', sheltered = true, decals = false }}]\n{LEVEL}"));
    let text = sandbox.run(&["explain", "level.toml", "--at", "(10.5, 0.0, 0.5)", "--condition", "rain"]).succeeds();
    assert!(text.contains("names grass, but the collider is sheltered") && text.contains("`Field` forbids"), "{text}");
}

#[test]
fn an_atlas_tells_the_uv_of_a_triangle_that_crosses_a_border_and_the_region_of_one_that_does_not() {
    let sandbox = Sandbox::new();
    let level =
        format!("{LEVEL}[[atlas]]\ntexture = 'sheet'\nregions = [{{ surface = 'grass', uv = [0, 0, 0.5, 1] }}]");
    sandbox.write("level.toml", &level);
    sandbox.write("floor.mtl", "newmtl Planks\nmap_Kd sheet.png\n");
    let faces = "vt 0 1\nvt 1 1\nvt 0 0\nusemtl Planks\nf 1/1 3/3 2/2\nf 2/1 3/1 4/1\n";
    sandbox.write("floor.obj", format!("mtllib floor.mtl\n{}{faces}", FLOOR.split_once("usemtl").unwrap().0));
    let [inside, outside, whole] =
        ["0.25,0,0.5", "0.75,0,0.125", "0.9,0,0.9"].map(|at| story(&sandbox, &format!("--at {at}")));
    assert_eq!(json!([inside["source"], inside["uv"], inside["texture"]]), json!(["atlas", [0.25, 0.5], "sheet.png"]));
    assert_eq!(json!([outside["source"], outside["uv"]]), json!(["material", [0.75, 0.125]]));
    assert_eq!(
        json!([whole["source"], whole["uv"], whole["decided_at"]]),
        json!(["atlas", null, line_of(&level, "regions")])
    );
}

#[test]
fn a_line_in_an_included_file_is_named_from_the_working_folder_or_from_a_packs_configuration() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/top.toml", "include = ['../level.toml']");
    sandbox.run(&["bake", "maps/top.toml", "-o", "top.ufp"]).succeeds();
    let file = |pack| sandbox.run(&["explain", pack, "--at", "0,0,0", "--json"]).json()["decided_at"]["file"].take();
    assert_eq!(sandbox.read(file("maps/top.toml").as_str().unwrap()), LEVEL.as_bytes());
    assert_eq!(file("top.ufp"), "../level.toml");
}

#[test]
fn a_bad_position_is_a_wrong_call_and_an_unknown_name_is_bad_input() {
    let sandbox = Sandbox::new();
    for at in ["1,2", "1,2,3,4", "1,,3", "a,b,c"] {
        sandbox.run(&["explain", "level.toml", "--at", at]).ends(2, &["three numbers"]);
    }
    for [option, typo, near] in
        [["--collider", "Flor", "Floor"], ["--impact", "tire", "tyre"], ["--condition", "rian", "rain"]]
    {
        assert_eq!(sandbox.run(&["explain", "level.toml", "--at", "0,0,0", option, typo]).ends(1, &[typo, near]), "");
    }
}
