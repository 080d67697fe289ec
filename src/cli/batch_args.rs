//! The arguments that several commands share: groups of options, and the files to read and write.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueHint};

use super::flags::{self, FromFlags};
use crate::audit::Audits;
use crate::batch::Batch;
use crate::input::{GameOptions, ReadOptions};
use crate::output::{Format, WriteOptions};
use crate::solve::Limits;

/// Which game is played, and what solving it may cost.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct GameArgs {
    #[command(flatten)]
    pub options: FromFlags<GameOptions>,
    #[command(flatten)]
    pub limits: FromFlags<Limits>,
}

impl GameArgs {
    pub fn batch(&self) -> Batch {
        Batch { game: self.options.0, limits: self.limits.0, ..Batch::default() }
    }
}

/// Which rows to read, and what to check in them.
#[derive(Args)]
pub struct InputArgs {
    /// CSV or JSON, plain or compressed, or .xlsx, .npy, .npz or Parquet; none or - is stdin
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
    /// Exit with 1 on any row that --keep findings keeps, and on an unknown outcome
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    #[command(
        next_help_heading = "Finding the board (COLUMNS are names or numbers from 1, with commas and A:B)"
    )]
    read: FromFlags<ReadOptions>,
    #[command(flatten, next_help_heading = "Auditing")]
    audits: FromFlags<Audits>,
    /// Count the rows whose position is also in FILE, exactly and up to symmetry
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub against: Option<PathBuf>,
}

impl InputArgs {
    pub fn batch(&self) -> Batch {
        Batch { read: self.read.0.clone(), audits: self.audits.0.clone(), ..self.game.batch() }
    }

    /// The ids of the flags that say how rows are read and judged.
    pub fn reading_ids() -> Vec<&'static str> {
        let Batch { game, limits, read, audits, .. } = &Batch::default();
        let ids =
            flags::ids(game).chain(flags::ids(limits)).chain(flags::ids(read)).chain(flags::ids(audits));
        ids.chain(["against"]).collect()
    }
}

/// Where the rows go, and what is added to them.
#[derive(Args)]
#[command(group = ArgGroup::new("seeded").multiple(true).arg("split"))]
#[command(group = ArgGroup::new("with_seed").arg("seed").requires("seeded"))]
pub struct OutputArgs {
    /// Write to OUT instead of stdout; .csv, .tsv, .json, .jsonl, .parquet, .gz and .zst choose the format
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    write: FromFlags<WriteOptions>,
    /// Add no columns, as when only cleaning a file
    #[arg(long, conflicts_with = "columns")]
    no_columns: bool,
    /// Also write the statistics to FILE, in the format of its extension
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub stats: Option<PathBuf>,
}

impl OutputArgs {
    pub fn options(&self) -> WriteOptions {
        let mut write = self.write.0.clone();
        if write.format.is_none() {
            write.format = self.output.as_deref().and_then(Format::of_path);
            write.keeps_json_lines = true;
        }
        if self.no_columns {
            write.columns = Some(Vec::new());
        }
        write
    }
}
