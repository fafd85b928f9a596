//! Every subcommand on levels that are empty, flattened, degenerate or far away.

use crate::sandbox::{FLOOR, LEVEL, Sandbox};

const CALLS: [&[&str]; 7] = [
    &["inspect", "--verify"],
    &["explain", "--at", "0.25,0,0.25"],
    &["check"],
    &["report", "--size", "32", "-o", "report.html"],
    &["export", "-o", "out"],
    &["map", "--size", "32", "-o", "map.png"],
    &["simulate", "--vehicles", "40", "--walkers", "40", "--seconds", "0.5"],
];

const NOTHING_THERE: [(&str, &str); 2] = [("map", "nothing"), ("simulate", "drive on")];

/// Runs each command on a level. Those in `refusals` must fail with these words, and the others must succeed and print no
/// number that is not finite. Gives the surface and source of each of `hits`, whose cells are a collider and a position.
#[track_caller]
fn tour(level: &str, scene: &str, refusals: &[(&str, &str)], hits: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", level);
    sandbox.write("floor.obj", scene);
    sandbox.write("hits.csv", format!("collider,x,y,z\n{}", hits.join("\n")));
    sandbox.run(&["init", "floor.obj", "-o", "first.toml"]).succeeds();
    sandbox.run(&["bake", "first.toml", "-o", "first.ufp"]).succeeds();
    sandbox.run(&["bake", "level.toml", "-o", "level.ufp"]).succeeds();
    for call in CALLS {
        let run = sandbox.run(&[&[call[0], "level.ufp"], &call[1..]].concat());
        if let Some((_, words)) = refusals.iter().find(|refusal| refusal.0 == call[0]) {
            run.ends(1, &["level.ufp", words]);
            continue;
        }
        assert_eq!(run.status, Some(0), "{call:?}: {}", run.stderr);
        let mut words = run.stdout.split(|c: char| !c.is_alphabetic());
        assert!(!words.any(|word| word == "NaN" || word == "inf"), "{}", run.stdout);
    }
    let answers = sandbox.run(&["query", "level.ufp", "hits.csv", "--blend"]).succeeds();
    answers.lines().skip(1).map(|row| row.split(',').take(2).collect::<Vec<_>>().join(" by ")).collect()
}

/// [`LEVEL`] without its terrain, and with these keys on its scene.
fn scene_alone(keys: &str) -> String {
    LEVEL.split("[[terrain]]").next().unwrap().replace("\"floor.obj\"", &format!("\"floor.obj\"{keys}"))
}

#[test]
fn a_scene_with_no_triangles_falls_back_everywhere() {
    for scene in ["# nothing\n", "o Wire\nv 0 0 0\nv 1 0 0\nl 1 2\np 1\n"] {
        assert_eq!(tour(&scene_alone(""), scene, &NOTHING_THERE, &[",0,0,0"]), ["dirt by fallback"]);
    }
}

#[test]
fn triangles_with_no_area_answer_as_the_points_and_lines_that_they_are() {
    let scene = "o Floor\nv 0 0 0\nv 2 0 0\nv 3 0 0\nv 4 0 0\nusemtl Planks\nf 1 1 1\nusemtl Flags\nf 2 3 4\n";
    let found = tour(&scene_alone(""), scene, &NOTHING_THERE, &[",0,0.5,0", "Floor,3,9,0", ",3,9,0"]);
    assert_eq!(found, ["wood by material", "stone by material", "dirt by fallback"]);
}

#[test]
fn a_mirrored_scene_answers_in_its_mirror_image() {
    for scale in ["[-1, 1, -1]", "-1"] {
        let found =
            tour(&scene_alone(&format!(", scale = {scale}")), FLOOR, &[], &[",-0.2,0,-0.2", "Floor,-0.8,0,-0.8"]);
        assert_eq!(found, ["wood by material", "stone by material"]);
    }
}

#[test]
fn a_scale_of_zero_or_a_size_below_it_is_an_error_in_the_configuration() {
    let sandbox = Sandbox::new();
    for (level, words) in [
        (scene_alone(", scale = 0"), "`scale` must not be 0"),
        (scene_alone(", scale = [1, 1e-60, 1]"), "must not be 0"),
        (scene_alone(", scale = nan"), "finite"),
        (scene_alone(", scale = 1e35"), "too far out or too large"),
        (LEVEL.replace("[4, 0, 2]", "[-4, 0, 2]"), "`size`"),
        (LEVEL.replace("[4, 0, 2]", "[4, 0, 0]"), "`size`"),
    ] {
        sandbox.write("level.toml", level);
        sandbox.run(&["bake", "level.toml", "-o", "level.ufp"]).ends(1, &["level.toml:", words]);
    }
}

#[test]
fn a_scene_in_the_wrong_units_still_answers() {
    for (scale, hits) in [("1e-3", [",2e-4,0,2e-4", ",8e-4,0,8e-4"]), ("1e6", [",2e5,0,2e5", ",8e5,0,8e5"])] {
        let found = tour(&scene_alone(&format!(", scale = {scale}")), FLOOR, &[], &hits);
        assert_eq!(found, ["wood by material", "stone by material"]);
    }
}

#[test]
fn texture_coordinates_that_are_collapsed_huge_or_not_finite_read_one_place() {
    let rules = "mask = [{ material = 'Planks', layers = [{ surface = 'grass' }, { surface = 'gravel', weights = 'gravel.r8' }] }]";
    // A whole number above 0 is on the image's far edge, and what is not finite reads as 0.
    for (u, surface) in
        [("0.75", "gravel"), ("-1000.25", "gravel"), ("1e30", "gravel"), ("nan", "grass"), ("inf", "grass")]
    {
        let scene = format!("o Floor\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt {u} {u}\nusemtl Planks\nf 1/1 3/1 2/1\n");
        let found = tour(&format!("{rules}{}", scene_alone("")), &scene, &[], &[",0.1,0,0.1", "Floor,0.9,0,0"]);
        assert_eq!(found, [0; 2].map(|_| format!("{surface} by mask")), "{u}");
    }
}

#[test]
fn a_level_100_km_out_is_answered_to_a_tenth_of_a_millimetre() {
    let level = LEVEL.replace("[10, 0, 0]", "[100010, 0, -100000]");
    let level = level.replace("\"floor.obj\"", "\"floor.obj\", position = [100000, 0, -100000]");
    let hits = [",100011.9999,0,-99999", ",100012.0001,0,-99999", ",100000.499,0,-99999.5", ",100000.501,0,-99999.5"];
    let expected = ["grass by terrain", "gravel by terrain", "wood by material", "stone by material"];
    assert_eq!(tour(&level, FLOOR, &[], &hits), expected);
}

#[test]
fn a_stray_object_or_corner_far_away_costs_the_rest_no_precision() {
    let hits = [",11.999,0,1", ",12.001,0,1", ",0.499,0,0.5", "Floor,0.501,0,0.5"];
    for far in ["1e6", "-1e9", "1e20"] {
        let object = format!("o Stray\nv {far} 0 0\nv {far} 1 0\nv {far} 0 1\nf 5 6 7\n");
        let corner = format!("v 0 -50 0\nv 0 -51 0\nv {far} -50 0\nf 5 6 7\n");
        // A triangle that reaches out to the corner joins it to the level, which is then a speck beside a wall.
        for (stray, refusals) in [(object, &[][..]), (corner, &[("map", "covers a pixel")])] {
            let expected = ["grass by terrain", "gravel by terrain", "wood by material", "stone by material"];
            assert_eq!(tour(LEVEL, &format!("{FLOOR}{stray}"), refusals, &hits), expected, "{stray}");
        }
    }
}

#[test]
fn a_hit_at_any_distance_is_explained() {
    let sandbox = Sandbox::new();
    for at in ["1e30,0,0", "3e38,-3e38,3e38"] {
        for (collider, source) in
            [(&[][..], "fallback"), (&["--collider", "Floor"], "material"), (&["--collider", "Field"], "terrain")]
        {
            let story = sandbox.run(&[&["explain", "level.toml", "--json", "--at", at], collider].concat()).json();
            assert_eq!(story["source"], source, "{story}");
        }
    }
}
