//! The columns of `--add`. To offer another, give it a variant of [`Cells`] and an arm in [`Cells::named`].

use std::collections::BTreeSet;
use std::io::{self, Write};

use underfoot::{Answers, EffectInfo, ImpactId, NO_SURFACE, Properties, Value, Want, World};
use underfoot_format::spelling::near_miss;

use super::cells::{ColliderCells, text_cell};
use crate::failure::{Failure, Outcome};
use crate::text::{decimal, printable};

/// The columns that are no property, for messages.
const NAMES: [&str; 9] =
    ["line", "collider", "medium", "depth", "medium_effect", "sheltered", "blend_friction", "sounds", "volume"];

/// Where a column's cells come from.
enum Cells {
    Line,
    Collider(ColliderCells),
    BlendFriction,
    Medium,
    Depth,
    MediumEffect,
    Sheltered,
    /// One for each impact.
    ByImpact(Vec<String>),
    /// One for each surface.
    BySurface(Vec<String>),
    /// One for each effect.
    ByEffect(Vec<String>),
}

impl Cells {
    fn named(name: &str, world: &World) -> Option<Self> {
        let by_effect = |cell: &dyn Fn(&EffectInfo) -> Option<String>| {
            Self::ByEffect(world.effects().map(|effect| cell(world.effect_info(effect)).unwrap_or_default()).collect())
        };
        let cells = match name {
            "line" => Self::Line,
            "collider" => Self::Collider(ColliderCells::default()),
            "medium" => Self::Medium,
            "depth" => Self::Depth,
            "medium_effect" => Self::MediumEffect,
            "sheltered" => Self::Sheltered,
            "blend_friction" => Self::BlendFriction,
            "sounds" => by_effect(&|effect| {
                let sounds: Vec<_> = effect.sounds().get()?.iter().map(|&sound| world.asset_name(sound)).collect();
                Some(text_cell(&sounds.join("|")))
            }),
            "volume" => by_effect(&|effect| effect.volume().get().map(|[low, _]| decimal(low).to_string())),
            _ if !property_columns(world).contains(name) => return None,
            _ => match name.split_once('.')? {
                ("surface", key) => {
                    let cell = |surface| property_cell(world.surface_info(surface).properties(), key);
                    Self::BySurface(world.surfaces().map(|surface| cell(surface).unwrap_or_default()).collect())
                }
                ("impact", key) => {
                    let cell = |impact| property_cell(world.impact_properties(impact), key);
                    Self::ByImpact(world.impacts().map(|impact| cell(impact).unwrap_or_default()).collect())
                }
                ("effect", key) => by_effect(&|effect| property_cell(effect.properties(), key)),
                _ => return None,
            },
        };
        Some(cells)
    }

    fn want(&self) -> Want {
        match self {
            Self::Line | Self::BySurface(_) | Self::ByImpact(_) => Want::SURFACES,
            Self::Medium | Self::Depth | Self::MediumEffect => Want::MEDIA,
            Self::Sheltered => Want::SHELTER,
            Self::Collider(_) => Want::COLLIDERS,
            Self::BlendFriction => Want::BLENDS,
            Self::ByEffect(_) => Want::EFFECTS,
        }
    }
}

/// `surface.KEY`, `impact.KEY` and `effect.KEY`, for each key that one of those has.
fn property_columns(world: &World) -> BTreeSet<String> {
    let surfaces = world.surfaces().map(|surface| ("surface", world.surface_info(surface).properties()));
    let effects = world.effects().map(|effect| ("effect", world.effect_info(effect).properties()));
    let impacts = world.impacts().map(|impact| ("impact", world.impact_properties(impact)));
    let keys: BTreeSet<_> = surfaces
        .chain(impacts)
        .chain(effects)
        .flat_map(|(owner, all)| all.iter().map(move |(key, _)| (owner, key)))
        .collect();
    keys.into_iter().map(|(owner, key)| format!("{owner}.{key}")).collect()
}

fn property_cell(properties: &Properties, key: &str) -> Option<String> {
    match properties.iter().find(|(name, _)| *name == key)?.1 {
        Value::Number(number) => Some(number.to_string()),
        Value::Numbers(numbers) => Some(numbers.iter().map(f64::to_string).collect::<Vec<_>>().join("|")),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Text(text) => Some(text_cell(text)),
        _ => None,
    }
}

fn unknown(name: &str, world: &World) -> Failure {
    let properties = property_columns(world);
    let known = NAMES.into_iter().chain(properties.iter().map(String::as_str));
    let cause = match name.split_once('.') {
        Some((owner @ ("surface" | "impact" | "effect"), key)) => format!("no {owner} has the property `{key}`"),
        _ => format!("there is no column `{name}`"),
    };
    let help = match near_miss(name, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => {
            format!("it takes {}, and `surface.KEY`, `impact.KEY` or `effect.KEY` for a property", NAMES.join(", "))
        }
    };
    Failure::wrong_call(format!("--add: {cause}; {help}"))
}

pub(super) struct AddedColumns<'a> {
    world: &'a World,
    /// Each name after a comma.
    pub header: String,
    columns: Vec<Cells>,
}

impl<'a> AddedColumns<'a> {
    pub fn new(names: &[String], world: &'a World) -> Outcome<Self> {
        let names = || names.iter().map(|name| name.trim());
        let columns = names().map(|name| Cells::named(name, world).ok_or_else(|| unknown(name, world)));
        let header = names().map(|name| format!(",{}", text_cell(name))).collect();
        Ok(Self { world, header, columns: columns.collect::<Outcome<_>>()? })
    }

    /// What of the answers they read.
    pub fn want(&self) -> Want {
        self.columns.iter().fold(Want::SURFACES, |all, cells| all | cells.want())
    }

    /// Appends the cells of the answer at `at`, each after a comma. `line` and `impact` are those of its row in the input.
    pub fn write(
        &mut self,
        row: &mut Vec<u8>,
        answers: &Answers,
        at: usize,
        line: u64,
        impact: Option<ImpactId>,
    ) -> io::Result<()> {
        for cells in &mut self.columns {
            row.push(b',');
            match cells {
                Cells::Line => write!(row, "{line}")?,
                Cells::Collider(names) => {
                    if let Some(collider) = answers.colliders()[at] {
                        row.extend(names.get(self.world, collider).as_bytes());
                    }
                }
                Cells::BlendFriction => write!(row, "{}", decimal(answers.blends()[at].friction()))?,
                Cells::Medium if answers.media()[at] == NO_SURFACE => {}
                Cells::Medium => row.extend(printable(self.world.surface_info(answers.media()[at]).name()).as_bytes()),
                Cells::Depth => write!(row, "{}", decimal(answers.depths()[at]))?,
                Cells::MediumEffect => {
                    if let Some(effect) = answers.medium_effects()[at] {
                        row.extend(printable(self.world.effect_info(effect).name()).as_bytes());
                    }
                }
                Cells::Sheltered => write!(row, "{}", answers.sheltered()[at])?,
                Cells::ByImpact(cells) => {
                    if let Some(impact) = impact.or(self.world.fallback_impact()) {
                        row.extend(cells[impact.index()].as_bytes());
                    }
                }
                Cells::BySurface(cells) => row.extend(cells[answers.surfaces()[at].index()].as_bytes()),
                Cells::ByEffect(cells) => {
                    if let Some(effect) = answers.effects()[at] {
                        row.extend(cells[effect.index()].as_bytes());
                    }
                }
            }
        }
        Ok(())
    }
}
