//! Refusing ids that a world lacks, which Rust's lookups would answer with the fallback or a blank.

use underfoot::{AssetId, Circumstances, ConditionId, EffectId, ImpactId, SurfaceId, World};

use crate::boundary::{Failure, Outcome};

pub(super) trait Known: Sized {
    /// Itself, if the world has it.
    fn known(self, world: &World) -> Outcome<Self>;
}

macro_rules! ids {
    ($($type:ty: $what:literal in $all:ident from $first:literal;)*) => {$(
        impl Known for $type {
            fn known(self, world: &World) -> Outcome<Self> {
                let bits = self.to_bits();
                if bits as usize - $first < world.$all().len() {
                    Ok(self)
                } else {
                    Err(Failure::invalid(format_args!("the world has no {} {bits}", $what)))
                }
            }
        }
    )*};
}

ids! {
    SurfaceId: "surface" in surfaces from 0;
    ImpactId: "impact" in impacts from 1;
    EffectId: "effect" in effects from 1;
    ConditionId: "condition" in conditions from 1;
    AssetId: "asset" in assets from 1;
}

impl<T: Known> Known for Option<T> {
    fn known(self, world: &World) -> Outcome<Self> {
        self.map(|id| id.known(world)).transpose()
    }
}

impl Known for Circumstances {
    fn known(self, world: &World) -> Outcome<Self> {
        self.impact.known(world)?;
        self.with.known(world)?;
        self.medium.known(world)?;
        Ok(self)
    }
}
