//! `underfoot explain`.

mod responses;

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use underfoot::explain::{ConfigLine, Explanation, Finding, SampleInfo, VariantStep};
use underfoot::internal::explain_crossing;
use underfoot::{Cast, Collider, ColliderInfo, EffectId, Hit, NO_TRIANGLE, Samples, Source, SurfaceId, World};

use crate::commands::reference;
use crate::conditions::Conditions;
use crate::failure::Outcome;
use crate::text::Heading::{Left, Right};
use crate::text::{self, decimal, is_only_hidden, printable};
use crate::{counts, open, output};

const EXAMPLES: &str = "\
Examples:
  underfoot explain surfaces.toml --at -5,0,12.5
  underfoot explain level.ufp --at 3,1,8 --collider Bridge --triangle 17 --impact tyre --condition rain
  underfoot explain level.ufp --at 3,1,8 --impact knock --strength 6 --with metal
  underfoot explain level.ufp --at 3,1.5,8 --cast --along 0,-2,0
  underfoot explain level.ufp --at 3,0.4,8 --cast --across 0.3,0,0
  underfoot explain level.ufp --at 3,1.5,8 --cast --along 40,0,0 --crossing 2
  underfoot explain level.ufp --at 3,1,8 --json | jq -r .surface";

/// Tell how one hit or cast comes by its surface and its effect
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::EXPLAIN))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// The position in the world
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    at: [f64; 3],
    /// Cast from the position, and tell what it meets
    #[arg(long)]
    cast: bool,
    /// The cast's vector. By default, straight down for `reach`
    #[arg(long, value_name = "DX,DY,DZ", value_parser = position, allow_hyphen_values = true, requires = "cast")]
    along: Option<[f64; 3]>,
    /// The cast's width: a vector across it, such as a tyre's tread
    #[arg(long, value_name = "WX,WY,WZ", value_parser = position, allow_hyphen_values = true, requires = "cast")]
    across: Option<[f64; 3]>,
    /// How many parallel casts stand for the width, from 1 to 16. By default, 5
    #[arg(long, value_name = "N", value_parser = counts::samples, requires = "across")]
    samples: Option<Samples>,
    /// Tell of the Nth thing that the cast passes through, from 1
    #[arg(long, value_name = "N", value_parser = counts::crossings, requires = "cast", conflicts_with = "across")]
    crossing: Option<usize>,
    /// A collider for the cast to pass through
    #[arg(long, value_name = "NAME", requires = "cast")]
    skip: Option<String>,
    /// The collider that was hit, or the only one that a cast may meet. By default, any
    #[arg(long, value_name = "NAME")]
    collider: Option<String>,
    /// The triangle that the engine reported on that collider. A negative one is none
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    triangle: Option<i64>,
    /// What hit it. By default, the fallback impact
    #[arg(long, value_name = "NAME")]
    impact: Option<String>,
    /// How hard it is, in the game's own units, for the variants of effects
    #[arg(long, value_name = "NUMBER", default_value_t = 1.0, allow_negative_numbers = true)]
    strength: f32,
    /// The other body's surface, for the variants of effects
    #[arg(long, value_name = "SURFACE")]
    with: Option<String>,
    #[command(flatten)]
    conditions: Conditions,
    /// Print the story as JSON
    #[arg(long)]
    json: bool,
}

/// Takes the brackets and spaces that engines log a vector with.
fn position(text: &str) -> Result<[f64; 3], &'static str> {
    let numbers = text.trim().trim_matches(['(', ')', '[', ']']).split(',').map(|part| part.trim().parse().ok());
    let numbers: Option<Vec<f64>> = numbers.collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("it takes three numbers, as in -5,0,12.5")
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut world = open::centred_world(&args.pack)?;
    args.conditions.turn_on(&mut world)?;
    let position = [0, 1, 2].map(|axis| (args.at[axis] - world.origin()[axis]) as f32);
    let collider = args.collider.as_ref().map(|name| world.collider(name)).transpose()?;
    let skip = args.skip.as_ref().map(|name| world.collider(name)).transpose()?;
    let impact = args.impact.as_ref().map(|name| world.impact(name)).transpose()?;
    let with = args.with.as_ref().map(|name| world.surface(name)).transpose()?;
    let triangle = args.triangle.and_then(|number| number.try_into().ok()).unwrap_or(NO_TRIANGLE);
    let cast = args.cast.then(|| {
        let cast = Cast::at(position).on(collider).skip(skip).impact(impact).strength(args.strength).with(with);
        let width = args.across.unwrap_or_default().map(|part| part as f32);
        let cast = cast.across(width).samples(args.samples.unwrap_or_default());
        args.along.map_or(cast, |vector| cast.along(vector.map(|part| part as f32)))
    });
    let story = match (cast, args.crossing) {
        (Some(cast), Some(crossing)) => explain_crossing(&world, cast, crossing - 1),
        (Some(cast), None) => world.explain_cast(cast),
        (None, _) => world.explain(
            Hit::at(position).on(collider).triangle(triangle).impact(impact).strength(args.strength).with(with),
        ),
    };
    let printer = Printer { args, world: &world, story, position, cast };
    if args.json { output::print_json(&printer.document()) } else { output::print(|out| printer.text(out)) }
}

struct Printer<'a> {
    args: &'a Args,
    world: &'a World,
    story: Explanation<'a>,
    /// Relative to the world's origin.
    position: [f32; 3],
    cast: Option<Cast>,
}

impl Printer<'_> {
    fn surface(&self, surface: SurfaceId) -> &str {
        self.world.surface_info(surface).name()
    }

    fn effect(&self, effect: Option<EffectId>) -> Option<&str> {
        effect.map(|effect| self.world.effect_info(effect).name())
    }

    fn collider(&self, collider: Option<Collider>) -> Option<&str> {
        Some(self.world.collider_info(collider?)?.name())
    }

    /// The node of the collider that answers.
    fn node(&self) -> Option<&str> {
        Some(self.world.collider_info(self.story.target.or(self.story.answer.collider)?)?.node_name())
    }

    /// The hidden collider that a search or a cast passed by, though it is nearer than any other.
    fn hidden_nearer(&self) -> Option<&str> {
        if self.args.collider.is_some() || self.args.crossing.is_some_and(|crossing| crossing > 1) {
            return None;
        }
        let world = self.world;
        let infos = || world.colliders().filter_map(|collider| Some((collider, world.collider_info(collider)?)));
        if !infos().any(|(_, info)| is_only_hidden(&info)) {
            return None;
        }
        let candidates = infos().filter(|(_, info)| info.is_solid() || is_only_hidden(info));
        let measured = candidates.filter_map(|(collider, info)| Some((self.distance_to(collider, &info)?, info)));
        let (_, nearest) = measured.min_by(|a, b| a.0.total_cmp(&b.0))?;
        nearest.is_hidden().then(|| nearest.name())
    }

    /// From the position, or along the cast.
    fn distance_to(&self, collider: Collider, info: &ColliderInfo) -> Option<f32> {
        match self.cast {
            None => info.distance(self.position),
            Some(cast) if cast.skipped() == Some(collider) => None,
            Some(cast) => self.world.answer_cast(cast.on(collider)).1.map(|contact| contact.distance),
        }
    }

    /// How far a cast went, or how far a hit is from what answers it.
    fn distance(&self) -> Option<f32> {
        if self.cast.is_some() { self.story.contact.map(|contact| contact.distance) } else { self.story.distance }
    }

    fn in_level(&self, position: [f32; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| text::coordinate(self.world.origin()[axis], position[axis]))
    }

    /// From the working folder, so that an editor can follow it. A pack does not know where its configuration is.
    fn file(&self, line: ConfigLine) -> String {
        if !open::is_configuration(&self.args.pack) {
            return line.file.into();
        }
        self.args.pack.with_file_name(line.file).display().to_string()
    }

    fn location(&self, line: Option<ConfigLine>) -> String {
        line.map(|line| format!("{}:{}", self.file(line), line.line)).unwrap_or_default()
    }

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        facts(out, self.answer())?;
        writeln!(out)?;
        facts(out, self.site())?;
        if !self.story.samples.is_empty() {
            writeln!(out)?;
            let headings = [Left("SAMPLE FROM"), Left("SURFACE"), Right("DISTANCE"), Left("IN CONTACT")];
            text::table(out, headings, self.story.samples.iter().map(|sample| self.sample_row(sample)))?;
        }
        let sources = self.story.sources.iter().map(|step| {
            let surface = step.surface.map_or("-", |surface| self.surface(surface));
            let location = step.line.map(|_| format!(" ({})", self.location(step.line))).unwrap_or_default();
            [step.source.name().into(), surface.into(), format!("{}{location}", step.reason)]
        });
        writeln!(out)?;
        text::table(out, [Left("SOURCE"), Left("ANSWER"), Left("WHY")], sources)?;
        if !self.story.layers.is_empty() {
            let layers = self.story.layers.iter().map(|layer| {
                let surface = layer.surface.map_or("-", |surface| self.surface(surface));
                [layer.index.to_string(), format!("{:.3}", layer.weight), surface.into(), self.location(layer.line)]
            });
            writeln!(out)?;
            text::table(out, [Left("LAYER"), Right("WEIGHT"), Left("SURFACE"), Left("LINE")], layers)?;
        }
        if !self.story.effect_search.is_empty() {
            let steps = self.story.effect_search.iter().map(|step| {
                let from = match step.round {
                    1 => "the surface",
                    2 => "the fallback surface",
                    _ => "both fallbacks",
                };
                let entry = format!("{}: on.{}", self.surface(step.surface), self.world.impact_name(step.impact));
                let effect = self.effect(step.effect).unwrap_or(if step.found { "false" } else { "-" });
                [from.into(), entry, effect.into(), self.location(step.line)]
            });
            writeln!(out)?;
            text::table(out, [Left("SEARCH FROM"), Left("ENTRY"), Left("EFFECT"), Left("LINE")], steps)?;
        }
        self.variants_table(out)
    }

    fn sample_row(&self, sample: &SampleInfo) -> [String; 4] {
        let part = match (sample.answers, sample.in_contact) {
            (true, _) => "yes, and it answers",
            (false, true) => "yes",
            (false, false) => "no",
        };
        [
            rounded(self.in_level(sample.position)),
            sample.contact.map_or("-", |_| self.surface(sample.answer.surface)).into(),
            sample.contact.map_or("miss".into(), |contact| format!("{:.3}", contact.distance)),
            part.into(),
        ]
    }

    fn answer(&self) -> Vec<(&'static str, Option<String>)> {
        let story = &self.story;
        let answer = self.story.answer;
        let decided = story.sources.last();
        let line = decided.and_then(|step| step.line);
        let at = line.map(|_| format!(" at {}", self.location(line))).unwrap_or_default();
        let blend: Vec<_> =
            story.blend.iter().map(|(id, weight)| format!("{} {weight:.2}", self.surface(id))).collect();
        let impact = story.impact.map(|impact| {
            let name = self.world.impact_name(impact);
            if self.args.impact.is_some() { name.into() } else { format!("{name}, the fallback impact") }
        });
        let effect = self.effect(answer.effect).unwrap_or(match story.effect_search.last() {
            _ if answer.source == Source::Miss => "none: the cast meets nothing",
            _ if story.muffled => "none: the medium muffles the ground",
            _ if story.impact.is_none() => "none: the hit has no impact, and there is no fallback impact",
            None => "none: the surface is silent",
            Some(step) if step.found => "none: the search ends at `false`",
            Some(_) => "none: the search finds no entry",
        });
        let decals = format!("{}: {}", if answer.decals { "allowed" } else { "not allowed" }, story.decals_reason);
        let [friction, resistance] = [answer.friction, answer.rolling_resistance].map(decimal);
        vec![
            ("surface", Some(self.surface(answer.surface).into())),
            ("source", Some(format!("{}{at}", answer.source))),
            ("condition", self.condition()),
            ("shelter", self.shelter()),
            ("blend", (blend.len() > 1).then(|| blend.join(", "))),
            ("impact", impact),
            ("effect", Some(effect.into())),
            ("medium", self.medium()),
            ("decals", Some(decals)),
            ("friction", Some(format!("{friction}, and rolling resistance {resistance}"))),
        ]
    }

    fn site(&self) -> Vec<(&'static str, Option<String>)> {
        let story = &self.story;
        let [collider, target] = [story.answer.collider, story.target].map(|collider| self.collider(collider));
        let [collider_note, triangle_note] = match story.finding {
            Finding::Believed | Finding::TooFar | Finding::Searched => [None, Some(&story.finding_reason)],
            _ => [Some(&story.finding_reason), None],
        };
        let noted = |what: String, note: Option<&String>| note.map(|note| format!("{what}: {note}")).unwrap_or(what);
        vec![
            ("collider", Some(noted(collider.unwrap_or("none").into(), collider_note))),
            ("passed by", self.hidden_nearer().map(|name| format!("{name}: it is the nearest, but it is hidden"))),
            ("node", self.node().filter(|&node| Some(node) != target.or(collider)).map(String::from)),
            ("triangle", story.triangle.map(|number| noted(number.to_string(), triangle_note))),
            ("point", story.contact.map(|contact| rounded(self.in_level(contact.point)))),
            ("normal", story.contact.map(|contact| rounded(contact.normal.map(f64::from)))),
            ("side", story.contact.map(|contact| if contact.front { "front" } else { "back" }.into())),
            ("distance", self.distance().map(|distance| format!("{distance:.3}"))),
            ("material", story.material.map(String::from)),
            ("texture", story.texture.map(String::from)),
            ("uv", story.uv.map(|[u, v]| format!("{u:.4}, {v:.4}"))),
        ]
    }

    fn document(&self) -> Value {
        let story = &self.story;
        let answer = self.story.answer;
        let line = |line: Option<ConfigLine>| line.map(|line| json!({ "file": self.file(line), "line": line.line }));
        let surface = |surface: Option<SurfaceId>| surface.map(|surface| self.surface(surface));
        let sources = story.sources.iter().map(|step| {
            let source = step.source.name();
            let surface = surface(step.surface);
            json!({ "source": source, "surface": surface, "reason": step.reason, "at": line(step.line) })
        });
        let layers = story.layers.iter().map(|layer| {
            json!({
                "layer": layer.index,
                "weight": decimal(layer.weight),
                "surface": surface(layer.surface),
                "texture": layer.texture,
                "at": line(layer.line),
            })
        });
        let search = story.effect_search.iter().map(|step| {
            json!({
                "round": step.round,
                "surface": self.surface(step.surface),
                "impact": self.world.impact_name(step.impact),
                "found": step.found,
                "effect": self.effect(step.effect),
                "at": line(step.line),
            })
        });
        let samples = story.samples.iter().map(|sample| {
            json!({
                "position": self.in_level(sample.position),
                "surface": sample.contact.map(|_| self.surface(sample.answer.surface)),
                "distance": sample.contact.map(|contact| decimal(contact.distance)),
                "in_contact": sample.in_contact,
                "answers": sample.answers,
            })
        });
        let condition = story.condition.map(|id| {
            let amount = decimal(self.world.condition_amount(id));
            json!({ "name": self.world.condition_name(id), "amount": amount, "at": line(story.condition_line) })
        });
        let variants = |steps: &[VariantStep]| -> Value {
            let describe = |step: &VariantStep| {
                let variant = self.effect(Some(step.variant));
                json!({ "variant": variant, "failed": step.failed, "at": line(step.line) })
            };
            steps.iter().map(describe).collect()
        };
        Value::from_iter([
            ("surface", self.surface(answer.surface).into()),
            ("source", answer.source.name().into()),
            ("effect", self.effect(answer.effect).into()),
            ("decals", answer.decals.into()),
            ("friction", decimal(answer.friction).into()),
            ("rolling_resistance", decimal(answer.rolling_resistance).into()),
            ("blend", story.blend.iter().map(|(id, weight)| (self.surface(id), decimal(weight))).collect()),
            ("decided_at", line(story.sources.last().and_then(|step| step.line)).into()),
            ("collider", self.collider(answer.collider).into()),
            ("target", self.collider(story.target).into()),
            ("node", self.node().into()),
            ("hidden_nearer", self.hidden_nearer().into()),
            ("finding", story.finding.name().into()),
            ("finding_reason", story.finding_reason.as_str().into()),
            ("triangle", story.triangle.into()),
            ("point", story.contact.map(|contact| self.in_level(contact.point)).into()),
            ("normal", story.contact.map(|contact| contact.normal.map(|part| decimal(part + 0.0))).into()),
            ("front", story.contact.map(|contact| contact.front).into()),
            ("distance", self.distance().map(decimal).into()),
            ("samples", samples.collect()),
            ("material", story.material.into()),
            ("texture", story.texture.into()),
            ("uv", story.uv.map(|uv| uv.map(decimal)).into()),
            ("sources", sources.collect()),
            ("layers", layers.collect()),
            ("condition", condition.into()),
            ("sheltered", story.sheltered.into()),
            ("roof", self.collider(story.roof).into()),
            ("medium", surface(answer.medium).into()),
            ("depth", decimal(answer.depth).into()),
            ("medium_effect", self.effect(answer.medium_effect).into()),
            ("medium_reason", story.medium_reason.as_str().into()),
            ("medium_at", line(story.medium_line).into()),
            ("muffled", story.muffled.into()),
            ("variants", variants(&story.variants)),
            ("medium_variants", variants(&story.medium_variants)),
            ("impact", story.impact.map(|impact| self.world.impact_name(impact)).into()),
            ("effect_search", search.collect()),
            ("decals_reason", Value::from(story.decals_reason.as_str())),
        ])
    }
}

/// To three places, and with no sign on a zero.
fn rounded(vector: [f64; 3]) -> String {
    vector.map(|part| format!("{:.3}", (part * 1000.0).round() / 1000.0 + 0.0)).join(", ")
}

/// Writes those that have a value.
fn facts(out: &mut dyn Write, facts: Vec<(&str, Option<String>)>) -> io::Result<()> {
    let mut known = facts.into_iter().filter_map(|(title, value)| Some((title, value?)));
    known.try_for_each(|(title, value)| writeln!(out, "{title:<11}{}", printable(&value)))
}
