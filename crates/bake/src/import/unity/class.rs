//! The numbers that files know classes by.

pub const GAME_OBJECT: i32 = 1;
pub const TRANSFORM: i32 = 4;
pub const MATERIAL: i32 = 21;
pub const MESH_RENDERER: i32 = 23;
pub const MESH_FILTER: i32 = 33;
pub const MESH: i32 = 43;
pub const RIGIDBODY: i32 = 54;
pub const MESH_COLLIDER: i32 = 64;
pub const BOX_COLLIDER: i32 = 65;
pub const MONO_BEHAVIOUR: i32 = 114;
pub const SPHERE_COLLIDER: i32 = 135;
pub const CAPSULE_COLLIDER: i32 = 136;
pub const SKINNED_MESH_RENDERER: i32 = 137;
pub const CHARACTER_CONTROLLER: i32 = 143;
pub const WHEEL_COLLIDER: i32 = 146;
pub const TERRAIN_COLLIDER: i32 = 154;
pub const LOD_GROUP: i32 = 205;
pub const TERRAIN: i32 = 218;
pub const RECT_TRANSFORM: i32 = 224;
pub const PREFAB_INSTANCE: i32 = 1001;
pub const ARTICULATION_BODY: i32 = 171_741_748;
pub const SCENE_ROOTS: i32 = 1_660_057_539;
