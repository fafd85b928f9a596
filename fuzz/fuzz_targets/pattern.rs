//! A name and patterns, a line each: matched all at once, and by a table of which prefixes match.
#![no_main]

use libfuzzer_sys::fuzz_target;
use underfoot_format::pattern::{self, Patterns, Subject};

fn fits(pattern: &str, name: &str) -> bool {
    let name = name.as_bytes();
    let mut matched: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for wanted in pattern.bytes() {
        let longer = |length: usize| match wanted {
            b'*' => matched[..=length].contains(&true),
            _ => {
                length > 0 && matched[length - 1] && (wanted == b'?' || wanted.eq_ignore_ascii_case(&name[length - 1]))
            }
        };
        matched = (0..=name.len()).map(longer).collect();
    }
    matched[name.len()]
}

fn seeds() -> Vec<Vec<u8>> {
    ["Crate.002\n*ate\ncr*\ncrate\nc?ate.00?\n*a*a*", "../art/Pavé.png.001\n..\\art\\*\npavé"].map(Vec::from).into()
}

fuzz_target!(init: underfoot_fuzz::start(seeds), |text: &str| {
    let Some((name, patterns)) = text.split_once('\n').filter(|_| text.len() < 200) else { return };
    let rebased: Vec<String> = patterns.lines().map(|written| pattern::rebase("library", written)).collect();
    let textures = Patterns::of_textures(rebased.iter().map(String::as_str));
    textures.matches(&Subject::texture(&pattern::join("scenes", name), false));
    textures.matches(&Subject::texture(name, true));

    let matches = Patterns::of_names(patterns.lines()).matches(&Subject::name(name));
    let is_suffix = |end: &str| end.len() >= 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    let stem = name.rsplit_once('.').filter(|(_, end)| is_suffix(end)).map(|(stem, _)| stem);
    if text.is_ascii() {
        let rank = |(index, pattern): (usize, &str)| {
            let drops_suffix = !fits(pattern, name);
            let rank = (pattern.contains(['*', '?']), drops_suffix, index);
            (!drops_suffix || stem.is_some_and(|stem| fits(pattern, stem))).then_some(rank)
        };
        let mut expected: Vec<_> = patterns.lines().enumerate().filter_map(rank).collect();
        expected.sort_unstable();
        assert!(matches.iter().map(|found| found.1).eq(expected.iter().map(|rank| rank.2)), "{matches:?} {expected:?}");
    }
});
