//! What a load, a reload or a restore tells of.

use std::fmt;

/// Something that a load, a reload or a restore could not keep as it was. Each has a name, and prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Packs define this surface differently, and the oldest pack's definition holds.
    SurfaceDiffers(String),
    /// Likewise an impact.
    ImpactDiffers(String),
    /// Likewise an effect.
    EffectDiffers(String),
    /// Likewise a condition.
    ConditionDiffers(String),
    /// Likewise `[fallback]`, though each pack keeps its own surface for hits on its colliders.
    FallbackDiffers,
    /// No pack defines this surface any more. After a reload its id keeps the definition that it had. A restore
    /// leaves out the edits that name it.
    SurfaceGone(String),
    /// Likewise an impact.
    ImpactGone(String),
    /// Likewise an effect.
    EffectGone(String),
    /// No pack defines this condition any more, so it swaps nothing.
    ConditionGone(String),
    /// No effect names this asset any more, so a restore leaves out the decals and marks that had it.
    AssetGone(String),
    /// No loaded pack is the saved one that had a collider of this name, so a restore leaves out the edits to that pack.
    PackGone(String),
    /// This collider is gone, with its edits and its spawned instances. Their handles are stale.
    ColliderGone(String),
    /// This collider has changed so that an edit to it no longer applies: a material's surface, a move, or paint.
    EditDropped(String),
    /// This run-time binding matched something in the pack, and now matches nothing in it.
    BindingUnused(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DIFFERS: &str = "differs between packs; the oldest pack's holds";
        match self {
            Self::SurfaceDiffers(name) => write!(f, "surface `{name}` {DIFFERS}"),
            Self::ImpactDiffers(name) => write!(f, "impact `{name}` {DIFFERS}"),
            Self::EffectDiffers(name) => write!(f, "effect `{name}` {DIFFERS}"),
            Self::ConditionDiffers(name) => write!(f, "condition `{name}` {DIFFERS}"),
            Self::FallbackDiffers => {
                write!(f, "the fallback {DIFFERS}, but for the surface on each pack's own colliders")
            }
            Self::SurfaceGone(name) => write!(f, "surface `{name}` is no longer defined"),
            Self::ImpactGone(name) => write!(f, "impact `{name}` is no longer defined"),
            Self::EffectGone(name) => write!(f, "effect `{name}` is no longer defined"),
            Self::ConditionGone(name) => write!(f, "condition `{name}` is no longer defined"),
            Self::AssetGone(name) => write!(f, "no effect names the asset `{name}` any more"),
            Self::PackGone(name) => {
                write!(f, "the pack that had collider `{name}` is not loaded, so its edits are gone")
            }
            Self::ColliderGone(name) => write!(f, "collider `{name}` is gone, with its edits and instances"),
            Self::EditDropped(name) => write!(f, "an edit to collider `{name}` no longer applies"),
            Self::BindingUnused(pattern) => write!(f, "the binding of `{pattern}` no longer matches anything"),
        }
    }
}
