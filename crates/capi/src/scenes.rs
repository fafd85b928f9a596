//! Scenes in memory, with the `bake` feature

use underfoot_bake::{Material, Mesh, Node, Primitive, Scene, Texture, Vertices, Wrap};

use crate::boundary::{Accept, Failure, Index, Items, Mat4, Out, Reserved, Result, Vec2, Vec3, Vec4, Wire};

pub struct MeshData {
    vertices: Vertices,
    runs: Vec<(Vec<[u32; 3]>, Option<Index>)>,
}

pub struct TextureMapping {
    uv_set: Index,
    offset: Vec2,
    scale: Vec2,
    rotation: f32,
    wrap_u: Wrap,
    wrap_v: Wrap,
}

impl TextureMapping {
    const PLAIN: Self = Self {
        uv_set: 0,
        offset: [0.0; 2],
        scale: [1.0; 2],
        rotation: 0.0,
        wrap_u: Wrap::Repeat,
        wrap_v: Wrap::Repeat,
    };

    fn apply(&self, texture: Texture) -> Texture {
        let texture = texture.uv_set(self.uv_set as usize).wrap(self.wrap_u, self.wrap_v);
        texture.transform(self.offset.map(f64::from), self.rotation.into(), self.scale.map(f64::from))
    }
}

pinned!(Wrap: Repeat = 0, Clamp = 1, Mirror = 2);

impl Wire for Wrap {
    type Raw = u8;

    fn into_raw(self) -> u8 {
        self as u8
    }
}

impl Accept for Wrap {
    fn from_raw(raw: u8) -> Result<Self> {
        let found = [Self::Repeat, Self::Clamp, Self::Mirror].into_iter().find(|&wrap| wrap as u8 == raw);
        found.ok_or_else(|| Failure::invalid(format!("{raw} is no wrap mode")))
    }
}

handle! {
    /// Nodes, meshes and materials, which refer to each other by index. The bake checks them.
    uf_scene_data = Scene, uf_scene_data_free
}

handle! {
    /// Vertices, and runs of triangles over them.
    uf_mesh_data = MeshData, uf_mesh_data_free
}

structs! {
    /// How a main texture lies on a mesh, as in `KHR_texture_transform`.
    growing uf_texture_mapping for TextureMapping as it {
        /// Which set of coordinates it follows.
        uv_set: Index,
        /// Added last.
        offset: Vec2,
        /// Applied first.
        scale: Vec2,
        /// In radians.
        rotation: f32,
        /// What a u outside 0 to 1 reads.
        wrap_u: Wrap,
        /// What such a v reads.
        wrap_v: Wrap,
        _reserved: Reserved<2> = Reserved,
    } => TextureMapping { uv_set, offset, scale, rotation, wrap_u, wrap_v },
        default uf_texture_mapping_defaults = TextureMapping::PLAIN;
}

functions! {
    /// A mesh with these vertices, and no triangles yet.
    fn uf_mesh_data_create(positions[count]: Items<Vec3>, mesh: Out<Box<MeshData>>) {
        mesh.set(MeshData { vertices: Vertices::new(positions.to_vec()?), runs: Vec::new() });
    }

    /// Adds the next set of texture coordinates. They start at the image's top left or, as Unity's do, its bottom left.
    fn uf_mesh_data_add_uvs(mesh: &mut MeshData, uvs[count]: Items<Vec2>, from_bottom: bool) {
        let mut set = Vec::new();
        uvs.fill(&mut set, |[u, v]| Some([u, if from_bottom { 1.0 - v } else { v }]))?;
        mesh.vertices = mesh.vertices.clone().uvs(set);
    }

    /// Adds the next set of vertex colours: red, green, blue and alpha, from 0 to 1.
    fn uf_mesh_data_add_colors(mesh: &mut MeshData, colors[count]: Items<Vec4>) {
        mesh.vertices = mesh.vertices.clone().colors(colors.to_vec()?);
    }

    /// Adds a submesh: three indices a triangle, and a material or all bits set (-1). Triangles keep their order.
    fn uf_mesh_data_add_triangles(mesh: &mut MeshData, indices[count]: Items<Index>, material: Option<Index>) {
        let indices = indices.to_vec()?;
        let (triangles, []) = indices.as_chunks() else {
            return Err(Failure::invalid(format!("{} indices make no whole number of triangles", indices.len())));
        };
        mesh.runs.push((triangles.to_vec(), material));
    }

    /// An empty scene.
    fn uf_scene_data_create(scene: Out<Box<Scene>>) {
        scene.set(Scene::new());
    }

    /// Adds a material. Its tag and its main texture's name or path may be null.
    fn uf_scene_data_add_material(
        scene: &mut Scene, name: &str, tag: Option<&str>, texture: Option<&str>, mapping: TextureMapping,
        index: Out<Index>,
    ) {
        let material = tag.into_iter().fold(Material::new(name), Material::tag);
        let texture = texture.map(|path| mapping.apply(Texture::file(path)));
        index.set(scene.add_material(texture.into_iter().fold(material, Material::texture)) as Index);
    }

    /// Adds a copy of a mesh, which any number of nodes may use.
    fn uf_scene_data_add_mesh(scene: &mut Scene, mesh: &MeshData, index: Out<Index>) {
        let primitives = mesh.runs.iter().map(|(triangles, material)| {
            let primitive = Primitive::new(mesh.vertices.clone(), &triangles[..]);
            material.iter().fold(primitive, |primitive, &material| primitive.material(material as usize))
        });
        index.set(scene.add_mesh(Mesh::new(primitives)) as Index);
    }

    /// Adds a node, which is a collider if it has a mesh. Its transform is relative to its parent. Its mesh and parent may be
    /// all bits set (-1), for none, and its tag null.
    fn uf_scene_data_add_node(
        scene: &mut Scene, name: &str, transform: Mat4, mesh: Option<Index>, parent: Option<Index>, tag: Option<&str>,
        index: Out<Index>,
    ) {
        let columns = std::array::from_fn(|column| std::array::from_fn(|row| transform[column * 4 + row].into()));
        let node = tag.into_iter().fold(Node::new(name).transform(columns), Node::tag);
        let node = mesh.into_iter().fold(node, |node, mesh| node.mesh(mesh as usize));
        let node = parent.into_iter().fold(node, |node, parent| node.parent(parent as usize));
        index.set(scene.add_node(node) as Index);
    }
}
