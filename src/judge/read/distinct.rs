use foldhash::HashMap;

use crate::game::{Board, Cells, Player};
use crate::judge::problem::{Case, InputFormat};

/// The number of a distinct case in its file. Ids count up from 1 as cases first appear.
pub(crate) type CaseId = u32;

/// The id of text that could not be read as a case.
pub(crate) const UNREADABLE: CaseId = 0;

/// A case as a number in base 3: a digit for each cell, and above them one for the mover. x is 1 and o is 2.
pub(super) type Code = u64;

/// What `mark` adds to a [`Code`] at `digit`.
pub(super) fn code_of(digit: usize, mark: Option<Player>) -> Code {
    Code::from(mark.map_or(0, |player| player as u8 + 1)) * Code::pow(3, digit as u32)
}

/// Numbers the distinct cases of a file, so that each is worked out once.
pub(crate) struct DistinctCases {
    cells: usize,
    /// From id 1 on.
    pub cases: Vec<Case>,
    /// In a small game, the id at each code, or 0. Otherwise empty.
    by_code: Vec<CaseId>,
    /// In a large game, or where a case is more than a board and a mover, the ids.
    by_case: HashMap<Case, CaseId>,
}

impl DistinctCases {
    /// The largest game whose codes index an array.
    const MAX_INDEXED_CELLS: usize = 12;

    pub(super) fn new(format: &InputFormat) -> DistinctCases {
        let cells = format.size.cells();
        let is_indexed = format.is_fixed_width() && cells <= DistinctCases::MAX_INDEXED_CELLS;
        let codes = if is_indexed { 3usize.pow(cells as u32 + 1) } else { 0 };
        DistinctCases { cells, cases: Vec::new(), by_code: vec![0; codes], by_case: HashMap::default() }
    }

    pub fn case(&self, id: CaseId) -> Option<&Case> {
        (id != UNREADABLE).then(|| &self.cases[id as usize - 1])
    }

    #[inline]
    pub(super) fn id_of_code(&mut self, code: Code) -> CaseId {
        match self.by_code.get(code as usize) {
            Some(&id) if id != 0 => id,
            _ => self.decode(code),
        }
    }

    #[cold]
    fn decode(&mut self, code: Code) -> CaseId {
        let (mut rest, mut x, mut o) = (code, Cells::NONE, Cells::NONE);
        for cell in 0..self.cells {
            let digit = rest % 3;
            x |= Cells((digit & 1) << cell);
            o |= Cells((digit >> 1) << cell);
            rest /= 3;
        }
        let mover = Player::BOTH.into_iter().find(|&mover| code_of(0, Some(mover)) == rest);
        self.id_of(Case { board: Board::new(x, o), mover, ..Case::default() })
    }

    pub(super) fn id_of(&mut self, case: Case) -> CaseId {
        let id = if self.by_code.is_empty() {
            self.by_case.entry(case.clone()).or_default()
        } else {
            let board = case.board.base3::<{ DistinctCases::MAX_INDEXED_CELLS }>();
            &mut self.by_code[board + code_of(self.cells, case.mover) as usize]
        };
        if *id == 0 {
            self.cases.push(case);
            *id = CaseId::try_from(self.cases.len()).expect("memory runs out before ids do");
        }
        *id
    }
}
