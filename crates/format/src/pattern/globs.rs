//! An index of the patterns that have wildcards, so that a name is tried against only a few of them.
//!
//! Each is filed under one clue: a run of its plain characters, which a name must have to match it. Of its clues it takes
//! the one that the fewest other patterns share.

use rustc_hash::FxHashMap;

use crate::sorting::sort_by_key;

/// The most characters in a clue.
const LONGEST: usize = 8;

/// A run's length and the low byte of each of its characters. Runs that differ only above that cost a try in vain.
type Clue = (usize, u64);

pub(super) struct Glob {
    /// Its place in the whole list of patterns.
    pub index: usize,
    pub chars: Vec<char>,
}

#[derive(Default)]
pub(super) struct Globs {
    all: Vec<Glob>,
    /// Indices into `all`. Those of nothing but wildcards are under the empty clue.
    by_clue: FxHashMap<Clue, Vec<usize>>,
    /// The distinct lengths of those clues.
    lengths: Vec<usize>,
}

impl Globs {
    pub fn new(all: Vec<Glob>) -> Self {
        let mut uses: FxHashMap<Clue, usize> = FxHashMap::default();
        all.iter().flat_map(|glob| clues(&glob.chars)).for_each(|clue| *uses.entry(clue).or_default() += 1);
        let mut by_clue: FxHashMap<Clue, Vec<usize>> = FxHashMap::default();
        for (at, glob) in all.iter().enumerate() {
            let rarest = clues(&glob.chars).min_by_key(|clue| (uses[clue], LONGEST - clue.0));
            by_clue.entry(rarest.unwrap_or_default()).or_default().push(at);
        }
        let lengths = (0..=LONGEST).filter(|&length| by_clue.keys().any(|clue| clue.0 == length)).collect();
        Self { all, by_clue, lengths }
    }

    /// The `index` of each that matches a name.
    pub fn matching(&self, name: &[char]) -> impl Iterator<Item = usize> {
        let runs = self.lengths.iter().flat_map(|&length| {
            let starts = if length == 0 { 1 } else { (name.len() + 1).saturating_sub(length) };
            (0..starts).map(move |start| clue(&name[start..start + length]))
        });
        let mut lists: Vec<&Vec<usize>> = runs.filter_map(|run| self.by_clue.get(&run)).collect();
        sort_by_key(&mut lists, |list| list[0]);
        lists.dedup_by_key(|list| list[0]);
        let globs = lists.into_iter().flatten().map(|&at| &self.all[at]);
        globs.filter(|glob| fits(&glob.chars, name)).map(|glob| glob.index)
    }
}

fn clue(run: &[char]) -> Clue {
    (run.len(), run.iter().fold(0, |bytes, &c| bytes << 8 | u64::from(c as u8)))
}

fn clues(pattern: &[char]) -> impl Iterator<Item = Clue> {
    let runs = pattern.split(|c| matches!(c, '*' | '?'));
    runs.flat_map(|run| run.windows(run.len().clamp(1, LONGEST))).map(clue)
}

/// Only the last `*` is ever retried, so the time is at worst the product of the two lengths.
fn fits(pattern: &[char], name: &[char]) -> bool {
    let mut p = 0;
    let mut n = 0;
    let mut retry = None;
    while n < name.len() {
        match (pattern.get(p), retry) {
            (Some('*'), _) => (p, retry) = (p + 1, Some((p + 1, n))),
            (Some(&c), _) if c == '?' || c == name[n] => (p, n) = (p + 1, n + 1),
            (_, Some((after, from))) => (p, n, retry) = (after, from + 1, Some((after, from + 1))),
            (_, None) => return false,
        }
    }
    pattern[p..].iter().all(|&c| c == '*')
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every word of up to `longest` of these letters.
    fn words(letters: &[char], longest: u32) -> Vec<Vec<char>> {
        let base = letters.len();
        let word = |length: u32, number: usize| (0..length).map(|at| letters[number / base.pow(at) % base]).collect();
        (0..=longest).flat_map(|length| (0..base.pow(length)).map(move |number| word(length, number))).collect()
    }

    #[test]
    fn the_index_finds_just_the_patterns_that_trying_them_all_does() {
        // The low byte of `š` is that of `a`.
        let mut patterns = words(&['a', 'š', '*', '?'], 4);
        patterns.extend(words(&['a', 'š'], 2).iter().map(|end| [&['*'], &['a'; 7][..], end].concat()));
        let globs = Globs::new(patterns.iter().cloned().zip(0..).map(|(chars, index)| Glob { index, chars }).collect());
        for name in words(&['a', 'š'], 10) {
            let mut found: Vec<usize> = globs.matching(&name).collect();
            found.sort_unstable();
            assert!(found.into_iter().eq((0..patterns.len()).filter(|&at| fits(&patterns[at], &name))), "{name:?}");
        }
    }
}
