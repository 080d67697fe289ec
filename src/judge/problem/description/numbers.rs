//! The keys for lines of numbers: a case's own size, or its moves.

use toml::Spanned;

use super::keys::{Description, DescriptionError, Optional, allow_if, is_set, require, value};
use crate::game::{First, Game, Size};
use crate::judge::problem::Placeholder::{self, Cell, Column, Columns, Line, Row, Rows};
use crate::judge::problem::{MoveFormat, NumberTemplate, SizeLine};

/// The longest text around numbers.
const MAX_TEXT: usize = 32;

impl Description {
    pub(super) fn size_line(&self, largest: Size) -> Result<Option<SizeLine>, DescriptionError> {
        let Some(key) = &self.size_line else {
            allow_if(false, &self.min_size, "min_size goes with size_line")?;
            allow_if(false, &self.min_line, "min_line goes with size_line")?;
            return Ok(None);
        };
        let template = template(key, &[Placeholder::Size, Rows, Columns, Line])?;
        let sides: Vec<_> = template.placeholders().filter(|&name| name != Line).collect();
        let is_square = sides == [Placeholder::Size];
        let is_whole = is_square || sides == [Rows, Columns] || sides == [Columns, Rows];
        let has_line = template.has(Line);
        let is_once = template.placeholders().count() <= sides.len() + 1;
        require(
            is_whole && is_once,
            key,
            "size_line needs {size}, or {rows} and {columns}, and may have one {line}",
        )?;
        require(!template.render(|_| 0).contains("00"), key, "something must stand between these numbers")?;
        require(self.size.is_some(), key, "size_line needs the largest grid, such as size = \"8x8\"")?;
        allow_if(has_line, &self.min_line, "min_line goes with {line} in size_line")?;
        allow_if(value(&self.min_line) >= Some(2), &self.min_line, "a line has at least 2 cells")?;

        let (least_rows, least_columns) =
            value(&self.min_size).map_or((1, 1), |size| (size.rows(), size.columns()));
        let sizes = (least_rows..=largest.rows())
            .flat_map(|rows| {
                (least_columns..=largest.columns()).filter_map(move |columns| Size::new(rows, columns).ok())
            })
            .filter(|size| !is_square || size.rows() == size.columns());
        let games = sizes.flat_map(|size| {
            let longest = value(&self.line).unwrap_or(if has_line {
                Size::MAX_CELLS
            } else {
                size.rows().min(size.columns())
            });
            let shortest = if has_line { value(&self.min_line).unwrap_or(2) } else { longest };
            (shortest..=longest).filter_map(move |line| Game::new(size, line).ok())
        });
        let games: Vec<Game> = games.map(|game| game.with_misere(self.misere)).collect();
        require(!games.is_empty(), key, "no game is within these limits on the grid and the line")?;
        Ok(Some(SizeLine { template, games }))
    }

    pub(super) fn move_format(&self, size: Size) -> Result<Option<MoveFormat>, DescriptionError> {
        let gravity = is_set(&self.gravity);
        let Some(key) = &self.each_move else {
            for key in [&self.before_moves, &self.between_moves, &self.after_moves] {
                allow_if(false, key, "this goes with each_move")?;
            }
            allow_if(
                !gravity,
                &self.gravity,
                "gravity needs cases that are lists of moves: each_move = \"{column}\"",
            )?;
            return Ok(None);
        };
        let has_board = self.grid.is_some() || self.spaced.is_some() || self.size_line.is_some();
        require(!has_board, key, "a list of moves has no grid, spaced or size_line")?;
        let states_mover = self.mover_line.is_some() || self.to_move.is_some();
        require(
            !states_mover,
            key,
            "a list of moves tells whose turn it is, so it has no mover_line or to_move",
        )?;
        allow_if(
            value(&self.first) != Some(First::Either),
            &self.first,
            "a list of moves needs one side to start",
        )?;

        let each = template(key, &[Row, Column, Cell])?;
        let names: Vec<_> = each.placeholders().collect();
        let is_move = if gravity {
            names == [Column]
        } else {
            matches!(names[..], [Cell] | [Row, Column] | [Column, Row])
        };
        require(
            is_move,
            key,
            "a move is {row} and {column}, or {cell}; under gravity = true it is {column}",
        )?;
        let (before, after) = (plain(&self.before_moves, "")?, plain(&self.after_moves, "")?);
        let (between, base) = (plain(&self.between_moves, " ")?, value(&self.base).map_or(0, usize::from));
        let touch = format!("{0}{1}{0}", each.render(|_| 0), between.text()).contains("00");
        let fits = |name: &Placeholder| match name {
            Row => base + size.rows() <= 10,
            Column => base + size.columns() <= 10,
            _ => base + size.cells() <= 10,
        };
        require(
            !touch || names.iter().all(fits),
            key,
            "something must stand between numbers of more than one digit",
        )?;

        let max_digits = if touch { 1 } else { usize::MAX };
        let format = MoveFormat { before, each, between, after, size, base, gravity, max_digits };
        let line = format.write(&format.list(&[0]));
        require(line == line.trim(), key, "a list of moves can't start or end with a space")?;
        Ok(Some(format))
    }
}

fn template(key: &Spanned<String>, allowed: &[Placeholder]) -> Result<NumberTemplate, DescriptionError> {
    check_text(key)?;
    let text = key.get_ref();
    require(text == text.trim(), key, "this can't start or end with a space")?;
    NumberTemplate::parse(text, allowed).map_err(|cause| DescriptionError::at(key, cause))
}

fn plain(key: &Optional<String>, default: &str) -> Result<NumberTemplate, DescriptionError> {
    key.as_ref().map_or(Ok(()), check_text)?;
    Ok(NumberTemplate::literal(&value(key).unwrap_or_else(|| default.to_owned())))
}

fn check_text(key: &Spanned<String>) -> Result<(), DescriptionError> {
    let text = key.get_ref();
    let is_plain = text.len() <= MAX_TEXT
        && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !byte.is_ascii_digit());
    require(
        is_plain,
        key,
        format!("this must be up to {MAX_TEXT} ASCII characters on one line, with no digits"),
    )
}
