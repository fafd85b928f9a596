//! What a misspelt name was meant to be.

/// Edit distance is quadratic in length, and nobody types a longer name by hand.
const MAX_BYTES: usize = 256;

/// The first of the `known` names closest to `written`, if it is within an edit for every three characters.
/// Letter case costs nothing, and swapping two neighbours is one edit.
pub fn near_miss<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > MAX_BYTES {
        return None;
    }
    let folded = written.to_lowercase();
    let length = written.chars().count();
    let allowed = length / 3;
    known
        .into_iter()
        .filter(|name| *name != written && name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::near_miss;

    #[test]
    fn typos_and_letter_case_are_near_but_other_words_are_not() {
        let known = ["grass", "gravel", "ice", "x"];
        assert_eq!(near_miss("gravle", known), Some("gravel"));
        assert_eq!(near_miss("ICE", known), Some("ice"));
        assert_eq!(near_miss("wood", known), None);
        assert_eq!(near_miss("y", known), None);
    }
}
