//! `underfoot simulate`. These check its counts, and never its times.

use serde_json::Value;

use crate::sandbox::{LEVEL, Sandbox, VALLEY};

const RULES: &str = r#"
fallback.surface = "dirt"
surface = { dirt = {}, wood = { materials = ["Planks"] }, stone = { materials = ["Flags"] } }
scene = [{ file = "level.obj" }]
"#;

/// Two floors of 40 m by 40, one 3 m over the other, with y up.
const STOREYS: &str = "v 0 0 0\nv 0 0 40\nv 40 0 40\nv 40 0 0\nv 0 3 0\nv 0 3 40\nv 40 3 40\nv 40 3 0\n\
    o Down\nusemtl Flags\nf 1 2 3 4\no Up\nusemtl Planks\nf 5 6 7 8\n";

/// Along the floors' edge, from the lower to the upper.
const RAMP: &str = "v 34 0 -2\nv 34 0 0\nv 40 3 0\nv 40 3 -2\no Ramp\nf 9 10 11 12\n";

fn simulate(sandbox: &Sandbox, pack: &str, seed: &str) -> Value {
    let args = ["simulate", pack, "--vehicles", "1000", "--walkers", "50", "--seconds", "2", "--seed", seed, "--json"];
    let mut figures = sandbox.run(&[&args[..], &["--interval", "0.1"]].concat()).json();
    let times = figures["frame_time_us"].take();
    assert!(times["median"].is_number() && times["p99"].is_number(), "{times}");
    figures
}

#[track_caller]
fn assert_within(figures: &Value, pointer: &str, least: f64, most: f64) {
    let found = figures.pointer(pointer).and_then(Value::as_f64);
    assert!(found.is_some_and(|found| (least..=most).contains(&found)), "{pointer} in {figures:#}");
}

#[test]
fn vehicles_and_walkers_travel_on_every_floor_that_a_ramp_leads_to_whichever_axis_is_up() {
    let z_up = format!("world.up = 'z'\n{}", RULES.replace("\" }]", "\", axes = ['x', 'z', 'y'] }]"));
    for rules in [RULES, &z_up] {
        let sandbox = Sandbox::new();
        sandbox.write("level.obj", format!("{STOREYS}{RAMP}"));
        sandbox.write("level.toml", rules);
        let figures = simulate(&sandbox, "level.toml", "1");
        assert_eq!((&figures["frames"], &figures["surfaces"]["dirt"]), (&120.into(), &Value::Null));
        assert_within(&figures, "/wheel_samples_per_frame/mean", 165.0, 173.0);
        assert_within(&figures, "/wheel_samples_per_frame/max", 165.0, 185.0);
        assert_within(&figures, "/oldest_wheel_sample_s", 0.4, 0.48 + 1.0 / 60.0);
        assert_within(&figures, "/farthest_on_old_answer", 8.0, 10.0);
        assert_within(&figures, "/steps", 170.0, 260.0);
        assert_within(&figures, "/distance/driven", 23_000.0, 27_000.0);
        assert_within(&figures, "/surfaces/wood", 8500.0, 11_500.0);
        assert_within(&figures, "/surfaces/stone", 8500.0, 11_500.0);
    }
}

#[test]
fn nobody_starts_on_a_roof_or_a_crate_that_cannot_be_walked_to() {
    let sandbox = Sandbox::new();
    let wood_and_stone = |obj: &str, rules: &str| {
        sandbox.write("level.obj", obj);
        sandbox.write("level.toml", rules);
        let figures = simulate(&sandbox, "level.toml", "1");
        ["wood", "stone"].map(|surface| figures["surfaces"][surface].is_number())
    };
    assert_eq!(wood_and_stone(STOREYS, RULES), [false, true]);
    // The underside of a crate lies in the floor's plane, and comes first.
    let underside = STOREYS.replace("o Down", "o Under\nusemtl Flags\nf 4 3 2 1\no Down");
    assert_eq!(wood_and_stone(&underside, RULES), [false, true]);

    let terrain =
        "terrain = [{ name = 'Land', position = [-5, 0, -5], size = [50, 0, 50], layers = [{ surface = 'stone' }] }]";
    let roof = STOREYS.replace("f 1 2 3 4\n", "");
    assert_eq!(wood_and_stone(&roof, &format!("{RULES}{terrain}")), [false, true]);
    let deck = roof.replace(" 3 0\n", " 0.3 0\n").replace(" 3 40\n", " 0.3 40\n");
    assert_eq!(wood_and_stone(&deck, &format!("{RULES}{terrain}")), [true, true]);
}

#[test]
fn an_island_and_a_wide_floor_over_a_plane_are_ground_though_nothing_leads_to_them() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", RULES);
    let island = STOREYS.replace("v 0 3", "v 90 3").replace("v 40 3 40\nv 40 3 0", "v 130 3 40\nv 130 3 0");
    for obj in [island, STOREYS.replace("40", "300")] {
        sandbox.write("level.obj", obj);
        let figures = simulate(&sandbox, "level.toml", "1");
        assert_within(&figures, "/surfaces/wood", 9000.0, 11_500.0);
    }
}

#[test]
fn on_the_valley_no_wheel_or_foot_is_on_a_roof() {
    let figures = Sandbox::new().run(&["simulate", VALLEY, "--vehicles", "4000", "--seconds", "0.2", "--json"]).json();
    assert_within(&figures, "/surfaces/asphalt", 100.0, f64::MAX);
    for surface in ["roof_tile", "glass"] {
        assert_eq!(figures["surfaces"][surface], Value::Null, "{figures:#}");
    }
}

#[test]
fn by_default_no_wheel_goes_farther_on_an_answer_than_a_quarter_of_a_metre_and_a_step() {
    let sandbox = Sandbox::new();
    // So wide that nobody meets an edge.
    sandbox.write("level.obj", STOREYS.replace("40", "8000"));
    let in_centimetres = format!("world.units_per_metre = 100\n{}", RULES.replace("\" }]", "\", scale = 100 }]"));
    for (rules, metre) in [(RULES, 1.0), (&in_centimetres, 100.0)] {
        sandbox.write("level.toml", rules);
        let figures = sandbox.run(&["simulate", "level.toml", "--vehicles", "100", "--seconds", "1", "--json"]).json();
        assert_within(&figures, "/farthest_on_old_answer", 0.4 * metre, (0.25 + 20.0 / 60.0) * metre);
        assert_within(&figures, "/wheel_samples_per_frame/mean", 200.0, 330.0);
        // A thousand walkers at 1.5 m/s, in steps of 0.7 m.
        assert_within(&figures, "/steps", 2000.0, 2300.0);
    }
    for interval in ["-1", "61", "NaN"] {
        sandbox.run(&["simulate", "level.toml", "--interval", interval]).ends(2, &["--interval", "0 to 60"]);
    }
}

#[test]
fn wheels_keep_to_a_steep_slope_and_are_in_the_air_over_an_edge() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", RULES);
    let share_on_the_ground = |obj: &str| {
        sandbox.write("level.obj", format!("{obj}usemtl Flags\nf 1 2 3 4\n"));
        let args = ["simulate", "level.toml", "--vehicles", "50", "--walkers", "0", "--seconds", "1", "--json"];
        let figures = sandbox.run(&args).json();
        let samples = figures["wheel_samples_per_frame"]["mean"].as_f64().unwrap() * 60.0;
        figures["surfaces"]["stone"].as_f64().unwrap_or(0.0) / samples
    };
    assert!(share_on_the_ground("v 0 0 0\nv 0 0 4000\nv 4000 4000 4000\nv 4000 4000 0\n") > 0.999);
    // No wheel is within 1.5 m of the body's middle.
    assert_eq!(share_on_the_ground("v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n"), 0.0);
}

#[test]
fn the_same_seed_gives_the_same_counts_and_another_does_not() {
    let sandbox = Sandbox::new();
    let first = simulate(&sandbox, "level.toml", "1");
    assert_eq!(first, simulate(&sandbox, "level.toml", "1"));
    assert_ne!(first["surfaces"], simulate(&sandbox, "level.toml", "2")["surfaces"]);
}

#[test]
fn the_valley_prints_its_times_surfaces_and_effects() {
    let text = Sandbox::new().run(&["simulate", VALLEY, "--seconds", "1"]).succeeds();
    for words in ["60 frames", "99th percentile", "oldest answer", "\nasphalt ", "\nsnow ", "\ngrass.footstep "] {
        assert!(text.contains(words), "no `{words}` in:\n{text}");
    }
}

#[test]
fn a_level_with_nothing_to_drive_on_is_an_error_that_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write("library.toml", "fallback.surface = 'dirt'\nsurface.dirt = {}");
    sandbox.run(&["simulate", "library.toml"]).ends(1, &["library.toml", "no geometry", "[[scene]]"]);

    sandbox.write("level.toml", format!("world.trust_triangles = true\n{LEVEL}"));
    sandbox.run(&["bake", "level.toml", "-o", "level.ufp", "--no-geometry"]).succeeds();
    sandbox.run(&["simulate", "level.ufp"]).ends(1, &["level.ufp", "--no-geometry"]);

    sandbox.write("level.obj", STOREYS);
    sandbox.write("level.toml", format!("world.up = 'z'\n{RULES}"));
    sandbox.run(&["simulate", "level.toml"]).ends(1, &["only walls", "world.up"]);
}

#[test]
fn ground_that_is_a_speck_beside_a_wall_is_found_even_in_the_walls_own_mesh() {
    let sandbox = Sandbox::new();
    let wall = "v -1e5 0 -1\nv 1e5 0 -1\nv 0 1e5 -1\nf 1 2 3\n";
    sandbox.write("level.obj", format!("o Dam\n{wall}v 0 0 0\nv 0 0 9\nv 9 0 0\nf 4 5 6\n"));
    sandbox.write("level.toml", RULES);
    let figures = sandbox.run(&["simulate", "level.toml", "--vehicles", "9", "--walkers", "9", "--json"]).json();
    assert!(figures["steps"].as_u64().unwrap() > 0, "{figures}");
}

#[test]
fn nobody_at_all_is_a_run_and_no_time_at_all_is_a_wrong_call() {
    let sandbox = Sandbox::new();
    let figures = sandbox.run(&["simulate", "level.toml", "--vehicles", "0", "--walkers", "0", "--json"]).json();
    assert_eq!((&figures["frames"], &figures["steps"]), (&600.into(), &0.into()));
    for seconds in ["0", "NaN", "inf"] {
        sandbox.run(&["simulate", "level.toml", "--seconds", seconds]).ends(2, &["--seconds"]);
    }
}
