//! The middle of a story: what each source says of a hit.

use underfoot_format::NONE;
use underfoot_format::alphamap::Alphamap;
use underfoot_format::slot::Slot;
use underfoot_format::texel::Finish;

use super::site::Site;
use super::{ConfigLine, Explanation, LayerInfo};
use crate::internal::{TriangleInfo, center};
use crate::resolve::above::Highest;
use crate::resolve::texel::{color_at, on_mask, uv_at};
use crate::world::part::Part;
use crate::{Source, SurfaceId};

/// What one source says of a hit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceStep<'a> {
    /// Which one.
    pub source: Source,
    /// Its answer, before conditions.
    pub surface: Option<SurfaceId>,
    /// Why it has that answer, or none.
    pub reason: String,
    /// The line that says so. There is none for a custom property of a scene, an edit at run time or the fallback.
    pub line: Option<ConfigLine<'a>>,
}

impl<'a> SourceStep<'a> {
    pub(super) fn new(source: Source, surface: Option<SurfaceId>, reason: impl Into<String>) -> Self {
        Self { source, surface, reason: reason.into(), line: None }
    }

    fn none(source: Source, reason: impl Into<String>) -> Self {
        Self::new(source, None, reason)
    }

    fn at(self, line: Option<ConfigLine<'a>>) -> Self {
        Self { line, ..self }
    }
}

impl<'a> Site<'a> {
    /// Tells the sources up to the one that decides, with the coordinates and the layers that they read.
    pub fn try_sources(&self, story: &mut Explanation<'a>) {
        let (palette, slot) = (&self.part.palette, self.ground.slot);
        let own = (palette.dry[palette.place(slot)], palette.source(slot));
        let (overlay, paint) =
            self.world.overlay_and_paint(self.hit.position, self.part.handle(self.ground.owner), own);
        let mut steps = vec![
            match own {
                (surface, Source::Override) => SourceStep::new(own.1, Some(surface), "it was set at run time"),
                _ => SourceStep::none(Source::Override, "nothing was set at run time"),
            },
            self.overlay(overlay),
        ];
        steps.extend(paint.map(|_| SourceStep::new(Source::Terrain, paint, "it was painted here at run time")));
        if story.answer.collider.is_some() && steps.iter().all(|step| step.surface.is_none()) {
            self.try_own(&mut steps, story);
        }
        steps.push(SourceStep::new(Source::Fallback, Some(self.world.fallback_surface()), "no source has an answer"));
        let under = steps.iter().find_map(|step| step.surface).unwrap_or(own.0);
        steps.insert(0, self.volume(under));
        steps.truncate(steps.iter().take_while(|step| step.surface.is_none()).count() + 1);
        story.sources = steps;
    }

    /// The sources from `tag` to `terrain` that the owner's kind has.
    fn try_own(&self, steps: &mut Vec<SourceStep<'a>>, story: &mut Explanation<'a>) {
        let (part, owner) = (self.part, self.owner());
        if owner.is_proxy() {
            return;
        }
        steps.push(part.tag_step(self.ground.owner));
        if owner.tag().is_some() {
            return;
        }
        if let Some(triangle) = self.triangle {
            self.try_triangle(triangle, steps, story);
        } else if let Some(terrain) = owner.terrain() {
            let plane = part.planes[owner.record().shape.index() as usize];
            let (map, point) = (&terrain.alphamap, plane.on_alphamap(self.position));
            steps.push(match part.palette.source(self.ground.slot) {
                Source::Tree => part.tree_step(part.slot(self.ground.slot)),
                _ => SourceStep::none(Source::Tree, "no tree with a surface is here"),
            });
            let blend = |point, add: &mut dyn FnMut(u8, u32)| part.tables().blend_at(&map.footprint(point), add);
            steps.push(part.texel_step(Source::Terrain, map, point, map.winner(part.tables(), point), blend, story));
        }
    }

    fn try_triangle(&self, triangle: TriangleInfo<'a>, steps: &mut Vec<SourceStep<'a>>, story: &mut Explanation<'a>) {
        let (part, tables) = (self.part, self.part.tables());
        let material = part.material_of(triangle.code());
        let texels = triangle
            .texels()
            .and_then(|texels| Some((texels, tables.finish_of(texels)?, self.aim().closest(&texels.corners).shares)));
        let of_material = |finish: &&Finish| part.slot(finish.slot).material == material;
        let finish = texels.map(|(_, (finish, _), _)| finish).or_else(|| tables.finishes.iter().find(of_material));
        let slot = part.slot(self.ground.slot);

        let by_mask = match (finish.and_then(|finish| tables.masks.get(finish.mask as usize)), texels) {
            (None, _) => SourceStep::none(Source::Mask, "the material has no mask"),
            (Some(mask), Some((texels, (finish, detail), shares))) => {
                let (map, uv, color) = (&mask.alphamap, uv_at(&texels.uvs, shares), color_at(detail, shares));
                story.uv = (map.size != [1, 1]).then(|| on_mask(finish, [1, 1], uv));
                let point = on_mask(finish, map.size, uv);
                let blend = |point, add: &mut dyn FnMut(u8, u32)| mask.blend(tables, point, color, add);
                part.texel_step(Source::Mask, map, point, mask.winner(tables, point, color), blend, story)
            }
            (Some(_), None) if slot.layer == NONE => {
                SourceStep::none(Source::Mask, "no layer has weight on this triangle")
            }
            (Some(mask), None) => {
                let byte = slot.layer.wrapping_sub(part.slot(mask.alphamap.slot(1)).layer).wrapping_add(1) as u8;
                story.layers = vec![part.layer_info(&mask.alphamap, byte)];
                part.layer_step(Source::Mask, &mask.alphamap, byte, "has the whole triangle")
            }
        };
        let masked = by_mask.surface.is_some();
        steps.push(by_mask);
        if masked {
            return;
        }

        let has_atlas = finish.is_some_and(|finish| finish.atlas != NONE);
        let uv = texels.filter(|_| has_atlas).map(|(texels, (finish, detail), shares)| {
            let uv = uv_at(detail.map_or(&texels.uvs, |detail| &detail.atlas_uvs), shares);
            [0, 1].map(|axis| finish.atlas_wrap[axis].apply(uv[axis]))
        });
        story.uv = uv.or(story.uv);
        let what = uv.map_or("the whole triangle".into(), |[u, v]| format!("UV {u:.4}, {v:.4}"));
        steps.push(match tables.regions.get(slot.region as usize) {
            Some(region) => {
                let reason = format!("{what} is in the region {:?}", region.rect);
                SourceStep::new(Source::Atlas, part.surface(region.surface), reason).at(part.line(region.line))
            }
            None if has_atlas => SourceStep::none(Source::Atlas, format!("{what} is in no region")),
            None => SourceStep::none(Source::Atlas, "the material has no texture with an atlas"),
        });
        steps.extend([part.material_step(material), part.texture_step(material)]);
    }

    fn overlay(&self, highest: Highest) -> SourceStep<'a> {
        let found = highest.and_then(|found| Some((found, self.world.loaded().nth(found.1.0)?)));
        let Some(((height, (_, index, _), surface, slot), part)) = found else {
            return SourceStep::none(Source::Overlay, "no overlay has an answer here");
        };
        let (source, slot, tables) = (part.palette.source(slot), part.slot(slot), part.tables());
        let line = match source {
            Source::Tag => part.tag_step(index).line,
            Source::Mask => tables.layers.get(slot.layer as usize).and_then(|layer| part.line(layer.line)),
            Source::Atlas => tables.regions.get(slot.region as usize).and_then(|region| part.line(region.line)),
            Source::Material => part.material_step(slot.material).line,
            Source::Texture => part.texture_step(slot.material).line,
            _ => None,
        };
        let (name, gap, side) = (part.name(index), height.abs(), if height < 0.0 { "under" } else { "over" });
        let reason = format!("`{name}` is {gap:.3} {side} the position, and answers by its {source}");
        SourceStep::new(Source::Overlay, Some(surface), reason).at(line)
    }

    fn volume(&self, under: SurfaceId) -> SourceStep<'a> {
        let (world, position) = (self.world, self.hit.position);
        let line = |(rank, index): (usize, u64)| {
            let part = world.loaded().nth(rank.checked_sub(1)?)?;
            part.line(part.tables().volumes.get(index as usize)?.line)
        };
        if let Some((rank, surface)) = world.volume(position, under) {
            let which = if rank.0 == 0 { "a volume that was added at run time" } else { "a volume" };
            return SourceStep::new(Source::Volume, Some(surface), format!("{which} holds the position"))
                .at(line(rank));
        }
        let mut holding = Vec::new();
        world.visit_volumes(position, under, |rank, _, _| holding.push(rank));
        let Some(first) = holding.into_iter().min() else {
            return SourceStep::none(Source::Volume, "no volume holds the position");
        };
        let reason =
            format!("a volume holds the position, but does not replace `{}`", world.surface_info(under).name());
        SourceStep::none(Source::Volume, reason).at(line(first))
    }
}

impl Part {
    fn tag_step(&self, index: u32) -> SourceStep<'_> {
        let (info, name) = (crate::ColliderInfo { part: self, index }, self.name(index));
        let line = info.tag().and(self.line(info.record().line));
        let reason = match info.tag() {
            None => format!("`{name}` has no tag"),
            Some(_) if line.is_some() => format!("the configuration gives `{name}` a surface"),
            Some(_) if info.record().tag == NONE => format!("`{name}` was added with a surface at run time"),
            Some(_) => format!("`{name}`, its marker or an ancestor has the custom property `surface`"),
        };
        SourceStep::new(Source::Tag, info.tag(), reason).at(line)
    }

    fn material_step(&self, material: u32) -> SourceStep<'_> {
        let Some(record) = self.tables().materials.get(material as usize) else {
            return SourceStep::none(Source::Material, "the triangle has no material");
        };
        let (surface, name) = (self.material_surface(material), self.tables().text(record.name));
        let (rebound, line) = (surface != self.surface(record.surface), self.line(record.line));
        let reason = match surface {
            _ if rebound => format!("`{name}` was rebound at run time"),
            None if name.is_empty() => "the triangle has no material, or one with no name".into(),
            None => format!("`{name}` matches no surface's `materials`"),
            Some(_) if line.is_none() => format!("`{name}` has the custom property `surface`"),
            Some(_) => format!("`{name}` matches this surface's `materials`"),
        };
        SourceStep::new(Source::Material, surface, reason).at(line.filter(|_| !rebound))
    }

    fn texture_step(&self, material: u32) -> SourceStep<'_> {
        let texture = self.tables().materials.get(material as usize).map_or(NONE, |material| material.texture);
        let Some(record) = self.tables().textures.get(texture as usize) else {
            return SourceStep::none(Source::Texture, "the material has no main texture");
        };
        let (surface, name) = (self.texture_surface(texture), self.tables().text(record.name));
        let rebound = surface != self.surface(record.surface);
        let reason = match surface {
            _ if rebound => format!("`{name}` was rebound at run time"),
            None => format!("`{name}` matches no surface's `textures`"),
            Some(_) => format!("`{name}` matches this surface's `textures`"),
        };
        SourceStep::new(Source::Texture, surface, reason).at(self.line(record.line).filter(|_| !rebound))
    }

    fn tree_step(&self, slot: Slot) -> SourceStep<'_> {
        let line = self.tables().layers.get(slot.layer as usize).and_then(|kind| self.line(kind.line));
        SourceStep::new(Source::Tree, self.decide(&slot).map(|found| found.0), "the position is on a trunk").at(line)
    }

    /// What the texel at a point says, whose layers go into the story. `blend` visits the layers at any point.
    fn texel_step<'a>(
        &'a self,
        source: Source,
        map: &Alphamap,
        point: [f32; 2],
        winner: u8,
        blend: impl Fn([f32; 2], &mut dyn FnMut(u8, u32)),
        story: &mut Explanation<'a>,
    ) -> SourceStep<'a> {
        let texel @ [column, row] = map.texel(point);
        let place = if map.size == [1, 1] { "here".into() } else { format!("at texel {column}, {row}") };
        if winner == 0 {
            return SourceStep::none(source, format!("no layer has weight {place}"));
        }
        let mut weights = [0.0; 256];
        blend(center(texel.map(|at| at as usize)), &mut |byte, weight| weights[usize::from(byte)] += weight as f32);
        let total: f32 = weights[1..].iter().sum();
        let present = (1..=u8::MAX).zip(&weights[1..]).filter(|layer| *layer.1 > 0.0);
        story.layers =
            present.map(|(byte, weight)| LayerInfo { weight: weight / total, ..self.layer_info(map, byte) }).collect();
        // The winner was decided before the weights were rounded, so it may be a step lighter than another.
        let loses = |index: usize| index + 1 != usize::from(winner);
        story.layers.sort_by(|a, b| loses(a.index).cmp(&loses(b.index)).then(b.weight.total_cmp(&a.weight)));
        self.layer_step(source, map, winner, &format!("is the heaviest {place}"))
    }

    fn layer_step(&self, source: Source, map: &Alphamap, byte: u8, wins: &str) -> SourceStep<'_> {
        let layer = self.layer_info(map, byte);
        let texture = layer.texture.map(|texture| format!(" (`{texture}`)")).unwrap_or_default();
        let but = if layer.surface.is_none() { ", and has no surface" } else { "" };
        SourceStep::new(source, layer.surface, format!("layer {}{texture} {wins}{but}", layer.index)).at(layer.line)
    }
}
