//! Records that stand for several rows each.

use std::ops::Range;

use super::records::{Origin, Records};

impl Records {
    /// Repeats rows, so that row `i` is the old row `sources[i]`. `sources` ascends and leaves no row out.
    /// The text is not copied.
    pub fn repeat(&mut self, sources: &[u32]) {
        let (stride, rows) = (self.width + 1, sources.iter().map(|&row| row as usize));
        let (mut old, new) = (self.bounds.clone(), &mut self.bounds);
        // A narrow row's bounds are copied as one fixed block, and the next row overwrites the excess.
        const BLOCK: usize = 8;
        old.extend([0; BLOCK]);
        new.resize(sources.len() * stride + BLOCK, 0);
        for (copy, row) in rows.clone().enumerate() {
            let (to, from) = (&mut new[copy * stride..], &old[row * self.stride..]);
            match (to.first_chunk_mut::<BLOCK>(), from.first_chunk()) {
                (Some(to), Some(from)) if stride <= BLOCK => *to = *from,
                _ => to[..stride].copy_from_slice(&from[..stride]),
            }
        }
        (self.stride, self.rows) = (stride, sources.len());

        let copies = |row: usize| {
            let first = |row: usize| sources.partition_point(|&source| (source as usize) < row);
            first(row)..first(row + 1)
        };
        let surplus = self.surplus.iter().flat_map(|(row, at)| copies(*row).map(|copy| (copy, at.clone())));
        self.surplus = surplus.collect();
        let repeat =
            |ranges: &mut Vec<Range<usize>>| *ranges = rows.clone().map(|row| ranges[row].clone()).collect();
        match &mut self.origin {
            Origin::Json(_, objects) => repeat(objects),
            Origin::InnerJson { places, objects, .. } => [places, objects].into_iter().for_each(repeat),
            Origin::Derived(stored) => stored.repeat(sources),
            _ => {}
        }
        sources.clone_into(&mut self.sources);
    }

    pub fn is_repeated(&self) -> bool {
        !self.sources.is_empty()
    }

    /// The index that a row had before any was repeated.
    #[inline]
    pub fn source(&self, row: usize) -> usize {
        self.sources.get(row).map_or(row, |&source| source as usize)
    }
}
