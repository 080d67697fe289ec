//! A plain statement in LaTeX, for the setter to add a story to.

use enum_map::Enum;

use crate::game::{First, Player};
use crate::judge::problem::{
    AnswerKind, CasePart, EmptyLine, Framing, GridLayout, NumberTemplate, Placeholder, Problem,
    ProblemQuestion, Promise, SizeLine,
};
use crate::text::counted;

pub(super) fn statement(problem: &Problem, name: &str) -> String {
    let (name, rules, input, output) = (escaped(name), rules(problem), input(problem), output(problem));
    format!(
        "\\problemname{{{name}}}\n\n{rules}\n\\section*{{Input}}\n\n{input}\n\\section*{{Output}}\n\n{output}"
    )
}

fn rules(problem: &Problem) -> String {
    let (game, size) = (&problem.game, problem.game.size());
    let (grid, line) = match problem.format.size_line() {
        None => (
            format!(
                "a grid of {} and {}",
                counted(size.rows() as u64, "row"),
                counted(size.columns() as u64, "column")
            ),
            game.line().to_string(),
        ),
        Some(given) if given.template.has(Placeholder::Line) => {
            ("a grid".to_owned(), variable(Placeholder::Line))
        }
        Some(given) if given.games.iter().all(|other| other.line() == game.line()) => {
            ("a grid".to_owned(), game.line().to_string())
        }
        Some(_) => ("a grid".to_owned(), "as many marks as the shorter side has cells,".to_owned()),
    };
    let mut text = format!("Two players, x and o, take turns to mark an empty cell of {grid}.\n");
    if problem.format.moves().is_some_and(|moves| moves.gravity) {
        text += "A mark is dropped in a column, and falls to its lowest empty cell.\n";
    }
    text += match problem.turn.first {
        First::X => "Player x starts.\n",
        First::O => "Player o starts.\n",
        First::Either => "Either player may start.\n",
    };
    let result = if game.is_misere() { "loses" } else { "wins" };
    text +=
        &format!("The game ends when a player has {line} or more in a row: across, down or on a diagonal.\n");
    text += &format!("That player {result}.\n");
    text + "If the grid fills up before that, the game is a draw.\n"
}

fn input(problem: &Problem) -> String {
    let format = &problem.format;
    let cases = range(*format.cases.start(), format.max_cases(), "case");
    let mut text = match &format.framing {
        Framing::Count => format!("The input has {cases}, after a line with their number.\n"),
        Framing::EndLine => {
            format!("The input has {cases}, and then a line with {}.\n", typed(&format.end_line))
        }
        Framing::Single | Framing::EndOfFile => format!("The input has {cases}.\n"),
    };
    text += &empty_lines(format.empty_line, "case");
    text += "A case consists of:\n";
    text += &list(format.parts.iter().map(|part| case_part(problem, part)));
    text.extend(problem.turn.to_move.map(|mover| format!("It is always the turn of {mover}.\n")));
    text.extend(problem.promises.iter().map(|promise| match promise {
        Promise::Legal => "Every case can arise in a game.\n",
        Promise::InPlay => "In every case, the game is not over.\n",
        Promise::Finished => "In every case, the game is over.\n",
        Promise::Won => "In every case, one player has won.\n",
        Promise::Full if format.moves().is_some() => "",
        Promise::Full => "In every case, all cells are marked.\n",
    }));
    let marks = &problem.marks;
    if *marks != (0..=format.size.cells()) {
        let most = Some(*marks.end() as u64).filter(|&most| most < format.size.cells() as u64);
        text += &format!("Each player has {}.\n", range(*marks.start() as u64, most, "mark"));
    }
    if !problem.asks_legality() && !problem.promises.contains(&Promise::Legal) {
        text += match format.moves() {
            Some(_) => {
                "A list may go on after the end of its game, and those moves do not count. Every move before that is legal.\n"
            }
            None => {
                "A grid need not be one that a game reaches. At most one player has enough marks in a row.\n"
            }
        };
    }
    text
}

fn range(least: u64, most: Option<u64>, noun: &str) -> String {
    match most {
        None => format!("at least {}", counted(least, noun)),
        Some(most) if most == least => format!("exactly {}", counted(most, noun)),
        Some(most) if least == 0 => format!("at most {}", counted(most, noun)),
        Some(most) => format!("{least} to {}", counted(most, noun)),
    }
}

fn case_part(problem: &Problem, part: &CasePart) -> String {
    let format = &problem.format;
    let symbol = |mark| match format.symbol(mark) {
        b' ' => "a space".to_owned(),
        b'0' => format!("{} (zero)", typed("0")),
        symbol => typed(&char::from(symbol).to_string()),
    };
    let [x, o, empty] = [Some(Player::X), Some(Player::O), None].map(symbol);
    match part {
        CasePart::Word(word) => format!("a line with {}", typed(word)),
        CasePart::Mover => format!("a line with the player to move, {x} or {o}"),
        CasePart::Size(line) => {
            let number = |name| {
                let values = line.games.iter().map(|game| SizeLine::value(game, name) as u64);
                let (least, most) = (values.clone().min().unwrap_or(0), values.max());
                let (what, unit) = match name {
                    Placeholder::Line => ("how many in a row end the game", "mark"),
                    Placeholder::Size => ("the side of the square grid", "cell"),
                    Placeholder::Rows => ("the height of the grid", "row"),
                    _ => ("the width of the grid", "column"),
                };
                format!("{} is {what} ({})", variable(name), range(least, most, unit))
            };
            let numbers = Vec::from_iter(line.template.placeholders().map(number)).join(", and ");
            format!("a line {}, where {numbers}", pattern(&line.template))
        }
        CasePart::Grid => {
            let lines = if format.grid == GridLayout::Rows {
                "a line for each row from the top"
            } else {
                "row by row from the top on one line"
            };
            let spaces = if format.spaced { ", with a space between cells" } else { "" };
            format!("the grid, {lines}{spaces}: {x} for x, {o} for o, and {empty} for an empty cell")
        }
        CasePart::Moves(moves) => {
            let example = typed(&moves.write(&moves.list(&[0, format.size.cells() - 1])));
            let cells = format.size.cells() as u64;
            let fewest = if problem.promises.contains(&Promise::Full) { cells } else { 1 };
            let count = range(fewest, Some(cells), "move");
            let ends = [("starts", &moves.before), ("ends", &moves.after)].into_iter();
            let ends = ends.filter(|(_, text)| !text.text().is_empty());
            let ends =
                String::from_iter(ends.map(|(end, text)| format!(" The line {end} with {}.", pattern(text))));
            let between = match moves.between.text() {
                "" => "nothing".to_owned(),
                " " => "a space".to_owned(),
                text => typed(text),
            };
            format!(
                "a line with {count} in the order played, each as {} and with {between} between them.{ends}\n  \
                 {} Two moves would be written as {example}",
                pattern(&moves.each),
                numbering(&moves.each, moves.base)
            )
        }
    }
}

/// What the numbers of a cell in `template` count from.
fn numbering(template: &NumberTemplate, base: usize) -> String {
    let sentences = template.placeholders().filter_map(|name| match name {
        Placeholder::Row => Some(format!("Row {base} is the top one.")),
        Placeholder::Column => Some(format!("Column {base} is the leftmost.")),
        Placeholder::Cell => Some(format!("Cells are numbered row by row, from {base} at the top left.")),
        _ => None,
    });
    Vec::from_iter(sentences).join(" ")
}

fn output(problem: &Problem) -> String {
    let output = &problem.output;
    let mut text = "For each case, print one line.\n".to_owned();
    let mut print = "Print";
    if let Some(illegal) = &output.by_kind[AnswerKind::Illegal]
        && !problem.promises.contains(&Promise::Legal)
    {
        text += "If the case cannot arise at any point of a game, its start included, print ";
        let reasons = output.by_reason.iter().filter_map(|(reason, words)| Some((reason, words.as_ref()?)));
        let mut reasons =
            Vec::from_iter(reasons.map(|(reason, words)| format!("{} if {reason}", pattern(words))));
        if reasons.is_empty() {
            text += &format!("{}.\n", pattern(illegal));
        } else {
            reasons.push(format!("{} for any other reason", pattern(illegal)));
            text += &format!("the first of these that applies:\n{}", list(reasons.into_iter()));
        }
        print = "Otherwise print";
    }
    text += &match &answers(problem)[..] {
        [(words, _)] => format!("{print} {}.\n", pattern(words)),
        several => {
            let items = several
                .iter()
                .map(|(words, when)| format!("{} if {}", pattern(words), when.join(", or if ")));
            format!("{print}:\n{}", list(items))
        }
    };
    if let Some(words) = &output.by_kind[AnswerKind::Move] {
        text += &format!("{}\n", numbering(words, problem.base));
    }
    for name in (0..Placeholder::LENGTH).map(Placeholder::from_usize).filter(|&name| output.has(name)) {
        text.extend(meaning(problem, name).map(|meaning| format!("Here {} is {meaning}.\n", variable(name))));
    }
    text += match problem.question {
        ProblemQuestion::Status => "",
        ProblemQuestion::CountGames => {
            "Games differ if their sequences of moves do. A game that is over already counts as one.\n"
        }
        _ if problem.asks_length => {
            "Both players play perfectly: the winner hurries, and the loser delays.\n"
        }
        _ => "Both players play perfectly.\n",
    };
    if !problem.promises.contains(&Promise::InPlay) {
        text += match problem.question {
            ProblemQuestion::Status | ProblemQuestion::CountGames => "",
            ProblemQuestion::WinningMove => "Once the game is over, no cell wins.\n",
            ProblemQuestion::Outcome | ProblemQuestion::StarterOutcome => {
                "If the game is over already, its result stands.\n"
            }
            _ => {
                "If the game is over already, its result stands, and the player to move is the one who would be next.\n"
            }
        };
    }
    text + &empty_lines(output.empty_line, "answer")
}

/// The different answers that a legal case can have, each with the conditions under which it is right.
fn answers(problem: &Problem) -> Vec<(&NumberTemplate, Vec<String>)> {
    let words = |kind: AnswerKind| problem.output.template(kind.into());
    let kinds =
        problem.question.answers().iter().copied().filter(|kind| !kind.is_ruled_out_by(&problem.promises));
    let mut answers: Vec<(&NumberTemplate, Vec<String>)> = Vec::new();
    for kind in kinds.clone() {
        // "The game is over" stands for its three ends, if they have the same words.
        let within = |wider| kinds.clone().filter(move |other| other.with_fallbacks().any(|it| it == wider));
        let is_alike = |&wider: &AnswerKind| within(wider).all(|other| words(other) == words(kind));
        let when = condition(problem, kind.with_fallbacks().take_while(is_alike).last().unwrap_or(kind));
        match answers.iter_mut().find(|(known, _)| *known == words(kind)) {
            Some((_, known)) if known.contains(&when) => {}
            Some((_, known)) => known.push(when),
            None => answers.push((words(kind), vec![when])),
        }
    }
    answers
}

/// What a number in an answer stands for, unless it names a cell.
fn meaning(problem: &Problem, name: Placeholder) -> Option<String> {
    let is_status = problem.question == ProblemQuestion::Status;
    let text = match name {
        Placeholder::Case => "the number of the case, from 1",
        Placeholder::X => "the number of games that go on from the case and are won by x",
        Placeholder::O => "the number of games that go on from the case and are won by o",
        Placeholder::Draw => "the number of games that go on from the case and are drawn",
        Placeholder::Marks if is_status && problem.format.moves().is_some() => {
            "the number of moves by both players, up to and including any that ends the game"
        }
        Placeholder::Marks if is_status => "the number of marks on the grid",
        Placeholder::Marks => "the number of marks on the grid when the game ends",
        Placeholder::Plies => "the number of moves by both players until the game ends",
        Placeholder::Score => {
            let lost = condition(problem, problem.question.answers()[1]);
            return Some(format!(
                "0 for a draw, and otherwise 1 more than the cells left empty at the end, negated if {lost}"
            ));
        }
        _ => return None,
    };
    Some(text.to_owned())
}

/// When an answer of this `kind` is right.
fn condition(problem: &Problem, kind: AnswerKind) -> String {
    use AnswerKind::*;
    let within = match (problem.question, problem.moves) {
        (_, Option::None) => String::new(),
        (ProblemQuestion::WinningMove, _) => " with no further move of their own".to_owned(),
        (_, Some(moves)) => {
            format!(" within {} of their own, the next one included", counted(moves.into(), "move"))
        }
    };
    let text = match kind {
        Yes => return format!("the player to move can force a win{within}"),
        Move => {
            return format!(
                "that is the first cell, row by row from the top left, with which the player to move forces a win{within}"
            );
        }
        XToMove => "the game is not over, and it is the turn of x",
        OToMove => "the game is not over, and it is the turn of o",
        XWon => "x has won",
        OWon => "o has won",
        Drawn => "the game has ended in a draw",
        InPlay => "the game is not over",
        Finished => "the game is over",
        X => "x wins",
        O => "o wins",
        Win => "the player to move wins",
        Loss => "the player to move loses",
        First => "the player who started wins",
        Second => "the player who did not start wins",
        Draw => "it is a draw",
        No => "they cannot",
        None => "there is no such cell",
        Legal | Games => "a game reaches the case",
        Illegal => "no game reaches the case",
    };
    text.to_owned()
}

fn empty_lines(empty_line: EmptyLine, noun: &str) -> String {
    match empty_line {
        EmptyLine::Nowhere => String::new(),
        EmptyLine::Between => format!("An empty line comes between two {noun}s.\n"),
        EmptyLine::Before => format!("An empty line comes before each {noun}.\n"),
        EmptyLine::After => format!("An empty line follows each {noun}.\n"),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("  \\item {item}\n")).collect();
    format!("\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
}

fn variable(placeholder: Placeholder) -> String {
    typed(&format!("{{{placeholder}}}"))
}

fn pattern(template: &NumberTemplate) -> String {
    typed(template.text())
}

fn typed(text: &str) -> String {
    format!("\\texttt{{{}}}", escaped(text))
}

/// `text` as LaTeX that prints it, and does nothing else.
fn escaped(text: &str) -> String {
    let escape = |symbol| match symbol {
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{symbol}"),
        _ => symbol.to_string(),
    };
    // Two hyphens would become one dash.
    text.chars().map(escape).collect::<String>().replace("--", "-{}-{}")
}
