//! Keywords, which mirror the flags and take the same values.

use std::fmt::Display;
use std::str::FromStr;

use bytesize::ByteSize;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use strum::VariantArray;

use super::error::Error;
use crate::audit::Audits;
use crate::batch::Listing;
use crate::input::{Extract, GameOptions, ReadOptions};
use crate::output::{Column, Keep, WriteOptions};
use crate::solve::Limits;

/// The keywords of a call that have not been understood yet.
pub struct Keywords<'py>(Vec<(String, Bound<'py, PyAny>)>);

impl<'py> Keywords<'py> {
    pub fn new(given: Option<&Bound<'py, PyDict>>) -> PyResult<Keywords<'py>> {
        let pairs = given.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value)));
        pairs.collect::<PyResult<_>>().map(Keywords)
    }

    /// `None` stands for the default.
    pub fn take(&mut self, name: &str) -> Option<Bound<'py, PyAny>> {
        let place = self.0.iter().position(|(other, _)| other == name)?;
        Some(self.0.remove(place).1).filter(|value| !value.is_none())
    }

    /// Refuses any that is left.
    pub fn finish(self) -> PyResult<()> {
        match self.0.first() {
            Some((name, _)) => Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'"))),
            None => Ok(()),
        }
    }

    /// Whether a switch is given as false, which overrules the rules that a file records.
    fn is_off(&self, name: &str) -> bool {
        let is_false = |value: &Bound<PyAny>| !value.is_none() && value.is_truthy().is_ok_and(|is_on| !is_on);
        self.0.iter().any(|(other, value)| other == name && is_false(value))
    }

    fn flag(&mut self, name: &str) -> PyResult<Option<bool>> {
        self.take(name).map(|value| value.is_truthy()).transpose()
    }

    /// The value as the flag would have it, a list's items with `separator` between them.
    fn read<T, E: Display>(
        &mut self,
        name: &str,
        separator: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.take(name) else { return Ok(None) };
        let text = |value: &Bound<PyAny>| PyResult::Ok(value.str()?.to_cow()?.into_owned());
        let items: Vec<String> = if let Ok(pairs) = value.cast::<PyDict>() {
            let pair = |(word, meaning)| Ok(format!("{}={}", text(&word)?, text(&meaning)?));
            pairs.iter().map(pair).collect::<PyResult<_>>()?
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            value.try_iter()?.map(|item| text(&item?)).collect::<PyResult<_>>()?
        } else {
            vec![text(&value)?]
        };
        match parse(&items.join(separator)) {
            Ok(parsed) => Ok(Some(parsed)),
            Err(cause) => Err(Error::new_err(format!("{name}={}: {cause}", value.repr()?))),
        }
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.read(name, ",", str::parse)
    }

    pub fn one_of<T: VariantArray + FromStr + Display>(&mut self, name: &str) -> PyResult<Option<T>> {
        self.read(name, ",", |text| choice(text, T::VARIANTS))
    }

    fn some_of<T: FromStr>(&mut self, name: &str, choices: &[impl Display]) -> PyResult<Option<Vec<T>>> {
        self.read(name, ",", |text| text.split(',').map(|item| choice(item, choices)).collect())
    }

    pub fn game(&mut self) -> PyResult<(GameOptions, Limits)> {
        let (line, k) = (self.parsed("line")?, self.parsed("k")?);
        if line.and(k).is_some() {
            return Err(PyTypeError::new_err("k= is another name for line=; give only one"));
        }
        let game = GameOptions {
            size: self.read("size", "x", str::parse)?,
            line: line.or(k),
            misere: self.flag("misere")?.unwrap_or(false),
            gravity: self.flag("gravity")?.unwrap_or(false),
            first: self.read("first", ",", |text| choice(text, &["x", "o", "either"]))?,
            to_move: self.read("to_move", ",", |text| choice(text, &["x", "o"]))?,
        };
        let memory = self.parsed::<ByteSize>("memory")?.map(|bytes| bytes.as_u64());
        let no_book = self.flag("no_book")?.unwrap_or(false);
        Ok((game, Limits { memory, budget: self.parsed("budget")?, no_book }))
    }

    /// A pattern may hold any printable character, so a NUL parts them.
    fn extracts(&mut self) -> PyResult<Vec<Extract>> {
        let parse = |text: &str| text.split_terminator('\0').map(str::parse).collect();
        Ok(self.read("extract", "\0", parse)?.unwrap_or_default())
    }

    /// Call it before [`Keywords::game`], which takes the switches.
    pub fn layout(&mut self) -> PyResult<ReadOptions> {
        Ok(ReadOptions {
            rows: self.parsed("rows")?,
            extract: self.extracts()?,
            code: self.one_of("code")?,
            order: self.one_of("order")?,
            board: self.parsed("board")?,
            history: self.parsed("history")?,
            marks: self.parsed("marks")?,
            base: self.parsed("base")?,
            delimiter: self.read("delimiter", "", ReadOptions::parse_delimiter)?,
            header: self.flag("header")?,
            turn: self.parsed("turn")?,
            moved: self.parsed("moved")?,
            starter: self.parsed("starter")?,
            no_gravity: self.is_off("gravity") | self.flag("no_gravity")?.unwrap_or(false),
            no_misere: self.is_off("misere") | self.flag("no_misere")?.unwrap_or(false),
            no_turn: self.flag("no_turn")?.unwrap_or(false),
        })
    }

    pub fn audits(&mut self) -> PyResult<Audits> {
        Ok(Audits {
            label: self.parsed("label")?,
            label_means: self.one_of("label_means")?,
            label_values: self.parsed("label_values")?.unwrap_or_default(),
            grade: self.parsed("grade")?,
            grade_base: self.parsed("grade_base")?,
            after_move: self.flag("after_move")?,
            each_move: self.flag("each_move")?.unwrap_or(false),
            game: self.parsed("game")?,
            ply: self.parsed("ply")?,
            agents: self.parsed("agents")?,
            ..Audits::default()
        })
    }

    /// The options that say which rows are written, and what is added to each.
    pub fn added(&mut self) -> PyResult<WriteOptions> {
        Ok(WriteOptions {
            columns: self.some_of("columns", Column::VARIANTS)?,
            number_from: self.parsed("number_from")?.unwrap_or(0),
            keep: self.some_of("keep", &Keep::NAMES)?.unwrap_or_default(),
            split: self.parsed("split")?,
            seed: self.parsed("seed")?.unwrap_or(0),
            ..WriteOptions::default()
        })
    }

    pub fn output(&mut self) -> PyResult<WriteOptions> {
        Ok(WriteOptions { unique: self.one_of("unique")?, ..self.added()? })
    }

    pub fn listing(&mut self, seed: u64) -> PyResult<Listing> {
        Ok(Listing {
            all: self.flag("all")?.unwrap_or(false),
            classes: self.flag("classes")?.unwrap_or(false),
            stones: self.read("stones", "-", str::parse)?,
            sample: self.parsed("sample")?,
            games: self.parsed("games")?,
            mistakes: self.parsed("mistakes")?,
            balance: self.flag("balance")?.unwrap_or(false),
            seed,
        })
    }
}

fn choice<T: FromStr>(text: &str, choices: &[impl Display]) -> Result<T, String> {
    let names = || Vec::from_iter(choices.iter().map(ToString::to_string)).join(", ");
    text.trim().parse().map_err(|_| format!("choose from {}", names()))
}
