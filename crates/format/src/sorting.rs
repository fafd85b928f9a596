//! A stable sort that is compiled once, for code that is seldom run.
//!
//! The standard library compiles its sorts anew for each type and comparison, at about 10 KB a time, and a page has to
//! download them all. These allocate, so they are not for a batch or a frame.

use std::cmp::Ordering;

/// As [`slice::sort_by_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// As [`slice::sort_by`].
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps_that_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, the place to swap it with. There are none if the items are in order.
#[inline(never)]
fn swaps_that_sort(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));

    let mut item_at: Vec<usize> = (0..count).collect();
    let mut place_of = item_at.clone();
    let mut swaps = Vec::with_capacity(count);
    for (place, item) in order.into_iter().enumerate() {
        let from = place_of[item];
        let displaced = item_at[place];
        item_at[from] = displaced;
        place_of[displaced] = from;
        swaps.push(from);
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::sort_by_key;

    #[test]
    fn every_short_list_ends_as_the_standard_stable_sort_leaves_it() {
        for length in 0..=6 {
            for digits in 0..5u32.pow(length) {
                let mut items: Vec<_> = (0..length).map(|place| (digits / 5u32.pow(place) % 5, place)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|item| item.0);
                sort_by_key(&mut items, |item| item.0);
                assert_eq!(items, expected);
            }
        }
    }
}
