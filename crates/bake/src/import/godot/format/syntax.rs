//! The syntax that Godot's text files share: `[tags]`, and `key = value` lines whose values may span lines.

use std::rc::Rc;

use base64::Engine;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, MAX_DEPTH, Properties, Value};

/// The types that are a fixed count of numbers.
const TUPLES: [(&str, usize); 9] = [
    ("Vector2", 2),
    ("Vector2i", 2),
    ("Vector3", 3),
    ("Vector3i", 3),
    ("Vector4", 4),
    ("Quaternion", 4),
    ("AABB", 6),
    ("Basis", 9),
    ("Transform3D", 12),
];

pub(super) struct Tag<'t> {
    pub name: &'t str,
    pub fields: Properties,
}

pub(super) struct Parser<'t> {
    text: &'t str,
    /// All that is left to read.
    rest: &'t str,
    /// The resources that have been declared, by whether they are external and by their id.
    links: FxHashMap<(bool, String), Link>,
    /// Those that a value has named.
    used: FxHashSet<Link>,
    /// Each key and tag's field is stored once, since a large scene repeats a few.
    keys: FxHashMap<&'t str, Rc<str>>,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, rest: text, links: FxHashMap::default(), used: FxHashSet::default(), keys: FxHashMap::default() }
    }

    /// Says what an `ExtResource(id)` or a `SubResource(id)` stands for from here on.
    pub fn declare(&mut self, id: &Value, link: Link) {
        self.links.insert((link.is_external, id_text(id)), link);
    }

    /// The id of the first resource that no value has named, among those that are `suspect`.
    pub fn first_unused(&self, suspect: impl Fn(Link) -> bool) -> Option<&str> {
        let unused = self.links.iter().filter(|&(_, link)| suspect(*link) && !self.used.contains(link));
        unused.min_by_key(|(_, link)| (!link.is_external, link.index)).map(|((_, id), _)| id.as_str())
    }

    /// An error at the place that has been reached.
    pub fn error(&self, cause: &str) -> String {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        format!("line {line}: {cause}")
    }

    /// The next tag, or `None` at the end.
    pub fn tag(&mut self) -> Result<Option<Tag<'t>>, String> {
        if self.peek().is_none() {
            return Ok(None);
        }
        self.expect('[')?;
        let name = self.take_while(|c| c != ']' && !c.is_whitespace());
        let mut fields = Vec::new();
        while !self.eat(']') {
            fields.push(self.assignment()?);
        }
        Ok(Some(Tag { name, fields: fields.into_iter().collect() }))
    }

    /// The lines up to the next tag.
    pub fn properties(&mut self) -> Result<Properties, String> {
        let mut properties = Vec::new();
        while self.peek().is_some_and(|next| next != '[') {
            properties.push(self.assignment()?);
        }
        Ok(properties.into_iter().collect())
    }

    fn assignment(&mut self) -> Result<(Rc<str>, Value), String> {
        let key = if self.peek() == Some('"') {
            self.string()?.into()
        } else {
            let key = self.take_while(|c| c != '=' && c != '\n').trim_end();
            self.keys.entry(key).or_insert_with(|| key.into()).clone()
        };
        self.expect('=')?;
        Ok((key, self.value(0)?))
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err(self.error("values are nested too deeply"));
        }
        // These start a name and a node's path.
        let is_marked_text = self.eat('&') || self.eat('^');
        if is_marked_text || self.peek() == Some('"') {
            return Ok(Value::Text(self.string()?.into()));
        }
        if self.eat('[') {
            return Ok(Value::List(self.items(']', |parser| parser.value(depth + 1))?.into()));
        }
        if self.eat('{') {
            return Ok(Value::dictionary(self.items('}', |parser| parser.entry(depth + 1))?));
        }
        match self.word() {
            "" => Err(self.expected("a value")),
            "true" => Ok(Value::Integer(1)),
            "false" => Ok(Value::Integer(0)),
            "null" | "nil" => Ok(Value::Null),
            word if word.starts_with(|c: char| c.is_ascii_uppercase()) => self.constructor(word, depth + 1),
            word => word.parse().map(Value::Integer).or_else(|_| self.float(word).map(Value::Float)),
        }
    }

    fn entry(&mut self, depth: usize) -> Result<(Value, Value), String> {
        let key = self.value(depth)?;
        self.expect(':')?;
        Ok((key, self.value(depth)?))
    }

    /// What follows a type's name.
    fn constructor(&mut self, name: &str, depth: usize) -> Result<Value, String> {
        if self.eat('[') {
            self.items(']', |parser| parser.item_type(depth))?;
        }
        self.expect('(')?;
        let length = TUPLES.iter().find(|(known, _)| *known == name).map(|&(_, length)| length);
        match name {
            "PackedByteArray" => self.bytes(),
            "PackedStringArray" => Ok(Value::List(self.items(')', |parser| parser.value(depth))?.into())),
            "ExtResource" | "SubResource" => self.link(name == "ExtResource", depth),
            "Object" => {
                self.word();
                self.eat(',');
                self.items(')', |parser| parser.entry(depth)).map(|_| Value::Null)
            }
            _ if length.is_some() || name.starts_with("Packed") => {
                let numbers = self.items(')', Self::number)?;
                match length {
                    Some(length) if length != numbers.len() => {
                        Err(self.error(&format!("a {name} has {length} numbers")))
                    }
                    _ => Ok(Value::Numbers(numbers.into())),
                }
            }
            _ => {
                let arguments = self.items(')', |parser| parser.value(depth))?;
                let only_wraps = matches!(name, "Array" | "Dictionary" | "NodePath" | "StringName");
                Ok(if only_wraps { arguments.into_iter().next().unwrap_or_default() } else { Value::Null })
            }
        }
    }

    /// The type of a typed array's or dictionary's items. It says nothing that they do not, but may use a script.
    fn item_type(&mut self, depth: usize) -> Result<(), String> {
        let name = self.word();
        if self.peek() == Some('(') {
            self.constructor(name, depth + 1)?;
        }
        Ok(())
    }

    fn link(&mut self, is_external: bool, depth: usize) -> Result<Value, String> {
        let key = (is_external, id_text(&self.value(depth)?));
        self.expect(')')?;
        let link = self.links.get(&key).copied();
        self.used.extend(link);
        link.map(Value::Link).ok_or_else(|| self.error(&format!("no resource above has the id `{}`", key.1)))
    }

    /// Decimals, or one string of base 64.
    fn bytes(&mut self) -> Result<Value, String> {
        if self.peek() != Some('"') {
            return Ok(Value::Bytes(self.items(')', |parser| parser.number().map(|byte| byte as u8))?.into()));
        }
        let bytes = base64::engine::general_purpose::STANDARD.decode(self.string()?);
        self.expect(')')?;
        Ok(Value::Bytes(bytes.map_err(|_| self.error("these bytes are not valid base 64"))?.into()))
    }

    /// Items with commas between them, and the character that ends them.
    fn items<T>(&mut self, end: char, mut item: impl FnMut(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(',') {
                self.expect(end)?;
                break;
            }
        }
        Ok(items)
    }

    fn number(&mut self) -> Result<f64, String> {
        let word = self.word();
        self.float(word)
    }

    fn float(&self, word: &str) -> Result<f64, String> {
        if word == "inf_neg" {
            return Ok(f64::NEG_INFINITY);
        }
        fast_float2::parse(word).map_err(|_| self.expected("a number"))
    }

    fn string(&mut self) -> Result<String, String> {
        self.expect('"')?;
        let mut string = String::new();
        loop {
            string.push_str(self.take_while(|c| c != '"' && c != '\\'));
            match self.next_character()? {
                '"' => return Ok(string),
                _ => string.push(self.escape()?),
            }
        }
    }

    /// The character that follows a backslash.
    fn escape(&mut self) -> Result<char, String> {
        let digits = match self.next_character()? {
            'u' => 4,
            'U' => 6,
            'n' => return Ok('\n'),
            'r' => return Ok('\r'),
            't' => return Ok('\t'),
            other => return Ok(other),
        };
        let code = self.rest.get(..digits).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let code = code.ok_or_else(|| self.expected("a character's number"))?;
        self.rest = &self.rest[digits..];
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn next_character(&mut self) -> Result<char, String> {
        let next = self.rest.chars().next().ok_or_else(|| self.expected("`\"`"))?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    fn word(&mut self) -> &'t str {
        self.peek();
        self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '+' | '.'))
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Passes over spaces and comments, and gives the character that follows them.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        is_next
    }

    fn expect(&mut self, wanted: char) -> Result<(), String> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn expected(&self, what: &str) -> String {
        if self.rest.is_empty() { self.error("the file is cut short") } else { self.error(&format!("expected {what}")) }
    }
}

/// Godot 3's ids are numbers.
fn id_text(id: &Value) -> String {
    id.integer().map_or_else(|| id.text().into(), |number| number.to_string())
}
