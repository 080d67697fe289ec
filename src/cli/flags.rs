//! Flags, made from the table of options.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use strum::VariantArray;

use crate::options::{Kind, OptionGroup, Spec, names_of};

/// Parses an enum by its names, which the help and the completions then list.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + FromStr<Err = strum::ParseError> + Copy + Send + Sync + Into<&'static str>,
{
    PossibleValuesParser::new(names_of::<T>()).try_map(|name| name.parse::<T>())
}

/// A group of options, as the flags of a command set it.
pub struct FromFlags<G>(pub G);

/// The ids of a group's flags.
pub fn ids(group: &dyn OptionGroup) -> impl Iterator<Item = &'static str> {
    group.specs().iter().flat_map(|spec| spec.off.map(|(off, _)| off).into_iter().chain([spec.name]))
}

fn flag<G: OptionGroup + Default>(spec: &'static Spec) -> Arg {
    let flag = Arg::new(spec.name).long(spec.flag.as_str()).short(spec.short).help(spec.help.as_str());
    let flag = match spec.kind {
        Kind::Switch => return flag.action(ArgAction::SetTrue),
        Kind::Choices => flag.action(ArgAction::Append).value_delimiter(','),
        Kind::Repeated => flag.action(ArgAction::Append),
        _ => flag,
    };
    let flag = flag.value_name(spec.value_name).allow_hyphen_values(spec.may_start_with_dash);
    // Each value is tried here, so that clap's message names its flag.
    let check = |text: String| G::default().set(spec.name, &text).map(|()| text);
    match spec.choices {
        Some(choices) => {
            flag.ignore_case(true).value_parser(PossibleValuesParser::new(choices()).try_map(check))
        }
        None => flag.value_parser(StringValueParser::new().try_map(check)),
    }
}

/// What the command line says of an option, as [`OptionGroup::set`] takes it.
fn values(spec: &Spec, matches: &ArgMatches) -> Vec<String> {
    if spec.kind == Kind::Switch {
        let is_given = |id| matches!(matches.try_get_one(id), Ok(Some(true)));
        let is_off = spec.off.is_some_and(|(off, _)| is_given(off));
        return if is_off || is_given(spec.name) { vec![(!is_off).to_string()] } else { Vec::new() };
    }
    match matches.try_get_many::<String>(spec.name) {
        Ok(Some(items)) if spec.kind == Kind::Choices => vec![Vec::from_iter(items.cloned()).join(",")],
        Ok(Some(values)) => values.cloned().collect(),
        // It is not given, or this command lacks it.
        _ => Vec::new(),
    }
}

impl<G: OptionGroup + Default> Args for FromFlags<G> {
    fn augment_args(mut command: Command) -> Command {
        for spec in G::default().specs() {
            if spec.except.contains(&command.get_name()) {
                continue;
            }
            command = command.arg(flag::<G>(spec));
            if let Some((off, help)) = spec.off {
                let off = Arg::new(off).long(off).help(help).action(ArgAction::SetTrue);
                command = command.arg(off.overrides_with(spec.name));
            }
        }
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<G: OptionGroup + Default> FromArgMatches for FromFlags<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut group = FromFlags(G::default());
        group.update_from_arg_matches(matches).map(|()| group)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for spec in self.0.specs() {
            for text in values(spec, matches) {
                self.0
                    .set(spec.name, &text)
                    .map_err(|cause| clap::Error::raw(ErrorKind::InvalidValue, cause))?;
            }
        }
        Ok(())
    }
}
