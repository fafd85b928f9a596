//! Configurations that ask for too much.

use super::RULES;
use crate::sandbox::Sandbox;

fn numbered(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| entry(at) + "\n").collect()
}

fn terrain(name: &str, keys: &str) -> String {
    format!("[[terrain]]\nname = '{name}'\nsize = [1, 1, 1]\n{keys}\n")
}

#[test]
fn one_surface_impact_or_layer_too_many_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    let surfaces = numbered(8192, |at| format!("surface.s{at} = {{}}"));
    sandbox.refuses(&surfaces, &["huge.toml:8194", "8193 surfaces, and the limit is 8192"]);
    let impacts = numbered(2049, |at| format!("impact.i{at} = {{}}"));
    sandbox.refuses(&impacts, &["huge.toml:2051", "2049 impacts, and the limit is 2048"]);
    let layers = numbered(255, |_| "{ surface = 'dirt', slope = [0, 1] },".into());
    sandbox.refuses(&terrain("t", &format!("layers = [{layers}]")), &["huge.toml:260", "the limit is 254"]);
}

#[test]
fn too_many_tiles_are_refused_before_any_is_made() {
    let sandbox = Sandbox::new();
    sandbox.refuses(&terrain("{x}_{y}", "tiles = [100000, 100000]"), &["huge.toml:6", "1 to 1048576 tiles"]);
    let many = numbered(100, |at| terrain(&format!("{at}_{{x}}_{{y}}"), "tiles = [1000, 1000]"));
    sandbox.refuses(&many, &["huge.toml:11", "2000000 tiles, and the limit is 1048576"]);
    let long = terrain(&("n".repeat(10_000) + "{x}_{y}"), "tiles = [1000, 1000]");
    sandbox.refuses(&long, &["huge.toml:4", "at most 256 bytes"]);
}

#[test]
fn one_list_of_trees_named_too_often_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("trees.csv", "x,y,z\n".to_owned() + &"0,0,0\n".repeat(100_000));
    let kinds = "{ surface = 'dirt', radius = 1, height = 1, placements = 'trees.csv' },".repeat(1000);
    sandbox.refuses(&terrain("t", &format!("trees = [{kinds}]")), &["huge.toml:4", "100000000 trees"]);
}

#[test]
fn rules_whose_heirs_would_fill_the_memory_are_refused() {
    let sandbox = Sandbox::new();
    let parent = numbered(20_000, |at| format!("effect.all.properties.p{at} = 1"));
    let children = numbered(20_000, |at| format!("effect.e{at}.parent = 'all'"));
    let chain = numbered(30_000, |at| format!("effect.e{} = {{ parent = 'e{at}', properties.p{at} = 1 }}", at + 1));
    for entries in [parent + &children, chain + "effect.e0 = {}"] {
        sandbox.refuses(&entries, &["huge.toml", "properties among them, and the limit is 16777216"]);
    }
}

#[test]
fn variants_whose_heirs_would_fill_the_memory_are_refused() {
    let variants = numbered(20_000, |at| format!("effect.all.variant.v{at}.when.strength = {at}"));
    let children = numbered(20_000, |at| format!("effect.e{at}.parent = 'all'"));
    Sandbox::new().refuses(&(variants + &children), &["huge.toml", "the limit is 131072"]);
}

#[test]
fn a_configuration_or_a_row_of_hits_that_is_too_long_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses(&" ".repeat(32 << 20), &["huge.toml", "the limit is 32 MiB"]);
    sandbox.write("hits.csv", "x,y,z\n0,0,".to_owned() + &"0".repeat(4 << 20));
    sandbox.run_capped(&["query", "level.toml", "hits.csv"]).ends(1, &["hits.csv", "1 MiB"]);
}

#[test]
fn a_mistake_far_along_one_line_is_shown_with_its_line() {
    let sandbox = Sandbox::new();
    let tags = "'é',".repeat(10_000);
    sandbox.write("long.toml", format!("{RULES}surface.wood = {{ tags = [{tags}], parent = 'drit' }}"));
    sandbox.run(&["check", "long.toml"]).ends(1, &["long.toml:3\n", "parent = 'drit'", "^^^^^^", "`dirt`?"]);
}
