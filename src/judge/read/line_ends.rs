/// The line ends that a valid file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum LineEnds {
    /// LF, as Kattis requires.
    Lf,
    /// CRLF, as testlib requires on Windows.
    Crlf,
    /// Either of the two, but the same all through a file.
    Either,
}

/// Finds the first wrong line end of a file. One is enough, since the rest are usually like it.
pub(crate) struct LineEndCheck {
    wanted: LineEnds,
    has_failed: bool,
}

impl LineEndCheck {
    pub fn new(wanted: LineEnds) -> LineEndCheck {
        LineEndCheck { wanted, has_failed: false }
    }

    /// Whether lines that end in LF can be skipped without a look.
    pub fn passes_lf(&self) -> bool {
        self.wanted == LineEnds::Lf || self.has_failed
    }

    /// The cause of the fault, if `line_end` is the first wrong one.
    pub fn fault(&mut self, line_end: &str) -> Option<String> {
        if self.wanted == LineEnds::Either {
            self.wanted = if line_end == "\r\n" { LineEnds::Crlf } else { LineEnds::Lf };
        }
        let wanted = if self.wanted == LineEnds::Crlf { "\r\n" } else { "\n" };
        if line_end == wanted || std::mem::replace(&mut self.has_failed, true) {
            return None;
        }
        let [found, wanted] = [line_end, wanted].map(|end| end.replace('\r', "CR").replace('\n', "LF"));
        Some(format!("{found} line ends, the first of them here; lines must end in {wanted}"))
    }
}

pub(crate) const NO_FINAL_LINE_END: &str = "the last line has no line end";
