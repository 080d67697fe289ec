use super::direction::Direction;
use super::mistake::Mistake;
use crate::game::{Board, Cells, Game, Illegal, Outcome, Player};
use crate::judge::problem::{Case, MoveList, Problem};

/// The rules of the game, as a solution with one mistake implements them.
pub(crate) struct FaultyRules<'a> {
    pub mistake: Mistake,
    pub game: &'a Game,
    /// The lines that the solution checks, in the usual order: rows, columns, diagonals.
    lines: Vec<Cells>,
}

impl<'a> FaultyRules<'a> {
    pub fn new(game: &'a Game, mistake: Mistake) -> FaultyRules<'a> {
        let is_seen = |&line: &Cells| match Direction::of(line, game.size()) {
            Direction::Diagonal => mistake != Mistake::MissesDiagonal,
            Direction::Antidiagonal => mistake != Mistake::MissesAntidiagonal,
            Direction::Row | Direction::Column => true,
        };
        let mut lines: Vec<Cells> = game.lines().filter(is_seen).collect();
        if mistake == Mistake::WrapsAround {
            lines.extend(
                (game.line()..=game.size().cells()).map(|end| (end - game.line()..end).collect::<Cells>()),
            );
        }
        FaultyRules { mistake, game, lines }
    }

    pub fn lines_of(&self, board: Board, player: Player) -> impl Iterator<Item = Cells> {
        self.lines.iter().copied().filter(move |&line| board.marks(player).covers(line))
    }

    /// The sides that the solution thinks have a line.
    fn makers(&self, board: Board) -> impl Iterator<Item = Player> {
        let maker = move |line| Player::BOTH.into_iter().find(|&player| board.marks(player).covers(line));
        let stops = |&line: &Cells| {
            maker(line).is_some()
                || (self.mistake == Mistake::EmptyLine && self.game.moves(board).covers(line))
        };
        let stops_early = matches!(self.mistake, Mistake::FirstLine | Mistake::EmptyLine);
        let first_found = stops_early.then(|| self.lines.iter().copied().find(stops).and_then(maker));
        Player::BOTH.into_iter().filter(move |&player| match first_found {
            Some(found) => found == Some(player),
            None => self.lines_of(board, player).next().is_some(),
        })
    }

    /// How the solution thinks the game has ended, or `None` if it thinks that play goes on.
    pub fn ending(&self, board: Board) -> Option<Outcome> {
        self.ending_given(board, self.makers(board).next())
    }

    pub fn ending_given(&self, board: Board, maker: Option<Player>) -> Option<Outcome> {
        let draw = self.game.moves(board).is_empty().then_some(Outcome::Draw);
        let win = maker.map(|maker| Outcome::win_for(self.game.winner_when_line_by(maker)));
        if self.mistake == Mistake::FullBoardDraw { draw.or(win) } else { win.or(draw) }
    }

    /// Why the solution thinks that no game reaches the board of `case`, if it does.
    pub fn illegality(&self, problem: &Problem, case: &Case) -> Option<Illegal> {
        let (board, first) = (case.board, problem.turn.first);
        let may_be_next = |player| first.may_be_next(board.lead(), player);
        if !Player::BOTH.into_iter().any(may_be_next) {
            return Some(if board.lead() > 0 { Illegal::TooManyX } else { Illegal::TooManyO });
        }
        let mut makers = self.makers(board);
        match (makers.next(), makers.next()) {
            (None, _) if self.ending(board).is_some() || problem.mover(case).is_some_and(may_be_next) => None,
            (None, _) => Some(Illegal::WrongTurn),
            _ if self.mistake == Mistake::CountsOnly => None,
            (Some(_), Some(_)) => Some(Illegal::BothWon),
            (Some(maker), None) if !may_be_next(!maker) && self.mistake != Mistake::WinnerNotLast => {
                Some(Illegal::PlayedAfterWin)
            }
            (Some(maker), None) => {
                let lines = self.lines_of(board, maker);
                let is_one_move = match self.mistake {
                    Mistake::RejectsDoubleLine => lines.count() == 1,
                    Mistake::SeparateLines | Mistake::FirstLine | Mistake::EmptyLine => true,
                    _ => !lines.fold(board.occupied(), |common, line| common & line).is_empty(),
                };
                (!is_one_move).then_some(Illegal::SeparateLines)
            }
        }
    }

    /// The board at which the solution stops replaying `moves`, and who it thinks has made a line.
    pub fn replay(&self, problem: &Problem, moves: &MoveList) -> Result<(Board, Option<Player>), Illegal> {
        let (mut board, mut ending) = (Board::EMPTY, None);
        for (cell, player) in moves.turns(problem.turn.first.assumed()) {
            let fault = if ending.is_some() && self.mistake != Mistake::PlaysOn {
                Some(Illegal::PlayedAfterWin)
            } else {
                (board.occupied().contains(cell) && self.mistake != Mistake::ReplacesMark)
                    .then_some(Illegal::CellTaken)
            };
            match fault {
                Some(reason) if problem.asks_legality() => return Err(reason),
                Some(_) => break,
                None => {}
            }
            board = board.with(cell, Some(player));
            if self.sees_line_at(board, cell, player) {
                ending = Some((board, Some(player)));
            }
        }
        Ok(ending.unwrap_or((board, None)))
    }

    /// Whether the solution sees a line through the mark that `player` has just put on `cell`.
    fn sees_line_at(&self, board: Board, cell: usize, player: Player) -> bool {
        let direction = |line| Direction::of(line, self.game.size());
        let extends = |line: Cells, other: Cells| {
            other != line && !(other & line).is_empty() && direction(other) == direction(line)
        };
        self.lines_of(board, player).filter(|line| line.contains(cell)).any(|line| match self.mistake {
            Mistake::MissesMiddle => line.first() == Some(cell) || line.iter().last() == Some(cell),
            Mistake::MissesLongLine => !self.lines_of(board, player).any(|other| extends(line, other)),
            _ => true,
        })
    }

    /// The empty cells, the most promising first, so that a search ends early. `None` if `attacker`
    /// can't win any more.
    pub fn moves_to_try(&self, board: Board, attacker: Player) -> Option<Vec<usize>> {
        let maker = self.game.winner_when_line_by(attacker);
        let open = self.lines.iter().filter(|&&line| (line & board.marks(!maker)).is_empty());
        let (mut weights, mut is_hopeless) = ([0u32; 64], self.mistake != Mistake::LastCell);
        for &line in open {
            let lacking = line - board.occupied();
            lacking.iter().for_each(|cell| weights[cell] += (1 << 20) >> (3 * lacking.len()).min(20));
            is_hopeless = false;
        }
        let mut cells: Vec<usize> = self.game.moves(board).iter().collect();
        cells.sort_by_key(|&cell| weights[cell]);
        // Both sides want the cells of open lines, or in misère shun them.
        if !self.game.is_misere() {
            cells.reverse();
        }
        (!is_hopeless).then_some(cells)
    }
}
