//! The board as text, beside what its moves are worth.

use clap::builder::styling::{AnsiColor, Style};

use super::{Analysis, Numbering};
use crate::game::{Board, Player};

/// The board, the numbers of its cells and the value of each move, side by side under titles. Under gravity,
/// the numbers of the columns are below each grid instead.
pub fn grids(numbering: Numbering, board: Board, analysis: Option<&Analysis>) -> String {
    let (size, has_gravity) = (numbering.game.size(), numbering.game.has_gravity());
    let style = |cell| match board.at(cell) {
        Some(Player::X) if has_gravity => AnsiColor::Blue.on_default().bold(),
        Some(Player::O) if has_gravity => AnsiColor::Yellow.on_default().bold(),
        _ => Style::new(),
    };
    let symbols = board.symbols(size).enumerate();
    let mut marks =
        Vec::from_iter(symbols.map(|(cell, symbol)| (char::from(symbol).to_string(), style(cell))));
    let numbers =
        (0..numbering.game.move_count()).map(|at| (numbering.of(at).to_string(), Style::new().dimmed()));
    let mut grids = if has_gravity {
        marks.extend(numbers);
        vec![("board".to_owned(), marks.clone())]
    } else {
        vec![("board".to_owned(), marks.clone()), ("cells".to_owned(), numbers.collect())]
    };
    let mut lines = vec![String::new(); marks.len() / size.columns() + 1];
    if let Some(analysis) = analysis.filter(|analysis| !analysis.moves.is_empty()) {
        let labels = marks.into_iter().enumerate().map(|(cell, mark)| analysis.label(cell).unwrap_or(mark));
        grids.push((format!("for {}: Win, Draw, Loss in plies", analysis.mover), labels.collect()));
    }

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
