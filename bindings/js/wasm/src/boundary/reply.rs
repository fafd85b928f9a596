//! Writing a call's result.

use bytemuck::Pod;
use underfoot::frame::{Emitter, Foot, Vehicle, Walker, Wheel};
use underfoot::{AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, PatchId, SurfaceId};

pub(crate) struct Reply(Vec<u64>);

pub(crate) trait Write {
    fn write(self, reply: &mut Reply);
}

/// Writes each of these values in turn.
macro_rules! write_each {
    ($reply:expr, $($value:expr),* $(,)?) => {{
        $($crate::boundary::Write::write($value, $reply);)*
    }};
}
pub(crate) use write_each;

impl Reply {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn start(&mut self, failed: bool) {
        self.0.clear();
        failed.write(self);
    }

    pub(super) fn words(&self) -> &[u64] {
        &self.0
    }
}

impl Write for () {
    fn write(self, _: &mut Reply) {}
}

impl Write for u64 {
    fn write(self, reply: &mut Reply) {
        reply.0.push(self);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Write for $type {
            fn write(self, reply: &mut Reply) {
                f64::from(self).to_bits().write(reply);
            }
        }
    )*};
}
numbers!(bool, u8, u16, u32, f32, f64);

impl Write for usize {
    fn write(self, reply: &mut Reply) {
        (self as f64).write(reply);
    }
}

impl<T: Write> Write for Option<T> {
    fn write(self, reply: &mut Reply) {
        self.is_some().write(reply);
        if let Some(value) = self {
            value.write(reply);
        }
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write(self, reply: &mut Reply) {
        for item in self {
            item.write(reply);
        }
    }
}

impl<A: Write, B: Write> Write for (A, B) {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.0, self.1);
    }
}

/// Items that are written after their number.
pub(crate) struct List<I>(pub I);

impl<I: IntoIterator<Item: Write>> Write for List<I> {
    fn write(self, reply: &mut Reply) {
        let start = reply.0.len();
        0.0.write(reply);
        let mut length = 0.0_f64;
        for item in self.0 {
            item.write(reply);
            length += 1.0;
        }
        reply.0[start] = length.to_bits();
    }
}

/// Items that are written as their bytes.
pub(crate) struct TypedArray<I>(pub I);

impl<I: ExactSizeIterator<Item: Pod>> Write for TypedArray<I> {
    fn write(self, reply: &mut Reply) {
        let length = self.0.len() * size_of::<I::Item>();
        length.write(reply);
        let start = reply.0.len();
        reply.0.resize(start + length.div_ceil(size_of::<u64>()), 0);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut reply.0[start..]);
        for (cell, item) in bytemuck::cast_slice_mut(&mut bytes[..length]).iter_mut().zip(self.0) {
            *cell = item;
        }
    }
}

impl Write for &str {
    #[inline(never)]
    fn write(self, reply: &mut Reply) {
        TypedArray(self.bytes()).write(reply);
    }
}

macro_rules! ids {
    ($($type:ty),*) => {$(
        impl Write for $type {
            fn write(self, reply: &mut Reply) {
                self.to_bits().write(reply);
            }
        }
    )*};
}
ids!(SurfaceId, ImpactId, EffectId, AssetId, ConditionId, PackId, Collider, PatchId, Vehicle, Walker, Emitter);

impl Write for Wheel {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.vehicle, self.vehicle.index(), self.index);
    }
}

impl Write for Foot {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.walker, self.walker.index(), self.index);
    }
}
