//! The two canonical encodings of accents, as Unicode's annex 15 defines them.
//!
//! The iterators of `unicode-normalization` also link its tables of compatibility forms, which are as large as all that is
//! needed here, and a page would have to download them. So these use only its lookups of single characters.

use unicode_normalization::char::{canonical_combining_class, compose, decompose_canonical};

use crate::sorting::sort_by_key;

/// With accents apart from their letters: NFD.
pub(crate) fn decomposed(text: &str) -> Vec<char> {
    let mut characters = Vec::with_capacity(text.len());
    for character in text.chars() {
        decompose_canonical(character, |part| characters.push(part));
    }
    for marks in characters.split_mut(|&character| canonical_combining_class(character) == 0) {
        sort_by_key(marks, |&mark| canonical_combining_class(mark));
    }
    characters
}

/// With accents joined to their letters: NFC.
pub(crate) fn composed(text: &str) -> Vec<char> {
    let mut characters: Vec<char> = Vec::with_capacity(text.len());
    let mut last_starter = None;
    for character in decomposed(text) {
        let class = canonical_combining_class(character);
        if let Some(starter) = last_starter {
            let between: &[char] = &characters[starter + 1..];
            let is_blocked = between.last().is_some_and(|&mark| canonical_combining_class(mark) >= class);
            if !is_blocked && let Some(joined) = compose(characters[starter], character) {
                characters[starter] = joined;
                continue;
            }
        }
        if class == 0 {
            last_starter = Some(characters.len());
        }
        characters.push(character);
    }
    characters
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::{composed, decomposed};

    fn check(text: &str) {
        assert!(text.nfd().eq(decomposed(text)), "{text:?}");
        assert!(text.nfc().eq(composed(text)), "{text:?}");
    }

    #[test]
    fn each_character_has_the_forms_that_the_library_gives() {
        ('\0'..'\u{30000}').for_each(|character| check(character.encode_utf8(&mut [0; 4])));
    }

    #[test]
    fn so_have_runs_of_letters_marks_and_syllables() {
        let letters = ['a', 'ệ', '\u{212b}', '\u{958}', '\u{9c7}', '\u{9be}', '\u{1100}', '\u{1161}', '\u{11a8}'];
        let marks = ['\u{301}', '\u{302}', '\u{305}', '\u{323}', '\u{328}', '\u{344}', '\u{f73}'];
        let alphabet = [&letters[..], &marks[..]].concat();
        for digits in 0..alphabet.len().pow(4) {
            let text: String =
                (0..4).map(|place| alphabet[digits / alphabet.len().pow(place) % alphabet.len()]).collect();
            check(&text);
        }
    }
}
