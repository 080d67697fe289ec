use crate::judge::error::Error;

/// How an output may differ from the right answers. By default only its white space may.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    white_space: &'static [u8],
    ignores_case: bool,
    /// How far a number may be off: absolutely, or as a share of the right one.
    tolerances: [Option<f64>; 2],
    /// Whether the white space must be that of the judge's answer file.
    pub(crate) minds_spacing: bool,
    pub(crate) skips_bom: bool,
}

impl Default for Tolerance {
    fn default() -> Tolerance {
        Tolerance {
            white_space: b" \t\n\r\x0c",
            ignores_case: false,
            tolerances: [None; 2],
            minds_spacing: false,
            skips_bom: false,
        }
    }
}

impl Tolerance {
    /// As testlib's checkers compare tokens.
    pub fn testlib() -> Tolerance {
        Tolerance { white_space: b" \t\n\r", skips_bom: true, ..Tolerance::default() }
    }

    /// As the default output validator of Kattis compares under `flags`. Flags that it doesn't have
    /// are a package's own, and are ignored.
    pub fn kattis(flags: &[impl AsRef<str>]) -> Result<Tolerance, Error> {
        let position = |name: &str| flags.iter().position(|flag| flag.as_ref() == name);
        let tolerance = |name: &str| {
            let Some(at) = position(name).or(position("float_tolerance")) else { return Ok(None) };
            let value = flags.get(at + 1).and_then(|value| number(value.as_ref().as_bytes()));
            value.map(Some).ok_or_else(|| Error::NoTolerance(flags[at].as_ref().to_owned()))
        };
        Ok(Tolerance {
            white_space: b" \t\n\r\x0c\x0b",
            ignores_case: position("case_sensitive").is_none(),
            tolerances: [tolerance("float_absolute_tolerance")?, tolerance("float_relative_tolerance")?],
            minds_spacing: position("space_change_sensitive").is_some(),
            skips_bom: false,
        })
    }

    pub(crate) fn is_space(&self, byte: &u8) -> bool {
        *byte <= b' ' && self.white_space.iter().any(|space| space == byte)
    }

    /// Whether the token `found` passes for `expected`.
    pub(crate) fn accepts(&self, found: &[u8], expected: &[u8]) -> bool {
        let is_near = |(found, expected): (f64, f64)| {
            let [absolute, relative] = self.tolerances;
            let allowed = absolute.into_iter().chain(relative.map(|share| share * expected.abs()));
            allowed.reduce(f64::max).is_some_and(|allowed| (found - expected).abs() <= allowed)
        };
        found == expected
            || (self.ignores_case && found.eq_ignore_ascii_case(expected))
            || number(found).zip(number(expected)).is_some_and(is_near)
    }

    /// The offset in `output` of the first white space that is not as in `answers`.
    pub(crate) fn first_other_spacing(&self, output: &[u8], answers: &[u8]) -> Option<usize> {
        let is_one_run = |a: &u8, b: &u8| self.is_space(a) == self.is_space(b);
        let (mut expected_runs, mut offset) = (answers.chunk_by(is_one_run), 0);
        for run in output.chunk_by(is_one_run) {
            match expected_runs.next() {
                Some(expected) if run == expected => {}
                Some(expected) if !self.is_space(&run[0]) && !self.is_space(&expected[0]) => {}
                _ => return Some(offset),
            }
            offset += run.len();
        }
        expected_runs.next().map(|_| offset)
    }
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
