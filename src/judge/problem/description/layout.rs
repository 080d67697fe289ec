//! The keys that say how the input is written.

use std::ops::RangeInclusive;

use super::keys::{Description, DescriptionError, MoverLine, Optional, allow_if, is_set, require, value};
use crate::game::Size;
use crate::judge::problem::{CasePart, Framing, InputFormat};

/// The longest start line or end line.
const MAX_WORD: usize = 32;

impl Description {
    pub(super) fn format(&self, size: Size) -> Result<InputFormat, DescriptionError> {
        let marks = self.marks()?;
        let mover = |side| (value(&self.mover_line) == Some(side)).then_some(CasePart::Mover);
        let parts = [
            word(&self.start_line)?.map(CasePart::Word),
            self.size_line(size)?.map(CasePart::Size),
            mover(MoverLine::Before),
            Some(self.move_format(size)?.map_or(CasePart::Grid, CasePart::Moves)),
            mover(MoverLine::After),
        ];
        let parts: Vec<CasePart> = parts.into_iter().flatten().collect();
        let (framing, end_line) = self.framing(&parts[0], marks)?;
        let cases = self.cases(framing)?;
        let empty_line = self.empty_line;
        let (grid, spaced) = (value(&self.grid).unwrap_or_default(), is_set(&self.spaced));
        Ok(InputFormat { framing, end_line, cases, empty_line, parts, size, grid, spaced, marks })
    }

    fn marks(&self) -> Result<[u8; 3], DescriptionError> {
        let Some(marks) = &self.marks else { return Ok(*b"xo.") };
        let are_visible = |symbols: &[u8]| symbols.iter().all(u8::is_ascii_graphic);
        match *marks.get_ref().as_bytes() {
            [_, _, b' '] if is_set(&self.spaced) => Err(DescriptionError::at(
                marks,
                "a space can't be both an empty cell and what sets cells apart",
            )),
            [x, o, empty]
                if x != o
                    && x != empty
                    && o != empty
                    && are_visible(&[x, o])
                    && (empty == b' ' || are_visible(&[empty])) =>
            {
                Ok([x, o, empty])
            }
            _ => Err(DescriptionError::at(
                marks,
                "marks are three different visible ASCII characters, for x, o and an empty cell, such as \"XO.\"; \
                 the last may be a space",
            )),
        }
    }

    fn framing(&self, first_part: &CasePart, marks: [u8; 3]) -> Result<(Framing, String), DescriptionError> {
        let name = value(&self.framing);
        if let Some(end) = word(&self.end_line)? {
            let is_wanted = name.is_none_or(|name| name == Framing::EndLine);
            allow_if(is_wanted, &self.end_line, "end_line goes with framing = \"end_line\"")?;
            let stands_out = match first_part {
                CasePart::Word(start) => *start != end,
                CasePart::Size(size_line) => size_line.read(end.as_bytes()).is_none(),
                CasePart::Moves(moves) => moves.read(end.as_bytes()).is_err(),
                CasePart::Grid | CasePart::Mover => end.bytes().any(|byte| !marks.contains(&byte)),
            };
            allow_if(stands_out, &self.end_line, "the end line could be taken for the start of a case")?;
            return Ok((Framing::EndLine, end));
        }
        let cause = "this framing needs the last line's word too, such as end_line = \"end\"";
        allow_if(name != Some(Framing::EndLine), &self.framing, cause)?;
        Ok((name.unwrap_or(Framing::Count), String::new()))
    }

    fn cases(&self, framing: Framing) -> Result<RangeInclusive<u64>, DescriptionError> {
        /// Every generated file holds the least number, and one holds the greatest.
        const MAX_LIMIT: u32 = 10_000_000;

        for limit in [&self.min_cases, &self.max_cases] {
            let is_one = value(limit) == Some(1);
            allow_if(framing != Framing::Single || is_one, limit, "framing = \"single\" means one case")?;
            allow_if(value(limit) <= Some(MAX_LIMIT), limit, "a limit on cases is at most 10,000,000")?;
        }
        let least = value(&self.min_cases).map_or(1, u64::from);
        let unstated = if framing == Framing::Single { 1 } else { u64::MAX };
        let most = value(&self.max_cases).map_or(unstated, u64::from);
        allow_if(
            least.max(1) <= most,
            &self.max_cases,
            format!("max_cases must be at least {}", least.max(1)),
        )?;
        Ok(least..=most)
    }
}

fn word(key: &Optional<String>) -> Result<Option<String>, DescriptionError> {
    let Some(word) = key else { return Ok(None) };
    let text = word.get_ref();
    let is_word = (1..=MAX_WORD).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic());
    require(is_word, word, format!("this must be one word of 1 to {MAX_WORD} visible ASCII characters"))?;
    Ok(Some(text.clone()))
}
