//! The cache that lets a writer render each answer once, and then only copy it for each row.

use foldhash::HashMap;

use super::{Answer, Answers};
use crate::buffer::Buffer;

/// Where an answer's bytes are in [`RenderedAnswers::bytes`].
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

/// Some bytes for each of a worker's answers.
#[derive(Clone, Default)]
pub(super) struct RenderedAnswers {
    bytes: Buffer,
    spans: Vec<Span>,
    longest: usize,
    /// Where the same bytes are stored once. Without it, the answers lie end to end in their order.
    shared: Option<HashMap<Vec<u8>, Span>>,
}

impl RenderedAnswers {
    /// For answers that many rows use. The thousands of 3x3 boards have a few hundred different
    /// texts, and stored once those stay in the processor's nearest cache.
    pub fn sharing_bytes() -> RenderedAnswers {
        RenderedAnswers { shared: Some(HashMap::default()), ..RenderedAnswers::default() }
    }

    /// Forgets the answers that are gone, and has `render` append the bytes of each new one.
    #[inline]
    pub fn update(&mut self, answers: Answers, mut render: impl FnMut(&mut Buffer, &Answer)) {
        let RenderedAnswers { bytes, spans, longest, shared } = self;
        if let (Some(gone), None) = (spans.get(answers.first_new), &shared) {
            bytes.truncate(gone.start as usize);
        }
        spans.truncate(answers.first_new);
        for answer in answers.new_ones() {
            let start = bytes.len();
            render(bytes, &answer);
            *longest = (*longest).max(bytes.len() - start);
            let span = Span { start: start as u32, len: (bytes.len() - start) as u32 };
            spans.push(shared.as_mut().map_or(span, |shared| share(shared, bytes, span)));
        }
    }

    /// The bytes of all answers, with a [`Buffer`]'s slack behind them.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes.padded()
    }

    /// The span of each answer, by its index.
    #[inline]
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// No answer has more bytes than this.
    pub fn longest(&self) -> usize {
        self.longest
    }
}

/// Where the bytes of `last`, which end `bytes`, are stored once.
fn share(shared: &mut HashMap<Vec<u8>, Span>, bytes: &mut Buffer, last: Span) -> Span {
    let own = &bytes.bytes()[last.start as usize..];
    if let Some(&known) = shared.get(own) {
        bytes.truncate(last.start as usize);
        return known;
    }
    shared.insert(own.to_vec(), last);
    last
}
