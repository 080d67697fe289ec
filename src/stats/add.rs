//! The ways in which the figures of two parts add up.

use std::collections::BTreeMap;

use enum_map::{EnumArray, EnumMap};

pub(super) fn add_kinds<K: EnumArray<u64>>(own: &mut EnumMap<K, u64>, other: &EnumMap<K, u64>) {
    add_each(own.as_mut_slice(), other.as_slice());
}

pub(super) fn add_each(own: &mut [u64], other: &[u64]) {
    own.iter_mut().zip(other).for_each(|(own, other)| *own += other);
}

/// A figure that one part lacks is unknown for the whole.
pub(super) fn add_if_both<T>(own: &mut Option<T>, other: &Option<T>, add: impl FnOnce(&mut T, &T)) {
    match (own.as_mut(), other) {
        (Some(own), Some(other)) => add(own, other),
        _ => *own = None,
    }
}

pub(super) fn add_by_key<K: Ord + Clone, V: Clone>(
    own: &mut BTreeMap<K, V>,
    other: &BTreeMap<K, V>,
    add: impl Fn(&mut V, &V),
) {
    for (key, value) in other {
        own.entry(key.clone()).and_modify(|own| add(own, value)).or_insert_with(|| value.clone());
    }
}
