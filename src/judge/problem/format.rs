use std::iter::repeat_n;
use std::ops::{Range, RangeInclusive};

use serde::Deserialize;

use super::case::Case;
use super::move_list::MoveFormat;
use super::size_line::SizeLine;
use crate::game::{Game, Player, Size};

/// What a cell may hold, in the order of [`InputFormat::marks`].
pub(crate) const MARKS: [Option<Player>; 3] = [Some(Player::X), Some(Player::O), None];

/// How a file tells where its cases end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Framing {
    /// A first line with their number.
    Count,
    /// There is one.
    Single,
    /// A last line with a word.
    EndLine,
    /// They run to the end of the file.
    EndOfFile,
}

/// Where cases, or answers, have an empty line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EmptyLine {
    #[default]
    #[serde(skip)]
    Nowhere,
    Between,
    Before,
    After,
}

impl EmptyLine {
    /// The empty lines above the case that follows `earlier` ones.
    pub fn above(self, earlier: u64) -> u64 {
        match self {
            EmptyLine::Nowhere => 0,
            EmptyLine::Between | EmptyLine::After => earlier.min(1),
            EmptyLine::Before => 1,
        }
    }

    /// The empty lines below the last of so many `cases`.
    pub fn at_end(self, cases: u64) -> u64 {
        u64::from(self == EmptyLine::After && cases > 0)
    }
}

/// One part of a case. All but the grid are one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CasePart {
    Word(String),
    Size(SizeLine),
    Grid,
    Moves(MoveFormat),
    Mover,
}

/// How a grid is cut into lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GridLayout {
    #[default]
    Rows,
    Line,
}

/// What stands at one byte of a case that is written exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CaseByte {
    Byte(u8),
    Cell(usize),
    Mover,
}

/// How a problem's input is written.
#[derive(Clone, Debug)]
pub(crate) struct InputFormat {
    pub framing: Framing,
    /// The word of [`Framing::EndLine`].
    pub end_line: String,
    /// How many cases a file holds. With no limit it ends at `u64::MAX`.
    pub cases: RangeInclusive<u64>,
    pub empty_line: EmptyLine,
    pub parts: Vec<CasePart>,
    /// The grid of a case that doesn't give its own.
    pub size: Size,
    pub grid: GridLayout,
    /// Whether a space stands between the cells of a line.
    pub spaced: bool,
    /// The symbols of [`MARKS`].
    pub marks: [u8; 3],
}

impl InputFormat {
    pub fn max_cases(&self) -> Option<u64> {
        Some(*self.cases.end()).filter(|&most| most != u64::MAX)
    }

    pub fn states_mover(&self) -> bool {
        self.parts.contains(&CasePart::Mover)
    }

    pub fn size_line(&self) -> Option<&SizeLine> {
        self.parts.iter().find_map(|part| if let CasePart::Size(line) = part { Some(line) } else { None })
    }

    pub fn moves(&self) -> Option<&MoveFormat> {
        self.parts.iter().find_map(|part| if let CasePart::Moves(moves) = part { Some(moves) } else { None })
    }

    /// Whether every case takes the same number of bytes.
    pub fn is_fixed_width(&self) -> bool {
        self.size_line().is_none() && self.moves().is_none()
    }

    pub fn has_space_mark(&self) -> bool {
        self.marks.contains(&b' ')
    }

    /// The lines of a case that come before its board.
    pub fn lines_above_board(&self) -> u64 {
        self.parts.iter().take_while(|part| !matches!(part, CasePart::Grid | CasePart::Moves(_))).count()
            as u64
    }

    /// The lines of a case of fixed width, with any empty line above it.
    pub fn lines_per_case(&self) -> u64 {
        self.empty_line.above(1) + (self.parts.len() - 1 + self.grid_lines(self.size).count()) as u64
    }

    /// The game of a case that gives its own grid.
    pub fn own_game(&self, case: &Case) -> Option<&Game> {
        let index = case.game?;
        Some(&self.size_line()?.games[usize::from(index)])
    }

    pub fn size_of(&self, case: &Case) -> Size {
        self.own_game(case).map_or(self.size, Game::size)
    }

    /// The cells on each line of a grid.
    pub fn grid_lines(&self, size: Size) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = if self.grid == GridLayout::Rows { size.columns() } else { size.cells() };
        (0..size.cells()).step_by(width).map(move |start| start..start + width)
    }

    pub fn symbol(&self, mark: Option<Player>) -> u8 {
        self.marks[mark.map_or(2, |player| player as usize)]
    }

    /// What `symbol` puts in a cell, if it is one of the three.
    pub fn mark(&self, symbol: u8) -> Option<Option<Player>> {
        // Marks come in no order, so a branch on each would be mispredicted.
        let found: usize = self.marks.iter().zip(1..).map(|(&mark, i)| i * usize::from(mark == symbol)).sum();
        found.checked_sub(1).map(|i| MARKS[i])
    }

    /// The bytes of `case`, with its line ends. In a format of fixed width, any case gives the same.
    pub fn case_bytes(&self, case: &Case, line_end: &str) -> Vec<CaseByte> {
        let line = |text: &str| text.bytes().chain(line_end.bytes()).map(CaseByte::Byte).collect::<Vec<_>>();
        let cells_line = |cells: Range<usize>| {
            let space = |cell| (self.spaced && cell > cells.start).then_some(CaseByte::Byte(b' '));
            let bytes = cells.clone().flat_map(|cell| space(cell).into_iter().chain([CaseByte::Cell(cell)]));
            bytes.chain(line("")).collect::<Vec<_>>()
        };
        let part_bytes = |part: &CasePart| match part {
            CasePart::Word(word) => line(word),
            CasePart::Size(size) => line(&size.write(self.own_game(case).expect("the case gives its grid"))),
            CasePart::Grid => self.grid_lines(self.size_of(case)).flat_map(cells_line).collect(),
            CasePart::Moves(moves) => line(&moves.write(case.moves.as_ref().expect("the case is a list"))),
            CasePart::Mover => [vec![CaseByte::Mover], line("")].concat(),
        };
        self.parts.iter().flat_map(part_bytes).collect()
    }

    /// The input file that holds `cases`.
    pub fn write(&self, cases: &[Case]) -> Vec<u8> {
        let mut text = Vec::new();
        if self.framing == Framing::Count {
            text.extend(format!("{}\n", cases.len()).bytes());
        }
        let (mut bytes, is_fixed_width) = (Vec::new(), self.is_fixed_width());
        for (earlier, case) in (0..).zip(cases) {
            if earlier == 0 || !is_fixed_width {
                bytes = self.case_bytes(case, "\n");
            }
            text.extend(repeat_n(b'\n', self.empty_line.above(earlier) as usize));
            text.extend(bytes.iter().map(|byte| match *byte {
                CaseByte::Byte(byte) => byte,
                CaseByte::Cell(cell) => self.symbol(case.board.at(cell)),
                CaseByte::Mover => self.symbol(case.mover),
            }));
        }
        text.extend(repeat_n(b'\n', self.empty_line.at_end(cases.len() as u64) as usize));
        if self.framing == Framing::EndLine {
            text.extend(format!("{}\n", self.end_line).bytes());
        }
        text
    }

    /// `case` as a grid in the problem's own symbols, and what else it states.
    pub fn draw(&self, case: &Case) -> Vec<String> {
        let show = |mark| char::from(self.symbol(mark)).to_string().replace(' ', "·");
        let size = self.size_of(case);
        let cells: Vec<String> = (0..size.cells()).map(|cell| show(case.board.at(cell))).collect();
        let mut lines: Vec<String> = cells.chunks(size.columns()).map(|row| row.join(" ")).collect();
        lines.extend(self.own_game(case).map(|game| format!("{} in a row", game.line())));
        if let (Some(format), Some(moves)) = (self.moves(), &case.moves) {
            lines.push(format!("moves: {}", format.write(moves)));
        }
        lines.extend(case.mover.map(|mover| format!("{} to move", show(Some(mover)))));
        lines
    }
}
