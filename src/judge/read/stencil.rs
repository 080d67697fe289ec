use super::catalog::{Catalog, Code, Id, code_of};
use crate::game::{Player, Size};
use crate::judge::format::{Format, MARKS, Slot};

/// What each value of a byte adds to a [`Code`]. The spare cache line keeps the few entries in use
/// from competing for one cache set.
type Addends = [Code; 256 + 8];

/// Reads cases that are written exactly as the format says, with one table look-up a byte.
pub(super) struct Stencil {
    /// For each byte of a case.
    addends: Vec<Addends>,
}

impl Stencil {
    /// The largest game whose codes stay below [`Stencil::MISFIT`].
    const MAX_CELLS: usize = 32;
    /// What a byte adds that may not stand where it does. A case's worth of them can't overflow.
    const MISFIT: Code = 1 << 55;

    /// The stencil of every case but a file's first.
    pub fn new(format: &Format, size: Size, line_end: &str) -> Option<Stencil> {
        let addends = |slot| {
            let mut addends: Addends = [Stencil::MISFIT; _];
            let mut allow = |digit, mark| addends[usize::from(format.symbol(mark))] = code_of(digit, mark);
            match slot {
                Slot::Cell(cell) => MARKS.into_iter().for_each(|mark| allow(cell, mark)),
                Slot::Mover => Player::BOTH.into_iter().for_each(|mover| allow(size.cells(), Some(mover))),
                Slot::Byte(byte) => addends[usize::from(byte)] = 0,
            }
            addends
        };
        let fits = size.cells() <= Stencil::MAX_CELLS;
        fits.then(|| Stencil { addends: format.slots(1, line_end).into_iter().map(addends).collect() })
    }

    /// The bytes in a case.
    pub fn width(&self) -> usize {
        self.addends.len()
    }

    /// Appends to `ids` the cases at the start of `text` that fit, up to `most`. Returns how many did.
    pub fn read(&self, text: &[u8], most: usize, catalog: &mut Catalog, ids: &mut Vec<Id>) -> usize {
        let (text, before) = (&text[..text.len().min(most * self.width())], ids.len());
        // With a width that the compiler knows, a case is one run of loads and adds. These are the
        // widths of 3x3 on one line, on three, and spaced with a mover.
        match self.width() {
            10 => read(&self.addends[..10], text, catalog, ids),
            12 => read(&self.addends[..12], text, catalog, ids),
            20 => read(&self.addends[..20], text, catalog, ids),
            _ => read(&self.addends, text, catalog, ids),
        }
        ids.len() - before
    }
}

#[inline(always)]
fn read(addends: &[Addends], text: &[u8], catalog: &mut Catalog, ids: &mut Vec<Id>) {
    // Codes are looked up in a loop of their own, where the cache misses overlap.
    let mut codes = [0; 64];
    for block in text.chunks(codes.len() * addends.len()) {
        let code =
            |bytes: &[u8]| bytes.iter().zip(addends).map(|(&byte, addends)| addends[usize::from(byte)]).sum();
        let fitting = block.chunks_exact(addends.len()).map(code).take_while(|&code| code < Stencil::MISFIT);
        let mut read = 0;
        for (slot, code) in codes.iter_mut().zip(fitting) {
            *slot = code;
            read += 1;
        }
        ids.extend(codes[..read].iter().map(|&code| catalog.id_of_code(code)));
        if read < codes.len() {
            break;
        }
    }
}
