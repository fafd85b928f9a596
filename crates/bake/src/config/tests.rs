use std::fmt::Write;
use std::fs;

use insta::assert_snapshot;
use underfoot_format::slot::Line;

use super::*;

const BASE: &str = "[fallback]\nsurface = \"dirt\"\n[surface.dirt]\n";

fn clean(loaded: Loaded) -> Config {
    assert!(loaded.diagnostics.is_empty(), "{:#?}", loaded.diagnostics);
    loaded.config.unwrap()
}

fn with_base(text: &str) -> Loaded {
    parse(&format!("{BASE}{text}"), Path::new(""))
}

fn shown(loaded: &Loaded) -> String {
    loaded.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n")
}

/// Writes the files, and reads the first. The folder is left out of the text of the diagnostics.
fn load(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> (Loaded, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let loaded = read(&folder.path().join(files[0].0.as_ref()));
    let text = shown(&loaded).replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "");
    (loaded, text)
}

#[test]
fn each_kind_of_table_is_read_into_the_model() {
    let config = clean(with_base(
        r#"
        on.step = { parent = "soft_step", sounds = ["dirt.wav"], dust = false }

        [impact.step]

        [effect.soft_step]
        dust = { asset = "puff", count = 6 }

        [[scene]]
        file = "harbour.glb"
        axes = ["-x", "y", "z"]

        [[terrain]]
        name = "headland"
        size = [400, 80, 400]
        layers = [
          { surface = "dirt" },
          { surface = "dirt", weights = "splat.png", channel = "b" },
          { surface = "dirt", altitude = [0.8, 1], slope = [0, 40] },
        ]

        [[volume]]
        surface = "dirt"
        radius = 2.5
        "#,
    ));
    let inline = config.effects.iter().find(|effect| *effect.name == "dirt.step").unwrap();
    assert_eq!(*config.effects[inline.parent.unwrap().value].name, "soft_step");
    assert_eq!((&inline.dust, inline.volume), (&Setting::Off, Setting::Unset));
    assert_eq!(config.scenes[0].axes, [(0, -1.0), (1, 1.0), (2, 1.0)]);
    assert_eq!(config.terrains[0].layers.iter().map(Layer::is_base).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(config.volumes[0].shape, Shape::Sphere { radius: 2.5 });
}

#[test]
fn short_forms_mean_the_same_as_long_ones() {
    let config = clean(with_base(
        "textures = 'art\\a.png'\n[effect.a]\nsounds = 's'\nvolume = 1\npitch = [2, 1]\ndust = 'd'\nspawn = 'p'\n\
         [[scene]]\nfile = 'a.glb'\nscale = -2\nrotation = [0, 3, 0, 4]\n[[object]]\nname = 'A'\noverlay = false\n\
         [world]\nup = 'z'\n[[terrain]]\nname = 't{x}'\nsize = [1, 1, 0]\ntiles = [2.0, 1]",
    ));
    let effect = &config.effects[0];
    assert_eq!(*config.surfaces[0].textures[0], "art/a.png");
    assert_eq!(effect.sounds, Setting::Set(vec!["s".into()]));
    assert_eq!((effect.volume, effect.pitch), (Setting::Set([1.0; 2]), Setting::Set([1.0, 2.0])));
    assert_eq!(effect.dust, Setting::Set(Dust { asset: "d".into(), count: 1 }));
    assert_eq!(effect.spawn, Setting::Set(vec![Spawn { asset: "p".into(), probability: 1.0 }]));
    assert_eq!((config.scenes[0].scale, config.scenes[0].rotation), ([-2.0; 3], [0.0, 0.6, 0.0, 0.8]));
    assert_eq!((config.objects[0].overlay, config.objects[0].surface), (Setting::Off, Setting::Unset));
    assert_eq!((config.terrains[0].position, config.terrains[0].tiles), ([0.0; 3], Some([2, 1])));
}

#[test]
fn each_key_comes_from_the_first_file_that_sets_it() {
    let (loaded, _) = load(&[
        (
            "top.toml",
            "\u{feff}include = ['lib\\a.toml', 'b.toml']\r\n[surface.mud]\r\non.step = false\r\ngrip.step = 2\r\n",
        ),
        ("lib/a.toml", "include = '../c.toml'\n[surface.mud]\nproperties.p = 1\n[[scene]]\nfile = 'a.glb'"),
        ("b.toml", "include = './c.toml'\n[surface.mud]\nfriction = 3\nsilent = true\n[[scene]]\nfile = 'b.glb'"),
        (
            "c.toml",
            "fallback.surface = 'mud'\n[impact.step]\n[impact.hoof]\n[surface.ice]\n[surface.mud]\nfriction = 2\n\
             on = { step = {}, hoof = {} }\ngrip = { step = 5, hoof = 6 }\nproperties = { p = 9, q = 'c' }\n\
             [[scene]]\nfile = 'c.glb'",
        ),
    ]);
    assert_eq!(loaded.files.len(), 4);
    let config = clean(loaded);
    let files: Vec<_> = config.sources.files().iter().map(|file| file.relative.as_str()).collect();
    assert_eq!(files, ["top.toml", "lib/a.toml", "c.toml", "b.toml"]);
    let scenes: Vec<_> = config.scenes.iter().map(|s| config.sources.relative(s.file.span, &s.file)).collect();
    assert_eq!(scenes, ["lib/a.glb", "c.glb", "b.glb"]);
    let mud = &config.surfaces[0];
    assert_eq!((mud.friction, mud.silent), (Some(2.0), Some(true)));
    assert_eq!(mud.grip, [(0, 2.0), (1, 6.0)]);
    assert_eq!(mud.properties, [("p".into(), Property::Number(1.0)), ("q".into(), Property::Text("c".into()))]);
    let on: Vec<_> = mud.on.iter().map(|on| (on.impact, on.effect, config.sources.line(on.span))).collect();
    assert_eq!(on, [(0, None, Line { file: 0, line: 3 }), (1, Some(0), Line { file: 2, line: 7 })]);
    assert_eq!(config.effects.iter().map(|effect| effect.name.as_str()).collect::<Vec<_>>(), ["mud.hoof"]);
}

#[test]
fn a_tower_of_diamonds_reads_each_file_once() {
    let mut files: Vec<_> =
        (0..500).map(|n| (format!("{n}.toml"), format!("include = ['{0}.toml', './{0}.toml']", n + 1))).collect();
    files.push(("500.toml".into(), BASE.into()));
    assert_eq!(clean(load(&files).0).sources.files().len(), 501);
}

#[test]
fn a_chain_of_parents_may_be_as_long_as_the_limit_but_no_longer() {
    let mut text = String::from("parent = 's1'\n");
    for n in 1..MAX_SURFACES - 1 {
        writeln!(text, "[surface.s{n}]\nparent = 's{}'", n + 1).unwrap();
    }
    writeln!(text, "[surface.s{}]", MAX_SURFACES - 1).unwrap();
    assert_eq!(clean(with_base(&text)).surfaces.len(), MAX_SURFACES);
    assert_snapshot!(shown(&with_base(&format!("{text}parent = 'dirt'\n[surface.more]"))));
}

#[test]
fn a_list_holds_254_layers() {
    let mask = |count| {
        format!("[[mask]]\nmaterial = 'a'\n{}", "[[mask.layers]]\nsurface = false\nweights = 'a'\n".repeat(count))
    };
    assert_eq!(clean(with_base(&mask(254))).masks[0].layers.len(), 254);
    assert_eq!(with_base(&mask(255)).diagnostics[0].message(), "this is layer 255, and the limit is 254");
}

#[test]
fn one_run_reports_every_mistake_in_the_rules() {
    assert_snapshot!(shown(&with_base(
        r#"fricton = 0.5
rolling_resistance = -1
color = "red"
parent = "gravle"
grip.step = 1e39
on.stpe = "thud"
on.step = { volume = nan, spawn = [{ asset = "a", probability = 2 }] }
[impact.step]
parent = "step"
[effect."dirt.step"]
[surface.gravel]
silent = "yes"
[surface.rock.wet]
[surface."dry ice"]
[condition.rain]
dirt = "mud"
"#
    )));
}

#[test]
fn one_run_reports_every_mistake_in_the_level() {
    assert_snapshot!(shown(&with_base(
        r##"[[scene]]
flie = "a.glb"
axes = ["x", "-x", "z"]
rotation = [0, 0, 0, 0]
position = [1, 2]
[[terrain]]
name = "t{x}"
size = [0, 0, 5]
tiles = [2, 2]
align = "corner"
layers = [
  { surface = "dirt" },
  { texture = "a.png" },
  { surface = "dirt", vertex_color = "r" },
  { surface = "dirt", weights = "a.png", channel = "g", color = "#ff0000" },
]
[[mask]]
layers = [{ slope = [0, 5] }, { surface = "dirt", weights = "a.png", vertex_color = "r" }]
[[atlas]]
texture = "art\tiles.png"
regions = [{ surface = "dirt", uv = [0.5, 0, 0.25, 1] }]
[[volume]]
surface = "dirt"
"##
    )));
}

#[test]
fn a_tag_that_two_surfaces_claim_goes_to_the_first_with_a_warning() {
    let loaded = with_base("tags = ['Soil', 'mud']\n[surface.mud]\ntags = ['Soil']");
    assert_snapshot!(shown(&loaded));
    let tags: Vec<_> = loaded.config.unwrap().tags.into_iter().map(|(tag, surface)| (tag.value, surface)).collect();
    assert_eq!(tags, [("dirt".into(), 0), ("mud".into(), 1), ("Soil".into(), 0)]);
}

#[test]
fn a_file_that_cannot_be_read_is_reported_without_its_consequences() {
    let top =
        "include = ['Base.toml', 'wide.toml', 'latin.toml', 'broken.toml', 'loop.toml']\n[surface.a]\nparent = 'dirt'";
    let (loaded, text) = load(&[
        ("top.toml", top.as_bytes()),
        ("base.tom", BASE.as_bytes()),
        ("wide.toml", b"#\0\n\0"),
        ("latin.toml", b"\n# caf\xe9\n"),
        ("broken.toml", b"[[scene]]\nfile = \"art\\level.glb\"\nprefix = town\n"),
        ("loop.toml", b"include = ['top.toml']"),
    ]);
    assert_eq!(loaded.files.len(), 6);
    assert_snapshot!(text);
}

#[test]
fn a_byte_order_mark_says_how_a_file_is_encoded() {
    let text = "\u{feff}fallback.surface = 'pavé'\nsurface.'pavé' = {}";
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = text.encode_utf16().flat_map(bytes).collect();
        assert_eq!(*clean(load(&[("top.toml", &file[..])]).0).surfaces[0].name, "pavé");
    }
}

#[test]
fn an_empty_file_lacks_a_fallback() {
    assert_snapshot!(load(&[("empty.toml", "")]).1);
}

#[test]
fn every_truncation_gives_either_a_configuration_or_an_error() {
    let text = format!(
        "{BASE}tags = [\"é\\u00e9\"]\r\nproperties = {{ a = [1.5, 0x10], b = '''\nü''' }}\n[[volume]]\nradius = 1"
    );
    for (end, _) in text.char_indices() {
        let loaded = parse(&text[..end], Path::new(""));
        assert_eq!(loaded.config.is_none(), shown(&loaded).contains("error"), "{end}");
    }
}
