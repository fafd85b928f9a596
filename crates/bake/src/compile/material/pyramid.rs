//! Tells whether a rectangle of a mask is all one layer, in a time that does not grow with the rectangle.

/// Stands for several layers, as it does in the bands that the texels come from.
const MIXED: u8 = underfoot_format::alphamap::MARKED;

/// How many levels a query may go down from the one where its rectangle spans two cells. So a border counts as inside
/// a rectangle if it comes within about 1/32 of the rectangle's size.
const DEPTH: usize = 6;

/// Each level halves the one before. A cell holds the sole layer of all its texels, or [`MIXED`].
pub(super) struct Pyramid {
    /// Each level's width and cells.
    levels: Vec<(usize, Vec<u8>)>,
}

impl Pyramid {
    /// `sole` has each texel's sole layer, in rows of `width`.
    pub fn new(width: usize, sole: Vec<u8>) -> Self {
        let halve = |(width, cells): &(usize, Vec<u8>)| {
            let rows = cells.chunks(2 * width).flat_map(|rows| {
                let upper = &rows[..*width];
                let lower = &rows[rows.len() - width..];
                let merge = |(a, b): (&[u8], &[u8])| if a == b && a[0] == a[a.len() - 1] { a[0] } else { MIXED };
                upper.chunks(2).zip(lower.chunks(2)).map(merge)
            });
            (cells.len() > 1).then(|| (width.div_ceil(2), rows.collect()))
        };
        Self { levels: std::iter::successors(Some((width, sole)), halve).collect() }
    }

    /// The layer of every texel from `low` to `high`, both included, if they surely have the same one and no other.
    pub fn sole(&self, low: [usize; 2], high: [usize; 2]) -> Option<u8> {
        let (width, texels) = &self.levels[0];
        let layer = texels.get(low[1] * width + low[0]).copied().filter(|&layer| layer != MIXED)?;
        let extent = (high[0] - low[0]).max(high[1] - low[1]);
        let level = ((usize::BITS - extent.leading_zeros()) as usize).min(self.levels.len() - 1);
        self.is_all(layer, level, DEPTH, low, high).then_some(layer)
    }

    fn is_all(&self, layer: u8, level: usize, depth: usize, low: [usize; 2], high: [usize; 2]) -> bool {
        let (width, cells) = &self.levels[level];
        let is_clear = |cell: [usize; 2]| match cells.get(cell[1] * width + cell[0]) {
            Some(&MIXED) if level > 0 && depth > 0 => {
                let from = [0, 1].map(|i| low[i].max(cell[i] << level));
                let to = [0, 1].map(|i| high[i].min(((cell[i] + 1) << level) - 1));
                self.is_all(layer, level - 1, depth - 1, from, to)
            }
            found => found == Some(&layer),
        };
        (low[1] >> level..=high[1] >> level).all(|y| (low[0] >> level..=high[0] >> level).all(|x| is_clear([x, y])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rectangle_of_a_small_mask_agrees_with_a_scan() {
        let (width, height) = (19, 11);
        let texel = |x: usize, y: usize| if (x, y) == (4, 7) { MIXED } else { u8::from(x + y > 17) + u8::from(x > 15) };
        let pyramid = Pyramid::new(width, (0..width * height).map(|at| texel(at % width, at / width)).collect());
        let spans = |count: usize| (0..count).flat_map(move |low| (low..count).map(move |high| (low, high)));
        for ((left, right), (top, bottom)) in spans(width).flat_map(|xs| spans(height).map(move |ys| (xs, ys))) {
            let first = texel(left, top);
            let sole = first != MIXED && (top..=bottom).all(|y| (left..=right).all(|x| texel(x, y) == first));
            assert_eq!(pyramid.sole([left, top], [right, bottom]), sole.then_some(first));
        }
    }
}
