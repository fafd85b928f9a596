//! What one triangle of a collider is made of.

use std::fmt;

use underfoot_format::NONE;
use underfoot_format::slot::{Code, Material};
use underfoot_format::texel::TexelTriangle;

use crate::world::part::Part;
use crate::{ColliderInfo, Source, SurfaceId};

/// A view of one triangle of a collider. It needs no geometry in the pack.
#[derive(Clone, Copy)]
pub struct TriangleInfo<'a> {
    pub(crate) part: &'a Part,
    pub(crate) collider: u32,
    /// Its number in the pack.
    pub(crate) triangle: u32,
}

impl<'a> TriangleInfo<'a> {
    /// The triangle with this number in a collider's mesh.
    #[inline]
    pub fn of(info: ColliderInfo<'a>, number: usize) -> Option<Self> {
        let mesh = info.mesh().filter(|mesh| number < mesh.count as usize)?;
        Some(Self { part: info.part, collider: info.index, triangle: mesh.first.wrapping_add(number as u32) })
    }

    /// Its material's name, which is empty if it has none.
    pub fn material(&self) -> &'a str {
        self.record().map_or("", |material| self.part.tables().text(material.name))
    }

    /// Its material's main texture: a path from the configuration's folder, or an embedded image's name.
    pub fn texture(&self) -> Option<&'a str> {
        self.part.texture_name(self.record().map_or(NONE, |material| material.texture))
    }

    /// Whether it may cross a border of a mask or an atlas, so that it matters where it is hit.
    pub fn varies(&self) -> bool {
        self.texels().is_some() && self.part.record(self.collider).tag == NONE
    }

    /// The collider's own surface and source, before conditions, at the point with these shares of the second and third of
    /// the corners in [`ColliderInfo::triangles`]. Volumes and overlays, and a proxy's targets, are not looked at.
    pub fn surface_at(&self, shares: [f32; 2]) -> (SurfaceId, Source) {
        let (slot, palette) = (self.part.triangle_slot(self.collider, self.triangle, shares), &self.part.palette);
        (palette.dry[palette.place(slot)], palette.source(slot))
    }

    pub(crate) fn code(&self) -> Code {
        self.part.tables().code_of(self.triangle)
    }

    pub(crate) fn texels(&self) -> Option<&'a TexelTriangle> {
        let code = self.code();
        self.part.tables().texel_triangles.get(code.index() as usize).filter(|_| code.kind() == Code::TEXEL)
    }

    fn record(&self) -> Option<&'a Material> {
        self.part.tables().materials.get(self.part.material_of(self.code()) as usize)
    }
}

impl fmt::Debug for TriangleInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TriangleInfo").field("material", &self.material()).finish_non_exhaustive()
    }
}
