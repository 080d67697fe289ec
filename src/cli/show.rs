//! `inarow show`: one position, explained.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};

use super::console::Console;
use super::exit::Exit;
use super::game_args::GameArgs;
use crate::game::{Board, Cells, First, Game, Illegal, Outcome, Player, Position, Size, State, Turn};
use crate::solve::{Detail, MoveValue, Solution, Solver};
use crate::text::{counted, excerpt};

#[derive(Args)]
pub struct Show {
    /// The cells, row by row, as x, o and . (a dot), such as xo..x...o or xo../.x../...o
    #[arg(allow_hyphen_values = true)]
    board: String,
    #[command(flatten)]
    game: GameArgs,
}

/// What perfect play makes of the position. Without a known outcome there are no moves.
struct Analysis {
    mover: Player,
    solution: Solution,
    moves: Vec<MoveValue>,
    best_line: Vec<usize>,
    nodes: u64,
}

impl Show {
    pub fn run(self, console: Console) -> anyhow::Result<Exit> {
        let unreadable = || format!("can't read the board \"{}\"", excerpt(self.board.as_bytes()));
        let (size, board) = self.game.options().read_board(&self.board).with_context(unreadable)?;
        let game = self.game.options().game(size)?;
        let turn = self.game.options().turn();
        // With a side to move, even a board that no game reaches can be played on.
        let state = game.check(board, turn).ok().or_else(|| game.state(board, turn.to_move?).ok());
        let analysis = state.and_then(State::position).map(|position| self.analyse(game, position, console));

        let mut facts = vec![("Status", status(game, board, turn))];
        facts.extend(analysis.iter().flat_map(Analysis::facts));
        facts.push(("Reached by", origin(game, board, turn)));
        let mut text = format!("{game}\n\n{}\n", grids(game.size(), board, analysis.as_ref()));
        text.extend(facts.iter().map(|(name, fact)| format!("{name:12}{fact}\n")));
        anstream::stdout().write_all(text.as_bytes())?;
        if let Some(Analysis { nodes: nodes @ 1.., .. }) = analysis {
            console.note(format_args!("Searched {}", counted(nodes, "node")));
        }
        Ok(Exit::DONE)
    }

    fn analyse(&self, game: Game, position: Position, console: Console) -> Analysis {
        let solver = Solver::with_limits(game, self.game.limits());
        let bar = console.bar(None, "{spinner} searching: {human_pos} nodes, {elapsed}");
        let (done, is_done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            // Dropping the sender ends the spinner's thread at once.
            let (solver, _done) = (&solver, done);
            scope.spawn(move || {
                while is_done.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                    bar.set_position(solver.nodes());
                }
                bar.finish_and_clear();
            });
            let solution = solver.solve(position, Detail { plies: true, ..Detail::OUTCOME });
            let (moves, best_line) = match solution.outcome {
                Outcome::Unknown => Default::default(),
                _ => (solver.move_values(position), solver.best_line(position)),
            };
            Analysis { mover: position.to_move(), solution, moves, best_line, nodes: solver.nodes() }
        })
    }
}

impl Analysis {
    fn facts(&self) -> Vec<(&'static str, String)> {
        let Solution { outcome, plies, .. } = self.solution;
        let mut facts = vec![("Outcome", value(outcome, plies))];
        let mut moves = self.moves.clone();
        moves.sort_by_key(|value| self.rank(value));
        for (index, alike) in moves.chunk_by(|a, b| self.rank(a) == self.rank(b)).enumerate() {
            let cells: Cells = alike.iter().map(|value| value.cell).collect();
            let fact = format!("{cells}: {}", value(alike[0].outcome, alike[0].plies));
            facts.push((if index == 0 { "Moves" } else { "" }, fact));
        }
        if let Some(plies) = plies {
            let rest = if self.best_line.len() < plies.into() { " … (out of budget)" } else { "" };
            facts.push(("Best line", in_turn(self.mover, &self.best_line) + rest));
        }
        facts
    }

    /// Sorts the best moves first: quick wins, slow wins, draws, slow losses, quick losses, unknowns.
    fn rank(&self, value: &MoveValue) -> (u8, i16) {
        let plies = value.plies.map_or(0, i16::from);
        match value.outcome {
            Outcome::Draw => (1, 0),
            Outcome::Unknown => (3, 0),
            outcome if outcome == Outcome::win_for(self.mover) => (0, plies),
            _ => (2, -plies),
        }
    }

    /// A move's value in a few characters, for the side to move.
    fn label(&self, cell: usize) -> Option<(String, Style)> {
        let value = self.moves.iter().find(|value| value.cell == cell)?;
        Some(match self.rank(value) {
            (0, plies) => (format!("W{plies}"), AnsiColor::Green.on_default()),
            (1, _) => ("D".to_owned(), Style::new()),
            (2, plies) => (format!("L{}", -plies), AnsiColor::Red.on_default()),
            _ => ("?".to_owned(), AnsiColor::Yellow.on_default()),
        })
    }
}

fn value(outcome: Outcome, plies: Option<u8>) -> String {
    match (outcome, plies) {
        (Outcome::Draw, _) => "draw".to_owned(),
        (_, None) => "unknown: the search ran out of nodes; raise --budget".to_owned(),
        (winner, Some(1)) => format!("{winner} wins in 1 ply"),
        (winner, Some(plies)) => format!("{winner} wins in {plies} plies"),
    }
}

fn status(game: Game, board: Board, turn: Turn) -> String {
    match game.check(board, turn) {
        Ok(State::InPlay(position)) if turn.is_assumed_on(board) => {
            format!("{} to move, if it started", position.to_move())
        }
        Ok(State::InPlay(position)) => format!("{} to move", position.to_move()),
        Ok(State::Won(winner)) if game.is_misere() => format!("{winner} has won, as {} made a line", !winner),
        Ok(State::Won(winner)) => format!("{winner} has won"),
        Ok(State::Drawn) => "drawn: the board is full, with no line".to_owned(),
        Err(reason) => format!("illegal ({})", <&str>::from(reason)),
    }
}

/// A move order that reaches the board, or why none does.
fn origin(game: Game, board: Board, turn: Turn) -> String {
    let reason = match game.move_order(board, turn) {
        Ok((_, moves)) if moves.is_empty() => return "no moves: this is the start".to_owned(),
        Ok((first, moves)) => return in_turn(first, &moves),
        Err(reason) => reason,
    };
    let [x, o] = Player::BOTH.map(|player| board.marks(player));
    let evidence = match reason {
        Illegal::BothWon | Illegal::SeparateLines => {
            let lines = game.lines_in(x).chain(game.lines_in(o)).map(|line| line.to_string());
            format!("the lines are {}", lines.collect::<Vec<_>>().join(", "))
        }
        _ => format!("x has {} and o has {}", counted(x.len() as u64, "mark"), o.len()),
    };
    let other_start = game.move_order(board, Turn { first: First::Either, ..turn });
    let hint =
        other_start.map(|(first, _)| format!("; it is legal with --first {first}")).unwrap_or_default();
    format!("no game: {reason} ({evidence}){hint}")
}

/// Moves by the sides in turn, such as `x4 o0 x8`.
fn in_turn(first: Player, moves: &[usize]) -> String {
    let sides = [first, !first].into_iter().cycle();
    moves.iter().zip(sides).map(|(cell, side)| format!("{side}{cell}")).collect::<Vec<_>>().join(" ")
}

/// The board, the numbers of its cells and the value of each move, side by side under titles.
fn grids(size: Size, board: Board, analysis: Option<&Analysis>) -> String {
    let marks: Vec<_> =
        board.symbols(size).map(|symbol| (char::from(symbol).to_string(), Style::new())).collect();
    let numbers = (0..size.cells()).map(|cell| (cell.to_string(), Style::new().dimmed())).collect();
    let mut grids = vec![("board".to_owned(), marks.clone()), ("cells".to_owned(), numbers)];
    if let Some(analysis) = analysis.filter(|analysis| !analysis.moves.is_empty()) {
        let labels = marks.into_iter().enumerate().map(|(cell, mark)| analysis.label(cell).unwrap_or(mark));
        grids.push((format!("for {}: Win, Draw, Loss in plies", analysis.mover), labels.collect()));
    }

    let mut lines = vec![String::new(); size.rows() + 1];
    for (title, cells) in grids {
        let width = cells.iter().map(|(text, _)| text.len()).max().unwrap_or(0);
        let drawn = size.columns() * (width + 1) - 1;
        let whole = drawn.max(title.len()) + 2;
        lines[0] += &format!("  {title:whole$}");
        for (line, row) in lines[1..].iter_mut().zip(cells.chunks(size.columns())) {
            let row: Vec<_> =
                row.iter().map(|(text, style)| format!("{style}{text:>width$}{style:#}")).collect();
            *line += &format!("  {}{}", row.join(" "), " ".repeat(whole - drawn));
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}
