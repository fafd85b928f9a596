//! Changes to volumes and paint, which keep their ids.

use std::sync::Arc;

use underfoot_format::volume::Shape;

use super::changes::{Address, Mentions};
use super::packs::{PackMatches, earlier_self};
use crate::stored::{Reader, Stored, Writer, damaged, stored};
use crate::world::World;
use crate::world::patches::{AddedVolume, Patch, Patches};
use crate::{Error, PatchId, SurfaceId};

/// A volume or paint, with its terrain's address in place of a handle.
enum SavedPatch {
    Volume { volume: AddedVolume, is_medium: bool },
    Paint(SavedPaint),
}

struct SavedPaint {
    terrain: Address,
    center: [f64; 2],
    radius: f64,
    surface: SurfaceId,
}

stored!(SavedPaint { terrain, center, radius, surface });
stored!(Shape { center, axes, half });

impl Stored for SavedPatch {
    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Volume { volume, is_medium } => {
                writer.put(&u8::from(*is_medium));
                writer.put(&volume.shape);
                writer.put(&volume.surface);
                writer.put(&volume.replaces.as_deref().map(<[_]>::to_vec));
            }
            Self::Paint(paint) => {
                writer.put(&2u8);
                writer.put(paint);
            }
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let Some(is_medium) = reader.get_one_of(&[Some(false), Some(true), None])? else {
            return reader.get().map(Self::Paint);
        };
        let shape = reader.get()?;
        let surface = reader.get()?;
        let replaces = reader.get::<Option<Vec<SurfaceId>>>()?.map(Arc::from);
        Ok(Self::Volume { volume: AddedVolume { shape, surface, replaces }, is_medium })
    }
}

impl SavedPatch {
    fn of(patch: &Patch, world: &World, mentions: &mut Mentions) -> Option<Self> {
        match *patch {
            Patch::Volume(ref volume) => Some(Self::Volume { volume: volume.clone(), is_medium: false }),
            Patch::MediumVolume(ref volume) => Some(Self::Volume { volume: volume.clone(), is_medium: true }),
            Patch::Paint { terrain, center, radius, surface } => {
                Some(Self::Paint(SavedPaint { terrain: mentions.add_handle(world, terrain)?, center, radius, surface }))
            }
            Patch::Overlay(_) | Patch::MediumMesh(_) => None,
        }
    }

    /// Whether its numbers are ones that a game could have given.
    fn is_sound(&self) -> bool {
        let is_size = |size: f64| (0.0..=f64::from(f32::MAX)).contains(&size);
        match self {
            Self::Paint(paint) => paint.center.iter().all(|v| v.is_finite()) && is_size(paint.radius),
            Self::Volume { volume: AddedVolume { shape, .. }, .. } => {
                let is_sphere = shape.half[1..] == [-1.0; 2];
                let sizes = if is_sphere { &shape.half[..1] } else { &shape.half };
                shape.center.iter().all(|v| v.is_finite())
                    && shape.axes.as_flattened().iter().all(|v| v.abs() <= 1.001)
                    && sizes.iter().all(|&size| is_size(size.into()))
            }
        }
    }

    /// `None` for paint whose terrain is gone.
    fn in_world(self, world: &World, packs: &PackMatches) -> Option<Patch> {
        Some(match self {
            Self::Volume { volume, is_medium: false } => Patch::Volume(volume),
            Self::Volume { volume, is_medium: true } => Patch::MediumVolume(volume),
            Self::Paint(SavedPaint { terrain, center, radius, surface }) => {
                Patch::Paint { terrain: packs.handle(world, terrain)?, center, radius, surface }
            }
        })
    }
}

pub(super) fn write(writer: &mut Writer, world: &World, earlier: Option<&World>, mentions: &mut Mentions) {
    writer.put(&world.patches.serial);

    let before = earlier.into_iter().flat_map(|earlier| earlier.patches.added());
    let removed = before.filter(|&(id, _)| world.patches.find(id).is_none());
    writer.put_list(removed, |writer, (id, _)| writer.put(&id.to_bits()));

    let is_known = |id, patch: &Patch| {
        let Some(earlier) = earlier else { return false };
        // A reader that opens a new bake afresh has lost the paint on the old one.
        let is_on_a_new_bake = matches!(*patch, Patch::Paint { terrain, .. }
            if world.packs.find(terrain).is_some_and(|(pack, _)| earlier_self(pack, earlier).is_none()));
        earlier.patches.find(id) == Some(patch) && !is_on_a_new_bake
    };
    let added = world.patches.added().filter(|&(id, patch)| !is_known(id, patch));
    let saved = added.filter_map(|(id, patch)| Some((id.to_bits(), SavedPatch::of(patch, world, mentions)?)));
    writer.put_list(saved, |writer, entry| writer.put(&entry));
}

pub(super) fn read(reader: &mut Reader, world: &mut World, packs: &PackMatches) -> Result<(), Error> {
    let serial = reader.get_counter()?;
    if serial != world.patches.serial {
        Arc::make_mut(&mut world.patches).serial = serial;
    }
    for id in reader.get::<Vec<u64>>()?.into_iter().filter_map(PatchId::from_bits) {
        if world.patches.find(id).is_some_and(Patch::is_added) {
            Arc::make_mut(&mut world.patches).remove(id);
        }
    }
    for _ in 0..reader.get_count()? {
        let Some((id, saved)) = reader.get_unless_lost::<(u64, SavedPatch)>()? else { continue };
        let id = PatchId::from_bits(id)
            .filter(|id| id.to_bits() <= serial)
            .ok_or_else(|| damaged("a patch's id is out of range"))?;
        if !saved.is_sound() {
            return Err(damaged("a volume or paint has a place or a size that none can have"));
        }
        if let Some(patch) = saved.in_world(world, packs) {
            Arc::make_mut(&mut world.patches).put_added(id, patch);
        }
    }
    Ok(())
}

pub(super) fn undo_all(world: &mut World) {
    world.patches = Arc::new(Patches::new(world.patches.anchor(), world.up, 0));
}
