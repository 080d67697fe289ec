use bytesize::ByteSize;
use clap::Args;

use crate::game::{First, Player, Size};
use crate::input::GameOptions;
use crate::solve::Limits;

/// The flags that say which game is played, and what solving it may cost.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct GameArgs {
    /// The grid, of up to 64 cells [default: the square that the cells make, or 6x7 with --gravity]
    #[arg(long, value_name = "ROWSxCOLS")]
    pub size: Option<Size>,
    /// K or more in a row end the game [default: the shorter side, or 4 with --gravity]
    #[arg(short = 'k', long, value_name = "K")]
    pub line: Option<usize>,
    /// Who makes the line loses
    #[arg(long)]
    pub misere: bool,
    /// A mark falls to the lowest free cell of its column, as in Connect Four. A move is a column
    #[arg(long)]
    pub gravity: bool,
    /// Who started [default: x, or either if the side to move is stated]
    #[arg(long, value_name = "x|o|either")]
    pub first: Option<First>,
    /// The side to move
    #[arg(long, value_name = "x|o")]
    pub to_move: Option<Player>,
    /// The most memory for solving, and again for telling positions apart, such as 512MiB
    /// [default: 1GiB and 4GiB]
    #[arg(long, value_name = "BYTES")]
    memory: Option<ByteSize>,
    /// The most nodes to search for one position; past it the outcome is unknown
    /// [default: 20000000 above 25 cells, or 42 with --gravity; else no limit]
    #[arg(long, value_name = "NODES")]
    budget: Option<u64>,
    /// Solve Connect Four without the opening book
    #[arg(long)]
    no_book: bool,
}

impl GameArgs {
    pub fn options(&self) -> GameOptions {
        let GameArgs { size, line, misere, gravity, first, to_move, .. } = *self;
        GameOptions { size, line, misere, gravity, first, to_move }
    }

    pub fn limits(&self) -> Limits {
        let GameArgs { memory, budget, no_book, .. } = *self;
        Limits { memory: memory.map(|bytes| bytes.as_u64()), budget, no_book }
    }
}
