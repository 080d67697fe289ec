//! Tries candidates on the sample.

use super::candidates::{Candidate, Proposer};
use super::{Frame, Given, no_board_in};
use crate::game::{Board, First, Game, Player, Turn};
use crate::input::{Decoded, Decoder, Found, InputError, Layout};

/// Added to the number of rows in every share, so that a few rows weigh less than what is usual.
const PRIOR_ROWS: f64 = 12.0;
/// The lead that a winner needs.
const MARGIN: f64 = 0.08;
/// Bounds the time spent on a file with very many columns.
const MAX_SCORED: usize = 2000;

/// How a candidate fared.
pub struct Scored {
    candidate: Candidate,
    pub game: Game,
    /// One a row of the sample.
    boards: Vec<Option<Board>>,
    rows: usize,
    readable: usize,
    legal: usize,
    /// Legal whoever started.
    plausible: usize,
}

impl Scored {
    pub(super) fn new(candidate: Candidate, game: Game, frame: &Frame, given: Given) -> Scored {
        let turn = given.read.turn_under(given.game);
        let mut decoded = Decoded::default();
        Decoder::new(&candidate.layout, &frame.header, game, turn.first.assumed())
            .decode(&frame.sample, &mut decoded);
        let is_history = candidate.layout.base().is_some();
        let mut scored =
            Scored { candidate, game, boards: Vec::new(), rows: 0, readable: 0, legal: 0, plausible: 0 };
        for (&board, &found) in decoded.boards.iter().zip(&decoded.found) {
            let is_readable = matches!(found, Found::Board | Found::Illegal(_));
            let is_legal = found == Found::Board && (is_history || game.check(board, turn).is_ok());
            scored.boards.push(is_readable.then_some(board));
            scored.rows += usize::from(!matches!(found, Found::Skipped(_)));
            scored.readable += usize::from(is_readable);
            scored.legal += usize::from(is_legal);
            scored.plausible +=
                usize::from(is_legal || (found == Found::Board && game.check(board, First::Either).is_ok()));
        }
        scored
    }

    pub fn layout(&self) -> &Layout {
        &self.candidate.layout
    }

    fn share(&self, count: usize) -> f64 {
        count as f64 / (self.rows as f64 + PRIOR_ROWS)
    }

    /// A point for each row that it reads and another if that is legal, as a share of the rows.
    fn evidence(&self) -> f64 {
        self.share(self.readable + self.legal)
    }

    pub fn merit(&self) -> f64 {
        self.evidence() - self.candidate.cost
    }

    pub fn clearly_beats(&self, other: &Scored) -> bool {
        let reads_what_it_cannot = other.readable == 0 && self.readable > 0;
        reads_what_it_cannot || self.evidence() > other.evidence() + 0.3
    }

    /// Self-play data often writes the side to move as 1, whichever it is. That reads as if -1 had
    /// started, and only a line of 1s rules it out.
    pub(super) fn may_be_from_movers_side(&self, given: Given) -> bool {
        let is_guessed = given.read.marks.is_none()
            && given.game.first.is_none()
            && given.read.turn_under(given.game) == Turn::default();
        is_guessed
            && self.layout().marks().is_some_and(|marks| marks.to_string() == "-1,1,0")
            && !self.boards.iter().flatten().any(|board| self.game.has_line(board.marks(Player::O)))
    }

    fn has_letters(&self) -> bool {
        self.layout().marks().is_some_and(|marks| marks.x.as_str() == "x")
    }

    /// Whether no other coding could do much better.
    pub fn is_beyond_doubt(&self) -> bool {
        self.boards.iter().all(Option::is_some) && (self.has_letters() || self.legal * 10 >= self.rows * 8)
    }

    fn is_credible(&self) -> bool {
        let is_history = self.layout().base().is_some();
        let moves: usize = self.boards.iter().flatten().map(|board| board.occupied().len()).sum();
        // Any small number is a game of one move, and many a longer one is playable too.
        match (self.candidate.is_doubtful, is_history) {
            (false, false) => self.readable * 4 >= self.rows.max(1),
            (false, true) => self.readable * 4 >= self.rows.max(1) && moves * 2 >= self.readable * 3,
            (true, false) => self.plausible * 10 >= self.rows.max(1) * 7,
            (true, true) => self.plausible * 10 >= self.rows * 9 && moves >= (self.rows * 3).max(12),
        }
    }

    /// How many of the two sides have a mark on some board.
    fn sides(&self) -> usize {
        let has_mark =
            |&side: &Player| self.boards.iter().flatten().any(|board| !board.marks(side).is_empty());
        Player::BOTH.into_iter().filter(has_mark).count()
    }

    fn contradicts(&self, other: &Scored) -> bool {
        let mut pairs = self.boards.iter().zip(&other.boards);
        self.game != other.game
            || pairs.any(|pair| matches!(pair, (Some(own), Some(theirs)) if own != theirs))
    }
}

/// The credible readings of a frame, best first. Never empty.
pub(super) fn rank(frame: &Frame, given: Given) -> Result<Vec<Scored>, InputError> {
    let proposer = Proposer::new(frame, given);
    let (flag, columns, candidates) = match (&given.read.board, &given.read.history) {
        (Some(columns), _) => {
            let columns = frame.header.resolve(columns)?;
            ("--board", columns.clone(), proposer.boards_in(&columns)?)
        }
        (None, Some(columns)) => {
            let columns = frame.header.resolve(columns)?;
            ("--history", columns.clone(), proposer.histories_in(&columns))
        }
        (None, None) => return unaided(&proposer, frame, given),
    };
    let (credible, others): (Vec<_>, Vec<_>) =
        score_all(candidates, frame, given)?.into_iter().partition(Scored::is_credible);
    // The user has said where the board is, so the best reading stands however few rows it reads.
    let is_complete = given.game.size.is_some() || (others.len() == 1 && given.read.marks.is_some());
    let usable = others.into_iter().filter(|scored| scored.readable > 0 || (scored.rows == 0 && is_complete));
    let ranking = if credible.is_empty() { usable.collect() } else { credible };
    if ranking.is_empty() { Err(no_board_in(frame, flag, &columns)) } else { Ok(ranking) }
}

fn unaided(proposer: &Proposer, frame: &Frame, given: Given) -> Result<Vec<Scored>, InputError> {
    if frame.sample.len() == 0 {
        return Err(InputError::Empty);
    }
    let credible = |candidates| -> Result<Vec<Scored>, InputError> {
        Ok(score_all(candidates, frame, given)?.into_iter().filter(Scored::is_credible).collect())
    };
    let mut ranking = credible(proposer.boards())?;
    // Moves are a last resort: a file that has boards too means those.
    if ranking.first().is_none_or(|best| best.readable * 4 < best.rows * 3 || best.sides() < 2)
        && given.read.marks.is_none()
    {
        // That the rules don't suit moves on the default grid is no news about the file.
        ranking.extend(credible(proposer.histories()).unwrap_or_default());
        ranking.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    }
    // Columns of zeros or of flags read as boards that lack a side, all legal. Real boards go first.
    let is_outshone = |scored: &Scored| {
        let is_apart = |other: &Scored| {
            !other.layout().columns.iter().any(|column| scored.layout().columns.contains(column))
        };
        scored.sides() < (if scored.has_letters() { 1 } else { 2 })
            && ranking.iter().any(|other| other.sides() > scored.sides() && is_apart(other))
    };
    let mut outshone = ranking.iter().map(is_outshone).collect::<Vec<_>>().into_iter();
    ranking.retain(|_| outshone.next() == Some(false));
    if ranking.is_empty() { Err(InputError::NoBoard) } else { Ok(ranking) }
}

fn score_all(mut candidates: Vec<Candidate>, frame: &Frame, given: Given) -> Result<Vec<Scored>, InputError> {
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut ranking: Vec<Scored> = Vec::new();
    let (mut misfit, mut best) = (None, f64::NEG_INFINITY);
    for candidate in candidates.into_iter().take(MAX_SCORED) {
        let rows = frame.sample.len() as f64;
        if 2.0 * rows / (rows + PRIOR_ROWS) - candidate.cost < best - 2.0 * MARGIN {
            break;
        }
        match given.game.game(candidate.size) {
            Ok(game) => {
                let scored = Scored::new(candidate, game, frame, given);
                if scored.is_credible() && scored.sides() == 2 {
                    best = best.max(scored.merit());
                }
                ranking.push(scored);
            }
            Err(error) => misfit = misfit.or(Some(error)),
        }
    }
    ranking.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    match misfit {
        Some(error) if ranking.iter().all(|scored| scored.readable == 0) => Err(error.into()),
        _ => Ok(ranking),
    }
}

/// The best reading, and those that fit about as well but give other boards.
pub fn rivals(ranking: &[Scored]) -> Vec<&Scored> {
    const MAX_OFFERED: usize = 6;
    let best = &ranking[0];
    let mut rivals = vec![best];
    for other in &ranking[1..] {
        // Where nothing else tells two readings apart, chance can among illegal boards.
        let is_even = (best.candidate.cost - other.candidate.cost).abs() < 0.1;
        let chance =
            if is_even { 1.5 * ((best.readable - best.legal) as f64).sqrt() * best.share(1) } else { 0.0 };
        let is_close = best.merit() - other.merit() < MARGIN + chance;
        if is_close && rivals.len() < MAX_OFFERED && rivals.iter().all(|rival| rival.contradicts(other)) {
            rivals.push(other);
        }
    }
    rivals
}
