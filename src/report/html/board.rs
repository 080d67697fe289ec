//! Example boards, drawn.

use maud::{Markup, html};

use crate::game::{Board, Cells, Game, Player, Size};
use crate::report::model::ExampleCard;

/// The side of a cell. Every shape is drawn around the middle of one.
const CELL: usize = 20;

/// Under gravity a mark is a disc. That of o is hollow, so that colour is never needed.
fn mark(player: Player, game: Game) -> Markup {
    match player {
        Player::X if game.has_gravity() => html! { circle.x.disc r="6.5" {} },
        Player::O if game.has_gravity() => html! { circle.o.disc r="5.3" {} },
        Player::X => html! { path.x d="M-5-5l10 10M-5 5l10-10" {} },
        Player::O => html! { circle.o r="5.4" {} },
    }
}

fn played() -> Markup {
    html! { rect.played x="-8.5" y="-8.5" width="17" height="17" rx="2" {} }
}

fn better() -> Markup {
    html! { path.better d="M0-7l2 4.6 5 .5-3.8 3.3 1.1 4.9L0 3.7l-4.3 2.6 1.1-4.9L-7-1.9l5-.5z" {} }
}

/// Explains the signs that some examples use.
pub fn key(game: Game, examples: &[ExampleCard]) -> Markup {
    let any = |cells: fn(&ExampleCard) -> Cells| examples.iter().any(|example| !cells(example).is_empty());
    let has_discs = game.has_gravity() && examples.iter().any(|example| example.board.is_some());
    let signs = [
        (has_discs, mark(Player::X, game), "x"),
        (has_discs, mark(Player::O, game), "o"),
        (any(|example| example.played), played(), "the move played"),
        (any(|example| example.better), better(), "a best move"),
    ];
    html! {
        @if signs.iter().any(|&(is_used, ..)| is_used) {
            ul.key {
                @for (_, sign, meaning) in signs.iter().filter(|&(is_used, ..)| *is_used) {
                    li { svg.sign viewBox="-10 -10 20 20" aria-hidden="true" { (sign) } (meaning) }
                }
            }
        }
    }
}

/// The board with its lines struck through, the move played and the best moves.
pub fn drawing(game: Game, example: &ExampleCard) -> Markup {
    let (Some(board), size) = (example.board, game.size()) else { return html! {} };
    let pixels = (132 / size.rows().max(size.columns())).clamp(22, 44) * size.columns();
    html! {
        svg.board viewBox=(view(size)) width=(pixels) role="img" aria-label=(board.draw(size).join(" / ")) {
            (grid(game, board))
            (signs(game, example, board.occupied()))
        }
    }
}

/// A game's first board, for [`layer`]s to lie on.
pub fn start(game: Game, board: Board) -> Markup {
    html! {
        svg.board viewBox=(view(game.size())) aria-hidden="true" {
            (grid(game, board))
            @for (cell, player) in board.occupied().iter().filter_map(|cell| Some((cell, board.at(cell)?))) {
                g transform={ "translate(" (middle(game.size(), cell)) ")" } { (mark(player, game)) }
            }
        }
    }
}

/// What the latest move adds to the drawing of the board before it.
pub fn layer(game: Game, example: &ExampleCard) -> Markup {
    html! { svg.board viewBox=(view(game.size())) aria-hidden="true" { (signs(game, example, example.latest)) } }
}

fn view(size: Size) -> String {
    format!("0 0 {} {}", size.columns() * CELL, size.rows() * CELL)
}

fn middle(size: Size, cell: usize) -> String {
    let (row, column) = size.locate(cell);
    format!("{} {}", column * CELL + CELL / 2, row * CELL + CELL / 2)
}

fn grid(game: Game, board: Board) -> Markup {
    let size = game.size();
    let (width, height) = (size.columns() * CELL, size.rows() * CELL);
    let ruled_rows = if game.has_gravity() { 0 } else { size.rows() };
    let across = (1..ruled_rows).map(|row| format!("M0 {}h{width}", row * CELL));
    let down = (1..size.columns()).map(|column| format!("M{} 0v{height}", column * CELL));
    let holes = game.empty_cells(board).iter().map(|cell| format!("M{}h0", middle(size, cell)));
    html! {
        path.grid d=(across.chain(down).collect::<String>()) {}
        @if game.has_gravity() { path.holes d=(holes.collect::<String>()) {} }
    }
}

/// The marks on `cells`, the move played, the best moves and the lines.
fn signs(game: Game, example: &ExampleCard, cells: Cells) -> Markup {
    let (Some(board), size) = (example.board, game.size()) else { return html! {} };
    let lines = Player::BOTH.into_iter().flat_map(|player| game.lines_in(board.marks(player)));
    let stroke = |line: Cells| Vec::from_iter(line.iter().map(|cell| middle(size, cell))).join(" ");
    let lines: String = lines.map(|line| format!("M{}", stroke(line))).collect();
    html! {
        @for cell in ((cells | example.played | example.better) & size.all()).iter() {
            g transform={ "translate(" (middle(size, cell)) ")" } {
                @if example.played.contains(cell) {
                    (played())
                } @else if example.latest.contains(cell) {
                    rect.latest x="-9" y="-9" width="18" height="18" rx="2" {}
                }
                @if let Some(player) = board.at(cell) {
                    (mark(player, game))
                } @else if example.better.contains(cell) {
                    (better())
                } @else if let Some(player) = example.to_move {
                    g.ghost { (mark(player, game)) }
                }
            }
        }
        @if !lines.is_empty() { path.line d=(lines) {} }
    }
}
