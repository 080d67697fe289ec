//! Memory for the values of arrays.

use std::ptr::NonNull;
use std::sync::Arc;

use arrow_buffer::{ArrowNativeType, Buffer, ScalarBuffer, ToByteSlice};
use memmap2::MmapRaw;

use crate::pages;

/// Each block of huge pages has so many bytes. Only those that are touched cost memory.
const BLOCK_BYTES: usize = 16 << 20;
/// A small frame shouldn't hold on to a huge page, so this much goes on the heap first.
const HEAP_BYTES: usize = 1 << 20;

/// The columns of a large frame are fresh memory, and the system takes a third of the frame's time to provide
/// that in small pages. So arrays that last are put end to end in huge ones.
#[derive(Default)]
pub struct Store {
    /// Whether the arrays outlast their chunk. If not, the heap reuses their memory.
    pub is_lasting: bool,
    total_bytes: usize,
    /// The block that is being filled, and how much of it is given out.
    block: Option<(Arc<MmapRaw>, usize)>,
}

/// No two stores share a block.
impl Clone for Store {
    fn clone(&self) -> Store {
        Store { is_lasting: self.is_lasting, ..Store::default() }
    }
}

impl Store {
    pub fn copy<T: ArrowNativeType>(&mut self, values: &[impl ArrowNativeType]) -> ScalarBuffer<T> {
        let bytes = values.to_byte_slice();
        self.total_bytes += bytes.len();
        let is_large = self.is_lasting && self.total_bytes > HEAP_BYTES;
        let copy = if is_large { self.copy_to_block(bytes) } else { None };
        copy.unwrap_or_else(|| Buffer::from_slice_ref(bytes)).into()
    }

    fn copy_to_block(&mut self, bytes: &[u8]) -> Option<Buffer> {
        if self.block.as_ref().is_none_or(|(block, used)| used + bytes.len() > block.len()) {
            self.block = Some((Arc::new(pages::zeroed(BLOCK_BYTES.max(bytes.len())).ok()?.into()), 0));
        }
        let (block, used) = self.block.as_mut()?;
        let start = NonNull::new(block.as_mut_ptr().wrapping_add(*used))?;
        // Arrow would like each buffer to start at a multiple of 64.
        *used += bytes.len().next_multiple_of(64);
        // SAFETY: the bytes fit in the block, in a part that is given out only now and never written again.
        // The buffer keeps the block alive.
        unsafe {
            start.as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Some(Buffer::from_custom_allocation(start, bytes.len(), Arc::clone(block) as _))
        }
    }
}
