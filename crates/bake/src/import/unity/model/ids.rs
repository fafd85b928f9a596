//! The ids by which other files know the objects of a model. Its `.meta` file lists them, or they are hashes of names.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::nodes::ModelNode;
use super::settings::Settings;
use crate::import::unity::class;
use crate::import::unity::value::Value;

const ROOT: &str = "//RootNode";

/// How deep an object may be for its path to be hashed. Paths grow with the square of a hierarchy's depth.
const MAX_PATH_BYTES: usize = 4096;

/// What a node's ids are made from.
pub(super) struct Key {
    /// The name in the file, or [`ROOT`].
    name: String,
    /// The name in the editor, where the second `Rock` under one parent is `Rock 1`.
    pub shown: String,
    /// The path by the names in the file, and by those in the editor. Versions differ in which they hash.
    paths: [String; 2],
}

pub(super) fn keys(nodes: &[ModelNode]) -> Vec<Key> {
    let mut keys: Vec<Key> = Vec::new();
    let mut siblings: FxHashMap<(usize, &str), usize> = FxHashMap::default();
    for ModelNode { object, .. } in nodes {
        let name = &*object.name;
        let Some(parent) = object.parent else {
            keys.push(Key { name: ROOT.into(), shown: name.into(), paths: [(); 2].map(|()| format!("{ROOT}/root")) });
            continue;
        };
        let shown = numbered(name, next_count(siblings.entry((parent, name)).or_default()));
        let [by_file, by_editor] = &keys[parent].paths;
        let paths =
            [(by_file, name), (by_editor, &shown)].map(|(path, name)| format!("{path:.MAX_PATH_BYTES$}/{name}"));
        keys.push(Key { name: name.into(), shown, paths });
    }
    keys
}

fn next_count(count: &mut usize) -> usize {
    *count += 1;
    *count - 1
}

fn numbered(name: &str, repeat: usize) -> String {
    if repeat == 0 { name.into() } else { format!("{name} {repeat}") }
}

/// Gives out ids, in the order of the objects, since repeats of a name are counted.
pub(super) struct Ids {
    /// By class and name.
    listed: FxHashMap<(i32, String), Vec<i64>>,
    is_by_path: bool,
    name_repeats: FxHashMap<(i32, String), usize>,
    /// By the hash of all but the count.
    hash_repeats: FxHashMap<u64, usize>,
}

impl Ids {
    pub fn new(meta: &Value, settings: &Settings) -> Self {
        let mut listed: FxHashMap<(i32, String), Vec<i64>> = FxHashMap::default();
        for (id, name) in meta["fileIDToRecycleName"].entries() {
            if let Ok(id) = id.parse::<i64>() {
                listed.entry(((id / 100_000) as i32, name.text().into())).or_default().push(id);
            }
        }
        for (first, name) in meta["internalIDToNameTable"].pairs() {
            for (class, id) in first.entries() {
                if let (Ok(class), Ok(id)) = (class.parse(), id.text().parse()) {
                    listed.entry((class, name.text().into())).or_default().push(id);
                }
            }
        }
        Self {
            listed,
            is_by_path: settings.has_ids_by_path,
            name_repeats: FxHashMap::default(),
            hash_repeats: FxHashMap::default(),
        }
    }

    /// Of a mesh or a material. There is at least one.
    pub fn of_asset(&mut self, class: i32, class_name: &str, name: &str) -> Vec<i64> {
        let (listed, repeat) = self.listed(class, name);
        listed.unwrap_or_else(|| self.hashed_by_name(class_name, name, repeat))
    }

    /// Of a game object or one of its components.
    pub fn of_object(&mut self, class: i32, class_name: &str, key: &Key) -> Vec<i64> {
        if !self.is_by_path {
            return self.of_asset(class, class_name, &key.name);
        }
        if let (Some(listed), _) = self.listed(class, &key.name) {
            return listed;
        }
        let suffix = if class == class::GAME_OBJECT { String::new() } else { format!("/{class_name}") };
        let mut paths = key.paths.to_vec();
        paths.dedup();
        paths.into_iter().map(|path| self.hashed(class_name, &(path + &suffix))).collect()
    }

    /// Also gives how many objects of the class had this name before.
    fn listed(&mut self, class: i32, name: &str) -> (Option<Vec<i64>>, usize) {
        let repeat = next_count(self.name_repeats.entry((class, name.into())).or_default());
        let own = self.listed.get(&(class, numbered(name, repeat))).cloned();
        // Some tables repeat the name instead. The first object has then had all its ids, and the others take theirs back.
        let repeated = || Some(vec![*self.listed.get(&(class, name.into()))?.get(repeat)?]);
        (own.or_else(repeated), repeat)
    }

    fn hashed_by_name(&mut self, class_name: &str, name: &str, repeat: usize) -> Vec<i64> {
        let mut ids = vec![self.hashed(class_name, name)];
        if repeat > 0 {
            ids.push(xxh64(format!("Type:{class_name}->{}0", numbered(name, repeat)).as_bytes(), 0) as i64);
        }
        ids
    }

    fn hashed(&mut self, class_name: &str, key: &str) -> i64 {
        let mut hasher = Xxh64::new(0);
        hasher.update(format!("Type:{class_name}->{key}").as_bytes());
        let repeat = next_count(self.hash_repeats.entry(hasher.digest()).or_default());
        hasher.update(repeat.to_string().as_bytes());
        hasher.digest() as i64
    }
}
