//! Levels that are read from small Godot projects.

mod bad_input;
mod binary_file;
mod commands;
mod csg;
mod meshes;
mod models;
mod roles;
mod saved_files;
mod structure;
mod terrain;

use underfoot::{Cast, Hit, Pack, World};

use crate::sandbox::Sandbox;

const CONFIGURATION: &str = "fallback.surface = 'none'
scene.file = 'game/level.tscn'
surface.none = {}
surface.wood = { materials = 'wood' }
surface.stone = { materials = 'stone' }
surface.moss = { tags = 'damp' }
";

/// What every scene starts with: the materials `wood` and `stone`, and a wooden `plane` that is 2 m wide.
const HEADER: &str = r#"[gd_scene format=3]
[ext_resource type="Material" path="res://wood.tres" id="wood"]
[ext_resource type="Material" path="res://stone.tres" id="stone"]
[sub_resource type="PlaneMesh" id="plane"]
material = ExtResource("wood")
"#;

const MATERIAL: &str = "[gd_resource type=\"StandardMaterial3D\" format=3]\n\n[resource]\n";
const ROOT: &str = "[node name=\"Level\" type=\"Node3D\"]\n";
const PLANE: &str = "mesh = SubResource(\"plane\")";
const OF_STONE: &str = "material_override = ExtResource(\"stone\")";

/// A project in the folder `game`.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::new());
        project.0.write("level.toml", CONFIGURATION);
        project.write("project.godot", "config_version=5\n");
        project.write("wood.tres", MATERIAL);
        project.write("stone.tres", MATERIAL);
        project
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.0.write(&format!("game/{path}"), contents);
    }

    fn scene(&self, path: &str, parts: &[&str]) {
        self.write(path, format!("{HEADER}{}", parts.join("\n")));
    }

    fn configure(&self, more: &str) {
        self.0.write("level.toml", format!("{CONFIGURATION}{more}"));
    }

    /// Writes `level.tscn`, and bakes it.
    #[track_caller]
    fn level(&self, parts: &[&str]) -> Level {
        self.scene("level.tscn", parts);
        self.bake()
    }

    #[track_caller]
    fn bake(&self) -> Level {
        let baked = underfoot_bake::bake(self.0.path("level.toml")).unwrap_or_else(|error| panic!("{error}"));
        let messages = baked.warnings().iter().map(|warning| warning.message());
        let warnings = messages.filter_map(|message| Some(message.split_once("level.tscn`: ")?.1.into())).collect();
        Level { world: World::new(Pack::from_bytes(&baked.to_bytes()).unwrap()), warnings }
    }

    #[track_caller]
    fn fails_with(&self, words: &str) {
        let error = underfoot_bake::bake(self.0.path("level.toml")).map(|_| ()).expect_err(words).to_string();
        assert!(error.contains(words), "no `{words}` in:\n{error}");
    }
}

struct Level {
    world: World,
    /// Those of the scene, without its file's name.
    warnings: Vec<String>,
}

impl Level {
    /// The surface and the height of the topmost ground at a point, as `wood at 1.5`, or `nothing`.
    fn ground(&self, x: f32, z: f32) -> String {
        let (answer, contact) = self.world.answer_cast(Cast::at([x, 50.0, z]).along([0.0, -100.0, 0.0]));
        let Some(contact) = contact else { return "nothing".into() };
        let height = (contact.point[1] * 100.0).round() / 100.0 + 0.0;
        let side = if contact.front { "" } else { ", from behind" };
        format!("{} at {height}{side}", self.world.surface_info(answer.surface).name())
    }

    #[track_caller]
    fn surface_on(&self, collider: &str, position: [f32; 3]) -> &str {
        let answer = self.world.answer(Hit::at(position).on(self.world.collider(collider).unwrap()));
        self.world.surface_info(answer.surface).name()
    }

    fn colliders(&self) -> Vec<&str> {
        self.world.colliders().map(|collider| self.world.collider_info(collider).unwrap().name()).collect()
    }
}

/// `path` is from the root, and `how` is the rest of the node's tag.
fn entry(path: &str, how: &str, properties: &[&str]) -> String {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    format!("[node name=\"{name}\" parent=\"{parent}\" {how}]\n{}\n", properties.join("\n"))
}

fn node(path: &str, class: &str, properties: &[&str]) -> String {
    entry(path, &format!("type=\"{class}\""), properties)
}

fn mesh(path: &str, properties: &[&str]) -> String {
    node(path, "MeshInstance3D", properties)
}

/// An instance of the file that [`uses`] has declared.
fn instance(path: &str, file: &str, properties: &[&str]) -> String {
    entry(path, &format!("instance=ExtResource(\"{file}\")"), properties)
}

/// Declares a file, with its path for its id.
fn uses(file: &str) -> String {
    format!("[ext_resource path=\"res://{file}\" id=\"{file}\"]")
}

fn resource(class: &str, id: &str, properties: &[&str]) -> String {
    format!("[sub_resource type=\"{class}\" id=\"{id}\"]\n{}\n", properties.join("\n"))
}

fn at(x: f32, y: f32, z: f32) -> String {
    format!("transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {x}, {y}, {z})")
}
