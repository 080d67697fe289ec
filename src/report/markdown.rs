//! The report as GitHub-flavoured Markdown.

use super::model::{Remark, Report, TextTable};
use super::prose;
use crate::game::Size;

pub fn render(report: &Report) -> String {
    let size = report.game.size();
    let mut blocks = vec![format!("# {}", inline(&report.title)), inline(&report.subtitle)];
    blocks.extend(report.caution.iter().map(|caution| format!("> {}", inline(caution))));
    for chapter in &report.chapters {
        blocks.push(format!("## {}", inline(&chapter.title)));
        blocks.extend(chapter.note.map(inline));
        if !chapter.remarks.is_empty() {
            blocks.push(Vec::from_iter(chapter.remarks.iter().map(|remark| item(remark, size))).join("\n"));
        }
        for section in &chapter.sections {
            blocks.push(format!("### {}", inline(&section.title)));
            blocks.extend(section.note.as_deref().map(inline));
            blocks.push(table(&section.body.table(size)));
        }
    }
    blocks.join("\n\n") + "\n"
}

fn item(remark: &Remark, size: Size) -> String {
    let sentences =
        Vec::from_iter([&remark.sentence].into_iter().chain(&remark.details).map(|text| inline(text)));
    let mut item = format!("- **{}:** {}", remark.severity, sentences.join(" "));
    for example in remark.examples.iter().take(remark.listed) {
        item += &format!("\n  - {}", inline(&example.line(size)));
    }
    item
}

fn table(table: &TextTable) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let columns = 0..table.rows.first().map_or(0, Vec::len);
    let header =
        columns.clone().map(|column| table.header.get(column).map(|name| inline(name)).unwrap_or_default());
    let rule = columns.map(|column| if column < table.first_number { "---" } else { "--:" }.to_owned());
    let rows = table.rows.iter().map(|row| line(row.iter().map(|cell| inline(cell)).collect()));
    [line(header.collect()), line(rule.collect())].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

fn inline(text: &str) -> String {
    prose::render(text, |words| words.replace('<', "&lt;").replace('>', "&gt;"), code)
}

fn code(value: &str) -> String {
    // Renderers disagree on these inside a code span in a table, but not on character references.
    if !value.contains(['`', '|']) {
        return format!("`{value}`");
    }
    let spell = |c: char| if c.is_ascii_punctuation() { format!("&#{};", c as u32) } else { c.into() };
    format!("<code>{}</code>", value.chars().map(spell).collect::<String>())
}
