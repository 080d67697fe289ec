use bytesize::ByteSize;
use clap::Args;

use crate::game::{First, Game, GameError, Player, Size, Turn};
use crate::solve::Limits;

/// The flags that say which game is played, and what solving it may cost.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct GameArgs {
    /// The grid, of up to 64 cells [default: the square that the cells make]
    #[arg(long, value_name = "ROWSxCOLS")]
    pub size: Option<Size>,
    /// K or more in a row end the game [default: the shorter side]
    #[arg(short = 'k', long, value_name = "K")]
    pub line: Option<usize>,
    /// Who makes the line loses
    #[arg(long)]
    pub misere: bool,
    /// Who started [default: x, or either if the side to move is stated]
    #[arg(long, value_name = "x|o|either")]
    pub first: Option<First>,
    /// The side to move
    #[arg(long, value_name = "x|o")]
    pub to_move: Option<Player>,
    /// The most memory for tables, such as 512MiB; they take only what the work needs [default: 1GiB]
    #[arg(long, value_name = "BYTES")]
    memory: Option<ByteSize>,
    /// The most nodes to search for one position; past it the outcome is unknown
    /// [default: 20000000 above 25 cells, else no limit]
    #[arg(long, value_name = "NODES")]
    budget: Option<u64>,
}

impl GameArgs {
    /// The game, on `size` unless `--size` names another.
    pub fn game(&self, size: Size) -> Result<Game, GameError> {
        let size = self.size.unwrap_or(size);
        Ok(self.line.map_or_else(|| Game::on(size), |line| Game::new(size, line))?.with_misere(self.misere))
    }

    pub fn turn(&self) -> Turn {
        let unstated = self.to_move.map_or(Turn::default(), Turn::of);
        Turn { first: self.first.unwrap_or(unstated.first), ..unstated }
    }

    pub fn limits(&self) -> Limits {
        Limits { memory: self.memory.map(|bytes| bytes.as_u64()), budget: self.budget }
    }
}
