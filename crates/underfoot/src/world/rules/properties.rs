//! The user's own values on surfaces, impacts and effects, read through typed keys.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use underfoot_format::rules::{Property, parents_first};
use underfoot_format::sorting::sort_by_key;

use super::{Catalog, WorldRules};
use crate::Error;

/// A property's value, of whichever type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A number.
    Number(f64),
    /// A list of numbers.
    Numbers(&'a [f64]),
    /// A boolean.
    Bool(bool),
    /// A string.
    Text(&'a str),
}

mod sealed {
    pub trait Sealed {
        const NAME: &'static str;
        fn of(property: &super::Property) -> Option<&Self>;
    }
}

/// The types that a property can have: `f64`, `[f64]`, `bool` and `str`.
pub trait PropertyType: sealed::Sealed {}

macro_rules! property_types {
    ($($type:ty = $variant:ident $name:literal),*) => {$(
        impl PropertyType for $type {}

        impl sealed::Sealed for $type {
            const NAME: &'static str = $name;

            #[inline]
            fn of(property: &Property) -> Option<&Self> {
                if let Property::$variant(value) = property { Some(value) } else { None }
            }
        }
    )*};
}
property_types!(f64 = Number "a number", [f64] = Numbers "a list of numbers", bool = Bool "a boolean", str = Text "a string");

/// A property's name and type, looked up once by [`World::key`](crate::World::key). It lasts through loads and reloads.
pub struct Key<T: ?Sized>(u32, PhantomData<fn(&T)>);

impl<T: ?Sized> Clone for Key<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Key<T> {}

impl<T: ?Sized> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ?Sized> Eq for Key<T> {}

impl<T: ?Sized> Hash for Key<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: ?Sized> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Key").field(&self.0).finish()
    }
}

impl<T: ?Sized> Key<T> {
    /// The key as a number, which stands for the name alone.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The key with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits, PhantomData)
    }
}

/// The properties of a surface, an impact or an effect, inherited ones included.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<(u32, Arc<(String, Property)>)>);

impl Properties {
    /// These, with `own` added over them.
    pub(super) fn with(&self, own: &[(String, Property)], catalog: &Catalog) -> Self {
        let own = own.iter().filter_map(|named| Some((catalog.properties.get(&named.0)?, Arc::new(named.clone()))));
        let mut all: Vec<_> = own.chain(self.0.iter().cloned()).collect();
        sort_by_key(&mut all, |entry| entry.0);
        all.dedup_by_key(|entry| entry.0);
        Self(all)
    }

    pub(super) fn of_impacts(catalog: &Catalog) -> Vec<Self> {
        let written = &catalog.impacts.items;
        let root = Self::default();
        let mut all = vec![Self::default(); written.len()];
        for index in parents_first(written, |impact| impact.parent) {
            let own = &written[index];
            all[index] = own.parent.map_or(&root, |parent| &all[parent as usize]).with(&own.properties, catalog);
        }
        all
    }

    /// The value for a key, unless it is not set here or has another type here.
    #[inline]
    pub fn get<T: PropertyType + ?Sized>(&self, key: Key<T>) -> Option<&T> {
        let at = self.0.binary_search_by_key(&key.0, |entry| entry.0).ok()?;
        T::of(&self.0[at].1.1)
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        self.0.iter().map(|(_, named)| (named.0.as_str(), value(&named.1)))
    }
}

fn value(property: &Property) -> Value<'_> {
    match property {
        Property::Number(number) => Value::Number(*number),
        Property::Numbers(numbers) => Value::Numbers(numbers),
        Property::Bool(flag) => Value::Bool(*flag),
        Property::Text(text) => Value::Text(text),
    }
}

impl WorldRules {
    pub fn key<T: PropertyType + ?Sized>(&self, name: &str) -> Result<Key<T>, Error> {
        let key = Key::from_bits(self.catalog.properties.find("property", name)? as u32);
        let surfaces = self.responses.surfaces.iter().map(|surface| surface.properties());
        let effects = self.responses.effects.iter().map(|effect| effect.properties());
        let mut all = surfaces.chain(effects).chain(self.responses.impact_properties.iter());
        if !all.any(|properties| properties.get(key).is_some()) {
            return Err(Error::invalid(format!("property `{name}` is nowhere {}", T::NAME)));
        }
        Ok(key)
    }
}
