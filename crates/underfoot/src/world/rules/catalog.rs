//! The rules of all loaded packs, joined by name and as they were written.
//!
//! A name keeps its index for the life of the world, so ids last through loads and reloads. Its definition is that of the
//! oldest loaded pack that has one, or the last that it had.

use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_format::rules::{Condition, Effect, Fallback, Field, Impact, On, Rules, Surface, Variant, When};
use underfoot_format::slot::Line;
use underfoot_format::sorting::{sort_by, sort_by_key};
use underfoot_format::{MAX_IMPACTS, MAX_SURFACES};

use super::Notice;
use super::variant_lists::{HeldVariant, WrittenEffect};
use crate::{Error, ErrorKind};

/// Definitions of one kind, with their names.
#[derive(Clone)]
pub(crate) struct Named<T> {
    pub items: Vec<T>,
    /// For each item, the index of the pack that defines it, or `None` if none does any more.
    pub definers: Vec<Option<u16>>,
    /// For each item, how many of the loaded packs have a definition of it.
    users: Vec<u32>,
    index: FxHashMap<String, u32>,
    /// Whether a definition has changed since [`Catalog::take_revised`].
    revised: bool,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { items: Vec::new(), definers: Vec::new(), users: Vec::new(), index: FxHashMap::default(), revised: false }
    }
}

impl<T: Default + PartialEq> Named<T> {
    pub fn find(&self, what: &str, name: &str) -> Result<usize, Error> {
        let found = self.index.get(name).map(|&index| index as usize);
        found.ok_or_else(|| Error::unknown(what, name, self.index.keys().map(String::as_str)))
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        self.index.get(name).copied()
    }

    pub(super) fn intern(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| {
            self.index.insert(name.to_owned(), self.items.len() as u32);
            self.items.push(T::default());
            self.definers.push(None);
            self.users.push(0);
            // Its definition may turn out equal to the blank one, and the responses need room for it all the same.
            self.revised = true;
            self.items.len() as u32 - 1
        })
    }

    /// Defines an item unless an older pack has. Gives whether that pack's differs in what `plain` keeps.
    fn define(&mut self, index: u32, pack: u16, item: T, plain: impl Fn(&T) -> T) -> bool {
        let index = index as usize;
        if self.definers[index].is_some() {
            return plain(&self.items[index]) != plain(&item);
        }
        self.revised = self.revised || plain(&self.items[index]) != plain(&item);
        self.items[index] = item;
        self.definers[index] = Some(pack);
        false
    }

    /// Counts `pack`, which defines `names`, in or out. One that goes gives up its definitions.
    fn count<'a>(&mut self, pack: u16, names: impl Iterator<Item = &'a String>, comes: bool) {
        for name in names {
            let index = self.intern(name) as usize;
            if comes {
                self.users[index] += 1;
            } else {
                self.users[index] -= 1;
                self.definers[index].take_if(|definer| *definer == pack);
            }
        }
    }

    /// The items that a pack defined in `before`, and that none does now.
    fn undefined_since<'a>(&'a self, before: &'a Self) -> impl Iterator<Item = &'a T> {
        let is_lost = |&index: &usize| before.definers[index].is_some() && self.definers[index].is_none();
        (0..before.items.len()).filter(is_lost).map(|index| &before.items[index])
    }

    /// Whether an item is undefined, though a loaded pack could define it.
    fn has_orphans(&self) -> bool {
        self.definers.iter().zip(&self.users).any(|(pack, &users)| pack.is_none() && users > 0)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    pub surfaces: Named<Surface>,
    pub impacts: Named<Impact>,
    /// Those that were written, and one for each variant that an effect has or inherits.
    pub effects: Named<WrittenEffect>,
    /// By effect: its variants, in the order in which they are tried.
    pub variants: Vec<Vec<HeldVariant>>,
    pub conditions: Named<Condition>,
    /// Only the names matter.
    pub properties: Named<()>,
    /// The names that effects give the engine. Each item is its own name.
    pub assets: Named<String>,
    /// The defined conditions, by priority.
    pub priority: Vec<u32>,
    pub fallback: Fallback,
    fallback_definer: Option<u16>,
}

fn sorted<T: Clone, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items = items.to_vec();
    sort_by_key(&mut items, key);
    items
}

impl Catalog {
    /// Adds the rules of the newest `pack`, and reports each definition that loses to a different one.
    pub fn join(&mut self, pack: u16, rules: &Rules) -> Vec<Notice> {
        self.count(pack, rules, true);
        self.define(pack, rules)
    }

    /// Takes out the rules of `pack`. What it defined passes to the oldest of the `rest` that has it.
    pub fn leave(&mut self, pack: u16, rules: &Rules, rest: &[(u16, &Rules)]) {
        self.count(pack, rules, false);
        self.fallback_definer.take_if(|at| *at == pack);
        for &(pack, rules) in rest {
            let orphans = [self.surfaces.has_orphans(), self.impacts.has_orphans(), self.effects.has_orphans()];
            if self.fallback_definer.is_some() && !orphans.contains(&true) && !self.conditions.has_orphans() {
                break;
            }
            self.define(pack, rules);
        }
        let definers: FxHashSet<u16> = self.conditions.definers.iter().flatten().copied().collect();
        self.priority.clear();
        for &(pack, rules) in rest.iter().filter(|(index, _)| definers.contains(index)) {
            let own = rules.conditions.iter().filter_map(|condition| self.conditions.get(&condition.name));
            self.priority.extend(own.filter(|&index| self.conditions.definers[index as usize] == Some(pack)));
        }
    }

    /// Puts `new` in place of the rules `old`, among all the loaded `packs`, and reports each definition that loses
    /// to a different one, from that pack on.
    pub fn replace(&mut self, pack: u16, [old, new]: [&Rules; 2], packs: &[(u16, &Rules)]) -> Vec<Notice> {
        self.count(pack, old, false);
        self.count(pack, new, true);
        let all = [
            &mut self.surfaces.definers,
            &mut self.impacts.definers,
            &mut self.effects.definers,
            &mut self.conditions.definers,
        ];
        all.into_iter().for_each(|definers| definers.fill(None));
        self.priority.clear();
        self.fallback_definer = None;
        let each = packs.iter().map(|&(index, rules)| (index, self.define(index, rules)));
        each.skip_while(|(index, _)| *index != pack).flat_map(|(_, notices)| notices).collect()
    }

    /// Refuses rules that would take the world past its limits.
    pub fn check_room_for(&self, rules: &Rules) -> Result<(), Error> {
        let surfaces = rules.surfaces.iter().filter(|surface| self.surfaces.get(&surface.name).is_none()).count();
        let impacts = rules.impacts.iter().filter(|impact| self.impacts.get(&impact.name).is_none()).count();
        if self.surfaces.items.len() + surfaces > MAX_SURFACES || self.impacts.items.len() + impacts > MAX_IMPACTS {
            let message = format!("a world has at most {MAX_SURFACES} surfaces and {MAX_IMPACTS} impacts");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// Tells of all that a pack defined in `before`, and that none does now.
    pub fn undefined_since(&self, before: &Self) -> Vec<Notice> {
        let surfaces = self.surfaces.undefined_since(&before.surfaces).map(|it| Notice::SurfaceGone(it.name.clone()));
        let impacts = self.impacts.undefined_since(&before.impacts).map(|it| Notice::ImpactGone(it.name.clone()));
        let effects =
            self.effects.undefined_since(&before.effects).map(|it| Notice::EffectGone(it.fields.name.clone()));
        let conditions = self.conditions.undefined_since(&before.conditions);
        let conditions = conditions.map(|it| Notice::ConditionGone(it.name.clone()));
        surfaces.chain(impacts).chain(effects).chain(conditions).collect()
    }

    /// Whether any surface, impact, effect or condition is new or different since the last call.
    pub fn take_revised(&mut self) -> bool {
        let Self { surfaces, impacts, effects, conditions, .. } = self;
        let all = [&mut surfaces.revised, &mut impacts.revised, &mut effects.revised, &mut conditions.revised];
        all.map(std::mem::take).contains(&true)
    }

    fn count(&mut self, pack: u16, rules: &Rules, comes: bool) {
        self.surfaces.count(pack, rules.surfaces.iter().map(|item| &item.name), comes);
        self.impacts.count(pack, rules.impacts.iter().map(|item| &item.name), comes);
        self.effects.count(pack, rules.effects.iter().map(|item| &item.name), comes);
        self.conditions.count(pack, rules.conditions.iter().map(|item| &item.name), comes);
    }

    /// Names the properties and assets of an effect or a variant, and gives it with its properties in order.
    fn admit_fields(&mut self, written: &Effect) -> Effect {
        let mut fields = written.clone();
        if let Field::Set(properties) = &mut fields.properties {
            sort_by(properties, |a, b| a.0.cmp(&b.0));
            properties.iter().for_each(|(name, _)| _ = self.properties.intern(name));
        }
        for name in super::effect::asset_names(written) {
            let asset = self.assets.intern(name);
            self.assets.items[asset as usize].clone_from(name);
        }
        fields
    }

    /// Lets `pack` define all of its names that no pack defines.
    fn define(&mut self, pack: u16, rules: &Rules) -> Vec<Notice> {
        let surfaces: Vec<u32> = rules.surfaces.iter().map(|item| self.surfaces.intern(&item.name)).collect();
        let impacts: Vec<u32> = rules.impacts.iter().map(|item| self.impacts.intern(&item.name)).collect();
        let effects: Vec<u32> = rules.effects.iter().map(|item| self.effects.intern(&item.name)).collect();
        let conditions: Vec<u32> = rules.conditions.iter().map(|item| self.conditions.intern(&item.name)).collect();
        let surface = |at: u32| surfaces[at as usize];
        let impact = |at: u32| impacts[at as usize];
        let effect = |at: u32| effects[at as usize];
        let line = Line::default();
        let mut notices = Vec::new();

        for (written, &index) in rules.surfaces.iter().zip(&surfaces) {
            let on = |on: &On| On { impact: impact(on.impact), effect: on.effect.map(effect), line: on.line };
            let joined = Surface {
                parent: written.parent.map(surface),
                grip: written.grip.iter().map(|&(at, factor)| (impact(at), factor)).collect(),
                on: written.on.iter().map(on).collect(),
                ..written.clone()
            };
            written.properties.iter().for_each(|(name, _)| _ = self.properties.intern(name));
            let plain = |item: &Surface| Surface {
                line,
                tags: sorted(&item.tags, String::clone),
                grip: sorted(&item.grip, |grip| grip.0),
                on: sorted(&item.on, |on| on.impact).into_iter().map(|on| On { line, ..on }).collect(),
                properties: sorted(&item.properties, |property| property.0.clone()),
                ..item.clone()
            };
            if self.surfaces.define(index, pack, joined, plain) {
                notices.push(Notice::SurfaceDiffers(written.name.clone()));
            }
        }
        for (written, &index) in rules.impacts.iter().zip(&impacts) {
            let properties = sorted(&written.properties, |property| property.0.clone());
            properties.iter().for_each(|(name, _)| _ = self.properties.intern(name));
            let joined = Impact { parent: written.parent.map(impact), properties, ..written.clone() };
            if self.impacts.define(index, pack, joined, |item| Impact { line, ..item.clone() }) {
                notices.push(Notice::ImpactDiffers(written.name.clone()));
            }
        }
        let mut variants = vec![Vec::new(); effects.len()];
        for written in &rules.variants {
            let when = written.when.as_ref().map(|when| When {
                with: when.with.iter().copied().map(surface).collect(),
                condition: when.condition.map(|at| conditions[at as usize]),
                ..when.clone()
            });
            let joined = Variant { effect: effect(written.effect), when, fields: self.admit_fields(&written.fields) };
            variants[written.effect as usize].push(joined);
        }
        for ((written, &index), variants) in rules.effects.iter().zip(&effects).zip(variants) {
            let fields = Effect { parent: written.parent.map(effect), ..self.admit_fields(written) };
            if self.effects.define(index, pack, WrittenEffect { fields, variants }, WrittenEffect::without_lines) {
                notices.push(Notice::EffectDiffers(written.name.clone()));
            }
        }
        for (written, &index) in rules.conditions.iter().zip(&conditions) {
            let join = |swaps: &[(u32, u32)]| {
                let swaps: Vec<_> = swaps.iter().map(|&(from, to)| (surface(from), surface(to))).collect();
                sorted(&swaps, |swap| swap.0)
            };
            let joined =
                Condition { swaps: join(&written.swaps), family_swaps: join(&written.family_swaps), ..written.clone() };
            if self.conditions.definers[index as usize].is_none() {
                self.priority.push(index);
            }
            if self.conditions.define(index, pack, joined, |item| Condition { line, ..item.clone() }) {
                notices.push(Notice::ConditionDiffers(written.name.clone()));
            }
        }

        let Fallback { surface: at, impact: by, decals } = rules.fallback;
        let fallback = Fallback { surface: surface(at), impact: by.map(impact), decals };
        if self.fallback_definer.is_none() {
            self.fallback = fallback;
            self.fallback_definer = Some(pack);
        }
        if self.fallback != fallback {
            notices.push(Notice::FallbackDiffers);
        }
        notices
    }
}
