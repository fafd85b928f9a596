//! Small engine projects that would expand to more than any memory holds.

use crate::sandbox::Sandbox;

/// Each of this many files places the one before it twice.
const DOUBLINGS: usize = 40;

#[test]
fn godot_scenes_that_double_at_each_step_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("project.godot", "config_version=5\n");
    sandbox.write("0.tscn", "[gd_scene format=3]\n[node name=\"Root\" type=\"Node3D\"]\n");
    for step in 1..=DOUBLINGS {
        let inner = format!("[ext_resource path=\"res://{}.tscn\" id=\"1\"]\n", step - 1);
        let nodes = ["A", "B"].map(|name| format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"1\")]\n"));
        let scene = format!("[gd_scene format=3]\n{inner}[node name=\"Root\" type=\"Node3D\"]\n{}", nodes.concat());
        sandbox.write(&format!("{step}.tscn"), scene);
    }
    sandbox.refuses(&format!("scene.file = '{DOUBLINGS}.tscn'"), &["its instances expand to", "the limit is 4194304"]);
}

#[test]
fn unity_prefabs_that_double_at_each_step_are_refused() {
    let sandbox = Sandbox::new();
    let guid = |step: usize| format!("a{step:031x}");
    sandbox.write("Assets/0.prefab", "--- !u!1 &1\nGameObject:\n  m_Name: Crate\n");
    for step in 1..=DOUBLINGS {
        let source = format!("m_SourcePrefab: {{fileID: 100100000, guid: {}}}", guid(step - 1));
        let instances = [1, 2].map(|id| format!("--- !u!1001 &{id}\nPrefabInstance:\n  {source}\n"));
        sandbox.write(&format!("Assets/{step}.prefab"), instances.concat());
        sandbox.write(&format!("Assets/{}.prefab.meta", step - 1), format!("guid: {}\n", guid(step - 1)));
    }
    let level = format!("scene.file = 'Assets/{DOUBLINGS}.prefab'");
    sandbox.refuses(&level, &["its instances expand to", "the limit is 4194304"]);
}

#[test]
fn too_many_fine_godot_primitives_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("project.godot", "config_version=5\n");
    let sphere = |at| format!("[sub_resource type=\"SphereMesh\" id=\"{at}\"]\nrings = 512\nradial_segments = 512\n");
    let node =
        |at| format!("[node name=\"{at}\" type=\"MeshInstance3D\" parent=\".\"]\nmesh = SubResource(\"{at}\")\n");
    let spheres: String = (0..1000).map(sphere).collect();
    let nodes: String = (0..1000).map(node).collect();
    sandbox.write("huge.tscn", format!("[gd_scene format=3]\n{spheres}[node name=\"Root\" type=\"Node3D\"]\n{nodes}"));
    sandbox.refuses("scene.file = 'huge.tscn'", &["huge.tscn", "16777216"]);
}
