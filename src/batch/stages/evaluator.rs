//! From boards to verdicts.
//!
//! A small game has few boards, so each is checked and solved once, and a row then costs a look-up
//! and a count. In a larger game a board rarely comes twice, so each row is worked out by itself.
//! Both give the same kind of [`Evaluation`], and nothing outside this file tells them apart.

use enum_map::Enum;
use fearless_simd::{Level, dispatch};

use super::solve_many::Solving;
use crate::audit::Audit;
use crate::batch::schedule::progress::RowProgress;
use crate::game::{Board, Outcome, Position, Size};
use crate::input::{Checked, Checker, Decoded, RowKind};
use crate::output::Answers;
use crate::solve::{Detail, Solution};
use crate::verdict::{BoardVerdict, Verdict};

/// The verdicts of some records. Records with the same board may share an entry.
#[derive(Clone, Copy)]
pub struct Evaluation<'a> {
    /// For each record, the index of its entry.
    pub ids: &'a [u32],
    /// `None` stands for lines that are no rows.
    pub entries: &'a [Option<BoardVerdict>],
    /// The entries before this index are as they were in the last evaluation.
    first_new: usize,
    /// For each new entry, the first record that has it.
    pub first_records: &'a [usize],
}

impl<'a> Evaluation<'a> {
    #[inline]
    pub fn of(&self, record: usize) -> Option<&'a BoardVerdict> {
        self.entries[self.ids[record] as usize].as_ref()
    }

    pub fn new_entries(&self) -> &'a [Option<BoardVerdict>] {
        &self.entries[self.first_new..]
    }

    /// Whether no entry of an earlier evaluation is left.
    pub fn is_all_new(&self) -> bool {
        self.first_new == 0
    }

    /// The entries as a writer's answers, with an item of `audits` for each or none at all.
    pub fn answers(&self, audits: &'a [Audit]) -> Answers<'a> {
        Answers { boards: self.entries, audits, move_scores: &[], first_new: self.first_new }
    }

    /// Keeps a later stage's list in step with the entries: `make` gives the item of each new one. The stage
    /// must call this for every evaluation.
    #[inline]
    pub fn update<T>(&self, items: &mut Vec<T>, make: impl FnMut(Option<&BoardVerdict>) -> T) {
        items.truncate(self.first_new);
        items.extend(self.new_entries().iter().map(Option::as_ref).map(make));
    }

    /// The same for a list with `slots` items for each entry, which start out `blank`.
    pub fn update_slots<T: Clone>(&self, items: &mut Vec<T>, slots: usize, blank: T) {
        items.truncate(self.first_new * slots);
        items.resize(self.entries.len() * slots, blank);
    }
}

pub struct Evaluator<'a> {
    checker: Checker,
    /// `None` if the rules alone answer all that is asked.
    solving: Option<Solving<'a>>,
    progress: &'a RowProgress<'a>,
    ids: Vec<u32>,
    entries: Vec<Option<BoardVerdict>>,
    /// For each entry, how many records have had it.
    counts: Vec<u64>,
    first_records: Vec<usize>,
    /// For each kind of row and each filling of the grid, the index of its entry plus one, or 0.
    /// Empty unless the game is small. It has only the first kind, plain boards, until another turns up.
    cache: Vec<u32>,
    fillings: usize,
    /// The entries that still need a solution, their positions, and room for the solutions.
    unsolved: Vec<usize>,
    positions: Vec<Position>,
    solutions: Vec<Solution>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        solving: Option<Solving<'a>>,
        checker: Checker,
        progress: &'a RowProgress<'a>,
    ) -> Evaluator<'a> {
        let fillings = checker.game.size().fillings_within(Size::SMALL_CELLS).unwrap_or(0);
        Evaluator {
            checker,
            solving,
            progress,
            ids: Vec::new(),
            // Room that is never touched costs nothing, but growing into it would.
            entries: Vec::with_capacity(fillings),
            counts: Vec::with_capacity(fillings),
            first_records: Vec::new(),
            cache: vec![0; fillings],
            fillings,
            unsolved: Vec::new(),
            positions: Vec::new(),
            solutions: Vec::new(),
        }
    }

    /// Checks and solves some boards.
    pub fn evaluate(&mut self, decoded: &Decoded) {
        self.first_records.clear();
        self.ids.resize(decoded.boards.len(), 0);
        if decoded.is_mixed && self.has_cache() && self.cache.len() == self.fillings {
            // A new vector, since the system's zeroed pages cost nothing until they are touched.
            let boards = std::mem::replace(&mut self.cache, vec![0; RowKind::LENGTH * self.fillings]);
            self.cache[..self.fillings].copy_from_slice(&boards);
        }
        match (self.has_cache(), decoded.is_mixed) {
            (true, true) => self.look_up(&decoded.boards, |record| decoded.found[record]),
            (true, false) => self.look_up(&decoded.boards, |_| RowKind::Board),
            (false, _) => dispatch!(Level::new(), _simd => self.check_each(decoded)),
        }
        self.solve(self.solving);
    }

    /// Solves some of the last records again, in more `detail`. The game must not be small.
    pub fn solve_further(&mut self, detail: Detail, is_wanted: impl Fn(usize, &BoardVerdict) -> bool) {
        for (record, entry) in self.entries.iter().enumerate() {
            if let Some(entry) = entry
                && entry.verdict.outcome != Some(Outcome::Unknown)
                && is_wanted(record, entry)
                && let Some(position) = entry.position(&self.checker.game)
            {
                self.unsolved.push(record);
                self.positions.push(position);
            }
        }
        self.solve(self.solving.map(|solving| Solving { detail, ..solving }));
    }

    /// Makes the outcome of one of the last records unknown. The game must not be small.
    pub fn give_up(&mut self, record: usize) {
        self.entries[record].iter_mut().for_each(|entry| entry.verdict.add_solution(&Solution::UNKNOWN));
    }

    /// The result of the last call to [`Evaluator::evaluate`].
    pub fn evaluation(&self) -> Evaluation<'_> {
        let Evaluator { ids, entries, first_records, .. } = self;
        Evaluation { ids, entries, first_new: entries.len() - first_records.len(), first_records }
    }

    /// The entries that no later record will have, each with its index and its number of rows. Ask
    /// after each evaluation and once more with `is_end`, and every entry comes exactly once.
    pub fn final_counts(&self, is_end: bool) -> impl Iterator<Item = (usize, &BoardVerdict, u64)> {
        let entries = if self.has_cache() == is_end { &self.entries[..] } else { &[] };
        let counted = entries.iter().zip(&self.counts).enumerate();
        counted.filter_map(|(id, (entry, &rows))| Some((id, entry.as_ref()?, rows)))
    }

    fn has_cache(&self) -> bool {
        !self.cache.is_empty()
    }

    /// Replaces all entries by one for each record.
    #[inline(always)]
    fn check_each(&mut self, decoded: &Decoded) {
        self.entries.clear();
        for (&board, &found) in decoded.boards.iter().zip(&decoded.found) {
            self.add_entry(board, found);
        }
        let records = self.entries.len();
        self.ids.iter_mut().zip(0..).for_each(|(id, record)| *id = record);
        self.first_records.extend(0..records);
        self.counts.resize(records, 1);
    }

    /// Finds each record's entry in the cache, and counts it. In a loop of their own, the look-ups wait for the
    /// processor's cache together.
    #[inline(never)]
    fn look_up(&mut self, boards: &[Board], found: impl Fn(usize) -> RowKind) {
        let fillings = self.fillings;
        let slot = |record: usize, board: Board| {
            found(record).into_usize() * fillings + board.base3::<{ Size::SMALL_CELLS }>()
        };
        let cache = &self.cache[..];
        for (record, (&board, id)) in boards.iter().zip(&mut self.ids).enumerate() {
            *id = cache[slot(record, board)].wrapping_sub(1);
        }
        // A board that had no entry has an id past the last, at which counting stops.
        let mut record = 0;
        while let Some(counted) = count_known(&self.ids[record..], &mut self.counts) {
            record += counted;
            let slot = slot(record, boards[record]);
            if self.cache[slot] == 0 {
                self.add_entry(boards[record], found(record));
                self.counts.push(0);
                self.first_records.push(record);
                self.cache[slot] = self.entries.len() as u32;
            }
            self.ids[record] = self.cache[slot] - 1;
        }
    }

    /// Checks a board, and makes it the last entry.
    #[inline(always)]
    fn add_entry(&mut self, board: Board, found: RowKind) {
        let checked = self.checker.check(board, found);
        if let Some(position) = checked.as_ref().and_then(Checked::position) {
            self.unsolved.push(self.entries.len());
            self.positions.push(position);
        }
        let entry =
            |Checked { board, state, turn }| BoardVerdict { board, verdict: Verdict::unsolved(state), turn };
        self.entries.push(checked.map(entry));
    }

    /// Solves the new entries together, which a table and a search both do faster than one by one.
    fn solve(&mut self, solving: Option<Solving>) {
        if let Some(solving) = solving {
            let (records, progress) = (self.ids.len() as f64, self.progress);
            solving
                .solve_all(&self.positions, &mut self.solutions, &|share| progress.searched(share * records));
            for (&id, solution) in self.unsolved.iter().zip(&self.solutions) {
                self.entries[id].as_mut().expect("only rows are solved").verdict.add_solution(solution);
            }
        }
        self.unsolved.clear();
        self.positions.clear();
    }
}

/// Counts `ids` up to the first that has no count, and returns the index of that.
#[inline]
fn count_known(ids: &[u32], counts: &mut [u64]) -> Option<usize> {
    ids.iter().position(|&id| counts.get_mut(id as usize).map(|count| *count += 1).is_none())
}
