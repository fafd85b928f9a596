//! Game objects, with the components that bear on the ground.

use std::rc::Rc;

use glam::{DAffine3, DQuat, DVec3, DVec4};

use crate::import::unity::class;
use crate::import::unity::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::import::unity) enum Kind {
    MeshFilter,
    MeshRenderer,
    SkinnedMeshRenderer,
    CapsuleCollider,
    CharacterController,
    OtherCollider,
    Rigidbody,
    ArticulationBody,
    /// Each of its renderers becomes a number: how many objects after the group's own it is. That survives copying.
    LodGroup,
    Terrain,
    /// Any other script is not kept.
    ProBuilderMesh,
    /// TextMesh Pro's, which leaves a mesh filter empty and is no ground.
    Text,
    /// Taken off by an instance.
    Removed,
}

impl Kind {
    /// A script is first taken for a ProBuilder mesh, whose fields then tell.
    pub fn of_class(class: i32) -> Option<Self> {
        use class::*;
        Some(match class {
            MESH_FILTER => Self::MeshFilter,
            MESH_RENDERER => Self::MeshRenderer,
            SKINNED_MESH_RENDERER => Self::SkinnedMeshRenderer,
            CAPSULE_COLLIDER => Self::CapsuleCollider,
            CHARACTER_CONTROLLER => Self::CharacterController,
            MESH_COLLIDER | BOX_COLLIDER | SPHERE_COLLIDER | WHEEL_COLLIDER | TERRAIN_COLLIDER => Self::OtherCollider,
            RIGIDBODY => Self::Rigidbody,
            ARTICULATION_BODY => Self::ArticulationBody,
            LOD_GROUP => Self::LodGroup,
            TERRAIN => Self::Terrain,
            MONO_BEHAVIOUR => Self::ProBuilderMesh,
            _ => return None,
        })
    }

    /// The fields that are kept, and that modifications may change.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::MeshFilter => &["m_Mesh"],
            Self::MeshRenderer => &["m_Enabled", "m_CastShadows", "m_Materials"],
            Self::SkinnedMeshRenderer => &["m_Enabled", "m_CastShadows", "m_Materials", "m_Mesh"],
            Self::CapsuleCollider => {
                &["m_Enabled", "m_IsTrigger", "m_Material", "m_Radius", "m_Height", "m_Direction", "m_Center"]
            }
            Self::CharacterController | Self::OtherCollider => &["m_Enabled", "m_IsTrigger", "m_Material"],
            Self::Rigidbody => &["m_IsKinematic"],
            Self::ArticulationBody => &["m_Enabled", "m_Immovable"],
            Self::LodGroup => &["m_LODs"],
            Self::Terrain => &["m_Enabled", "m_TerrainData"],
            Self::ProBuilderMesh => &["m_MeshFormatVersion", "m_Faces", "m_Positions", "m_Textures0", "m_Colors"],
            Self::Text | Self::Removed => &[],
        }
    }

    pub fn is_collider(self) -> bool {
        matches!(self, Self::CapsuleCollider | Self::CharacterController | Self::OtherCollider)
    }
}

#[derive(Clone)]
pub(in crate::import::unity) struct Component {
    pub kind: Kind,
    /// Shared among instances until one modifies it.
    pub fields: Rc<Value<'static>>,
}

/// A game object and its transform.
#[derive(Clone)]
pub(in crate::import::unity) struct GameObject {
    pub name: Rc<str>,
    /// `None` for `Untagged`.
    pub tag: Option<Rc<str>>,
    pub is_active: bool,
    /// Whether an instance has removed it, and so all under it.
    pub is_removed: bool,
    /// An index into the same list of objects.
    pub parent: Option<usize>,
    pub position: DVec3,
    /// A quaternion, of any length while its parts are modified one by one.
    pub rotation: DVec4,
    pub scale: DVec3,
    pub components: Vec<Component>,
    /// A warning, which waits until the object's path in the level is known.
    pub gap: Option<Rc<str>>,
}

impl GameObject {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            tag: None,
            is_active: true,
            is_removed: false,
            parent: None,
            position: DVec3::ZERO,
            rotation: DVec4::W,
            scale: DVec3::ONE,
            components: Vec::new(),
            gap: None,
        }
    }

    pub fn set_tag(&mut self, tag: &str) {
        self.tag = (!matches!(tag, "" | "Untagged")).then(|| tag.into());
    }

    /// To its parent's space.
    pub fn transform(&self) -> DAffine3 {
        let rotation = if self.rotation == DVec4::ZERO { DVec4::W } else { self.rotation / self.rotation.length() };
        let turned = glam::DMat3::from_quat(DQuat::from_vec4(rotation));
        DAffine3::from_mat3_translation(turned * glam::DMat3::from_diagonal(self.scale), self.position)
    }

    /// The fields of its first component of a kind.
    pub fn component(&self, kind: Kind) -> Option<&Rc<Value<'static>>> {
        self.components.iter().find(|component| component.kind == kind).map(|component| &component.fields)
    }

    pub fn renderer(&self) -> Option<&Value<'static>> {
        self.component(Kind::MeshRenderer).or(self.component(Kind::SkinnedMeshRenderer)).map(Rc::as_ref)
    }

    /// The colliders that a ray can hit, and then those that it can hit once the game enables them.
    pub fn solid_colliders(&self) -> Result<Vec<&Component>, String> {
        let mut enabled = Vec::new();
        let mut disabled = Vec::new();
        for collider in self.components.iter().filter(|component| component.kind.is_collider()) {
            if collider.fields["m_IsTrigger"].flag_or(false)? {
                continue;
            }
            if collider.fields["m_Enabled"].flag_or(true)? {
                enabled.push(collider);
            } else {
                disabled.push(collider);
            }
        }
        enabled.append(&mut disabled);
        Ok(enabled)
    }

    pub fn moves_by_itself(&self) -> Result<bool, String> {
        for Component { kind, fields } in &self.components {
            let moves = match kind {
                Kind::CharacterController => true,
                Kind::Rigidbody => !fields["m_IsKinematic"].flag_or(false)?,
                Kind::ArticulationBody => {
                    fields["m_Enabled"].flag_or(true)? && !fields["m_Immovable"].flag_or(false)?
                }
                _ => false,
            };
            if moves {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
