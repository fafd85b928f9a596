//! Lays out the picture that `map` writes: a title, the map between its axes, and the legend.

use std::fs::File;
use std::io::BufReader;

use super::canvas::{self, Canvas, Pen, Typeface};
use super::colors::{FALLBACK, Rgb, VOID};
use super::legend::{Entry, Legend, percent};
use super::relief::lit;
use super::samples::SampledMap;

/// The text chunk by which a map is known.
const MARK: [&str; 2] = ["Software", "underfoot map"];

const PAPER: Rgb = [255, 255, 255];
const RULE: Rgb = [176, 181, 190];
const INK: Rgb = [28, 32, 39];
const FAINT: Rgb = [98, 105, 117];

// Lengths are in points, which are pixels beside a map of 1000.
const MARGIN: f32 = 24.0;
const HEADER: f32 = 84.0;
const FOOTER: f32 = 64.0;
/// The least and the most room for a label in the legend, and what its swatch and its share take.
const LABEL: [f32; 2] = [90.0, 260.0];
const BESIDE_LABEL: f32 = 96.0;
const LEGEND_TYPE: f32 = 16.0;
const ROW: f32 = 25.0;
const STRIPES: f32 = 9.0;
const TICK: f32 = 5.0;
/// The sheet grows to hold this many rows of the legend. Those that do not fit are summed.
const MIN_ROWS: usize = 32;

pub(crate) fn is_map(file: File) -> bool {
    let Ok(reader) = png::Decoder::new(BufReader::new(file)).read_info() else { return false };
    reader.info().uncompressed_latin1_text.iter().any(|chunk| [&chunk.keyword, &chunk.text] == MARK)
}

pub(crate) struct Sheet<'a> {
    pub title: &'a str,
    pub caption: &'a str,
    pub sampled: &'a SampledMap,
    pub legend: &'a Legend,
    /// The world's.
    pub origin: [f64; 3],
}

impl Sheet<'_> {
    pub fn to_png(&self) -> Vec<u8> {
        let grid = &self.sampled.grid;
        let sides = [grid.width, grid.height].map(|samples| (samples / grid.supersampling) as f32);
        let face = Typeface::new();
        let point = (sides[0].max(sides[1]) / 1000.0).max(0.9);
        let pen = |size: f32, color: Rgb| Pen { size: size * point, color };
        let small = pen(14.0, FAINT);

        let corner = grid.corner_from(self.origin);
        let ticks = [0, 1].map(|i| ticks(corner[i], grid.step[i] * grid.supersampling as f64, sides[i], 80.0 * point));
        let widest = ticks[1].iter().map(|(_, label)| face.width(label, small)).fold(0.0, f32::max);
        let [left, top] = [(MARGIN + 30.0) * point + widest, HEADER * point].map(f32::round);
        let legend_left = left + sides[0] + 32.0 * point;
        let rows = self.legend.entries.len().min(MIN_ROWS.max((sides[1] / (ROW * point)) as usize));
        let label = |entry: &Entry| face.width(&format!("{}    {}", entry.label, entry.detail), pen(LEGEND_TYPE, INK));
        let room = self.legend.entries[..rows].iter().map(label).fold(LABEL[0] * point, f32::max).min(LABEL[1] * point);
        let heading = face.width(self.title, pen(25.0, INK)).max(face.width(self.caption, pen(16.0, FAINT)));
        let width =
            (legend_left + room + BESIDE_LABEL * point).max(left + heading.min(900.0 * point) + 2.0) + MARGIN * point;
        let height = top + (sides[1] + FOOTER * point).max((rows as f32 * ROW + MARGIN) * point);
        let mut page = Page { canvas: Canvas::new(width as usize, height as usize, PAPER), face, point };

        for (text, pen, y) in [(self.title, pen(25.0, INK), 32.0), (self.caption, pen(16.0, FAINT), 60.0)] {
            page.write(&page.face.fit(text, pen, width - left - MARGIN * point), pen, [left, y * point], 0.0);
        }
        page.canvas.fill([left - 1.0, top - 1.0], sides.map(|side| side + 2.0), |_, _| RULE);
        page.canvas.fill([left, top], sides, |x, y| self.pixel(x, y, point));
        page.axes([left, top], sides, &ticks, grid.axis_names());
        page.legend(&self.legend.entries, rows, [legend_left, top], room);
        let Canvas { width, height, pixels } = page.canvas;
        canvas::png([width, height], png::ColorType::Rgb, pixels.as_flattened(), &[MARK])
    }

    /// The mean of a pixel's samples.
    fn pixel(&self, x: usize, y: usize, point: f32) -> Rgb {
        let SampledMap { grid, samples, light, .. } = self.sampled;
        let supersampling = grid.supersampling;
        let mut sum = [0; 3];
        for row in y * supersampling..(y + 1) * supersampling {
            for column in x * supersampling..(x + 1) * supersampling {
                let at = row * grid.width + column;
                let entry =
                    samples[at].checked_sub(1).map(|cell| &self.legend.entries[self.legend.of_cell[cell as usize]]);
                let color = entry.map_or(VOID, |entry| paint(entry, column + row, point * supersampling as f32));
                let color = lit(color, light[at]);
                sum = [0, 1, 2].map(|i| sum[i] + usize::from(color[i]));
            }
        }
        sum.map(|sum| (sum / (supersampling * supersampling)) as u8)
    }
}

/// An entry's colour on a diagonal.
fn paint(entry: &Entry, diagonal: usize, point: f32) -> Rgb {
    let period = (STRIPES * point) as usize;
    entry.color.unwrap_or_else(|| FALLBACK[usize::from(diagonal % period < period / 3)])
}

/// Round coordinates along a side that starts at `start`, at least `apart` pixels apart: each one's pixel and label.
fn ticks(start: f64, per_pixel: f64, pixels: f32, apart: f32) -> Vec<(f32, String)> {
    let least = per_pixel.abs() * f64::from(apart);
    let power = 10_f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least).unwrap_or(power * 10.0);
    let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 9.0) as usize;
    let first = (start.min(start + per_pixel * f64::from(pixels)) / step - 1e-9).ceil();
    let values = (0..=(pixels / apart) as u32).map(|index| (first + f64::from(index)) * step);
    let placed =
        values.map(|value| (((value - start) / per_pixel) as f32, format!("{value:.decimals$}").replace('-', "−")));
    placed.filter(|(at, _)| (-0.5..=pixels + 0.5).contains(at)).collect()
}

struct Page {
    canvas: Canvas,
    face: Typeface,
    /// Pixels in a point.
    point: f32,
}

impl Page {
    /// `anchor` is the part of the text that is at `x`: 0 for its start, and 1 for its end.
    fn write(&mut self, text: &str, pen: Pen, [x, y]: [f32; 2], anchor: f32) {
        self.canvas.write(&self.face, text, pen, [x - self.face.width(text, pen) * anchor, y]);
    }

    fn axes(&mut self, [left, top]: [f32; 2], sides: [f32; 2], ticks: &[Vec<(f32, String)>; 2], names: [&str; 2]) {
        let point = self.point;
        let bottom = top + sides[1];
        let pen = Pen { size: 14.0 * point, color: FAINT };
        let tick = (TICK * point).round();
        for (at, label) in &ticks[0] {
            self.canvas.fill([left + at - 0.5, bottom], [1.0, tick], |_, _| FAINT);
            self.write(label, pen, [left + at, bottom + 17.0 * point], 0.5);
        }
        for (at, label) in &ticks[1] {
            self.canvas.fill([left - tick, top + at - 0.5], [tick, 1.0], |_, _| FAINT);
            self.write(label, pen, [left - 10.0 * point, top + at], 1.0);
        }
        let pen = Pen { size: 17.0 * point, color: INK };
        self.write(names[0], pen, [left + sides[0] / 2.0, bottom + 39.0 * point], 0.5);
        self.write(names[1], pen, [MARGIN * point, top + sides[1] / 2.0], 0.0);
    }

    fn legend(&mut self, entries: &[Entry], rows: usize, [left, top]: [f32; 2], room: f32) {
        let point = self.point;
        let [strong, faint] = [INK, FAINT].map(|color| Pen { size: LEGEND_TYPE * point, color });
        let (listed, rest) = entries.split_at(if rows < entries.len() { rows - 1 } else { rows });
        let start = left + 32.0 * point;
        let right = left + room + BESIDE_LABEL * point;
        let middle = |row: usize| top + (row as f32 * ROW + 8.0) * point;
        for (row, entry) in listed.iter().enumerate() {
            let y = middle(row);
            let sides = [22.0 * point, 16.0 * point].map(f32::round);
            let corner = [left, y - sides[1] / 2.0].map(f32::round);
            self.canvas.fill(corner.map(|at| at - 1.0), sides.map(|side| side + 2.0), |_, _| RULE);
            self.canvas.fill(corner, sides, |x, y| paint(entry, x + y, point));
            let label = self.face.fit(&entry.label, strong, room);
            let used = self.face.width(&label, strong) + 8.0 * point;
            self.write(&label, strong, [start, y], 0.0);
            self.write(&self.face.fit(&entry.detail, faint, room - used), faint, [start + used, y], 0.0);
            self.write(&percent(entry.share), faint, [right, y], 1.0);
        }
        if !rest.is_empty() {
            let y = middle(listed.len());
            self.write(&format!("{} more", rest.len()), faint, [start, y], 0.0);
            self.write(&percent(rest.iter().map(|entry| entry.share).sum()), faint, [right, y], 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_follow_an_axis_in_either_direction() {
        let found = |start, per_pixel| format!("{:?}", ticks(start, per_pixel, 200.0, 80.0));
        assert_eq!(found(-60.0, 0.5), r#"[(20.0, "−50"), (120.0, "0")]"#);
        assert_eq!(found(100_000.25, -0.001), r#"[(150.0, "100000.1"), (50.0, "100000.2")]"#);
    }
}
