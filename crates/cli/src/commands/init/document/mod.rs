//! Writes the configuration: the level first, then what is left to do, then the library.

mod terrains;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::census::Census;
use super::claims::{Claims, Item, Palette, literal};
use super::library::{self, SURFACES, Surface, UNKNOWN};
use super::placing::{self, Placing};
use super::swatches::color_name;
use crate::text::{self, printable};

const IMPACTS: [&str; 3] = ["footstep", "tyre", "bullet"];
/// Comments line up after entries of up to this width.
const MAX_ENTRY: usize = 72;
const MAX_OBJECTS: usize = 40;

const HEAD: &str = "\
# Written by `underfoot init`, and yours to edit. Every surface in it is a guess from a name, so read it through.
# Percentages are shares of the scenes' whole area. `underfoot check` on this file tells what still has no surface,
# and `underfoot map` shows where.

[fallback]
surface = \"unknown\"
impact = \"footstep\"
";

const EFFECTS: &str = "
[impact.footstep]
[impact.tyre]
[impact.bullet]

# What the surfaces' own effects start from. Sounds and decals are names for your engine: underfoot opens none of them.
[effect.footstep]
volume = [0.8, 1.0]
pitch = [0.95, 1.05]

[effect.tyre]
volume = 0.7

[effect.bullet]
pitch = [0.9, 1.1]
decal = \"decals/bullet_hole\"
";

/// The name and the colour of a surface that is made for a swatch.
type StandIn = (String, Option<[u8; 3]>);

struct Document<'a> {
    census: &'a Census,
    claims: &'a Claims,
    total: f64,
    text: String,
}

/// With `swatch_surfaces`, each swatch that has no surface gets one of its own colour.
pub(super) fn write(
    census: &Census,
    claims: &Claims,
    placing: Placing,
    units_per_metre: f64,
    swatch_surfaces: bool,
) -> String {
    let mut document = Document { census, claims, total: census.total_area(), text: HEAD.into() };
    if units_per_metre != 1.0 {
        document.line(&format!("\n[world]\nunits_per_metre = {units_per_metre}"));
    }
    document.scenes(placing, units_per_metre);
    document.terrains(units_per_metre);
    let in_use = document.surfaces_in_use();
    let (used, spare): (Vec<_>, Vec<_>) = SURFACES.iter().partition(|surface| in_use.contains(surface.name));
    if !used.is_empty() || !claims.tags.is_empty() {
        document.heading("Surfaces that were recognised");
    }
    used.into_iter().for_each(|surface| document.surface(surface));
    document.surfaces_of_tags();
    document.palettes(swatch_surfaces);
    document.leftovers();
    document.other_tags();
    document.heading("The rest of the library. Its numbers are plausible, not measured. Delete what you do not need");
    document.line(&format!("\n[surface.{UNKNOWN}]"));
    document.tags(UNKNOWN);
    document.line("friction = 0.8");
    document.effects(UNKNOWN, &IMPACTS);
    spare.into_iter().for_each(|surface| document.surface(surface));
    document.heading("Impacts and effects");
    document.text + EFFECTS
}

/// A TOML string, which is also safe inside a comment.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if printable(c.encode_utf8(&mut [0; 4])).len() > c.len_utf8() => format!("\\u{:04X}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn hex([r, g, b]: [u8; 3]) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

impl Document<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn heading(&mut self, title: &str) {
        let rule = "-".repeat(118);
        self.line(&format!("\n# {rule}\n# {title}\n# {rule}"));
    }

    /// Entries, each with a comment.
    fn rows(&mut self, rows: Vec<(String, String)>) {
        let width = rows.iter().map(|row| row.0.width()).filter(|&width| width <= MAX_ENTRY).max().unwrap_or(0);
        for (entry, comment) in rows {
            let padding = " ".repeat(width.saturating_sub(entry.width()));
            self.line(&format!("{entry}{padding}  # {}", printable(&comment)));
        }
    }

    fn share(&self, area: f64) -> String {
        let percent = if area > 0.0 { 100.0 * area / self.total } else { 0.0 };
        match percent {
            0.1.. => format!("{percent:4.1}%"),
            0.001.. => format!("{percent:.3}%"),
            _ => "<0.001%".into(),
        }
    }

    fn scenes(&mut self, placing: Placing, units_per_metre: f64) {
        let scenes = &self.census.scenes;
        if scenes.is_empty() {
            return;
        }
        self.heading("Scenes");
        self.text += match placing {
            Placing::AsExported => "",
            Placing::Apart => {
                "# These are laid out side by side, as a kit of props, so that a map shows each. If your game spawns them, put\n\
                 # `template = true` in place of each `position`. If they are the parts of one level, delete the positions.\n"
            }
            Placing::Templates => "# A template answers by name and can be spawned, but no search or map finds it.\n",
        };
        let positions = placing::side_by_side(scenes, units_per_metre);
        for ((scene, prefix), [x, z]) in scenes.iter().zip(placing::prefixes(scenes)).zip(positions) {
            self.line("\n[[scene]]");
            let size = scene.bounds.map(|[low, high]| high - low);
            let size = size.map(|size| format!(", {:.1} by {:.1} and {:.1} high", size.x, size.z, size.y));
            let facts = text::counted(scene.colliders, "collider") + &size.unwrap_or_default();
            self.rows(vec![(format!("file = {}", quoted(&scene.file)), facts)]);
            if let Some(conventions) = scene.conventions {
                self.line(&format!(
                    "conventions = \"{conventions}\"  # it has names that this engine's importer acts on"
                ));
            }
            if let Some(prefix) = prefix {
                self.line(&format!("prefix = {}  # another scene has colliders of the same names", quoted(&prefix)));
            }
            match placing {
                Placing::AsExported => {}
                Placing::Apart => self.line(&format!("position = [{x:?}, 0.0, {z:?}]")),
                Placing::Templates => self.line("template = true"),
            }
        }
        if !self.census.lower_details.is_empty() {
            let patterns: Vec<_> = self.census.lower_details.iter().map(|pattern| quoted(pattern)).collect();
            self.line("\n# Lower levels of detail lie over the full one.");
            self.line(&format!("[[object]]\nname = [{}]\nignore = true", patterns.join(", ")));
        }
        self.collisions();
    }

    fn collisions(&mut self) {
        let collisions = &self.census.collisions;
        if !collisions.is_empty() {
            self.line("\n# By their names these are collision meshes, so the nearest drawn mesh answers for each.");
        }
        let mut unpaired = Vec::new();
        for (name, target) in collisions {
            let name = quoted(&literal(name));
            match target {
                Some(target) => {
                    self.line(&format!("[[object]]\nname = {name}\nsurfaces_from = {}", quoted(&literal(target))))
                }
                None => unpaired.push(name),
            }
        }
        if !unpaired.is_empty() {
            self.line(&format!("[[object]]\nname = [{}]\nsurfaces_from = \"*\"", unpaired.join(", ")));
        }
    }

    fn surfaces_in_use(&self) -> FxHashSet<&'static str> {
        let Claims { materials, textures, palettes, tags, .. } = self.claims;
        let swatches = palettes.iter().flat_map(|palette| &palette.swatches).map(|proposal| proposal.surface);
        let tagged = SURFACES.iter().map(|surface| surface.name);
        let tagged = tagged.filter(|&name| tags.contains_key(name) || self.census.tags.contains(name));
        let layers = self.census.terrains.iter().flat_map(|terrain| &terrain.layers);
        let painted = layers.map(|layer| library::find(&layer.surface).map(|surface| surface.name));
        let named = materials.iter().chain(textures).map(|item| item.surface);
        named.chain(swatches).chain(painted).flatten().chain(tagged).collect()
    }

    fn surface(&mut self, surface: &Surface) {
        let Surface { name, parent, friction, rolling_resistance, color, soft, .. } = *surface;
        self.line(&format!("\n[surface.{name}]"));
        for (key, items) in [("materials", &self.claims.materials), ("textures", &self.claims.textures)] {
            let own = items.iter().filter(|item| item.surface == Some(name));
            let rows: Vec<_> = own.map(|item| (format!("  {},", quoted(&item.pattern)), self.facts(item))).collect();
            if !rows.is_empty() {
                self.line(&format!("{key} = ["));
                self.rows(rows);
                self.line("]");
            }
        }
        self.tags(name);
        if let Some(parent) = parent {
            self.line(&format!("parent = \"{parent}\""));
        }
        self.line(&format!(
            "friction = {friction:?}\nrolling_resistance = {rolling_resistance:?}\ncolor = \"{color}\""
        ));
        if soft != parent.and_then(library::find).is_none_or(|parent| parent.soft) {
            self.line(&format!("footprints = {soft}"));
        }
        self.effects(name, if parent.is_some() { &IMPACTS[..1] } else { &IMPACTS });
    }

    fn effects(&mut self, surface: &str, impacts: &[&str]) {
        for impact in impacts {
            let unmarked = if surface == "water" && *impact == "bullet" { ", decal = false" } else { "" };
            let sound = format!("sfx/{surface}_{impact}.ogg");
            self.line(&format!("on.{impact} = {{ parent = \"{impact}\", sounds = [\"{sound}\"]{unmarked} }}"));
        }
    }

    fn tags(&mut self, surface: &str) {
        let tags: Vec<_> = self.claims.tags.get(surface).into_iter().flatten().map(|tag| quoted(tag)).collect();
        if !tags.is_empty() {
            self.line(&format!("tags = [{}]", tags.join(", ")));
        }
    }

    fn surfaces_of_tags(&mut self) {
        for name in self.claims.tags.keys().filter(|name| *name != UNKNOWN && library::find(name).is_none()) {
            let key = if name.is_ascii() { name.clone() } else { quoted(name) };
            self.line("\n# A `surface` property in the scenes asks for this one. Give it a better parent.");
            self.line(&format!("[surface.{key}]\nparent = \"{UNKNOWN}\""));
            self.tags(name);
        }
    }

    fn facts(&self, item: &Item) -> String {
        let clause = |word: &str, name: &str| if name.is_empty() { String::new() } else { format!("  {word} {name}") };
        let object = if item.object == item.partner { "" } else { &item.object };
        self.share(item.area) + &clause("on", object) + &clause("with", &item.partner)
    }

    fn palettes(&mut self, swatch_surfaces: bool) {
        if self.claims.palettes.is_empty() {
            return;
        }
        self.heading("Palettes: textures whose swatches stand for different materials");
        self.line(
            "# A colour does not tell what a thing is made of. For each swatch that matters, put a surface in place of",
        );
        self.line("# `unknown` and remove the `#`. A region comes before the material's name.");
        if !swatch_surfaces {
            self.line("# To see where each lies, map what `underfoot init --swatch-surfaces` writes.");
        }
        let mut made = Vec::new();
        for palette in &self.claims.palettes {
            self.palette(palette, swatch_surfaces.then_some(&mut made));
        }
        if !made.is_empty() {
            self.line(
                "\n# Stand-ins, so that a map shows the swatches apart. `underfoot check` counts them as answers.",
            );
        }
        for (name, color) in made {
            let color = color.map(|color| format!("\ncolor = \"{}\"", hex(color))).unwrap_or_default();
            self.line(&format!("[surface.{name}]\nparent = \"{UNKNOWN}\"{color}\n"));
        }
        self.text.truncate(self.text.trim_end().len() + 1);
    }

    fn palette(&mut self, palette: &Palette, mut made: Option<&mut Vec<StandIn>>) {
        self.line("");
        if palette.swatches.iter().all(|proposal| proposal.swatch.color.is_none()) {
            self.line("# The image could not be read, so these regions are a guess from where the UVs cluster.");
        }
        if palette.unfit {
            self.line(
                "# Left out for now: it would also reach a mesh that has no UVs, or another texture of this name.",
            );
        }
        let off = if palette.unfit { "# " } else { "" };
        self.line(&format!("{off}[[atlas]]"));
        self.rows(vec![(format!("{off}texture = {}", quoted(&palette.pattern)), self.share(palette.area))]);
        self.line(&format!("{off}regions = ["));
        let mut rows = Vec::new();
        for proposal in &palette.swatches {
            let swatch = &proposal.swatch;
            let needs_stand_in = proposal.surface.is_none() && !palette.unfit;
            let stand_ins = if needs_stand_in { made.as_mut() } else { None };
            let stand_in = stand_ins.map(|made| {
                // A surface that is made for a tag has no `-` in its name.
                let name = format!("swatch-{}", made.len() + 1);
                made.push((name.clone(), swatch.color));
                name
            });
            let surface = proposal.surface.map(String::from).or(stand_in);
            let start = if palette.unfit {
                "#   "
            } else if surface.is_some() {
                "  "
            } else {
                "  # "
            };
            let uv = swatch.uv.map(|edge| format!("{:?}", (edge * 1e5).round() / 1e5)).join(", ");
            let color = swatch.color.map(|color| format!("  {} {}", hex(color), color_name(color))).unwrap_or_default();
            let mut comment = self.share(swatch.area) + &color;
            if !proposal.objects.is_empty() {
                comment += &format!("  on {}", proposal.objects.join(", "));
            }
            if proposal.surface.is_some() {
                comment += " (guessed from the objects' names)";
            }
            rows.push((
                format!("{start}{{ surface = \"{}\", uv = [{uv}] }},", surface.as_deref().unwrap_or(UNKNOWN)),
                comment,
            ));
        }
        self.rows(rows);
        self.line(&format!("{off}]"));
    }

    fn leftovers(&mut self) {
        let Claims { materials, textures, objects, palettes, .. } = self.claims;
        let listed: FxHashSet<_> = palettes.iter().map(|palette| &palette.pattern).collect();
        let lists = [("materials", materials), ("textures", textures)];
        let unclaimed = |key: &str, items: &[Item], open: bool| -> Vec<(String, String)> {
            let chosen = items.iter().filter(|item| item.surface.is_none() && (item.open_area > 0.0) == open);
            let chosen = chosen.filter(|item| key != "textures" || !listed.contains(&item.pattern));
            chosen.map(|item| (format!("#   {},", quoted(&item.pattern)), self.facts(item))).collect()
        };
        let [open, covered] = [true, false].map(|open| lists.map(|(key, items)| (key, unclaimed(key, items, open))));
        if open.iter().any(|list| !list.1.is_empty()) || !objects.is_empty() {
            self.heading(
                "To fill in: move each name to the surface that it is made of. A material or its texture is enough",
            );
        }
        self.commented_lists(open);
        if !objects.is_empty() {
            self.line("\n# Objects that their materials leave without a surface. An entry overrules all materials in and under one.");
        }
        for item in objects.iter().take(MAX_OBJECTS) {
            self.line("# [[object]]");
            self.rows(vec![(format!("# name = {}", quoted(&item.pattern)), self.share(item.area))]);
            self.line(&format!("# surface = \"{}\"", item.surface.unwrap_or(UNKNOWN)));
        }
        if objects.len() > MAX_OBJECTS {
            self.line(&format!("# And {} smaller ones.", text::count(objects.len() - MAX_OBJECTS)));
        }
        if covered.iter().any(|list| !list.1.is_empty()) {
            self.heading("Not recognised, but a tag, a texture or a material gives them a surface already");
        }
        self.commented_lists(covered);
    }

    fn other_tags(&mut self) {
        let tags = self.census.other_tags.iter();
        let rows: Vec<_> = tags.map(|(tag, node)| (format!("#   {},", quoted(tag)), format!("on {node}"))).collect();
        if !rows.is_empty() {
            self.heading("The engine's other groups, tags and physics materials: move any that tells a surface to it");
        }
        self.commented_lists([("tags", rows)]);
    }

    fn commented_lists<const N: usize>(&mut self, lists: [(&str, Vec<(String, String)>); N]) {
        for (key, rows) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            self.line(&format!("\n# {key} = ["));
            self.rows(rows);
            self.line("# ]");
        }
    }
}
