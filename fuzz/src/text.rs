//! Mutations that keep TOML, JSON, CSV and OBJ well-formed often enough to get past their parsers.

use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;

use crate::Dice;

const NUMBERS: &str = "0 1 2 3 4 5 6 8 12 -1 -0.0 0.5 0.999999 90 254 255 256 5120 5121 5122 5123 5125 5126 65536 1e-45 \
    1e-38 1e-20 1e-7 1e-320 1e5 1e9 -1e9 1e19 1e30 3.4e38 -3.4e38 1e39 1e308 nan inf 2147483648 4294967295 4294967296 \
    9223372036854775807 18446744073709551615";

fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut at = 0;
    let ranges = text.chunk_by(|&a, &b| belongs(a) == belongs(b)).map(|run| {
        at += run.len();
        at - run.len()..at
    });
    ranges.filter(|run| belongs(text[run.start])).collect()
}

/// libFuzzer's own mutations, on a vector that may grow a little.
pub fn mutate_bytes(bytes: &mut Vec<u8>) {
    let length = bytes.len();
    bytes.resize(length + 64, 0);
    let length = fuzzer_mutate(bytes, length, length + 64);
    bytes.truncate(length);
}

/// Replaces a number, a word or a line, or else mutates bytes. New words and lines come from `text` or `donor`.
pub fn mutate(text: &mut Vec<u8>, donor: &[u8], dice: &mut Dice) {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    let is_number = |word: &[u8]| word[0].is_ascii_digit() || word[0] == b'-';
    let source = if dice.one_in(2) { donor.to_vec() } else { text.clone() };
    let words = |text: &[u8], numbers: bool| {
        runs(text, is_word).into_iter().filter(|word| is_number(&text[word.clone()]) == numbers).collect::<Vec<_>>()
    };
    let lines = |text: &[u8]| runs(text, |byte| byte != b'\n');
    let mut take = |ranges: Vec<Range<usize>>| dice.any(ranges.into_iter()).unwrap_or_default();
    let (old, new) = match take((0..12).map(|choice| choice..choice).collect()).start {
        0..5 => (take(words(text, true)), &NUMBERS.as_bytes()[take(runs(NUMBERS.as_bytes(), is_word))]),
        5 | 6 => (take(words(text, false)), &source[take(words(&source, false))]),
        7 => (take(lines(text)), &[][..]),
        8 => {
            let (at, line) = (take(lines(text)).start, take(lines(&source)));
            (at..at, &source[line.start..source.len().min(line.end + 1)])
        }
        _ => return mutate_bytes(text),
    };
    text.splice(old, new.iter().copied());
}

/// As [`mutate`], for text that a NUL and the bytes of a second file may follow.
pub fn mutate_in_place(data: &mut [u8], size: usize, most: usize, seed: u32, donor: &[u8]) -> usize {
    let dice = &mut Dice::new(&seed.to_le_bytes());
    let (text, rest) = data[..size].split_at(data[..size].iter().position(|&byte| byte == 0).unwrap_or(size));
    let (mut text, mut rest) = (text.to_vec(), rest.to_vec());
    match (rest.len(), dice.below(6)) {
        (6.., 0) => {
            let at = 1 + dice.below((rest.len() - 1) / 4) * 4;
            rest[at..at + 4].copy_from_slice(&dice.edge().to_le_bytes());
        }
        (2.., 1) => {
            let length = rest.len() - 1;
            fuzzer_mutate(&mut rest[1..], length, length);
        }
        _ => (0..dice.pick(&[1, 1, 2, 3])).for_each(|_| mutate(&mut text, donor, dice)),
    }
    text.append(&mut rest);
    text.truncate(most.min(data.len()));
    data[..text.len()].copy_from_slice(&text);
    text.len()
}

/// The text before the first NUL, and the bytes after it.
pub fn halves(data: &[u8]) -> (&[u8], &[u8]) {
    data.iter().position(|&byte| byte == 0).map_or((data, &[]), |at| (&data[..at], &data[at + 1..]))
}
