//! What a plane of flags that is all set or all clear says of the turn.

use crate::detect::evidence::most;
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::game::{First, Player};
use crate::input::{Form, Layout, Spelling, TurnPlane, flags_in};

/// The layout of `reading`, with its last plane read as the turn if that is what it holds.
pub fn with_turn_plane(reading: &Reading, given: UserOptions) -> Layout {
    let (mut layout, turn) = (reading.layout.clone(), given.turn());
    let Form::Text(Spelling::Flags(planes), _) = &mut layout.form else { return layout };
    if !planes.ends_in_turn || given.read.no_turn || given.read.side_columns().next().is_some() {
        return layout;
    }
    let is_movers_view = turn.to_move.is_some();
    // For a row whose board shows whose turn it is: the plane's flag, and that side.
    let shown = |(row, board): (usize, &Option<_>)| {
        let position = reading.game().check((*board)?, turn).ok()?.position()?;
        let by_count = TurnPlane::side_by_count(position.board());
        let side = match turn.first {
            _ if is_movers_view => by_count,
            First::Either if by_count == Player::X => return None,
            _ => position.to_move(),
        };
        Some((flags_in(&reading.sample.rows.field(row, layout.columns[0])?.value())?.pop()?, side))
    };
    let rows = Vec::from_iter(reading.boards.iter().enumerate().filter_map(shown));
    // A plane that never changes is not the turn. Neural networks get one to show them the edges of the grid.
    if rows.iter().all(|row| row.0 == rows[0].0) && rows.iter().any(|row| row.1 != rows[0].1) {
        return layout;
    }
    let for_o = rows.iter().filter(|&&(is_set, side)| is_set == (side == Player::O)).count();
    let set_for = if most(for_o, rows.len()) { Player::O } else { Player::X };
    planes.turn = Some(TurnPlane { set_for, is_movers_view });
    layout
}
