//! The flags that `analyze`, `stats` and `enumerate` share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueHint};
use strum::VariantArray;

use super::game_args::GameArgs;
use crate::audit::{Audits, LabelMeans, LabelValues};
use crate::batch::Batch;
use crate::input::{BoardCode, CellOrder, Columns, Extract, Marks, ReadOptions, RowPath};
use crate::output::{Column, Format, Keep, Split, WriteOptions};

/// Parses an enum by its names, which the help and the completions then list.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err = strum::ParseError> + Copy + Send + Sync + Into<&'static str>,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| name.parse::<T>())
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
    layout: LayoutArgs,
    #[command(flatten)]
    pub audit: AuditArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Finding the board (COLUMNS are names or numbers from 1, with commas and A:B)")]
struct LayoutArgs {
    /// Where the rows are in JSON, such as games.*.steps.*; or a sheet, or some arrays
    #[arg(long, value_name = "PATH")]
    rows: Option<RowPath>,
    /// Read a column as what the groups of a pattern match; may be repeated
    #[arg(long, value_name = "COLUMN=REGEX")]
    extract: Vec<Extract>,
    /// The board: one column, one a row, one a cell, or two or three flags a cell
    #[arg(long, value_name = "COLUMNS")]
    board: Option<Columns>,
    /// The moves played, in one column or one each
    #[arg(long, value_name = "COLUMNS", conflicts_with = "board")]
    history: Option<Columns>,
    /// The board is a number in base 3, bits or a Connect Four bitboard for each side, or digits without their
    /// leading zeros
    #[arg(long, conflicts_with = "history", value_parser = one_of::<BoardCode>())]
    code: Option<BoardCode>,
    /// The order of the cells in the file; -up starts from the bottom [default: rows]
    #[arg(long, conflicts_with = "history", value_parser = one_of::<CellOrder>())]
    order: Option<CellOrder>,
    /// The file's symbols, such as 1,0,-1
    #[arg(long, value_name = "X,O,EMPTY", allow_hyphen_values = true)]
    marks: Option<Marks>,
    /// The number of the first cell, row or column in the file's moves
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    base: Option<u8>,
    /// The column that states the side to move
    #[arg(long, value_name = "COLUMN", conflicts_with = "to_move")]
    turn: Option<Columns>,
    /// The column that states who has just moved
    #[arg(long, value_name = "COLUMN")]
    moved: Option<Columns>,
    /// The column that states who started
    #[arg(long, value_name = "COLUMN")]
    starter: Option<Columns>,
    /// No column says whose turn it is or who started, whatever its name
    #[arg(long, conflicts_with_all = ["turn", "moved", "starter"])]
    no_turn: bool,
    /// A mark may go on any empty cell, even if all rest on others as in Connect Four
    #[arg(long)]
    no_gravity: bool,
    /// Who makes the line wins, even if a Parquet file records misère
    #[arg(long, conflicts_with = "misere")]
    no_misere: bool,
    /// One character, or tab, space or none
    #[arg(short, long, value_name = "CHAR", value_parser = ReadOptions::parse_delimiter)]
    delimiter: Option<u8>,
    /// The columns have names
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// The columns have no names
    #[arg(long)]
    no_header: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Auditing")]
pub struct AuditArgs {
    /// Check the labels in this column
    #[arg(long, value_name = "COLUMN")]
    label: Option<Columns>,
    /// Who has won already, perfect play from x's side, from the mover's, or the exact score for the mover or for x
    /// [default: the one that fits]
    #[arg(long, value_name = "MEANING", requires = "label", value_parser = one_of::<LabelMeans>())]
    label_means: Option<LabelMeans>,
    /// The file's own words for x, o, draw, in-play, win, loss, no-win, no-loss or no-draw
    #[arg(long, value_name = "WORD=MEANING,...", requires = "label", allow_hyphen_values = true)]
    label_values: Option<LabelValues>,
    /// Grade a move: a cell, a row and a column, or a flag for each cell. Under --gravity, a column
    #[arg(long, value_name = "COLUMNS")]
    grade: Option<Columns>,
    /// What the move of --grade counts from, where a list of moves counts from another number
    #[arg(long, value_name = "0|1", requires = "grade", value_parser = clap::value_parser!(u8).range(0..=1))]
    grade_base: Option<u8>,
    /// Each board already holds the move of --grade, which is taken back to grade it
    #[arg(long, requires = "grade", overrides_with = "before_move")]
    after_move: bool,
    /// Each board is from before its move, whatever the rows suggest
    #[arg(long, requires = "grade")]
    before_move: bool,
    /// Make a row of each move of a list of moves, and grade it
    #[arg(long)]
    each_move: bool,
    /// A run of rows with the same values in these columns is one game
    #[arg(long, value_name = "COLUMNS")]
    game: Option<Columns>,
    /// A new game starts where the number in this column falls
    #[arg(long, value_name = "COLUMN")]
    ply: Option<Columns>,
    /// The names of who plays each side; adds agent, the mover's name
    #[arg(long, value_name = "X_COLUMN,O_COLUMN")]
    agents: Option<Columns>,
    /// Also count by the values of these columns: the file's, or added ones such as to_move
    #[arg(long, value_name = "COLUMNS")]
    group_by: Option<Columns>,
    /// Count the rows whose position is also in FILE, exactly and up to symmetry
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub against: Option<PathBuf>,
}

/// Where the rows go, and what is added to them.
#[derive(Args)]
#[command(group = ArgGroup::new("seeded").multiple(true))]
pub struct OutputArgs {
    /// Write to OUT instead of stdout; .csv, .tsv, .json, .jsonl, .parquet, .gz and .zst choose the format
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// The format of the rows [default: by OUT's extension, else the input's]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// The columns to add [default: the first seven]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of::<Column>())]
    columns: Option<Vec<Column>>,
    /// Add no columns, as when only cleaning a file
    #[arg(long, conflicts_with = "columns")]
    no_columns: bool,
    /// The number of the first cell, or column under gravity, in the moves that are added
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    number_from: u8,
    /// Write only rows of these kinds. Findings are illegal and unreadable rows, labels that are
    /// not right, and moves that don't keep the outcome; clean rows have none
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Keep::NAMES).try_map(|kind| kind.parse::<Keep>()))]
    keep: Vec<Keep>,
    /// Mark rows train, valid and test in these shares, such as 80,10,10, or train and test.
    /// A board and its rotations and reflections get the same mark
    #[arg(long, value_name = "SHARES", group = "seeded")]
    split: Option<Split>,
    /// The same seed makes the same random choices
    #[arg(long, value_name = "S", default_value_t = 0, requires = "seeded")]
    seed: u64,
    /// Also write the statistics to FILE, in the format of its extension
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub stats: Option<PathBuf>,
}

impl InputArgs {
    pub fn batch(&self) -> Batch {
        let (layout, audit) = (&self.layout, &self.audit);
        let read = ReadOptions {
            rows: layout.rows.clone(),
            extract: layout.extract.clone(),
            code: layout.code,
            order: layout.order,
            board: layout.board.clone(),
            history: layout.history.clone(),
            marks: layout.marks.clone(),
            base: layout.base,
            delimiter: layout.delimiter,
            header: (layout.header || layout.no_header).then_some(layout.header),
            turn: layout.turn.clone(),
            moved: layout.moved.clone(),
            starter: layout.starter.clone(),
            no_turn: layout.no_turn,
            no_gravity: layout.no_gravity,
            no_misere: layout.no_misere,
        };
        let audits = Audits {
            label: audit.label.clone(),
            label_means: audit.label_means,
            label_values: audit.label_values.clone().unwrap_or_default(),
            grade: audit.grade.clone(),
            grade_base: audit.grade_base,
            after_move: (audit.after_move || audit.before_move).then_some(audit.after_move),
            each_move: audit.each_move,
            game: audit.game.clone(),
            ply: audit.ply.clone(),
            agents: audit.agents.clone(),
            group_by: audit.group_by.clone(),
        };
        Batch { game: self.game.options(), read, audits, limits: self.game.limits(), ..Batch::default() }
    }
}

impl OutputArgs {
    pub fn options(&self) -> WriteOptions {
        let format = self.format.or_else(|| self.output.as_deref().and_then(Format::of_path));
        WriteOptions {
            columns: self.no_columns.then(Vec::new).or(self.columns.clone()),
            format,
            number_from: self.number_from,
            keep: self.keep.clone(),
            split: self.split,
            seed: self.seed,
            keeps_json_lines: self.format.is_none(),
            ..WriteOptions::default()
        }
    }
}
