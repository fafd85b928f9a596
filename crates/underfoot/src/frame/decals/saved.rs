//! The pools of decals in a save.

use underfoot_format::sorting::sort_by_key;

use super::{Anchor, DecalPool, DecalSettings, PooledDecal, check_size};
use crate::Error;
use crate::frame::{Decal, DecalId};
use crate::stored::{Reader, Stored, Writer, damaged, stored};

stored!(DecalSettings { intact, dimmed, fading, fade_time, max_overhang, default_size });
stored!(Decal { event, asset, receiver, position, normal, forward, scale, lift, mirrored, pool });
stored!(Anchor { decal, placed, seen, fading, is_over });

/// A decal, and how it lies now.
struct SavedDecal {
    anchor: Anchor,
    /// Its position, its normal and its forward vector.
    now: [[f32; 3]; 3],
    opacity: f32,
}

stored!(SavedDecal { anchor, now, opacity });

impl Stored for DecalPool {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.slots);
        writer.put(&self.units_per_metre);
        writer.put(&self.is_cleared);
        writer.put_list(&self.pools, |writer, pool| writer.put(&pool.settings));
        writer.put(&self.sizes);
        for (&PooledDecal { id, decal, opacity }, &anchor) in self.decals.iter().zip(&self.anchors) {
            writer.put(&id);
            writer.put(&SavedDecal { anchor, now: [decal.position, decal.normal, decal.forward], opacity });
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut pool = Self::new(reader.get()?);
        pool.units_per_metre = reader.get_units()?;
        pool.is_cleared = reader.get()?;
        for (number, settings) in (0..=u8::MAX).zip(reader.get::<Vec<DecalSettings>>()?) {
            pool.set_settings_of(number, settings).map_err(damaged)?;
        }
        pool.sizes = reader.get()?;
        sort_by_key(&mut pool.sizes, |&(asset, _)| asset);
        pool.sizes.iter().try_for_each(|&(_, size)| check_size(size)).map_err(damaged)?;

        let mut unread = pool.slots.clone();
        while unread.len() > 0 {
            let id: DecalId = reader.get()?;
            unread.free(id.0).ok_or_else(|| damaged("a decal's id is not among its handles"))?;
            match reader.get_unless_lost()? {
                Some(saved) => pool.push_saved(id, saved)?,
                None => _ = pool.slots.free(id.0),
            }
        }
        Ok(pool)
    }
}

impl DecalPool {
    fn push_saved(&mut self, id: DecalId, saved: SavedDecal) -> Result<(), Error> {
        let SavedDecal { anchor, now: [position, normal, forward], opacity } = saved;
        if !(0.0..=1.0).contains(&opacity) || usize::from(anchor.decal.pool) >= self.pools.len() {
            return Err(damaged("a decal's opacity or pool is out of range"));
        }
        self.decals.push(PooledDecal { id, decal: Decal { position, normal, forward, ..anchor.decal }, opacity });
        self.anchors.push(anchor);
        Ok(())
    }
}
