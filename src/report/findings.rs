//! What a reader should know about a dataset, in plain sentences.

use std::cmp::Reverse;

use super::comparison::CHANCE;
use super::example_cards;
use super::group_list::{GroupList, label};
use super::model::{Remark, Severity, Severity::*};
use super::prose::{agree, some_of, value};
use super::row_kinds::{listed, skipped_lines};
use super::terms::Terms;
use crate::audit::{Grade, LabelCheck, LabelMeans};
use crate::game::{First, Outcome};
use crate::stats::{Counts, Finding, Groups, Matches, Rate, Summary};
use crate::text::{counted, grouped};
use crate::verdict::{Reason, Status, Unreadable};

/// Why a row of a broken game has no board.
const BROKEN: Reason = Reason::Unreadable(Unreadable::BrokenGame);

/// Every remark about rows that make no games.
pub fn all(summary: &Summary) -> Vec<Remark> {
    sorted(summary, |list| {
        list.data();
        list.play();
        list.ranges();
    })
}

/// What the players of some games did wrong.
pub fn of_play(summary: &Summary) -> Vec<Remark> {
    sorted(summary, |list| list.play())
}

/// What is wrong with the log of those games.
pub fn of_log(summary: &Summary) -> Vec<Remark> {
    sorted(summary, |list| list.data())
}

/// The remarks that `gather` makes, by severity and then by the number of rows that they are about.
fn sorted(summary: &Summary, gather: fn(&mut Remarks)) -> Vec<Remark> {
    let mut list = Remarks { summary, remarks: Vec::new() };
    gather(&mut list);
    list.remarks.sort_by_key(|remark| (remark.severity, Reverse(remark.rows)));
    list.remarks
}

pub fn unknown_outcomes(summary: &Summary) -> Option<String> {
    let rows = summary.counts.outcome.map(|outcome| outcome[Outcome::Unknown]).filter(|&rows| rows > 0)?;
    Some(format!("The search gave up on {} (see {})", counted(rows, "row"), value("--budget")))
}

pub fn assumed_mover(summary: &Summary) -> Option<String> {
    let rows = counted(Some(summary.assumed_mover).filter(|&rows| rows > 0)?, "row");
    Some(format!("Either side could be to move on {rows}; x was assumed (see {})", value("--turn")))
}

/// Suggests the other starter, but only if it explains more illegal rows than chance would.
pub fn other_starter(summary: &Summary) -> Option<String> {
    let (rows, counts) = (summary.legal_with_other_starter, &summary.counts);
    let other = if summary.rules.first == First::O { First::X } else { First::O };
    let explains_many = rows * 7 > counts.status[Status::Illegal] && rows * 20 >= counts.rows;
    (explains_many && summary.rules.first != First::Either).then(|| {
        let (rows, flag) = (counted(rows, "illegal row"), value(&format!("--first {other}")));
        format!("{rows} would be legal if {other} had started: see {flag} and {}", value("--first either"))
    })
}

pub fn not_compared(summary: &Summary) -> Option<String> {
    let (other, rows @ 1..) = (summary.rules.against.as_deref()?, summary.unreadable_against) else {
        return None;
    };
    Some(format!("{}: {} not compared", value(other), counted(rows, "unreadable row")))
}

struct Remarks<'a> {
    summary: &'a Summary,
    remarks: Vec<Remark>,
}

impl Remarks<'_> {
    fn say(&mut self, severity: Severity, rows: u64, sentence: impl Into<String>) -> &mut Remark {
        let (sentence, details, examples) = (sentence.into() + ".", Vec::new(), Vec::new());
        let listed = self.summary.examples_listed();
        self.remarks.push(Remark { severity, rows, sentence, details, topic: "", examples, listed });
        self.remarks.last_mut().expect("one was just added")
    }

    /// Adds a remark such as `3 of 12 moves (25.0%) are off the board`, unless `rows` is 0. `of` is the total
    /// with its noun, and `verb` has the singular and the plural.
    fn count(
        &mut self,
        severity: Severity,
        rows: u64,
        of: (u64, &str),
        verb: [&str; 2],
    ) -> Option<&mut Remark> {
        let sentence = format!("{} {}", some_of(rows, of.0, of.1), agree(rows, verb[0], verb[1]));
        (rows > 0).then(|| self.say(severity, rows, sentence))
    }

    fn data(&mut self) {
        self.boards();
        self.broken_games();
        self.late_moves();
        self.skipped_lines();
        self.labels();
        self.repeats();
        self.ungrouped_rows();
        self.caveats();
    }

    fn play(&mut self) {
        self.blunders();
        self.moves();
    }

    /// Some things weigh otherwise in a log of games. There a bad move is the fault of a player, not of the file.
    fn in_games_or(&self, in_games: Severity, in_dataset: Severity) -> Severity {
        if self.summary.rules.counts_games() { in_games } else { in_dataset }
    }

    fn broken_games(&mut self) {
        let (summary, play) = (self.summary, self.summary.counts.play.unwrap_or_default());
        let (rows, games) = (summary.counts.reasons[BROKEN], play.games.unwrap_or(0));
        let verb = ["is broken: its", "are broken: their"]
            .map(|it| format!("{it} rows don't follow from each other"));
        let remark = match play.broken_games {
            Some(broken @ 1..) => self.count(Problem, broken, (games, "game"), [&verb[0], &verb[1]]),
            Some(0) if games > 0 && rows == 0 => {
                self.say(Fine, 0, "No game is broken");
                None
            }
            // Games are counted only where moves are graded.
            _ => self.count(
                Problem,
                rows,
                (summary.counts.rows, "row"),
                ["is in a broken game", "are in broken games"],
            ),
        };
        let Some(remark) = remark else { return };
        remark.show(summary, Finding::BrokenGame, "Broken games");
        if rows > 0 {
            let (rows, verb) = (counted(rows, "row"), agree(rows, "is", "are"));
            remark.details.push(format!("{rows} {verb} left without a board, and not graded."));
        }
    }

    fn late_moves(&mut self) {
        let Some((summary, grades)) = Some(self.summary).zip(self.summary.counts.grades) else { return };
        let verb = ["is on a finished board", "are on finished boards"];
        if let Some(remark) =
            self.count(Warning, grades[Grade::GameOver], (grades.values().sum(), "move"), verb)
        {
            remark.show(summary, Finding::GameOver, "Moves after the end");
        }
    }

    fn boards(&mut self) {
        let (summary, counts) = (self.summary, &self.summary.counts);
        let (all, unreadable) =
            ((counts.rows, "row"), counts.status[Status::Unreadable].saturating_sub(counts.reasons[BROKEN]));
        if let Some(remark) = self.count(Problem, unreadable, all, ["holds no board", "hold no board"]) {
            remark.show(summary, Finding::Unreadable, "Unreadable rows");
        }
        let verb = ["has a board that no game reaches", "have boards that no game reaches"];
        if let Some(remark) = self.count(Problem, counts.status[Status::Illegal], all, verb) {
            let reasons = counts.reasons.into_iter();
            let mut reasons: Vec<_> =
                reasons.filter(|&(reason, rows)| matches!(reason, Reason::Illegal(_)) && rows > 0).collect();
            reasons.sort_by_key(|&(_, rows)| Reverse(rows));
            let reasons: Vec<_> =
                reasons.into_iter().map(|(reason, rows)| format!("{reason} ({})", grouped(rows))).collect();
            remark.details.push(format!("Why: {}.", reasons.join("; ")));
            remark.details.extend(other_starter(summary).map(|sentence| sentence + "."));
            remark.topic = "Illegal boards";
            remark.examples = example_cards::of(summary, |finding| matches!(finding, Finding::Illegal(_)));
        }
        if counts.rows == 0 {
            self.say(Warning, 0, "There are no rows");
        } else if counts.legal() == counts.rows {
            self.say(Fine, 0, "Every row holds a legal board");
        }
    }

    fn skipped_lines(&mut self) {
        let skipped = self.summary.skipped;
        let Some(kinds) = skipped_lines(skipped) else { return };
        let lines = skipped.notes + skipped.empty + skipped.headers;
        // Skipping a title or a comment loses text. Skipping an empty line or a repeated header doesn't.
        let severity = if skipped.notes > 0 { Warning } else { Note };
        let verb = agree(lines, "was", "were");
        self.say(severity, lines, format!("{} {verb} skipped: {kinds}", counted(lines, "line")));
    }

    fn labels(&mut self) {
        let summary = self.summary;
        let Some(labels) = summary.counts.labels else { return };
        let all = (labels.values().sum(), "label");
        if let Some(remark) = self.count(Problem, labels[LabelCheck::Wrong], all, ["is wrong", "are wrong"]) {
            remark.show(summary, Finding::WrongLabel, "Wrong labels");
            if labels[LabelCheck::Wrong] > labels[LabelCheck::Right] {
                let flags = ["--label-means", "--label-values"].map(value).join(" and ");
                remark.details.push(format!("They may mean something other than was assumed: see {flags}."));
            }
        }
        let verb = ["can't be understood"; 2];
        if let Some(remark) = self.count(Warning, labels[LabelCheck::Unreadable], all, verb) {
            remark.show(summary, Finding::UnreadableLabel, "Unreadable labels");
            let flag = value("--label-values");
            remark
                .details
                .push(format!("Such labels are neither right nor wrong; {flag} gives words a meaning."));
        }
        if let Some(positions @ 1..) = summary.conflicting_labels {
            let (subject, verb) = (counted(positions, "position"), agree(positions, "carries", "carry"));
            let sentence = format!("{subject} {verb} labels that contradict each other");
            self.say(Problem, positions, sentence).show(
                summary,
                Finding::ConflictingLabels,
                "Conflicting labels",
            );
        }
        let is_by_sign = summary.rules.label_values.as_ref().is_some_and(|values| values.contains(">0="));
        if is_by_sign && all.0 > 0 {
            let flag = value(match summary.rules.label_means {
                Some(LabelMeans::Outcome) => "--label-means x_score",
                _ => "--label-means score",
            });
            self.say(
                Note,
                all.0,
                format!("Only the signs of the labels were checked; {flag} checks exact scores"),
            );
        }
        if all.0 > 0 && labels[LabelCheck::Right] == all.0 {
            let verb = if is_by_sign { "has the right sign" } else { "is right" };
            self.say(Fine, 0, format!("Every label that was checked {verb}"));
        }
    }

    fn blunders(&mut self) {
        let summary = self.summary;
        let Some((play, rate)) = summary.counts.play.zip(Rate::of_blunders(&summary.counts)) else { return };
        let verb = ["ends in a blunder, which gives", "end in blunders, which give"];
        let verb = verb.map(|start| format!("{start} away a win or a draw"));
        if let Some(remark) = self.count(
            self.in_games_or(Blunder, Problem),
            rate.part,
            (rate.whole, "chance"),
            [&verb[0], &verb[1]],
        ) {
            remark.show(summary, Finding::Blunder, "Blunders");
            remark.details.push(format!("{CHANCE} The 95% interval is {}.", rate.interval_in_percent()));
            let kinds = ["from a win to a draw", "from a win to a loss", "from a draw to a loss"];
            let kinds = kinds.into_iter().zip(play.mistakes().into_values());
            remark.details.extend(listed(kinds).map(|kinds| format!("By kind: {kinds}.")));
        }
        let missed = [(play.missed_wins, "a win at once"), (play.missed_blocks, "a block")];
        for (moves, what) in missed.into_iter().filter(|&(moves, _)| moves > 0) {
            self.say(
                Note,
                moves,
                format!("{} {} {what}", counted(moves, "move"), agree(moves, "misses", "miss")),
            );
        }
    }

    fn moves(&mut self) {
        let summary = self.summary;
        let Some(grades) = summary.counts.grades else { return };
        let (all, occupied) = ((grades.values().sum(), "move"), Terms::of(summary.rules.game).occupied);
        let invalid = self.in_games_or(Invalid, Problem);
        for (grade, rows) in grades {
            let (severity, topic, verb) = match grade {
                Grade::Best | Grade::GameOver => continue,
                Grade::Slow => (
                    Note,
                    "Slow moves",
                    ["wins later or loses sooner than it could", "win later or lose sooner than they could"],
                ),
                Grade::Blunder if summary.counts.play.is_some() => continue,
                Grade::Blunder => {
                    (Problem, "Blunders", ["gives away a win or a draw", "give away a win or a draw"])
                }
                Grade::Occupied => (invalid, occupied.0, occupied.1),
                Grade::OffBoard => {
                    (invalid, "Moves off the board", ["is off the board", "are off the board"])
                }
                Grade::Unreadable => {
                    (self.in_games_or(Invalid, Warning), "Unreadable moves", ["can't be understood"; 2])
                }
            };
            if let Some((remark, finding)) =
                self.count(severity, rows, all, verb).zip(Finding::of_grade(grade))
            {
                remark.show(summary, finding, topic);
                if grade == Grade::Blunder {
                    let caveat =
                        "This is no fair rate: a summary from the first release doesn't count chances.";
                    remark.details.push(caveat.into());
                }
            }
        }
        if all.0 > 0 && grades[Grade::Best] == all.0 {
            self.say(Fine, 0, "Every move that was graded is a best move");
        }
    }

    fn repeats(&mut self) {
        let summary = self.summary;
        let legal @ (1.., _) = (summary.counts.legal(), "legal row") else { return };
        let Terms { transformed, symmetry, images, .. } = Terms::of(summary.rules.game);
        if let Some((Matches { exact, symmetric }, other)) =
            summary.overlap.zip(summary.rules.against.as_deref())
        {
            let other = value(other);
            let verb = ["is", "are"].map(|verb| {
                format!("{verb} also in {other}, counting {}", images[1].replace(" or ", " and "))
            });
            if let Some(remark) = self.count(Problem, symmetric, legal, [&verb[0], &verb[1]]) {
                remark.show(summary, Finding::Overlap, "Overlap");
                remark.details.push(format!(
                    "{} {} exactly.",
                    counted(exact, "row"),
                    agree(exact, "matches", "match")
                ));
            } else {
                self.say(Fine, 0, format!("No position is also in {other}, even {transformed}"));
            }
        }

        let Some((Matches { exact, symmetric }, distinct)) = summary.duplicates.zip(summary.distinct) else {
            self.say(
                Note,
                0,
                "Duplicates and conflicting labels are not counted: that takes one audit of all the rows",
            );
            return;
        };
        let variety = format!(
            "There {} {}, or {} up to {symmetry}.",
            agree(distinct.boards, "is", "are"),
            counted(distinct.boards, "distinct board"),
            grouped(distinct.classes)
        );
        let verb = ["repeats an earlier position", "repeat an earlier position"];
        // Games always share some openings, so in a log of games a repeat is only a note.
        if let Some(remark) = self.count(self.in_games_or(Note, Warning), exact, legal, verb) {
            remark.details.push(variety);
            return;
        }
        let verb =
            [format!("is {} of an earlier one", images[0]), format!("are {} of earlier ones", images[1])];
        if let Some(remark) = self.count(Note, symmetric, legal, [&verb[0], &verb[1]]) {
            remark.details.push(variety);
        }
        self.say(Fine, 0, "No position appears twice");
    }

    fn ranges(&mut self) {
        let Some(list) = GroupList::of(self.summary) else { return };
        let column = &list.heading;
        let right =
            |counts: &Counts| Rate::new(counts.labels?[LabelCheck::Right], counts.labels?.values().sum());
        let ranges =
            [("error rate", range(&list, Rate::of_errors)), ("share of right labels", range(&list, right))];
        for (what, range) in ranges {
            if let Some(range) = range {
                self.say(Note, 0, format!("By {column}, the {what} runs {range}"));
            }
        }
    }

    fn ungrouped_rows(&mut self) {
        if let Some(groups) = self.summary.groups.as_ref().filter(|groups| groups.others.rows > 0) {
            let column = label(self.summary.rules.group_names());
            let (rows, max) = (counted(groups.others.rows, "row"), grouped(Groups::MAX as u64));
            let sentence = format!("{column} has values with no group of their own, on {rows}");
            let bytes = grouped(Groups::MAX_VALUE_BYTES as u64);
            let limits = format!(
                "Groups are kept for the first {max} values in sorted order, of up to {bytes} bytes."
            );
            self.say(Note, 0, sentence).details.push(limits);
        }
    }

    fn caveats(&mut self) {
        let summary = self.summary;
        if let Some((sentence, outcome)) = unknown_outcomes(summary).zip(summary.counts.outcome) {
            self.say(Warning, outcome[Outcome::Unknown], sentence).show(
                summary,
                Finding::Unknown,
                "Unknown outcomes",
            );
        }
        for sentence in [assumed_mover(summary), not_compared(summary)].into_iter().flatten() {
            self.say(Warning, 0, sentence);
        }
        if summary.inputs.windows(2).any(|pair| pair[0].reading != pair[1].reading) {
            self.say(Note, 0, "The inputs were not all read in the same way");
        }
    }
}

/// `from 5% for a to 20% for b`: the lowest and the highest rate, if all groups are listed and the two differ.
fn range(groups: &GroupList, score: fn(&Counts) -> Option<Rate>) -> Option<String> {
    if groups.note.is_some() {
        return None;
    }
    let listed = groups.listed.iter();
    let mut scores: Vec<_> = listed.filter_map(|group| Some((group, score(group.counts)?))).collect();
    scores.sort_by(|(_, one), (_, other)| one.share().total_cmp(&other.share()));
    let ends = [scores.first()?, scores.last()?];
    let [least, most] = ends.map(|(group, rate)| format!("{} for {}", rate.percent(), group.label()));
    (ends[0].1.share() < ends[1].1.share()).then(|| format!("from {least} to {most}"))
}

impl Remark {
    fn show(&mut self, summary: &Summary, finding: Finding, topic: &'static str) {
        (self.topic, self.examples) = (topic, example_cards::of(summary, |other| other == finding));
    }
}
