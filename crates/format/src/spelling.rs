//! What a misspelt name was meant to be.

use std::borrow::Cow;

use crate::accents;

/// Edit distance is quadratic in length, and nobody types a longer name by hand.
const MAX_BYTES: usize = 256;

/// The first of the `known` names closest to `written`, if it is within an edit for every three characters.
/// Letter case and the encoding of accents cost nothing, and swapping two neighbours is one edit.
pub fn near_miss<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > MAX_BYTES {
        return None;
    }
    let folded = composed(written).to_lowercase();
    let length = composed(written).chars().count();
    let allowed = length / 3;
    known
        .into_iter()
        .filter(|name| *name != written)
        .map(|name| (composed(name), name))
        .filter(|(form, _)| form.chars().count().abs_diff(length) <= allowed)
        .map(|(form, name)| (strsim::osa_distance(&folded, &form.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// Offers `near` in place of `written`, and says how they differ if that cannot be seen.
pub fn did_you_mean(written: &str, near: &str) -> String {
    let unseen = if composed(written) == composed(near) { " Its accents are encoded differently." } else { "" };
    format!("did you mean `{near}`?{unseen}")
}

/// A name as it is, and then with its accents composed (NFC) and apart (NFD) where that is another string.
pub fn encodings(name: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let others =
        (!name.is_ascii()).then(|| [accents::composed(name), accents::decomposed(name)].map(String::from_iter));
    std::iter::once(name.into()).chain(others.into_iter().flatten().filter(move |other| other != name).map(Cow::from))
}

fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { String::from_iter(accents::composed(name)).into() }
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
