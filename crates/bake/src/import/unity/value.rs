//! The fields of a serialized object, whether its file is text or binary.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use glam::DVec3;

/// What a `.meta` file names its asset by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Guid(pub [u8; 16]);

impl Guid {
    /// The engine's own meshes.
    pub const DEFAULT_RESOURCES: Self = Self::new(0xe << 60);
    /// The engine's own materials, shaders and textures.
    pub const BUILT_IN_EXTRA: Self = Self::new(0xf << 60);

    pub const fn new(number: u128) -> Self {
        Self(number.to_be_bytes())
    }

    pub fn parse(hex: &str) -> Option<Self> {
        if hex.len() != 32 {
            return None;
        }
        u128::from_str_radix(hex, 16).ok().map(Self::new)
    }

    pub fn is_built_in(self) -> bool {
        self == Self::DEFAULT_RESOURCES || self == Self::BUILT_IN_EXTRA
    }
}

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

/// An object in a file. One in the same file has that file's guid, so that a reference can be copied anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Reference {
    pub guid: Guid,
    /// 0 for no object.
    pub id: i64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value<'a> {
    /// What indexing gives for a field that is not there. Each reader of a value takes it as its default.
    #[default]
    Absent,
    /// Any scalar of a text file, since guids and hexadecimal data look like numbers.
    Text(Cow<'a, str>),
    Number(f64),
    /// A binary file's string, or array of numbers.
    Bytes(Cow<'a, [u8]>),
    Reference(Reference),
    List(Vec<Value<'a>>),
    Map(Vec<(Cow<'a, str>, Value<'a>)>),
}

impl Index<&str> for Value<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.entries().iter().find(|(name, _)| name == key).map_or(&Value::Absent, |(_, value)| value)
    }
}

impl<'a> Value<'a> {
    pub fn map(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// For a field that has been renamed.
    pub fn or<'s>(&'s self, other: &'s Self) -> &'s Self {
        if self.is_absent() { other } else { self }
    }

    pub fn entries(&self) -> &[(Cow<'a, str>, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The pairs of a dictionary that is written as `first` and `second`: in a list, or in old files each under `data`.
    pub fn pairs(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let pairs = self.items().iter().chain(self.entries().iter().map(|(_, pair)| pair));
        pairs.map(|pair| pair["data"].or(pair)).map(|pair| (&pair["first"], &pair["second"]))
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Bytes(bytes) => crate::text::decode(bytes).text,
            _ => Cow::Borrowed(""),
        }
    }

    pub fn reference(&self) -> Option<Reference> {
        match self {
            Self::Reference(reference) if reference.id != 0 => Some(*reference),
            _ => None,
        }
    }

    pub fn number_or(&self, default: f64) -> Result<f64, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(text) => fast_float2::parse(&**text).map_err(|_| format!("`{text:.40}` is not a number")),
            Self::Absent => Ok(default),
            _ => Err("a field that should be a number is not one".into()),
        }
    }

    pub fn flag_or(&self, default: bool) -> Result<bool, String> {
        Ok(self.number_or(default.into())? != 0.0)
    }

    /// A count, an index or one of a set of choices, which is 0 if it is absent.
    pub fn whole(&self) -> Result<usize, String> {
        let number = self.number_or(0.0)?;
        let whole = number as u32;
        if f64::from(whole) == number { Ok(whole as usize) } else { Err(format!("`{number}` is not a count")) }
    }

    /// The numbers under these keys.
    pub fn numbers_or<const N: usize>(&self, keys: [&str; N], mut numbers: [f64; N]) -> Result<[f64; N], String> {
        for (key, number) in keys.into_iter().zip(&mut numbers) {
            *number = self[key].number_or(*number)?;
        }
        Ok(numbers)
    }

    pub fn vector(&self) -> Result<DVec3, String> {
        self.numbers_or(["x", "y", "z"], [0.0; 3]).map(DVec3::from)
    }

    /// An array of numbers as its little-endian bytes, which a text file writes in hexadecimal.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, String> {
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Text(hex) => from_hex(hex).map(Cow::Owned).ok_or_else(|| "its hexadecimal data is damaged".into()),
            _ => Ok(Cow::Borrowed(&[])),
        }
    }

    /// An array of 32-bit indices, which is a list once it has been modified.
    pub fn indices(&self) -> Result<Vec<u32>, String> {
        if let Self::List(items) = self {
            return items.iter().map(|item| Ok(item.whole()? as u32)).collect();
        }
        Ok(self.bytes()?.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
    }

    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Absent => Value::Absent,
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Number(number) => Value::Number(number),
            Self::Bytes(bytes) => Value::Bytes(bytes.into_owned().into()),
            Self::Reference(reference) => Value::Reference(reference),
            Self::List(items) => Value::List(items.into_iter().map(Self::into_owned).collect()),
            Self::Map(entries) => Value::Map(
                entries.into_iter().map(|(key, value)| (key.into_owned().into(), value.into_owned())).collect(),
            ),
        }
    }

    /// About how much memory a copy takes, in values.
    pub fn weight(&self) -> usize {
        1 + match self {
            Self::Text(text) => text.len() / 8,
            Self::List(items) => items.iter().map(Self::weight).sum(),
            Self::Map(entries) => entries.iter().map(|(key, value)| key.len() / 32 + value.weight()).sum(),
            _ => 0,
        }
    }
}

fn from_hex(hex: &str) -> Option<Vec<u8>> {
    let (pairs, []) = hex.as_bytes().as_chunks::<2>() else { return None };
    let digit = |digit: u8| char::from(digit).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}
