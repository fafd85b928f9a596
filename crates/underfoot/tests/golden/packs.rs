//! The two packs that each format version's folder has: a level, and a far one without geometry.

use std::path::PathBuf;

use underfoot::Pack;
use underfoot_bake::Builder;

/// As they are stored, once they have been found whole and of this version.
pub fn opened(path: fn(&str) -> PathBuf, version: u32) -> [Pack; 2] {
    let [level, far] = ["level.ufp", "far.ufp"].map(|name| Pack::open(path(name)).unwrap());
    assert_eq!((level.verify(), far.verify()), (Ok(()), Ok(())));
    assert_eq!((level.format_version(), level.origin(), far.origin()), (version, [0.0; 3], [5120.0, 3072.0, 0.0]));
    [level, far]
}

/// As their stored configurations bake today.
pub fn baked(path: fn(&str) -> PathBuf) -> [Pack; 2] {
    let bake = |name: &str, geometry: bool| {
        Pack::from_bytes(&Builder::from_file(path(name)).geometry(geometry).bake().unwrap().to_bytes()).unwrap()
    };
    [bake("surfaces.toml", true), bake("far.toml", false)]
}
