//! Small glTF files, with every way to store a mesh.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use serde_json::{Value, json};

/// A document, and its one buffer, which it calls `scene.bin`.
#[derive(Clone)]
pub struct Gltf {
    json: Value,
    pub buffer: Vec<u8>,
}

const SIDE: u32 = 3;

fn positions() -> Vec<[f32; 3]> {
    (0..SIDE * (SIDE + 1)).map(|at| [(at % SIDE) as f32, (at % 5) as f32 / 16.0, (at / SIDE) as f32]).collect()
}

fn indices() -> Vec<u32> {
    let corners = (0..SIDE * SIDE).filter(|at| at % SIDE < SIDE - 1);
    corners.flat_map(|at| [at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1]).collect()
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

impl Gltf {
    /// One node with twelve triangles. Accessors 0 to 3 are its positions, indices, UVs and colours.
    pub fn slab(material: usize) -> Self {
        let texture = |index| json!({"baseColorTexture": {"index": index}});
        let moved = json!({"KHR_texture_transform": {"offset": [0.25, 0], "rotation": 0.5, "scale": [2, 1]}});
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"name": "Floor", "mesh": 0, "scale": [1, 1, 1], "translation": [1, 3, 1]}],
            "meshes": [{"primitives": [primitive(material)]}],
            "materials": [
                {"name": "planks"},
                {"name": "tiles", "pbrMetallicRoughness": texture(0)},
                {"name": "cart", "pbrMetallicRoughness": texture(1)},
                {"name": "mossy", "pbrMetallicRoughness": {"baseColorTexture": {"index": 1, "extensions": moved}}},
                {"name": "painted", "extras": {"surface": "Timber"}},
            ],
            "textures": [{"source": 0}, {"source": 1, "sampler": 0}],
            "samplers": [{"wrapS": 33648, "wrapT": 33071}],
            "images": [{"uri": "art/slate.png"}, {"name": "palette", "bufferView": 3}],
            "accessors": [
                {"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 12, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
                {"bufferView": 2, "componentType": 5126, "count": 12, "type": "VEC2"},
                {"bufferView": 3, "componentType": 5121, "normalized": true, "count": 12, "type": "VEC4"},
            ],
            "bufferViews": [],
            "buffers": [{"uri": "scene.bin"}],
        });
        Self { json, buffer: Vec::new() }
            .view(&floats(positions().concat()))
            .view(&indices().into_iter().flat_map(|index| (index as u16).to_le_bytes()).collect::<Vec<_>>())
            .view(&floats(positions().into_iter().flat_map(|[x, _, z]| [x / 2.0, z / 2.0])))
            .view(&(0..48).map(|at| (at * 83) as u8).collect::<Vec<_>>())
    }

    /// Slabs of every material, in every role that the level's rules give.
    pub fn yard() -> Self {
        let meshes = [&[0][..], &[1, 2], &[3], &[4]];
        let meshes = meshes.map(|all| json!({"primitives": all.iter().map(|&at| primitive(at)).collect::<Vec<_>>()}));
        let nodes = json!([
            {"name": "Floor", "mesh": 1, "translation": [1, 3, 1]},
            {"name": "Shed", "mesh": 2, "translation": [4, 3, 1], "scale": [1, 2, -1], "children": [2]},
            {"name": "Post", "mesh": 0, "rotation": [0.1, 0.3, 0, 0.9], "translation": [0, 0, -5]},
            {"name": "Hull", "mesh": 0, "translation": [8, 3.5, 1]},
            {"name": "Deck", "mesh": 3, "translation": [8, 3, 1], "extras": {"decals": false}},
            {"name": "Stripe", "mesh": 2, "translation": [1, 3.1, 1]},
            {"name": "Post", "mesh": 0, "translation": [8, 3, 8], "extras": {"surface": "stone"}},
        ]);
        Self::slab(0).set("/meshes", json!(meshes)).set("/nodes", nodes)
    }

    /// Every variant, a file each.
    pub fn all() -> Vec<Self> {
        let sparse = json!({
            "count": 2,
            "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123},
            "values": {"bufferView": 0, "byteOffset": 12},
        });
        let quantized =
            json!({"bufferView": 4, "componentType": 5122, "normalized": true, "count": 12, "type": "VEC3"});
        let instancing = json!({"attributes": {"TRANSLATION": 0, "SCALE": 0, "ROTATION": 3}});
        let matrix = json!([1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]);
        let vertices = meshopt::encode_vertex_buffer(&positions()).unwrap();
        let triangles = meshopt::encode_index_buffer(&indices(), 12).unwrap();
        let colors = meshopt::encode_vertex_buffer(&[[64u8, 32, 127, 0]; 12]).unwrap();
        let mut all = vec![
            Self::yard().set("/scenes", json!([{"nodes": [0, 1, 3, 4, 5]}])).set("/scene", json!(0)),
            Self::slab(2).set("/accessors/0/sparse", sparse.clone()).set("/meshes/0/primitives/0/mode", json!(5)),
            Self::slab(3).set("/accessors/0/sparse", sparse).set("/accessors/0/bufferView", Value::Null),
            Self::slab(4).view(&[201; 96]).set("/bufferViews/4/byteStride", json!(8)).set("/accessors/0", quantized),
            Self::slab(0).set("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": instancing})),
            Self::slab(1).set("/nodes/0/matrix", matrix).set("/meshes/0/primitives/0/indices", Value::Null),
            Self::slab(0).set("/buffers/0/uri", json!(format!("data:;base64,{}", "AAAA".repeat(120)))),
            Self::slab(4)
                .packed(0, &vertices, json!({"byteStride": 12, "count": 12, "mode": "ATTRIBUTES", "filter": "NONE"}))
                .packed(1, &triangles, json!({"byteStride": 2, "count": 36, "mode": "TRIANGLES"}))
                .packed(
                    3,
                    &colors,
                    json!({"byteStride": 4, "count": 12, "mode": "ATTRIBUTES", "filter": "OCTAHEDRAL"}),
                ),
        ];
        let extension = json!({"KHR_draco_mesh_compression": {"bufferView": 4, "attributes": {"POSITION": 0}}});
        for speed in [0, 5, 10] {
            all.push(Self::slab(0).view(&draco(speed)).set("/meshes/0/primitives/0/extensions", extension.clone()));
        }
        all
    }

    /// The document, with about an object a line.
    pub fn text(&self) -> String {
        self.json.to_string().replace("},", "},\n").replace("[{", "[\n{").replace("],\"", "],\n\"")
    }

    pub fn to_glb(&self) -> Vec<u8> {
        let text = self.clone().set("/buffers/0", json!({})).text().into_bytes();
        let lengths = [28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()];
        let [whole, first, second] = lengths.map(|length| (length as u32).to_le_bytes());
        [&b"glTF\x02\0\0\0"[..], &whole, &first, b"JSON", &text, &second, b"BIN\0", &self.buffer].concat()
    }

    /// Sets what a JSON pointer names.
    pub fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(parent).unwrap() {
            Value::Array(items) => items[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        self
    }

    fn view(mut self, bytes: &[u8]) -> Self {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.buffer.extend(bytes);
        self
    }

    fn packed(mut self, view: usize, bytes: &[u8], mut extension: Value) -> Self {
        for (key, value) in [("buffer", 0), ("byteOffset", self.buffer.len()), ("byteLength", bytes.len())] {
            extension[key] = json!(value);
        }
        self.buffer.extend(bytes);
        self.set(&format!("/bufferViews/{view}/extensions"), json!({"EXT_meshopt_compression": extension}))
    }
}

fn primitive(material: usize) -> Value {
    json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 2, "COLOR_0": 3}, "indices": 1, "material": material, "mode": 4})
}

fn draco(speed: i32) -> Vec<u8> {
    let mut attribute = PointAttribute::new();
    attribute.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 12);
    attribute.buffer_mut().write(0, &floats(positions().concat()));
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(12);
    mesh.add_attribute(attribute);
    mesh.set_num_faces(12);
    mesh.set_faces_from_flat_indices(&indices());
    let mut options = EncoderOptions::new();
    options.set_global_int("encoding_speed", speed);
    options.set_global_int("decoding_speed", speed);
    options.set_attribute_int(0, "quantization_bits", 11);
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut packed).unwrap();
    packed.data().to_vec()
}
