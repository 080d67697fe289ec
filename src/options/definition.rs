//! The builder that defines an option: a function for its kind of value, then methods for the rest.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

use super::spec::{Check, Kind, Spec, Stored};
use crate::text::OptionStyle;

/// An option whose field has the type `F`.
pub(crate) struct Definition<F> {
    spec: Spec,
    needs: Option<&'static str>,
    excludes: &'static [&'static str],
    parse: fn(&mut F, &str) -> Result<(), String>,
    spell: fn(&F) -> Vec<String>,
}

/// An option with its own ways to read and write its value.
pub(crate) fn custom<F>(
    value_name: &'static str,
    parse: fn(&mut F, &str) -> Result<(), String>,
    spell: fn(&F) -> Vec<String>,
) -> Definition<F> {
    Definition { spec: Spec { value_name, ..Spec::default() }, needs: None, excludes: &[], parse, spell }
}

fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

/// An option whose value is read by `FromStr` and written by `Display`.
pub(crate) fn text<T: FromStr<Err: Display> + Display>(value_name: &'static str) -> Definition<Option<T>> {
    custom(
        value_name,
        |field, text| parsed(text).map(|value| *field = Some(value)),
        |field| field.iter().map(T::to_string).collect(),
    )
}

/// Like [`text`], for a field that is no `Option`. It counts as not given while it has its default.
pub(crate) fn text_or_default<T>(value_name: &'static str) -> Definition<T>
where
    T: FromStr<Err: Display> + Display + Default + PartialEq,
{
    custom(
        value_name,
        |field, text| parsed(text).map(|value| *field = value),
        |field| if *field == T::default() { Vec::new() } else { vec![field.to_string()] },
    )
}

pub(crate) fn repeated<T: FromStr<Err: Display> + Display>(value_name: &'static str) -> Definition<Vec<T>> {
    let parse = |field: &mut Vec<T>, text: &str| parsed(text).map(|value| field.push(value));
    custom(value_name, parse, |field| field.iter().map(T::to_string).collect()).of_kind(Kind::Repeated)
}

pub(crate) fn integer<T: FromStr<Err: Display> + Display>(value_name: &'static str) -> Definition<Option<T>> {
    text(value_name).of_kind(Kind::Integer)
}

pub(crate) fn zero_or_one() -> Definition<Option<u8>> {
    text("0|1").of_kind(Kind::ZeroOrOne)
}

pub(crate) fn columns<T: FromStr<Err: Display> + Display>(value_name: &'static str) -> Definition<Option<T>> {
    text(value_name).of_kind(Kind::Columns)
}

pub(crate) fn switch() -> Definition<bool> {
    text_or_default("").of_kind(Kind::Switch)
}

/// A switch with three states: on, off, or not given. The flag named `off` turns it off.
pub(crate) fn on_or_off(off: &'static str, help: &'static str) -> Definition<Option<bool>> {
    let mut definition = text("").of_kind(Kind::Switch);
    definition.spec.off = Some((off, help));
    definition
}

/// A variant of an enum, by its name.
pub(crate) fn choice<T>(value_name: &'static str) -> Definition<Option<T>>
where
    T: FromStr<Err: Display> + Display + VariantArray + Copy + Into<&'static str>,
{
    text(value_name).among(names_of::<T>)
}

/// Several variants, with commas between.
pub(crate) fn choices<T, F>(names: fn() -> Vec<&'static str>, spell: fn(&F) -> Vec<String>) -> Definition<F>
where
    T: FromStr<Err: Display>,
    F: From<Vec<T>>,
{
    let parse = |field: &mut F, text: &str| {
        *field = text.split(',').map(|item| parsed(item.trim())).collect::<Result<Vec<T>, _>>()?.into();
        Ok(())
    };
    custom("LIST", parse, spell).among(names).of_kind(Kind::Choices)
}

pub(crate) fn names_of<T: VariantArray + Copy + Into<&'static str>>() -> Vec<&'static str> {
    T::VARIANTS.iter().map(|&variant| variant.into()).collect()
}

impl<F> Definition<F> {
    fn with(mut self, change: impl FnOnce(&mut Spec)) -> Self {
        change(&mut self.spec);
        self
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        self.with(|spec| spec.kind = kind)
    }

    /// Limits the option's value to one of `names`.
    pub fn among(self, names: fn() -> Vec<&'static str>) -> Self {
        self.with(|spec| spec.choices = Some(names)).of_kind(Kind::Choice)
    }

    pub fn short(self, letter: char) -> Self {
        self.with(|spec| spec.short = Some(letter))
    }

    pub fn may_start_with_dash(self) -> Self {
        self.with(|spec| spec.may_start_with_dash = true)
    }

    /// See [`Spec::separator`].
    pub fn joined_by(self, separator: &'static str) -> Self {
        self.with(|spec| spec.separator = Some(separator))
    }

    /// Has Parquet files and Arrow tables record the option, in this `part` of their rules.
    pub fn stored(self, part: Stored) -> Self {
        self.with(|spec| spec.stored = Some(part))
    }

    /// See [`Spec::except`].
    pub fn except(self, callers: &'static [&'static str]) -> Self {
        self.with(|spec| spec.except = callers)
    }

    /// Makes it an error to give this option without the `other`.
    pub fn needs(self, other: &'static str) -> Self {
        Definition { needs: Some(other), ..self }
    }

    /// Makes it an error to give this option with any of the `others`.
    pub fn excludes(self, others: &'static [&'static str]) -> Self {
        Definition { excludes: others, ..self }
    }

    pub fn into_spec(self, name: &'static str, doc: &'static str) -> Spec {
        let mut checks = Vec::new();
        if self.spec.kind == Kind::ZeroOrOne {
            checks.push((Check::ZeroOrOne, format!("{{{name}}} is 0 or 1")));
        }
        if let Some(other) = self.needs {
            checks.push((Check::Needs(other), format!("{{{name}}} needs {{{other}}}")));
        }
        for &other in self.excludes {
            checks.push((Check::Excludes(other), format!("give either {{{other}}} or {{{name}}}")));
        }
        let parts = doc.trim().trim_end_matches('.').split('`').enumerate();
        let help =
            parts.map(|(at, part)| if at % 2 == 1 { OptionStyle::Flag.name(part) } else { part.into() });
        Spec { name, flag: name.replace('_', "-"), help: help.collect(), checks, ..self.spec }
    }

    pub fn set(self, field: &mut F, text: &str) -> Result<(), String> {
        let Some(choices) = self.spec.choices else { return (self.parse)(field, text) };
        (self.parse)(field, text.trim()).map_err(|_| format!("choose from {}", choices().join(", ")))
    }

    pub fn get(self, field: &F) -> Vec<String> {
        (self.spell)(field)
    }
}
