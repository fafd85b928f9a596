//! A small Unity project that uses every part of the reader, made by the writers of the command's tests.

use underfoot_fuzz::level::{self, CRATE, CRATE_MATERIALS};
use underfoot_fuzz::play::Game;
use underfoot_fuzz::{Dice, path, put};

use crate::text::*;

/// The text files, each with its name.
pub fn texts() -> Vec<(&'static str, String)> {
    let file = |objects: &[String]| HEADER.to_owned() + &objects.concat();
    let data = format!("m_TerrainData: {}", reference(15_600_000, "Hill.asset"));
    let levels = "m_LODs:\n- renderers:\n  - renderer: {fileID: 13}\n- renderers:\n  - renderer: {fileID: 23}";
    let map =
        format!("m_Name: \"pl\\x61nks\"\nm_SavedProperties:\n  m_TexEnvs:\n  - _MainTex:\n      m_Texture: {NONE}");
    let pine = instance(1, "Pine.prefab")
        .under(11)
        .set(11, "m_LocalPosition.x", 2)
        .set(13, "m_Materials.Array.size", 2)
        .set(23, "m_Materials.Array.data[0]", material("Oak"))
        .set(15, "m_LODs.Array.data[1].renderers.Array.size", 0)
        .set(24, "m_Faces.Array.data[1].m_Indexes.Array.data[2]", 0)
        .removes("m_RemovedComponents", 14);
    let scene = [
        game_object(10, "Hill").at([1.0; 3]).with(218, &data).with(154, &data).text(),
        pine.text(),
        stripped(4, 2, &reference(21, "Pine.prefab"), 1),
        game_object(20, "Steps").under(2).draws(&local(3), &["Oak"]).with(54, "m_IsKinematic: 1").text(),
        object(43, 3, &steps_mesh()),
        instance(4, "tiles.fbx").set(400_000, "m_LocalScale.y", 2).text(),
        instance(5, "crate.obj").text(),
        game_object(30, "Wall").field("m_TagString: wood").with(65, "m_IsTrigger: 0").text(),
        // After a scene's roots, an object that is missing is only warned of, so more mutations bake.
        object(1_660_057_539, i64::MAX, "m_Roots: []"),
    ];
    let prefab = [
        game_object(10, "Pine").cube("Oak").with(136, "m_Radius: 0.2\nm_Height: 3").with(205, levels).text(),
        game_object(20, "Far").under(11).draws(NONE, &["Oak"]).with(114, &probuilder_square()).text(),
    ];
    let settings = "fileIDToRecycleName:\n  400000: //RootNode\nmaterials:\n  materialSearch: 2\n\
                    meshes:\n  globalScale: 2\n  addColliders: 1\n  bakeAxisConversion: 0\n  fileIdsGeneration: 2";
    vec![
        ("Level.unity", file(&scene)),
        ("Pine.prefab", file(&prefab)),
        ("Oak.mat", file(&[object(21, 2_100_000, &map)])),
        ("Sand.terrainlayer", file(&[object(1_953_259_897, 1, "m_Name: planks")])),
        ("tiles.fbx.meta", meta("tiles.fbx", settings)),
    ]
}

pub fn put_asset(name: &str, content: impl AsRef<[u8]>) {
    put(&format!("Assets/{name}"), content);
}

pub fn put_files() {
    level::put_files();
    std::fs::create_dir(path("Assets")).unwrap();
    for name in ["Pine.prefab", "Oak.mat", "Sand.terrainlayer", "Hill.asset", "crate.obj"] {
        put_asset(&format!("{name}.meta"), meta(name, ""));
    }
    for (name, text) in texts() {
        put_asset(name, text);
    }
    put_asset("Hill.asset", crate::binary::terrain(22));
    put_asset("tiles.fbx", std::fs::read(path("tiles.fbx")).unwrap());
    put_asset("crate.obj", CRATE);
    put_asset("crate.mtl", CRATE_MATERIALS);
    assert!(bake_and_query(&[]), "the project should bake as it is");
}

/// Gives whether it baked.
pub fn bake_and_query(data: &[u8]) -> bool {
    let configuration = "include = ['rules.toml']\nscene = [{ file = 'Assets/Level.unity' }]";
    level::bake(level::builder(configuration)).map(|pack| Game::new(pack, true, Dice::new(data)).query()).is_ok()
}
