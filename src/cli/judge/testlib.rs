//! The reports and logs that testlib's checkers and validators write.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;

use super::protocol::Ruling;
use crate::judge::{self, Problem, Validation};

/// Polygon may pass these to any program. A problem has the same limits in every group.
#[derive(Args)]
#[group(requires = "protocol")]
pub struct GroupArgs {
    #[arg(long, hide = true)]
    testset: Option<String>,
    #[arg(long, hide = true)]
    group: Option<String>,
}

/// What a validator is asked to write about an input, if it is valid.
#[derive(Args)]
#[group(requires = "protocol")]
pub struct ValidatorLogs {
    #[arg(long = "testOverviewLogFileName", hide = true)]
    overview: Option<PathBuf>,
    #[arg(long = "testMarkupFileName", hide = true)]
    markup: Option<PathBuf>,
    #[arg(long = "testCase", hide = true, value_parser = clap::value_parser!(u32).range(1..))]
    case: Option<u32>,
    #[arg(long = "testCaseFileName", hide = true, default_value = "stdout")]
    case_file: PathBuf,
}

impl ValidatorLogs {
    pub fn need_the_text(&self) -> bool {
        self.markup.is_some() || self.case.is_some()
    }

    /// Logs which limits the input reaches.
    pub fn write_overview(&self, problem: &Problem, validation: &Validation) -> anyhow::Result<()> {
        let Some(path) = &self.overview else { return Ok(()) };
        let limits = &problem.format.cases;
        let hit = |limit: &u64, name| {
            if validation.files.iter().any(|file| file.cases == *limit) { name } else { "" }
        };
        let (least, most) = (hit(limits.start(), " min-value-hit"), hit(limits.end(), " max-value-hit"));
        write_log(path, format!("\"cases\":{least}{most}\n").as_bytes())
    }

    /// Logs `text` with a tag before each case, and the one case that was asked for.
    pub fn write_cases(&self, problem: &Problem, text: &[u8]) -> anyhow::Result<()> {
        let bounds = [vec![0], judge::case_offsets(problem, text)?, vec![text.len()]].concat();
        // Part 0 is what comes before the first case, so a case's part has its number.
        let parts: Vec<&[u8]> = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect();
        if let Some(path) = &self.markup {
            let mut markup = b"MU\xf3\x01".to_vec();
            for (number, part) in parts.iter().enumerate() {
                if number > 0 {
                    write!(markup, "!c{number};")?;
                }
                markup.extend(String::from_utf8_lossy(part).replace('\\', r"\\").replace('!', r"\!").bytes());
            }
            write_log(path, &markup)?;
        }
        let case = self.case.and_then(|number| parts.get(number as usize));
        case.map_or(Ok(()), |case| write_log(&self.case_file, case))
    }
}

fn write_log(path: &Path, log: &[u8]) -> anyhow::Result<()> {
    let written = match path.to_str() {
        Some("stdout") => io::stdout().write_all(log).and_then(|()| io::stdout().flush()),
        Some("stderr") => io::stderr().write_all(log),
        _ => std::fs::write(path, log),
    };
    written.with_context(|| path.display().to_string())
}

/// What a checker calls `ruling`: on stderr, and in XML.
pub fn names(ruling: Ruling) -> [&'static str; 2] {
    match ruling {
        Ruling::Passed => ["ok", "accepted"],
        Ruling::WrongAnswer => ["wrong answer", "wrong-answer"],
        Ruling::WrongFormat => ["wrong output format", "presentation-error"],
        Ruling::InvalidInput | Ruling::Failed => ["FAIL", "fail"],
    }
}

/// A checker's report under `-appes`. It is all ASCII, so testlib's own encoding fits it.
pub fn xml_report(ruling: Ruling, message: &str) -> String {
    let escape = |symbol| match symbol {
        '\n' | '&' | '<' | '>' | '"' | '\u{7f}'..='\u{fffd}' | '\u{10000}'.. => {
            format!("&#{};", u32::from(symbol))
        }
        ' '..='~' => symbol.to_string(),
        // XML can't hold the rest at all.
        _ => ".".to_owned(),
    };
    let ([_, outcome], text) = (names(ruling), message.chars().map(escape).collect::<String>());
    format!(r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{text}</result>"#)
}
