//! Keywords, made from the table of options. They take the same values as the flags.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use super::error::Error;
use crate::batch::{Batch, Listing};
use crate::options::{self, Kind, OptionGroup, Spec};

/// The keywords of a call that have not been understood yet.
pub struct Keywords<'py>(Vec<(String, Bound<'py, PyAny>)>);

impl<'py> Keywords<'py> {
    pub fn new(given: Option<&Bound<'py, PyDict>>) -> PyResult<Keywords<'py>> {
        let pairs = given.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value)));
        let mut keywords = Keywords(pairs.collect::<PyResult<_>>()?);
        if let Some(line) = keywords.take("k") {
            if keywords.take("line").is_some() {
                return Err(PyTypeError::new_err("k= is another name for line=; give only one"));
            }
            keywords.0.push(("line".into(), line));
        }
        Ok(keywords)
    }

    /// `None` stands for the default.
    pub fn take(&mut self, name: &str) -> Option<Bound<'py, PyAny>> {
        let place = self.0.iter().position(|(other, _)| other == name)?;
        Some(self.0.remove(place).1).filter(|value| !value.is_none())
    }

    /// Takes out those of these names.
    pub fn split_off(&mut self, names: &[&str]) -> Keywords<'py> {
        Keywords(self.0.extract_if(.., |(name, _)| names.contains(&name.as_str())).collect())
    }

    /// A keyword that is not in the table of options.
    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &str) -> PyResult<Option<T>> {
        let parse = |value| items(&value)?.join(",").parse().map_err(|cause| bad_value(name, &value, cause));
        self.take(name).map(parse).transpose()
    }

    /// Sets `groups` from all the keywords that are left, and refuses any that `function` doesn't take.
    pub fn fill(self, groups: &mut [&mut dyn OptionGroup], function: &str) -> PyResult<()> {
        for (name, value) in self.0 {
            let spec = groups.iter().find_map(|group| group.spec(&name));
            let Some(spec) = spec.filter(|spec| is_keyword_of(spec, function)) else {
                return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
            };
            let texts = match spec.kind {
                _ if value.is_none() => continue,
                // `no_gravity=False` must not undo `gravity=False`.
                Kind::Switch if name.starts_with("no_") && !value.is_truthy()? => continue,
                Kind::Switch => vec![value.is_truthy()?.to_string()],
                Kind::Repeated => items(&value)?,
                _ => vec![items(&value)?.join(spec.separator.unwrap_or(","))],
            };
            for text in texts {
                options::set(groups, &name, &text).map_err(|cause| bad_value(&name, &value, cause))?;
            }
        }
        Ok(())
    }
}

fn is_keyword_of(spec: &Spec, function: &str) -> bool {
    !spec.except.iter().any(|&caller| caller == "python" || caller.trim_start_matches("python ") == function)
}

/// The items of a list, the pairs of a dict, or else the one value, each as text.
fn items(value: &Bound<PyAny>) -> PyResult<Vec<String>> {
    let text = |value: &Bound<PyAny>| PyResult::Ok(value.str()?.to_cow()?.into_owned());
    if let Ok(pairs) = value.cast::<PyDict>() {
        pairs.iter().map(|(key, value)| Ok(format!("{}={}", text(&key)?, text(&value)?))).collect()
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter()?.map(|item| text(&item?)).collect()
    } else {
        Ok(vec![text(value)?])
    }
}

fn bad_value(name: &str, value: &Bound<PyAny>, cause: impl Display) -> PyErr {
    Error::new_err(format!("{name}={value:?}: {cause}"))
}

/// The name, the kind and the choices of an option.
type Keyword = (&'static str, &'static str, Vec<&'static str>);

/// The options that `function` takes from each group: game, limits, reading, audits, writing and listing.
#[pyfunction]
pub fn keywords_of(function: &str) -> Vec<Vec<Keyword>> {
    let (batch, listing) = (Batch::default(), Listing::default());
    let keyword = |spec: &Spec| (spec.name, spec.kind.into(), spec.choices.map_or(Vec::new(), |all| all()));
    let keywords = |group: &dyn OptionGroup| {
        group.specs().iter().filter(|spec| is_keyword_of(spec, function)).map(keyword).collect()
    };
    batch.groups().into_iter().chain([&listing as _]).map(keywords).collect()
}
