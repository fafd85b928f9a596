//! `underfoot query`.

use std::collections::HashMap;
use std::io::Write;

use underfoot::internal::{CAST_COLUMN_NAMES, COLUMN_NAMES};

use crate::sandbox::{LEVEL, Lines, Run, Sandbox, VALLEY};

const HEADER: &str = "surface,source,effect,decals,friction,rolling_resistance";

fn query(hits: &str, options: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("hits.csv", hits);
    sandbox.run(&[&["query", "level.toml", "hits.csv"], options].concat())
}

fn column(answers: &str, index: usize) -> Vec<&str> {
    answers.lines().skip(1).map(|line| line.split(',').nth(index).unwrap()).collect()
}

#[test]
fn the_valley_bakes_with_no_warning_and_gives_the_answers_it_was_designed_for() {
    let (sandbox, hits) = (Sandbox::new(), VALLEY.replace("surfaces.toml", "hits.csv"));
    sandbox.run(&["bake", VALLEY, "-o", "valley.ufp", "--deny-warnings"]).succeeds();
    let answers = sandbox.run(&["query", "valley.ufp", &hits]).succeeds();
    let rows: Vec<HashMap<String, String>> =
        csv::Reader::from_path(&hits).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(rows.len() > 20);
    for (index, name) in ["expected_surface", "expected_source"].into_iter().enumerate() {
        assert_eq!(column(&answers, index), rows.iter().map(|row| &row[name]).collect::<Vec<_>>());
    }
}

#[test]
fn each_hit_gets_a_row_with_its_numbers_at_their_shortest() {
    let answers = query("Impact,note,Z,Y,X\n,a,1,0,11\ntyre,b,1,0,13\n,,,,\nfootstep,c,0.9,0,0.9\n", &[]).succeeds();
    let rows =
        "grass,terrain,dirt.footstep,true,0.45,1\ngravel,terrain,dirt.footstep,true,0.42,1.3\nstone,material,,true,1,1";
    assert_eq!(answers, format!("{HEADER}\n{rows}\n"));
    assert_eq!(query("x,y,z", &[]).succeeds(), format!("{HEADER}\n"));
}

#[test]
fn blends_come_heaviest_first_in_hundredths() {
    let answers = query("x,y,z\n11.76,0,1\n12.8,0,1\n11.002,0,1\n0.1,0,0.1\n", &["--blend"]).succeeds();
    assert!(answers.starts_with(&format!("{HEADER},blend\n")));
    assert_eq!(column(&answers, 6), ["grass:0.62 gravel:0.38", "gravel:0.9 grass:0.1", "grass:1", "wood:1"]);
}

#[test]
fn conditions_add_up_and_an_unknown_one_is_bad_input() {
    let hits = "x,y,z\n11,0,1\n13,0,1\n";
    assert_eq!(column(&query(hits, &["--condition", "rain", "--condition", "frost"]).succeeds(), 0), ["dirt", "stone"]);
    assert_eq!(query(hits, &["--condition", "rian"]).ends(1, &["rian", "did you mean `rain`"]), "");
}

#[test]
fn a_negative_or_huge_triangle_is_none_even_where_triangles_are_trusted() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", format!("world.trust_triangles = true\n{LEVEL}"));
    let rows =
        ["1", "1.0", "-1", "-4294967295", "4294967297", "1e30", ""].map(|number| format!("Floor,{number},.1,0,.1"));
    sandbox.write("hits.csv", format!("collider,triangle,x,y,z\n{}", rows.join("\n")));
    let answers = sandbox.run(&["query", "level.toml", "hits.csv"]).succeeds();
    assert_eq!(column(&answers, 0), ["stone", "stone", "wood", "wood", "wood", "wood", "wood"]);
}

#[test]
fn a_position_that_is_not_finite_is_invalid_but_a_missing_one_is_an_error() {
    assert_eq!(column(&query("x,y,z\nNaN,0,0\n0,-inf,0\n0,0,1e300\n", &[]).succeeds(), 1), ["invalid"; 3]);
    query("x,y,z\n1,,1\n", &[]).ends(1, &["hits.csv:2", "`y` must be a number"]);
}

#[test]
fn a_level_far_from_zero_is_answered_to_the_millimetre() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", LEVEL.replace("[10, 0, 0]", "[5000010, 0, 0]").replace("scene =", "# scene ="));
    sandbox.write("hits.csv", "x,y,z\n5000011.999,0,1\n5000012.001,0,1\n");
    assert_eq!(column(&sandbox.run(&["query", "level.toml", "hits.csv"]).succeeds(), 0), ["grass", "gravel"]);
}

#[test]
fn an_unknown_name_stops_after_the_rows_before_it_with_its_line_and_near_miss() {
    let hits = "x,y,z,collider,impact\n11,0,1,Field,tyre\n\n";
    let answers = query(&format!("{hits}0,0,0,Flor,tyre\n"), &[]).ends(1, &["hits.csv:4", "did you mean `Floor`"]);
    assert_eq!(column(&answers, 0), ["grass"]);
    query(&format!("{hits}0,0,0,Floor,tire\n"), &[]).ends(1, &["hits.csv:4", "unknown impact", "did you mean `tyre`"]);
}

#[test]
fn answers_keep_their_order_through_many_batches() {
    let mut random = fastrand::Rng::with_seed(1);
    let places = [("11,0,1\n", "grass"), ("13,0,1\n", "gravel"), ("0.1,0,0.1\n", "wood")];
    let (hits, surfaces): (String, Vec<_>) = (0..200_000).map(|_| places[random.usize(..3)]).collect();
    assert!(column(&query(&format!("x,y,z\n{hits}"), &[]).succeeds(), 0) == surfaces);
}

#[test]
fn a_row_on_standard_input_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.start(&["query", "level.toml", "-"]);
    let (mut input, answers) = (running.0.stdin.take().unwrap(), Lines::of(running.0.stdout.take().unwrap()));
    for (row, surface) in [("x,y,z\n11,0,1\n", "grass,"), ("13,0,1\r\n", "gravel,")] {
        input.write_all(row.as_bytes()).unwrap();
        answers.wait_for(surface);
    }
    drop(input);
    assert!(running.0.wait().unwrap().success());
}

#[test]
fn added_columns_come_last_in_the_order_given_and_users_text_stays_one_harmless_cell() {
    let sandbox = Sandbox::new();
    let step =
        "sounds = ['a.ogg', 'b,c.ogg'], volume = [0.3, 0.9], properties.note = '=1+1' }, properties.mix = [-1, 0.5]";
    sandbox.write("level.toml", crate::sandbox::LEVEL.replace("sounds = [\"a.ogg\"] }", step));
    sandbox.write("hits.csv", "A title\nx,y,z\n13.5,0,1\n\n0.9,0,0.9\n");
    let add = "--add=line,collider,blend_friction,sounds,volume,effect.note";
    let answers = sandbox.run(&["query", "level.toml", "hits.csv", add, "--add", "surface.mix"]).succeeds();
    let added: Vec<_> = answers.lines().map(|row| row.splitn(7, ',').last().unwrap()).collect();
    let header = "line,collider,blend_friction,sounds,volume,effect.note,surface.mix";
    assert_eq!(added, [header, "3,Field,0.7,\"a.ogg|b,c.ogg\",0.3,'=1+1,-1|0.5", "5,Floor,1,,,,"]);

    for (column, cause) in [("lien", "`line`"), ("surface.mux", "`surface.mix`"), ("effect.mix", "no effect has")] {
        assert_eq!(sandbox.run(&["query", "level.toml", "hits.csv", "--add", column]).ends(2, &[cause]), "");
    }
}

#[test]
fn every_column_of_an_answer_can_be_had() {
    let sandbox = Sandbox::new();
    sandbox.write("level.toml", LEVEL);
    sandbox.write("hits.csv", "x,y,z\n13.5,1,1\n");
    let add = "--add=medium,depth,medium_effect,sheltered";
    let answers = sandbox.run(&["query", "level.toml", "hits.csv", "--cast", "--blend", add]).succeeds();
    let header: Vec<&str> = answers.lines().next().unwrap().split(',').collect();
    for &column in COLUMN_NAMES.iter().chain(CAST_COLUMN_NAMES) {
        let name = match column {
            "decals" => "decals",
            "media" => "medium",
            "points" => "hit_x",
            "normals" => "normal_x",
            plural => plural.trim_end_matches('s'),
        };
        assert!(header.contains(&name), "`query` has no column for `{column}`");
    }
}

#[test]
fn a_hit_is_sheltered_while_a_condition_that_is_on_does_not_reach_it() {
    let sandbox = Sandbox::new();
    let colliders = "collider = [{ name = 'Cave', sheltered = true }, { name = 'Path' }]";
    sandbox.write(
        "level.toml",
        format!("fallback.surface = 'dirt'\nsurface.dirt = {{}}\ncondition.rain.dirt = 'dirt'\n{colliders}"),
    );
    sandbox.write("hits.csv", "x,y,z,collider\n0,0,0,Cave\n0,0,0,Path\n");
    let answers = sandbox.run(&["query", "level.toml", "hits.csv", "--condition=rain", "--add=sheltered"]).succeeds();
    let cells: Vec<_> = answers.lines().map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(cells, ["sheltered", "true", "false"]);
}
