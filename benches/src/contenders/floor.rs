//! The memory floor: one byte loaded for each hit, and nothing else.

use memmap2::MmapMut;

use super::Contender;
use crate::level::{Level, Sample, TERRAIN_SIZE, surface_of};

/// A byte for each texel of the terrain, or for each triangle of the props.
pub struct Floor<'a> {
    level: &'a Level,
    bytes: MmapMut,
    /// Each prop's first byte. Empty for the terrain, whose indices come ready.
    bases: Vec<u32>,
    props: Vec<u32>,
    indices: Vec<u32>,
    surfaces: Vec<u8>,
}

impl<'a> Floor<'a> {
    /// For the level's terrain if it has one, and else for its props.
    pub fn new(level: &'a Level) -> Self {
        let (mut table, mut bases) =
            (level.terrain.as_ref().map(|terrain| terrain.winners()).unwrap_or_default(), Vec::new());
        for prop in &level.props {
            bases.push(table.len() as u32);
            table.extend((0..prop.triangles.len() as u32).map(|triangle| surface_of(prop.material(triangle)) as u8));
        }
        // It gets the same huge pages that a pack in memory does.
        let mut bytes = MmapMut::map_anon(table.len().next_multiple_of(2 << 20)).expect("a few megabytes are free");
        #[cfg(target_os = "linux")]
        let _ = bytes.advise(memmap2::Advice::HugePage);
        bytes[..table.len()].copy_from_slice(&table);
        Self { level, bytes, bases, props: Vec::new(), indices: Vec::new(), surfaces: Vec::new() }
    }
}

impl Contender for Floor<'_> {
    fn prepare(&mut self, samples: &[Sample]) {
        let index = |sample: &Sample| {
            let uv = [sample.position.x, sample.position.z].map(|at| at / TERRAIN_SIZE);
            self.level.terrain.as_ref().map_or(sample.triangle, |terrain| terrain.texel(uv) as u32)
        };
        self.indices = samples.iter().map(index).collect();
        self.props = samples.iter().filter_map(|sample| sample.prop).collect();
        self.surfaces = vec![u8::MAX; samples.len()];
    }

    fn run(&mut self) {
        let bytes = &self.bytes[..];
        let bases = &self.bases[..];
        let each = self.surfaces.iter_mut().zip(&self.indices);
        if bases.is_empty() {
            each.for_each(|(surface, &index)| *surface = bytes[index as usize]);
        } else {
            each.zip(&self.props)
                .for_each(|((surface, &index), &prop)| *surface = bytes[(bases[prop as usize] + index) as usize]);
        }
    }

    fn surface(&self, hit: usize) -> Option<u16> {
        Some(self.surfaces[hit].into())
    }
}
