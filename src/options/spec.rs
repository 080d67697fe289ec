//! What the command, Python and stored rules know of an option.

/// The kind of value that an option takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Kind {
    Switch,
    Integer,
    ZeroOrOne,
    /// One of the [`Spec::choices`].
    Choice,
    /// Several of the [`Spec::choices`], with commas between.
    Choices,
    /// Columns of the input.
    Columns,
    /// Any other value.
    #[default]
    Text,
    /// A text that may be given several times.
    Repeated,
}

/// The part of a table's stored rules that an option belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Game,
    /// Whose turn it is. If the user gives any option of this part, all its stored ones are ignored.
    Turn,
    /// How the boards are written. It applies only when the boards are read from the same columns.
    Layout,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    Needs(&'static str),
    Excludes(&'static str),
    ZeroOrOne,
}

#[derive(Default)]
#[cfg_attr(not(feature = "python"), allow(dead_code))]
pub(crate) struct Spec {
    /// The name of the field, of the Python keyword and in stored rules.
    pub name: &'static str,
    /// The name of the flag, without its first dashes.
    pub flag: String,
    pub short: Option<char>,
    pub help: String,
    pub kind: Kind,
    /// What the help calls the value.
    pub value_name: &'static str,
    pub choices: Option<fn() -> Vec<&'static str>>,
    pub may_start_with_dash: bool,
    /// For a switch that is on, off or left open: the flag that turns it off, and its help.
    pub off: Option<(&'static str, &'static str)>,
    /// What stands between the items of a Python list, if not a comma.
    pub separator: Option<&'static str>,
    pub stored: Option<Stored>,
    /// The callers that lack this option: a command such as `enumerate`, all of `python`, or
    /// `python analyze`.
    pub except: &'static [&'static str],
    /// The checks on this option, each with the message for when it fails.
    pub(super) checks: Vec<(Check, String)>,
}

#[cfg(feature = "parquet")]
impl Spec {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Integer | Kind::ZeroOrOne)
    }
}
