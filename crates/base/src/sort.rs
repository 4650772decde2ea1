//! Stable sorting that is compiled once.
//!
//! The standard library's sort is compiled anew for each closure, which would be a tenth of the
//! time to install from source. Collecting into a `BTreeMap` or `BTreeSet` holds such a sort too.

use std::cmp::Ordering;

/// As [`slice::sort_by`].
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 1 {
        let order = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
        arrange(order, &mut |a, b| items.swap(a, b));
    }
}

/// As [`slice::sort_by_key`].
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// `items` in order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    by(&mut items, T::cmp);
    items.dedup();
    items
}

fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..length);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `order[n]` to place `n`, following each cycle of the permutation.
fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place);
            if from == start {
                break;
            }
            swap(place, from);
            place = from;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_short_list_sorts_as_the_standard_library_has_it() {
        for digits in 0..4usize.pow(6) {
            let list = (0..6).map(|place| (digits >> (2 * place) & 3, place));
            let (mut ours, mut expected) = (Vec::from_iter(list.clone()), Vec::from_iter(list));
            super::by_key(&mut ours, |it| it.0);
            expected.sort_by_key(|it| it.0);
            assert_eq!(ours, expected);
        }
    }
}
