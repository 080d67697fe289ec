//! The `[answers]` table.

use enum_map::EnumMap;
use toml::Spanned;

use super::keys::{Description, DescriptionError, allow_if, is_set, require};
use crate::game::Illegal;
use crate::judge::problem::{
    AnswerKind, NumberTemplate, OutputFormat, Placeholder, ProblemQuestion, Promise, braced,
};
use crate::text::printable;

/// The longest answer, in bytes.
const MAX_ANSWER: usize = 100;

impl Description {
    /// What is allowed, but probably not meant.
    pub(super) fn warnings(&self) -> impl Iterator<Item = DescriptionError> {
        let cause = "these braces are printed as they are; for placeholders, start the file with version = 2";
        let literal = self.answers.get_ref().iter().filter(|(name, _)| self.is_literal(name.get_ref()));
        literal
            .filter(|(_, words)| words.get_ref().contains('{') && words.get_ref().contains('}'))
            .map(move |(_, words)| DescriptionError::at(words, cause))
    }

    /// Whether an answer has no placeholders. Version 1 had them in two answers only.
    fn is_literal(&self, name: &str) -> bool {
        self.version.unwrap_or(1) == 1 && !matches!(name, "games" | "move")
    }

    pub(super) fn output(
        &self,
        question: ProblemQuestion,
        promises: &[Promise],
    ) -> Result<OutputFormat, DescriptionError> {
        let given = self.given_answers(question)?;
        let mut output = OutputFormat { by_kind: EnumMap::default(), ..given.clone() };
        output.by_kind[AnswerKind::Illegal].clone_from(&given.by_kind[AnswerKind::Illegal]);
        for &kind in question.answers() {
            // `solve` still has to print something for a board that breaks a promise.
            let stand_in =
                || kind.is_ruled_out_by(promises).then(|| NumberTemplate::literal(&kind.to_string()));
            let missing = || {
                DescriptionError::at(
                    &self.answers,
                    format!("[answers] needs {}", listed(kind.with_fallbacks())),
                )
            };
            let template = kind.with_fallbacks().find_map(|kind| given.by_kind[kind].clone());
            output.by_kind[kind] = Some(template.or_else(stand_in).ok_or_else(missing)?);
        }

        let (has_illegal, as_it_stands) =
            (output.by_kind[AnswerKind::Illegal].is_some(), is_set(&self.as_it_stands));
        let cause = "as_it_stands goes with question = \"status\", and with no answer for illegal boards";
        allow_if(
            !as_it_stands || (question == ProblemQuestion::Status && !has_illegal),
            &self.as_it_stands,
            cause,
        )?;
        let may_be_illegal =
            question == ProblemQuestion::Status && !promises.contains(&Promise::Legal) && !as_it_stands;
        let cause =
            "[answers] needs illegal, unless the problem has promise = [\"legal\"] or as_it_stands = true";
        require(!may_be_illegal || has_illegal, &self.answers, cause)?;
        let cause = "[answers] needs illegal too, for the reasons that have no answer of their own";
        require(has_illegal || output.by_reason.values().all(Option::is_none), &self.answers, cause)?;
        Ok(output)
    }

    fn given_answers(&self, question: ProblemQuestion) -> Result<OutputFormat, DescriptionError> {
        let mut known: Vec<AnswerKind> =
            question.answers().iter().flat_map(|kind| kind.with_fallbacks()).collect();
        known.push(AnswerKind::Illegal);
        known.sort_by_key(|&kind| kind as u8);
        known.dedup();
        let mut given = OutputFormat { empty_line: self.answer_empty_line, ..OutputFormat::default() };
        for (name, text) in self.answers.get_ref() {
            let is_named = |(reason, _): &(Illegal, _)| <&str>::from(reason) == name.get_ref();
            if let Some((_, template)) = given.by_reason.iter_mut().find(is_named) {
                *template = Some(self.template(AnswerKind::Illegal, text)?);
                continue;
            }
            let kind = name.get_ref().parse().ok().filter(|kind| known.contains(kind)).ok_or_else(|| {
                let expected = listed(known.iter().copied());
                let hint = "other keys go above [answers]";
                DescriptionError::at(
                    name,
                    format!("this question has no answer `{name}`, only {expected}; {hint}"),
                )
            })?;
            given.by_kind[kind] = Some(self.template(kind, text)?);
        }
        Ok(given)
    }

    fn template(
        &self,
        kind: AnswerKind,
        words: &Spanned<String>,
    ) -> Result<NumberTemplate, DescriptionError> {
        let text = words.get_ref();
        let is_line = !text.trim().is_empty() && text.len() <= MAX_ANSWER && printable(text) == *text;
        require(is_line, words, format!("an answer is one line of text, of 1 to {MAX_ANSWER} bytes"))?;
        let needs_number = matches!(kind, AnswerKind::Games | AnswerKind::Move);
        if self.is_literal(&kind.to_string()) {
            return Ok(NumberTemplate::literal(text));
        }
        let allowed = [kind.placeholders(), &[Placeholder::Case]].concat();
        let template =
            NumberTemplate::parse(text, &allowed).map_err(|cause| DescriptionError::at(words, cause))?;
        let has_number = kind.placeholders().iter().any(|&placeholder| template.has(placeholder));
        require(
            has_number || !needs_number,
            words,
            format!("{kind} needs one or more of {}", braced(kind.placeholders())),
        )?;
        Ok(template)
    }
}

fn listed(kinds: impl Iterator<Item = AnswerKind>) -> String {
    let mut names: Vec<String> = kinds.map(|kind| kind.to_string()).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}
