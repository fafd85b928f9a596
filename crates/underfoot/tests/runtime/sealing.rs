//! Forges the header of a save or a delta, as the manual gives it.

pub const HEADER: usize = 24;

/// With the length and the checksum that its body calls for.
pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let (header, body) = bytes.split_at_mut(HEADER);
    header[8..16].copy_from_slice(&(body.len() as u64).to_le_bytes());
    header[16..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    bytes
}
