//! What sets each ranked group apart from the others.

use super::group_list::{self, Group, GroupList};
use super::model::{Body, Section};
use super::prose::some_of;
use crate::stats::{Counts, Rate, Summary};

/// The most that is said of one group.
const MAX_SAID: usize = 2;

/// Something that a player does more or less often.
struct Habit {
    /// As in "more blunders".
    name: &'static str,
    /// What the rate is taken over.
    unit: &'static str,
    rate: fn(&Counts) -> Option<Rate>,
}

const HABITS: [Habit; 5] = [
    Habit { name: "invalid moves", unit: "move", rate: Rate::of_invalid_moves },
    Habit { name: "blunders", unit: "chance", rate: Rate::of_blunders },
    Habit { name: "missed wins", unit: "valid move", rate: |it| of_valid_moves(it, it.play?.missed_wins) },
    Habit {
        name: "missed blocks",
        unit: "valid move",
        rate: |it| of_valid_moves(it, it.play?.missed_blocks),
    },
    Habit { name: "unfinished games", unit: "game", rate: of_unfinished_games },
];

fn of_valid_moves(counts: &Counts, moves: u64) -> Option<Rate> {
    let invalid = Rate::of_invalid_moves(counts)?;
    Rate::new(moves, invalid.whole - invalid.part)
}

fn of_unfinished_games(counts: &Counts) -> Option<Rate> {
    let results = counts.play?.results?;
    Rate::new(results.unfinished, results.total())
}

/// `None` if no group stands out.
pub fn of(summary: &Summary, groups: &GroupList) -> Option<Section> {
    let all = group_list::all(summary);
    let (mut facts, mut has_news) = (Vec::new(), false);
    // Of many groups only the best and the worst are listed, so their blunders are no news.
    let is_cut = groups.note.is_some();
    let habits = || HABITS.iter().filter(|habit| !is_cut || habit.name != "blunders");
    for group in groups.listed.iter().filter(|group| group.rank.is_some()) {
        let mut said = Vec::from_iter(habits().filter_map(|habit| habit.compared(group, &all)));
        if is_cut && said.is_empty() {
            continue;
        }
        said.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        has_news |= !said.is_empty();
        let mut sentences = said.into_iter().take(MAX_SAID).map(|(_, sentence)| sentence);
        facts.push((group.label(), sentences.next().unwrap_or("Much like the others.".into())));
        facts.extend(sentences.map(|sentence| (String::new(), sentence)));
    }
    let note = "Against the median of the others, and only where the 95% intervals don't overlap.";
    has_news.then(|| Section::new("What stands out", Body::Traits(facts)).noted(note))
}

impl Habit {
    /// How far a group is from the others, and that in words. `None` if it may be luck. The others are
    /// summed up by their median, or else one wild player would make all the rest stand out.
    fn compared(&self, group: &Group, all: &[Group]) -> Option<(f64, String)> {
        let own = (self.rate)(group.counts)?;
        let others = all.iter().filter(|other| other.name != group.name);
        let mut others = Vec::from_iter(others.filter_map(|other| (self.rate)(other.counts)));
        others.sort_by(|one, other| one.share().total_cmp(&other.share()));
        // An even number of others has two in the middle, which are taken together.
        let (upper, lower) = (*others.get(others.len() / 2)?, others[(others.len() - 1) / 2]);
        let usual = match others.len() % 2 {
            1 => upper,
            _ => Rate { part: lower.part + upper.part, whole: lower.whole + upper.whole },
        };
        let ([low, high], [usual_low, usual_high]) = (own.interval(), usual.interval());
        if low <= usual_high && usual_low <= high {
            return None;
        }
        let more = if low > usual_high { "More" } else { "Fewer" };
        let share = some_of(own.part, own.whole, self.unit);
        let sentence = format!("{more} {}: {share}, against {}.", self.name, usual.percent());
        // Cohen's h, by which a step from 1% to 10% is longer than one from 41% to 50%.
        let angle = |rate: Rate| rate.share().sqrt().asin();
        Some(((angle(own) - angle(usual)).abs(), sentence))
    }
}
