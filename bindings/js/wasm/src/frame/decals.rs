//! The decals and the marks that are showing.

use underfoot::frame::{DecalSettings, PooledDecal};
use underfoot::{AssetId, World};

use super::Frame;
use crate::boundary::{List, Object, Outcome, Read, Reply, Request, Write, export, write_each};

impl Read<'_> for DecalSettings {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut settings = Self::new();
        request.update(&mut settings.intact)?;
        request.update(&mut settings.dimmed)?;
        request.update(&mut settings.fading)?;
        request.update(&mut settings.fade_time)?;
        settings.max_overhang = request.read()?;
        settings.default_size = request.read()?;
        Ok(settings)
    }
}

impl Write for &PooledDecal {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, &self.decal, self.id.index(), self.opacity);
    }
}

export! {
    frame: Frame;
    fn decals_set_settings(pool: u8, settings: DecalSettings) => frame.state.decals.set_settings_of(pool, settings)?;
    fn decals_set_size(world: Object<World>, asset: AssetId, size: [f32; 2]) => {
        frame.state.decals.set_size(&world.borrow(), asset, size)?
    };
    fn decals_all() => List(frame.state.decals.all());
    fn decals_removed() => List(frame.state.decals.removed().iter().map(|id| id.index()));
    fn decals_clear() => frame.state.decals.clear();

    fn marks_all() => List(frame.state.marks.all());
    fn marks_set_capacity(stretches: usize) => frame.state.marks.set_capacity(stretches);
    fn marks_clear() => frame.state.marks.clear();
}
