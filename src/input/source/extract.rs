use std::fmt;
use std::str::FromStr;

use regex_automata::meta::{Cache, Regex};
use regex_automata::util::{captures::Captures, prefilter::Prefilter, syntax};
use regex_automata::{Anchored, Input, Match, MatchKind};

use crate::input::Columns;

/// `COLUMN=REGEX`: the column is read as what the groups match, all matches in order.
///
/// A comma stands between the groups of a match and a semicolon between matches. A pattern without groups
/// gives its whole matches. The output has the column as it was.
#[derive(Clone, Debug)]
pub struct Extract {
    pub(crate) column: Columns,
    pattern: String,
    regex: Regex,
    /// Finds the fixed text with which every match starts, if there is one.
    prefix: Option<Prefilter>,
}

/// Why a text is not an [`Extract`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseExtractError(String);

/// An [`Extract`] with the scratch space of one thread.
#[derive(Clone)]
pub(super) struct Extractor {
    extract: Extract,
    cache: Cache,
    groups: Captures,
}

impl Extractor {
    pub fn new(extract: &Extract) -> Extractor {
        let Extract { regex, .. } = extract;
        Extractor { extract: extract.clone(), cache: regex.create_cache(), groups: regex.create_captures() }
    }

    /// What the pattern finds in `value`, or `None` if it doesn't match.
    pub fn apply(&mut self, value: &[u8]) -> Option<Vec<u8>> {
        let (mut found, mut at) = (Vec::with_capacity(64), 0);
        while at < value.len()
            && let Some(whole) = self.find(Input::new(value).range(at..))
        {
            at = whole.end() + usize::from(whole.is_empty());
            if whole.is_empty() {
                continue;
            }
            let groups = self.groups.group_len();
            for span in (usize::from(groups > 1)..groups).filter_map(|group| self.groups.get_group(group)) {
                found.extend(&value[span]);
                found.push(b',');
            }
            if let Some(last) = found.last_mut() {
                *last = b';';
            }
        }
        found.pop().map(|_| found)
    }

    /// The next match, whose groups are then in `groups`.
    ///
    /// A search scans a match three times: for its end, its start and its groups. An anchored one scans it
    /// once, so that is tried first, at the next occurrence of the prefix.
    #[inline]
    fn find(&mut self, input: Input) -> Option<Match> {
        let Extractor { extract: Extract { regex, prefix, .. }, cache, groups } = self;
        let mut search = |input: &Input| {
            regex.search_captures_with(cache, input, groups);
            groups.get_match()
        };
        let Some(prefix) = prefix else { return search(&input) };
        let start = prefix.find(input.haystack(), input.get_span())?.start;
        let input = input.range(start..);
        search(&input.clone().anchored(Anchored::Yes)).or_else(|| search(&input))
    }
}

impl FromStr for Extract {
    type Err = ParseExtractError;

    fn from_str(text: &str) -> Result<Extract, ParseExtractError> {
        let error = |cause: &dyn fmt::Display| ParseExtractError(cause.to_string());
        let usage = || error(&"give COLUMN=REGEX, such as prompt=Board: (.{9})");
        let (column, pattern) = text.split_once('=').ok_or_else(usage)?;
        let tree = syntax::parse(pattern).map_err(|cause| error(&cause))?;
        let regex = Regex::builder().build_from_hir(&tree).map_err(|cause| error(&cause))?;
        let prefix = Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, &tree);
        Ok(Extract { column: column.into(), pattern: pattern.into(), regex, prefix })
    }
}

impl fmt::Display for Extract {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.column, self.pattern)
    }
}

impl PartialEq for Extract {
    fn eq(&self, other: &Extract) -> bool {
        (&self.column, &self.pattern) == (&other.column, &other.pattern)
    }
}

impl Eq for Extract {}
