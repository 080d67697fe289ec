//! The doubts about a reading. To add one, add an entry to [`DOUBTS`].

mod doubt;
mod labels;
mod move_rivals;
mod rivals;
mod scores;
mod trial;

pub use self::doubt::Stage;
use self::doubt::{Doubt, Policy, Test};
pub use self::labels::Labels;
use self::move_rivals::reader_of;
pub use self::scores::score_kind;
pub use self::trial::{Solve, Trial};

use super::evidence::FEWEST_ROWS;
use super::offers::ask_which_layout;
use super::reading::Reading;
use super::user_options::UserOptions;
use crate::game::{First, Size};
use crate::input::{CellOrder, Question};
use crate::text::counted;

/// In the order in which they are raised.
const DOUBTS: &[Doubt] = &[
    Doubt {
        // A preset may depend on the game, so under the wrong one the marks need not rest.
        stage: Stage::Layouts,
        seen: "its grid is that of Connect Four",
        is_open: |usual, given| {
            given.leaves_gravity_open() && given.read.preset.is_some() && usual.size() == Size::CONNECT_FOUR
        },
        rivals: rivals::under_gravity,
        policy: Policy::AskIfFits { fits: |_, _, _| Some(true), fewest: |_| 1 },
        options: &["gravity"],
        meaning: where_marks_go,
    },
    Doubt {
        stage: Stage::Layouts,
        seen: "every mark rests on another, as in Connect Four",
        is_open: |usual, given| given.leaves_gravity_open() && usual.size().cells() > 16,
        rivals: rivals::under_gravity,
        policy: Policy::AskIfFits {
            fits: rivals::marks_rest,
            // Hardly any game but Connect Four is played on 6x7, so one board is enough there.
            fewest: |it| match (it.size(), it.layout.order) {
                (Size::CONNECT_FOUR, CellOrder::Rows) => 1,
                _ => FEWEST_ROWS,
            },
        },
        options: &["gravity"],
        meaning: where_marks_go,
    },
    Doubt {
        stage: Stage::Layouts,
        seen: "its moves fit the columns of Connect Four",
        is_open: |usual, given| {
            let is_small = given.game.size.is_some_and(|size| size.cells() <= 16);
            given.leaves_gravity_open() && usual.checker.is_history && !usual.fit.fits() && !is_small
        },
        rivals: rivals::moves_as_columns,
        policy: Policy::AskIfCleared(Test::Illegal),
        options: &["gravity"],
        meaning: where_marks_go,
    },
    Doubt {
        stage: Stage::Boards,
        seen: "it has two symbols that may stand for an empty cell",
        is_open: |usual, given| given.read.marks.is_none() && usual.layout.has_letters(),
        rivals: rivals::with_second_empty,
        policy: Policy::AskIfCleared(Test::Unreadable),
        options: &["marks"],
        meaning: |it, usual| match it.layout == usual.layout {
            true => "the second makes a row unreadable".into(),
            false => "both are empty cells".into(),
        },
    },
    Doubt {
        stage: Stage::Boards,
        seen: "its marks float unless the cells are laid out in another way",
        is_open: |usual, _| usual.game().has_gravity() && usual.layout.has_cells(),
        rivals: rivals::other_arrangements,
        policy: Policy::AskIfBetter(Test::Illegal),
        options: &["order", "size"],
        meaning: |it, _| format!("the cells of {} go {}", it.size(), it.layout.order.description()),
    },
    Doubt {
        // On too small a grid, moves fit neither from 0 nor from 1. So the grid is asked about first.
        stage: Stage::Layouts,
        seen: "many of its games don't fit on the usual grid",
        is_open: is_grid_of_moves_open,
        rivals: rivals::larger_grids,
        policy: Policy::AskIfCleared(Test::Illegal),
        options: &["size", "base"],
        meaning: grid,
    },
    Doubt {
        stage: Stage::Boards,
        seen: "its games never reach the last column",
        is_open: is_grid_of_moves_open,
        rivals: rivals::narrower_grid,
        policy: Policy::AskIfFits {
            fits: |it, _, board| Some(it.allows(board)),
            fewest: |_| 2 * FEWEST_ROWS,
        },
        options: &["size"],
        meaning: grid,
    },
    Doubt {
        stage: Stage::Boards,
        seen: "its games go on after {k} in a row",
        is_open: |usual, given| usual.game().has_gravity() && given.game.line.is_none(),
        rivals: rivals::longer_line,
        policy: Policy::AskIfCleared(Test::Illegal),
        options: &["line"],
        meaning: |it, _| it.game().to_string(),
    },
    Doubt {
        stage: Stage::Boards,
        seen: "no game goes on after a shorter line than {k} in a row",
        is_open: |usual, given| {
            given.game.line.is_none() && usual.game().line() > 3 && usual.positions().len() > 1
        },
        rivals: rivals::shorter_lines,
        policy: Policy::AskIfFits {
            fits: rivals::ends_at_its_line,
            // Games with gravity and 4x4 have a usual line length, so doubting it takes evidence. Larger
            // grids have none, so there the question comes unless the boards contradict the rival.
            fewest: |it| match it.game() {
                game if game.has_gravity() => 2 * FEWEST_ROWS,
                game => usize::from(game.size().cells() <= 16),
            },
        },
        options: &["size", "line"],
        meaning: |it, _| it.game().to_string(),
    },
    Doubt {
        stage: Stage::Boards,
        seen: "its boards look as if the side written as {o} had moved first",
        is_open: is_starter_open,
        rivals: rivals::other_starter,
        policy: Policy::AskIfBetter(Test::OutOfTurn),
        options: &["board", "marks", "first", "to_move"],
        meaning: who_starts,
    },
    Doubt {
        stage: Stage::Turns,
        seen: "many boards are illegal if {x} started, and nearly all of them legal if {o} did",
        is_open: is_starter_open,
        rivals: rivals::either_starter,
        policy: Policy::AskIfCleared(Test::OutOfTurn),
        options: &["first", "to_move"],
        meaning: who_starts,
    },
    Doubt {
        stage: Stage::Moves,
        seen: "its moves to grade seem to count from another number than its lists of moves",
        is_open: |usual, given| usual.checker.is_history && given.stated_base().is_none(),
        rivals: move_rivals::other_base,
        policy: Policy::AskIfBetter(Test::Unplayable),
        options: &[],
        meaning: |it, _| format!("the moves to grade count from {}", reader_of(it).base().unwrap_or(0)),
    },
    Doubt {
        stage: Stage::Moves,
        seen: "its moves are on cells that the last mover has marked",
        is_open: |usual, given| given.audits.after_move.is_none() && !usual.game().has_gravity(),
        rivals: move_rivals::already_played,
        policy: Policy::AskIfBetter(Test::Unplayable),
        options: &["after_move"],
        meaning: when_moves_are_made,
    },
    Doubt {
        stage: Stage::Moves,
        seen: "its moves are in columns whose top disc is the last mover's",
        is_open: |usual, given| given.audits.after_move.is_none() && usual.game().has_gravity(),
        rivals: move_rivals::already_played,
        // A good player often answers on top of the last disc anyway, so this needs many positions.
        policy: Policy::AskIfSound(Test::Unplayable, 3 * FEWEST_ROWS),
        options: &["after_move"],
        meaning: when_moves_are_made,
    },
    Doubt {
        stage: Stage::Moves,
        seen: "its moves fit the boards better with row and column exchanged",
        is_open: |_, given| given.stated_base().is_none(),
        rivals: move_rivals::column_first,
        policy: Policy::AskIfBetter(Test::Unplayable),
        options: &["grade"],
        meaning: |it, usual| match reader_of(it).columns == reader_of(usual).columns {
            true => "the row comes first".into(),
            false => "the column comes first".into(),
        },
    },
    Doubt {
        stage: Stage::Moves,
        seen: "nearly all its moves that can't be played would be playable if the cells were in another order",
        is_open: |usual, given| {
            let has_faults = usual.moves.as_ref().is_some_and(|moves| moves.fit.faulty() >= FEWEST_ROWS);
            has_faults && given.read.order.is_none() && usual.layout.has_cells()
        },
        rivals: move_rivals::other_orders,
        policy: Policy::AskIfCleared(Test::Unplayable),
        options: &["order"],
        meaning: |it, _| format!("as the moves see them, the cells go {}", it.layout.order.description()),
    },
    Doubt {
        stage: Stage::Audits,
        seen: "nearly all its wrong labels and poor moves would be right under other rules",
        is_open: |_, _| true,
        rivals: rivals::other_rules,
        policy: Policy::AskIfBetter(Test::Audit),
        options: &["first", "to_move", "line", "misere"],
        meaning: |it, usual| match it.checker.turn.to_move {
            _ if it.game() != usual.game() => it.game().to_string(),
            side if side != usual.checker.turn.to_move => "o is always the side to move".into(),
            _ => "the usual rules hold, and the findings stand".into(),
        },
    },
];

/// Asks about the first doubt of `stage` that the rows don't settle.
pub fn settle(
    reading: &Reading,
    given: UserOptions,
    stage: Stage,
    trial: Option<&Trial>,
) -> Result<(), Question> {
    DOUBTS
        .iter()
        .filter(|doubt| doubt.stage == stage)
        .try_for_each(|doubt| doubt.check(reading, given, trial))
}

/// The only one of `readings`, or a question if there are several or the grid is a guess.
pub fn only(mut readings: Vec<Reading>) -> Result<Reading, Question> {
    let first = &readings[0];
    let seen = if readings.iter().any(|other| other.is_grid_guessed || other.size() != first.size()) {
        "its cells may make more than one grid"
    } else if readings.iter().any(|other| !other.overlaps(first)) {
        "it has boards in more than one place"
    } else if readings.len() > 1 {
        "it can be read in more than one way"
    } else {
        return Ok(readings.remove(0));
    };
    Err(ask_which_layout(seen, &readings))
}

fn is_starter_open(usual: &Reading, given: UserOptions) -> bool {
    !given.states_turn() && usual.layout.has_cells()
}

fn is_grid_of_moves_open(usual: &Reading, given: UserOptions) -> bool {
    usual.game().has_gravity() && usual.checker.is_history && given.game.size.is_none()
}

fn when_moves_are_made(it: &Reading, _: &Reading) -> String {
    match reader_of(it).is_after {
        true => "each board already holds its move".into(),
        false => "each board is from before its move".into(),
    }
}

fn where_marks_go(it: &Reading, _: &Reading) -> String {
    match it.game().has_gravity() {
        true => "a mark falls to the lowest free cell of its column".into(),
        false => "a mark may go on any empty cell".into(),
    }
}

fn grid(it: &Reading, _: &Reading) -> String {
    let (rows, columns) = (it.size().rows() as u64, it.size().columns() as u64);
    format!("the grid has {} and {}", counted(rows, "row"), counted(columns, "column"))
}

fn who_starts(it: &Reading, usual: &Reading) -> String {
    let ([x, o], turn) = (usual.layout.side_names(), it.checker.turn);
    match turn.first {
        _ if it.layout != usual.layout => format!("{o} is x"),
        _ if turn.to_move.is_some() => format!("{x} is always the side to move"),
        First::Either => "either side may start".into(),
        First::O if usual.layout.has_letters() => "o starts".into(),
        First::O => format!("{x} is x, and o starts"),
        First::X => "x starts, and those boards are illegal".into(),
    }
}
