//! `inarow show`: one position explained, or one game reviewed.

mod grids;
mod review;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::builder::styling::{AnsiColor, Style};
use clap::{Args, ValueHint};
use indicatif::{ProgressBar, ProgressState};

use self::grids::grids;
use super::batch_args::GameArgs;
use super::console::Console;
use super::exit::Exit;
use crate::game::{Board, Cells, First, Game, Illegal, Outcome, Player, Position, State, Turn};
use crate::input::TypedGame;
use crate::report::Review;
use crate::solve::{Detail, MoveValue, Solution, Solver};
use crate::text::{counted, excerpt, grouped};
use crate::verdict::score;

#[derive(Args)]
pub struct Show {
    /// The cells, row by row, as x, o and . (a dot), such as xo..x...o or xo../.x../...o. Under --gravity,
    /// also the columns played, such as 4453 or ddec
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// BOARD is a list of moves, such as "4 0 8": review that game, with the grade of each
    #[arg(long)]
    each_move: bool,
    /// Write the review to OUT, as HTML
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath, requires = "each_move")]
    output: Option<PathBuf>,
    /// The number of the first cell or column [default: 0, but 1 for columns or squares such as a1 if there is no 0]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(..=1))]
    base: Option<u8>,
    #[command(flatten)]
    game: GameArgs,
}

/// How moves are written.
#[derive(Clone, Copy)]
struct Numbering {
    game: Game,
    base: usize,
}

impl Numbering {
    fn of(self, cell: usize) -> usize {
        self.game.move_number(cell) + self.base
    }

    /// Moves by the sides in turn, such as `x4 o0 x8`.
    fn in_turn(self, first: Player, moves: &[usize]) -> String {
        let sides = [first, !first].into_iter().cycle();
        Vec::from_iter(moves.iter().zip(sides).map(|(&cell, side)| format!("{side}{}", self.of(cell))))
            .join(" ")
    }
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
        let (numbering, board, typed) = self.read()?;
        let game = numbering.game;
        let turn = typed.as_ref().map_or(self.game.options.0.turn(), TypedGame::turn);
        if let Some(typed) = typed.as_ref().filter(|_| self.each_move) {
            return self.review(numbering, typed, console);
        }
        // With a side to move, even a board that no game reaches can be played on.
        let state = game.check(board, turn).ok().or_else(|| game.state(board, turn.to_move?).ok());
        let analysis = state.and_then(State::position).map(|position| self.analyse(game, position, console));

        let mut facts = vec![("Status", status(game, board, turn))];
        facts.extend(analysis.iter().flat_map(|analysis| analysis.facts(numbering, board)));
        let played = typed.filter(|it| !it.cells.is_empty()).map(|it| numbering.in_turn(it.first, &it.cells));
        facts.push(("Reached by", played.unwrap_or_else(|| origin(numbering, board, turn))));
        let mut text = format!("{game}\n\n{}\n", grids(numbering, board, analysis.as_ref()));
        text.extend(facts.iter().map(|(name, fact)| format!("{name:12}{fact}\n")));
        anstream::stdout().write_all(text.as_bytes())?;
        if let Some(Analysis { nodes: nodes @ 1.., .. }) = analysis {
            console.note(format_args!("Searched {}", counted(nodes, "node")));
        }
        Ok(Exit::DONE)
    }

    fn review(&self, numbering: Numbering, typed: &TypedGame, console: Console) -> anyhow::Result<Exit> {
        let Numbering { game, base } = numbering;
        ensure!(!typed.cells.is_empty(), "there are no moves to review");
        let mut output = review::open(self.output.as_deref())?;
        let (solver, bar) = self.watched_solver(game, console);
        let moves = &review::grade(&solver, typed);
        drop(bar);
        let review =
            Review { game, name: &self.board, moves, status: status(game, typed.board, typed.turn()), base };
        output.write_text(&match self.output {
            Some(_) => review.page(),
            None => format!("{}\n{}", review.text(), grids(numbering, typed.board, None)),
        })?;
        output.commit(false)?;
        Ok(Exit::DONE)
    }

    /// The board, and the moves that made it if those were given.
    fn read(&self) -> anyhow::Result<(Numbering, Board, Option<TypedGame>)> {
        let (options, text) = (self.game.options.0, excerpt(self.board.as_bytes()));
        let has_cells = TypedGame::has_cells(&self.board);
        if self.each_move || (options.gravity && !has_cells) {
            let game = options.game(options.usual_size())?;
            let is_square = |word: &str| matches!(word.as_bytes(), [b'a'..=b'n', b'1'..=b'9']);
            let has_squares = self.board.split(|c: char| !c.is_alphanumeric()).any(is_square);
            let usual_base =
                if options.gravity || has_squares { TypedGame::usual_base(&self.board) } else { 0 };
            let base = self.base.unwrap_or(usual_base);
            let typed = TypedGame::read(&self.board, game, base, options.turn()).map_err(anyhow::Error::msg);
            let typed = typed.with_context(|| format!("can't play the moves \"{text}\""))?;
            return Ok((Numbering { game, base: base.into() }, typed.board, Some(typed)));
        }
        let is_number = !has_cells && self.board.contains(|c: char| c.is_ascii_digit());
        let hint = if is_number { " (for the columns of Connect Four, add --gravity)" } else { "" };
        let unreadable = || format!("can't read the board \"{text}\"{hint}");
        let (size, board) = options.read_board(&self.board).with_context(unreadable)?;
        Ok((Numbering { game: options.game(size)?, base: self.base.unwrap_or(0).into() }, board, None))
    }

    /// A solver, and a bar that counts its nodes until it is dropped.
    fn watched_solver(&self, game: Game, console: Console) -> (Arc<Solver>, ProgressBar) {
        let solver = Arc::new(Solver::with_limits(game, self.game.limits.0));
        let (bar, watched) =
            (console.bar(None, "{spinner} searching: {nodes} nodes, {elapsed}"), solver.clone());
        let nodes = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
            _ = out.write_str(&grouped(watched.nodes()))
        };
        bar.set_style(bar.style().with_key("nodes", nodes));
        (solver, bar)
    }

    fn analyse(&self, game: Game, position: Position, console: Console) -> Analysis {
        let (solver, _bar) = self.watched_solver(game, console);
        let solution = solver.solve(position, Detail::PLIES);
        let (moves, best_line) = match solution.outcome {
            Outcome::Unknown => Default::default(),
            _ => (solver.move_values(position), solver.best_line(position)),
        };
        Analysis { mover: position.to_move(), solution, moves, best_line, nodes: solver.nodes() }
    }
}

impl Analysis {
    fn facts(&self, numbering: Numbering, board: Board) -> Vec<(&'static str, String)> {
        let Solution { outcome, plies, .. } = self.solution;
        let mut facts = vec![("Outcome", value(outcome, plies))];
        if numbering.game.has_gravity()
            && let Some((value, plies)) = outcome.value_for(self.mover).zip(plies)
        {
            facts.push(("Score", score(&numbering.game, board, value, plies).to_string()));
        }
        let mut moves = self.moves.clone();
        moves.sort_by_key(|value| (self.rank(value), numbering.of(value.cell)));
        for (index, alike) in moves.chunk_by(|a, b| self.rank(a) == self.rank(b)).enumerate() {
            let cells =
                Vec::from_iter(alike.iter().map(|value| numbering.of(value.cell).to_string())).join(" ");
            let fact = format!("{cells}: {}", value(alike[0].outcome, alike[0].plies));
            facts.push((if index == 0 { "Moves" } else { "" }, fact));
        }
        if let Some(plies) = plies {
            let rest = if self.best_line.len() < plies.into() { " … (out of budget)" } else { "" };
            facts.push(("Best line", numbering.in_turn(self.mover, &self.best_line) + rest));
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
        Ok(State::InPlay(position)) if game.assumes_mover(board, turn) => {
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
fn origin(numbering: Numbering, board: Board, turn: Turn) -> String {
    let game = numbering.game;
    let reason = match game.move_order(board, turn) {
        Ok((_, moves)) if moves.is_empty() => return "no moves: this is the start".to_owned(),
        Ok((first, moves)) => return numbering.in_turn(first, &moves),
        Err(reason) => reason,
    };
    let [x, o] = Player::BOTH.map(|player| board.marks(player));
    let evidence = match reason {
        Illegal::Floating => {
            let floats =
                |&column: &usize| !game.size().all_rest(board.occupied() & game.size().column(column));
            let column = (0..game.size().columns()).find(floats).unwrap_or(0);
            format!("in column {}", numbering.of(column))
        }
        Illegal::BothWon | Illegal::SeparateLines => {
            let spell = |line: Cells| {
                Vec::from_iter(line.iter().map(|cell| numbering.of(cell).to_string())).join(" ")
            };
            let lines = game.lines_in(x).chain(game.lines_in(o)).map(spell);
            format!("the lines are {}", lines.collect::<Vec<_>>().join(", "))
        }
        _ => format!("x has {} and o has {}", counted(x.len() as u64, "mark"), o.len()),
    };
    let other_start = game.move_order(board, Turn { first: First::Either, ..turn });
    let hint =
        other_start.map(|(first, _)| format!("; it is legal with --first {first}")).unwrap_or_default();
    format!("no game: {reason} ({evidence}){hint}")
}
