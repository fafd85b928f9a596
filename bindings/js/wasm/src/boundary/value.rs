//! Results that say what they are, and become new objects and arrays. They are for calls that no frame needs.

use underfoot::frame::{Vehicle, Walker};
use underfoot::{AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, SurfaceId};

use super::{List, Reply, Write, write_each};

pub(crate) enum Value {
    Null,
    Flag(bool),
    Number(f64),
    Handle(u64),
    Text(String),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
}

/// A [`Value::Record`] with these fields.
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {
        $crate::boundary::Value::record(&[$(stringify!($name)),*], vec![$($crate::boundary::Value::from($value)),*])
    };
}
pub(crate) use record;

impl Value {
    #[inline(never)]
    pub fn record(names: &[&str], values: Vec<Self>) -> Self {
        Self::Record(names.iter().map(|&name| name.to_owned()).zip(values).collect())
    }

    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl Write for Value {
    fn write(self, reply: &mut Reply) {
        match self {
            Self::Null => write_each!(reply, 0u8),
            Self::Flag(flag) => write_each!(reply, 1u8, flag),
            Self::Number(number) => write_each!(reply, 2u8, number),
            Self::Handle(bits) => write_each!(reply, 3u8, bits),
            Self::Text(text) => write_each!(reply, 4u8, text.as_str()),
            Self::List(items) => write_each!(reply, 5u8, List(items)),
            Self::Record(fields) => {
                write_each!(reply, 6u8, fields.len());
                for (name, value) in fields {
                    write_each!(reply, name.as_str(), value);
                }
            }
        }
    }
}

macro_rules! conversions {
    ($($($type:ty),* => |$value:ident| $converted:expr;)*) => {$($(
        impl From<$type> for Value {
            #[inline(never)]
            fn from($value: $type) -> Self {
                $converted
            }
        }
    )*)*};
}

conversions! {
    bool => |flag| Self::Flag(flag);
    u8, u16, u32, f32 => |number| Self::Number(number.into());
    f64 => |number| Self::Number(number);
    u64, usize => |count| Self::Number(count as f64);
    &str => |text| Self::Text(text.to_owned());
    String => |text| Self::Text(text);
    SurfaceId, ImpactId, EffectId, AssetId, ConditionId, PackId => |id| id.to_bits().into();
    Collider, Vehicle, Walker => |handle| Self::Handle(handle.to_bits());
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::list(items)
    }
}
