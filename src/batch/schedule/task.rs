//! The piece of a source that one worker takes at a time.

use std::sync::Arc;

use super::tickets::Ticket;
use crate::game::Size;
use crate::input::{Block, BoardPart, Chunk, Cut, InputError, Layout, Needs, Syntax, TableSlice};

/// What a worker must know of the source that its chunk is from.
pub struct SourceInfo {
    pub index: usize,
    pub name: String,
    pub syntax: Syntax,
    pub layout: Layout,
    /// Where it starts among the rows that are reviewed. `None` if it has symbols of its own.
    pub review_start: Option<u64>,
}

/// What a worker is to do next.
pub struct Task {
    pub source: Arc<SourceInfo>,
    /// About how many of the source's stored bytes it stands for.
    pub stored_bytes: u64,
    pub rows: TaskRows,
}

/// Where the rows of a task are.
pub enum TaskRows {
    /// In the worker's chunk already.
    Chunk,
    /// In a file, from which the worker reads them.
    Block(Block),
    /// Among the boards of a game, which the worker lists.
    Boards(BoardPart),
    Slice(Box<dyn TableSlice>),
}

impl Task {
    /// Gives the rows as a slice, or else leaves their text in `chunk`. `cut` is for rows that need their place.
    pub fn take_rows(
        &mut self,
        cut: Option<Ticket<Cut>>,
        chunk: &mut Chunk,
    ) -> Result<Option<Box<dyn TableSlice>>, InputError> {
        Ok(match (std::mem::replace(&mut self.rows, TaskRows::Chunk), cut) {
            (TaskRows::Slice(slice), _) => Some(slice),
            (TaskRows::Block(block), Some(ticket)) => {
                let guess = block.guess(chunk);
                ticket.with(|last| block.settle(guess, last, chunk))?;
                None
            }
            (TaskRows::Boards(boards), Some(ticket)) => {
                let mut slice = boards.list();
                self.stored_bytes = ticket.with(|last| slice.settle(last));
                Some(Box::new(slice))
            }
            _ => None,
        })
    }
}

impl TaskRows {
    /// Whether only the task before can tell on which line the rows start.
    pub fn needs_place(&self) -> bool {
        matches!(self, TaskRows::Block(_) | TaskRows::Boards(_))
    }
}

/// How large a task is, and which of its values are read.
pub struct TaskOptions {
    pub size: Size,
    pub chunk_bytes: usize,
    /// The columns whose values are read, besides those of the board.
    pub others: Vec<usize>,
    pub needs: Needs,
    /// Whether any column is read otherwise than it is stored.
    pub is_derived: bool,
}
