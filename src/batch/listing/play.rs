//! `--games`: plays games, with best moves and random ones.

use fastrand::Rng;

use super::lister::Lister;
use crate::batch::Error;
use crate::batch::options::PlayedMove;
use crate::game::{Board, Cells, Position};
use crate::output::{ClassParts, Split};
use crate::solve::Detail;

/// The games that are played side by side, so that their positions are solved together.
const GAMES_AT_ONCE: u32 = 1024;

struct Playout {
    /// `None` once it is over.
    position: Option<Position>,
    /// Its own, so that it goes the same way however many games are played.
    rng: Rng,
    moves: Vec<(Board, u8)>,
}

impl Lister<'_> {
    /// The boards of so many games that are to be listed, and the move made on each.
    pub fn play(&self, games: u32, mistakes: f64) -> Result<(Vec<Board>, Vec<PlayedMove>), Error> {
        let (stones, mut rng) = (self.selection.marks()?, Rng::with_seed(self.seed));
        let start = self.selection.game.start(self.selection.turn.first.assumed());
        let plies = (stones.end() + 1).min(self.selection.game.size().cells());
        let best_moves = (f64::from(games) * (1.0 - mistakes)) as u64 * plies as u64 / 2;
        let (mut boards, mut moves) = (Vec::new(), Vec::new());
        for before in (0..games).step_by(GAMES_AT_ONCE as usize) {
            let new =
                |_| Playout { position: Some(start), rng: Rng::with_seed(rng.u64(..)), moves: Vec::new() };
            let mut open = Vec::from_iter((0..GAMES_AT_ONCE.min(games - before)).map(new));
            for ply in 0..plies {
                self.monitor.games(u64::from(before) + (open.len() * ply / plies) as u64, games.into());
                self.play_one_ply(&mut open, mistakes, best_moves)?;
            }
            for (played, game) in open.into_iter().zip(before + 1..=games) {
                for (board, cell) in
                    played.moves.into_iter().skip(*stones.start()).filter(|it| self.keeps(it.0))
                {
                    boards.push(board);
                    moves.push(PlayedMove { game, cell });
                }
            }
            self.may_go_on(boards.len())?;
        }
        Ok((boards, moves))
    }

    /// Gives each game to one part, and each class to the first part that has it. Returns the rows whose
    /// game and class are in the same part.
    pub fn split_games(
        &self,
        split: Split,
        boards: &[Board],
        moves: &[PlayedMove],
    ) -> (Vec<usize>, ClassParts) {
        let (symmetries, mut parts) = (self.selection.game.symmetries(), ClassParts::default());
        let class = |row: usize| symmetries.canonical(boards[row]);
        let part = |row: usize| split.part_of(&[moves[row].game.into()], self.seed);
        for row in 0..boards.len() {
            let first = parts.entry(class(row)).or_insert(part(row));
            *first = part(row).min(*first);
        }
        ((0..boards.len()).filter(|&row| parts[&class(row)] == part(row)).collect(), parts)
    }

    /// `best_moves` is about how many will be looked for in all.
    fn play_one_ply(&self, games: &mut [Playout], mistakes: f64, best_moves: u64) -> Result<(), Error> {
        let (mut thinking, mut positions) = (Vec::new(), Vec::new());
        for open in games {
            let Some(position) = open.position else { continue };
            if open.rng.f64() < mistakes {
                self.play_one_of(open, position, self.selection.game.moves(position.board()));
            } else {
                thinking.push(open);
                positions.push(position);
            }
        }
        let solutions =
            self.solve(&positions, Detail { best_moves: true, ..Detail::OUTCOME }, best_moves, &|_| {})?;
        for ((open, position), solution) in thinking.into_iter().zip(positions).zip(solutions) {
            self.play_one_of(open, position, solution.best_moves);
        }
        Ok(())
    }

    fn play_one_of(&self, open: &mut Playout, position: Position, cells: Cells) {
        let cell = cells.pick(&mut open.rng).expect("a game in play has a move");
        open.moves.push((position.board(), cell as u8));
        open.position = self.selection.game.play(position, cell).position();
    }
}
