//! The report as text in columns.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::model::{Remark, Report, Severity, TextTable};
use super::prose::{bare, quoted};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// The width of the longest severity.
const TAG: usize = "Problem".len();

pub fn render(report: &Report, in_colour: bool) -> String {
    let mut page = Page { text: String::new(), in_colour };
    page.line(0, BOLD, &bare(&report.title));
    page.line(0, Style::new(), &report.subtitle);
    if let Some(caution) = &report.caution {
        page.line(0, AnsiColor::Red.on_default(), &quoted(caution));
    }
    for chapter in &report.chapters {
        page.heading(&bare(&chapter.title));
        chapter.note.iter().for_each(|note| page.line(2, DIM, note));
        chapter.remarks.iter().for_each(|remark| page.remark(report, remark));
        for (index, section) in chapter.sections.iter().enumerate() {
            if index > 0 || chapter.note.is_some() || !chapter.remarks.is_empty() {
                page.text.push('\n');
            }
            page.line(2, BOLD, &bare(&section.title));
            if let Some(note) = &section.note {
                page.line(2, DIM, &quoted(note));
            }
            page.table(&section.body.table(report.game.size()));
        }
    }
    page.text
}

struct Page {
    text: String,
    in_colour: bool,
}

impl Page {
    fn paint(&self, style: Style, text: &str) -> String {
        if self.in_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn line(&mut self, indent: usize, style: Style, text: &str) {
        self.text += &format!("{:indent$}{}\n", "", self.paint(style, text));
    }

    fn heading(&mut self, title: &str) {
        self.text.push('\n');
        self.line(0, BOLD.underline(), title);
    }

    fn remark(&mut self, report: &Report, remark: &Remark) {
        let colour = match remark.severity {
            Severity::Problem => AnsiColor::Red,
            Severity::Blunder | Severity::Invalid => AnsiColor::Magenta,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::Cyan,
            Severity::Fine => AnsiColor::Green,
        };
        let tag = self.paint(colour.on_default().bold(), &format!("{:TAG$}", remark.severity));
        self.line(2, Style::new(), &format!("{tag}  {}", quoted(&remark.sentence)));
        remark.details.iter().for_each(|detail| self.line(TAG + 4, Style::new(), &quoted(detail)));
        for example in remark.examples.iter().take(remark.listed) {
            self.line(TAG + 6, DIM, &quoted(&example.line(report.game.size())));
        }
    }

    fn table(&mut self, table: &TextTable) {
        // Under a section's title, a list of shares needs no header.
        let header =
            Some(&table.header).filter(|header| header.first().is_some_and(|first| !first.is_empty()));
        let rows: Vec<Vec<String>> = header
            .into_iter()
            .chain(&table.rows)
            .map(|row| row.iter().map(|cell| bare(cell)).collect())
            .collect();
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        for (index, row) in rows.iter().enumerate() {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if column < table.first_number { format!("{cell}{padding}") } else { padding + cell }
            });
            let style = if index == 0 && header.is_some() { DIM } else { Style::new() };
            self.line(4, style, cells.collect::<Vec<_>>().join("  ").trim_end());
        }
    }
}
