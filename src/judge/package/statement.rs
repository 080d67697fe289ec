//! A plain statement in LaTeX, for the setter to add a story to.

use crate::game::{First, Player};
use crate::judge::problem::{
    AnswerKind, CasePart, EmptyLine, Framing, GridLayout, NumberTemplate, Placeholder, Problem,
    ProblemQuestion, Promise,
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
        None => (format!("a ${} \\times {}$ grid", size.rows(), size.columns()), game.line().to_string()),
        Some(given) if given.template.has(Placeholder::Line) => {
            ("a grid".to_owned(), variable(Placeholder::Line))
        }
        Some(given) if given.games.iter().all(|other| other.line() == game.line()) => {
            ("a grid".to_owned(), game.line().to_string())
        }
        Some(_) => ("a grid".to_owned(), "as many marks as its shorter side has cells".to_owned()),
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
    text += &format!("The first to have {line} in a row, across, down or on a diagonal, {result}.\n");
    text + "If the grid fills up before that, the game is a draw.\n"
}

fn input(problem: &Problem) -> String {
    let (format, least) = (&problem.format, problem.format.cases.start());
    let cases = match format.max_cases() {
        Some(most) if most == *least => counted(most, "case"),
        Some(most) => format!("{least} to {}", counted(most, "case")),
        None => format!("at least {}", counted(*least, "case")),
    };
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
        Promise::InPlay => "The game is not over.\n",
        Promise::Finished => "The game is over.\n",
        Promise::Won => "One player has won.\n",
        Promise::Full => "Every cell is marked.\n",
    }));
    let marks = &problem.marks;
    if *marks != (0..=format.size.cells()) {
        text += &format!("Each player has {} to {} marks.\n", marks.start(), marks.end());
    }
    if format.moves().is_some() && !problem.asks_legality() && !problem.promises.contains(&Promise::Legal) {
        text += "Moves after the end of the game do not count.\n";
    }
    text
}

fn case_part(problem: &Problem, part: &CasePart) -> String {
    let format = &problem.format;
    let symbol = |mark| match format.symbol(mark) {
        b' ' => "a space".to_owned(),
        symbol => typed(&char::from(symbol).to_string()),
    };
    let [x, o, empty] = [Some(Player::X), Some(Player::O), None].map(symbol);
    match part {
        CasePart::Word(word) => format!("a line with {}", typed(word)),
        CasePart::Mover => format!("a line with the player to move, {x} or {o}"),
        CasePart::Size(line) => {
            let [smallest, largest] = line.limits().map(|game| typed(&line.write(game)));
            format!("a line {} that gives the grid, from {smallest} to {largest}", pattern(&line.template))
        }
        CasePart::Grid => {
            let lines = if format.grid == GridLayout::Rows {
                "a line for each row"
            } else {
                "row by row on one line"
            };
            let spaces = if format.spaced { ", with a space between cells" } else { "" };
            format!("the grid, {lines}{spaces}: {x} for x, {o} for o, and {empty} for an empty cell")
        }
        CasePart::Moves(moves) => {
            let example = typed(&moves.write(&moves.list(&[0, format.size.cells() - 1])));
            format!(
                "a line with the moves, each as {} counted from {}, such as {example}",
                pattern(&moves.each),
                moves.base
            )
        }
    }
}

fn output(problem: &Problem) -> String {
    let output = &problem.output;
    let mut text = match problem.question {
        ProblemQuestion::Status | ProblemQuestion::CountGames => "For each case, print one line.\n",
        _ => "For each case, print one line. Both players play perfectly.\n",
    }
    .to_owned();
    let by_reason = output
        .by_reason
        .iter()
        .map(|(reason, words)| (words, format!("no game reaches the case because {reason}")));
    let by_kind = output.by_kind.iter().filter(|&(kind, _)| !kind.is_ruled_out_by(&problem.promises));
    let answers = by_reason.chain(by_kind.map(|(kind, words)| (words, condition(problem, kind))));
    text += &list(
        answers.filter_map(|(words, condition)| Some(format!("{} if {condition}", pattern(words.as_ref()?)))),
    );
    for (placeholder, meaning) in [
        (Placeholder::Case, "the number of the case, from 1"),
        (Placeholder::Marks, "the number of marks on the grid in the end"),
        (Placeholder::Plies, "the number of moves left, if the winner hurries and the loser delays"),
        (
            Placeholder::Score,
            "0 for a draw, and otherwise 1 more than the cells left empty in the end, if the winner hurries and the loser delays; it is negative in the second answer",
        ),
    ] {
        if output.has(placeholder) {
            text += &format!("Here {} is {meaning}.\n", variable(placeholder));
        }
    }
    text + &empty_lines(output.empty_line, "answer")
}

/// When an answer of this `kind` is right.
fn condition(problem: &Problem, kind: AnswerKind) -> String {
    use AnswerKind::*;
    let within = match (problem.question, problem.moves) {
        (_, Option::None) => String::new(),
        (ProblemQuestion::WinningMove, _) => " with no further move of their own".to_owned(),
        (_, Some(moves)) => format!(" within {} of their own", counted(moves.into(), "move")),
    };
    let text = match kind {
        Yes => return format!("the player to move can force a win{within}"),
        Move => {
            return format!(
                "that is the first cell in row order, counted from {}, that forces a win{within}",
                problem.base
            );
        }
        XToMove => "it is the turn of x",
        OToMove => "it is the turn of o",
        XWon => "x has won",
        OWon => "o has won",
        Drawn => "the game has ended in a draw",
        InPlay => "the game is not over",
        Finished => "the game is over",
        Legal => "a game reaches the case",
        X => "x wins",
        O => "o wins",
        Win => "the player to move wins",
        Loss => "the player to move loses",
        First => "the player who started wins",
        Second => "the player who did not start wins",
        Draw => "the game ends in a draw",
        No => "they cannot",
        None => "there is no such cell",
        Games => "so many of the games that go on from here are won by x, won by o and drawn",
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
