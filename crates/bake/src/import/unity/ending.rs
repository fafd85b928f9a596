//! Tells whether a text file has lost its end. What is left after a cut at a line's end is still valid YAML.

use super::class;
use super::file::{AssetFile, Object};
use super::value::Value;

const CUT_SHORT: &str = "so the file is cut short or badly merged; restore it, or if nothing is missing, open it in \
                         Unity and save it again";

/// Fails if the last object stops before what is read of it, or if a scene lacks the object that should end it.
pub(super) fn check(file: &AssetFile) -> Result<(), String> {
    let Some(last) = file.objects.last() else { return Ok(()) };
    if let Some(field) = missing_field(file, last) {
        return Err(file.fault(last, &format!("it ends before its `{field}`, {CUT_SHORT}")));
    }
    if super::is_scene(&file.path) && !has_scene_roots(file) && needs_scene_roots(file)? {
        return Err(format!("`{}`: it has no `SceneRoots` at its end, {CUT_SHORT}", file.path));
    }
    Ok(())
}

/// Whether a reference leads to an object that its own file lacks. That is an error unless the file's end is there.
pub(super) fn lacks(file: &AssetFile, owner: &Object, reference: &Value) -> Result<bool, String> {
    let local = reference.reference().filter(|reference| reference.guid == file.guid);
    let Some(missing) = local.filter(|reference| file.object(reference.id).is_none()) else { return Ok(false) };
    if has_scene_roots(file) {
        return Ok(true);
    }
    Err(file.fault(owner, &format!("it needs object {}, which is not there, {CUT_SHORT}", missing.id)))
}

fn has_scene_roots(file: &AssetFile) -> bool {
    // An object that a merge has added may follow it.
    file.objects.iter().rev().any(|object| object.class == class::SCENE_ROOTS)
}

/// The editors that end a scene with its roots are those that give a transform a version, in place of `m_RootOrder`.
fn needs_scene_roots(file: &AssetFile) -> Result<bool, String> {
    let transform = file.objects.iter().find(|object| object.class == class::TRANSFORM && !object.is_stripped);
    let Some(transform) = transform else { return Ok(false) };
    let fields = file.fields(transform, &["serializedVersion", "m_RootOrder"])?;
    Ok(!fields["serializedVersion"].is_absent() && fields["m_RootOrder"].is_absent())
}

fn missing_field(file: &AssetFile, object: &Object) -> Option<&'static str> {
    let text = file.text_of(object)?;
    let has = |field: &str| text.lines().any(|line| line.trim_start().split(':').next() == Some(field));
    // Other programs leave out what has its default, but the editor writes every field, and starts with this one.
    let is_from_editor = has("m_ObjectHideFlags") || !text.contains("\n ");
    let field = match object.class {
        // A list that has lost items shows only by the lack of what follows it, in a renderer that is written in full.
        class::MESH_RENDERER if has("m_ReceiveShadows") => Some("m_StaticBatchRoot"),
        _ => closing_field(object),
    };
    field.filter(|&field| is_from_editor && !has(field))
}

/// A field that every version of the editor writes for a class, and that none of those that are read comes after.
fn closing_field(object: &Object) -> Option<&'static str> {
    Some(match object.class {
        _ if object.is_stripped => return None,
        class::GAME_OBJECT => "m_IsActive",
        class::TRANSFORM | class::RECT_TRANSFORM => "m_Father",
        class::MESH_FILTER | class::MESH_COLLIDER | class::SKINNED_MESH_RENDERER => "m_Mesh",
        class::MESH_RENDERER => "m_Materials",
        class::BOX_COLLIDER | class::SPHERE_COLLIDER | class::CAPSULE_COLLIDER => "m_Center",
        class::RIGIDBODY => "m_IsKinematic",
        class::LOD_GROUP => "m_Enabled",
        class::TERRAIN | class::TERRAIN_COLLIDER => "m_TerrainData",
        class::MATERIAL => "m_Colors",
        _ => return None,
    })
}
