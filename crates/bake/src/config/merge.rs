//! A table as all the files together define it: each key comes from the first file that sets it.

use rustc_hash::FxHashMap;
use toml::de::DeValue;

use super::Setting;
use super::keys::Keys;
use super::value::{Report, Value, quoted};
use crate::diagnostics::{Diagnostic, Span, Spanned, near_miss};

/// One key, with its value in each file that sets it.
pub(super) struct Entry<'a> {
    /// In order of precedence, and never empty.
    values: Vec<Value<'a>>,
}

impl<'a> Entry<'a> {
    /// The value that counts.
    pub fn first(&self) -> Value<'a> {
        self.values[0]
    }

    /// Its value in each file that sets it, in order of precedence.
    pub fn values(&self) -> &[Value<'a>] {
        &self.values
    }

    pub fn key(&self) -> Spanned<&'a str> {
        self.first().key
    }

    pub fn entries(&self) -> Vec<Entry<'a>> {
        entries(&self.values)
    }

    pub fn table(&self, kind: Keys) -> Table<'a> {
        Table::new(self.first().report, self.key().span, &self.values, kind)
    }
}

/// The keys of all of `tables`, in written order.
fn entries<'a>(tables: &[Value<'a>]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    let mut index = FxHashMap::default();
    for (rank, &table) in tables.iter().enumerate() {
        let DeValue::Table(pairs) = table.toml else {
            // An included file's `properties = false` gives way to a table before it, and hides those after it.
            if rank > 0 && table.is_false() {
                break;
            }
            table.expected::<()>("a table");
            continue;
        };
        let file = table.span.file();
        for (key, value) in pairs {
            let key = Spanned { value: key.get_ref().as_ref(), span: Span::new(file, key.span()) };
            let at = *index.entry(key.value).or_insert(entries.len());
            if at == entries.len() {
                entries.push(Entry { values: Vec::new() });
            }
            entries[at].values.push(Value { key, span: Span::new(file, value.span()), toml: value.get_ref(), ..table });
        }
    }
    entries.sort_by_key(|entry| entry.key().span);
    entries
}

/// A table with a fixed set of keys.
pub(super) struct Table<'a> {
    pub report: &'a Report<'a>,
    /// Where it starts.
    pub span: Span,
    kind: Keys,
    entries: Vec<Entry<'a>>,
    /// The keys that unknown ones were probably meant to be. Their absence is not a second error.
    misspelt: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub fn new(report: &'a Report<'a>, span: Span, values: &[Value<'a>], kind: Keys) -> Self {
        let (entries, unknown): (Vec<_>, Vec<_>) =
            entries(values).into_iter().partition(|entry| kind.keys.contains(&entry.key().value));
        let mut misspelt = Vec::new();
        if values.iter().any(|value| !value.is_table()) {
            misspelt.extend(kind.keys);
        }
        for value in unknown.iter().flat_map(|entry| &entry.values) {
            let key = value.key.value;
            let near = near_miss(key, kind.keys.iter().copied());
            let mut error = Diagnostic::error(format!("unknown key `{key}` in {}", kind.table)).help(match near {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the keys are {}", quoted(kind.keys)),
            });
            if near.is_none() && value.is_table() && kind.keys.contains(&"parent") {
                error = error.help(format!("a name with a dot needs quotes: \"{}.{key}\"", values[0].key.value));
            }
            report.add(value.key.span, error);
            misspelt.extend(near);
        }
        Self { report, span, kind, entries, misspelt }
    }

    /// A table that merges with no other, such as an item of a list.
    pub fn of(value: Value<'a>, kind: Keys) -> Self {
        Self::new(value.report, value.span, &[value], kind)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        debug_assert!(self.kind.keys.contains(&key), "`{key}` is not listed for {}", self.kind.table);
        self.entries.iter().find(|entry| entry.key().value == key)
    }

    pub fn value(&self, key: &str) -> Option<Value<'a>> {
        self.entry(key).map(Entry::first)
    }

    /// Whether the key is there, if only misspelt.
    pub fn mentions(&self, key: &str) -> bool {
        self.entry(key).is_some() || self.misspelt.contains(&key)
    }

    pub fn get<T>(&self, key: &str, read: impl FnOnce(Value<'a>) -> Option<T>) -> Option<T> {
        self.value(key).and_then(read)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key, Value::boolean).unwrap_or(false)
    }

    pub fn require<T>(&self, key: &str, read: impl FnOnce(Value<'a>) -> Option<T>) -> Option<T> {
        if !self.mentions(key) {
            self.report.error(self.span, format!("{} needs `{key}`", self.kind.table));
        }
        self.get(key, read)
    }

    pub fn setting<T>(&self, key: &str, read: impl FnOnce(Value<'a>) -> Option<T>) -> Setting<T> {
        match self.value(key) {
            Some(value) if value.is_false() => Setting::Off,
            value => value.and_then(read).map_or(Setting::Unset, Setting::Set),
        }
    }

    /// The merged entries of a table whose keys are the user's own names.
    pub fn named(&self, key: &str) -> Vec<Entry<'a>> {
        self.entry(key).map(Entry::entries).unwrap_or_default()
    }

    /// The merged table under `key`, which is empty if no file has it.
    pub fn table(&self, key: &str, kind: Keys) -> Self {
        self.entry(key).map_or_else(|| Self::new(self.report, self.span, &[], kind), |entry| entry.table(kind))
    }

    /// Reads the tables of a list, file after file, and leaves out those with errors.
    pub fn each<T>(&self, key: &str, kind: Keys, mut read: impl FnMut(&Self) -> Option<T>) -> Vec<T> {
        let lists = self.entry(key).map_or(&[][..], |entry| &entry.values);
        lists.iter().flat_map(|list| list.items()).filter_map(|item| read(&Self::of(item, kind))).collect()
    }

    /// Reports two keys that contradict each other, if both are there.
    pub fn not_both(&self, first: &str, second: &str) {
        if let (Some(_), Some(value)) = (self.value(first), self.value(second)) {
            self.report.error(value.key.span, format!("{} takes `{first}` or `{second}`, not both", self.kind.table));
        }
    }

    /// Reports unless exactly one of two keys is there.
    pub fn one_of(&self, first: &str, second: &str) {
        self.not_both(first, second);
        if !self.mentions(first) && !self.mentions(second) {
            self.report.error(self.span, format!("{} needs `{first}` or `{second}`", self.kind.table));
        }
    }

    /// Reports `key` if it is there without `needed`.
    pub fn only_with(&self, key: &str, needed: &str) {
        if let Some(value) = self.value(key)
            && !self.mentions(needed)
        {
            self.report.error(value.key.span, format!("`{key}` only goes with `{needed}`"));
        }
    }
}
