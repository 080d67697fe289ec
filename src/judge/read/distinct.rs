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
    cases: Vec<Case>,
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

    /// The distinct cases so far, from id 1 on.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    pub(super) fn into_cases(self) -> Vec<Case> {
        self.cases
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

    pub(super) fn id_of(&mut self, case: Case) -> CaseId {
        let has = |player, cell| Code::from(case.board.marks(player).contains(cell));
        let digits = (0..self.cells).rev().map(|cell| has(Player::X, cell) + 2 * has(Player::O, cell));
        let code = || digits.fold(code_of(0, case.mover), |code, digit| 3 * code + digit);
        self.intern(&case, code)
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
        self.intern(&Case { board: Board::new(x, o), mover, ..Case::default() }, || code)
    }

    fn intern(&mut self, case: &Case, code: impl FnOnce() -> Code) -> CaseId {
        let is_hashed = self.by_code.is_empty();
        let id = if is_hashed {
            self.by_case.entry(case.clone()).or_default()
        } else {
            &mut self.by_code[code() as usize]
        };
        if *id == 0 {
            self.cases.push(case.clone());
            *id = CaseId::try_from(self.cases.len()).expect("memory runs out before ids do");
        }
        *id
    }
}
