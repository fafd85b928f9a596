//! Writes a small binary FBX file, whose reader in ufbx is not that of ASCII.

const MAGIC: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";
const VERSION: u32 = 7400;
/// A record of zeros ends a list of records.
const END: [u8; 13] = [0; 13];

struct Record {
    name: &'static str,
    values: Vec<Vec<u8>>,
    children: Vec<Record>,
}

impl Record {
    fn write(&self, file: &mut Vec<u8>) {
        let start = file.len();
        let values = self.values.concat();
        file.extend([0, self.values.len() as u32, values.len() as u32].map(u32::to_le_bytes).as_flattened());
        file.push(self.name.len() as u8);
        file.extend(self.name.as_bytes());
        file.extend(values);
        for child in &self.children {
            child.write(file);
        }
        if !self.children.is_empty() {
            file.extend(END);
        }
        let end = file.len() as u32;
        file[start..start + 4].copy_from_slice(&end.to_le_bytes());
    }
}

fn record<const V: usize, const C: usize>(name: &'static str, values: [Vec<u8>; V], children: [Record; C]) -> Record {
    Record { name, values: values.into(), children: children.into() }
}

fn id(number: i64) -> Vec<u8> {
    [&b"L"[..], &number.to_le_bytes()].concat()
}

fn text(text: &str) -> Vec<u8> {
    [&b"S"[..], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

fn array<const N: usize>(kind: u8, items: &[[u8; N]], is_deflated: bool) -> Vec<u8> {
    let plain = items.as_flattened();
    let bytes = if is_deflated { miniz_oxide::deflate::compress_to_vec_zlib(plain, 6) } else { plain.to_vec() };
    let counts = [items.len() as u32, u32::from(is_deflated), bytes.len() as u32].map(u32::to_le_bytes);
    [&[kind], counts.as_flattened(), &bytes].concat()
}

/// A square of planks, with its arrays plain or deflated.
pub fn square(is_deflated: bool) -> Vec<u8> {
    let corners = [0.0, 0.0, 0.0, 0.0, 0.0, 100.0, 100.0, 0.0, 100.0, 100.0, 0.0, 0.0].map(f64::to_le_bytes);
    let geometry = [
        record("Vertices", [array(b'd', &corners, is_deflated)], []),
        record("PolygonVertexIndex", [array(b'i', &[0, 1, 2, -4].map(i32::to_le_bytes), is_deflated)], []),
    ];
    let objects = [
        record("Geometry", [id(1), text("Square\0\x01Geometry"), text("Mesh")], geometry),
        record("Model", [id(2), text("Tile\0\x01Model"), text("Mesh")], []),
        record("Material", [id(3), text("planks\0\x01Material"), text("")], []),
    ];
    let links = [[2, 0], [1, 2], [3, 2]].map(|[child, parent]| record("C", [text("OO"), id(child), id(parent)], []));

    let mut file = [MAGIC, &VERSION.to_le_bytes()].concat();
    record("Objects", [], objects).write(&mut file);
    record("Connections", [], links).write(&mut file);
    file.extend(END);
    file
}
