//! Whether labels are exact scores. Finding those costs far more than outcomes do, so few rows are tried.

use super::trial::Solve;
use crate::audit::{Claim, LabelMeans};
use crate::detect::evidence::{FEWEST_ROWS, many, most, nearly_all};
use crate::detect::reading::Reading;
use crate::detect::user_options::UserOptions;
use crate::game::{Player, Position};
use crate::input::{Flags, Question};
use crate::solve::{Detail, Solver};
use crate::verdict::score;

/// The most positions whose exact scores are searched. It stops early if the first third has no match.
const SCORED_ROWS: usize = 12;

/// The positions of the sample that are labelled as won or lost, each with its label, the quickest wins
/// first. Empty unless most labels could be scores, and some are more than codes such as 1 and 2.
fn claimed_scores(reading: &Reading, column: usize) -> Vec<(Position, i64)> {
    let label = |row| reading.sample.rows.field(row, column)?.token().whole_number().filter(|&it| it != 0);
    let rows = reading.checked().into_iter();
    let mut claims = Vec::from_iter(rows.filter_map(|(row, it)| it.position().zip(label(row))));
    let (all, game) = (claims.len(), reading.game());
    let most_plies = |&(position, label): &(Position, i64)| {
        game.empty_cells(position.board()).len() as i64 - 2 * (label.clamp(-99, 99).abs() - 1)
    };
    claims.retain(|claim| most_plies(claim) > 0);
    claims.sort_by_key(most_plies);
    // Only rows with o to move show whose side the scores are for, so rows of the two sides alternate.
    let mut ranks = [0, 0];
    claims.sort_by_cached_key(|(position, _)| {
        ranks[position.to_move() as usize] += 1;
        ranks[position.to_move() as usize]
    });
    let are_more_than_codes = claims.iter().any(|(_, label)| !Claim::is_code(&label.to_string()));
    if are_more_than_codes && most(claims.len(), all) { claims } else { Vec::new() }
}

/// The kind of exact scores that the labels in `column` are, if any. Under gravity, it asks if many labels
/// are exact scores but not most.
pub fn score_kind(
    reading: &Reading,
    column: usize,
    given: UserOptions,
    (solver, solve): (&Solver, Solve),
) -> Result<Option<LabelMeans>, Question> {
    if given.audits.label_means.is_some() || !given.audits.label_values.is_empty() {
        return Ok(given.audits.label_means.filter(|means| means.is_score()));
    }
    let (game, mut claims) = (reading.game(), claimed_scores(reading, column));
    claims.truncate(if solver.searches() { SCORED_ROWS } else { usize::MAX });
    // For each row that is solved: its label, its score, and its side to move.
    let mut rows = Vec::new();
    for claims in claims.chunks(claims.len().div_ceil(3).max(SCORED_ROWS / 3)) {
        let positions = Vec::from_iter(claims.iter().map(|&(position, _)| position));
        let solutions = solve(solver, &positions, Detail::PLIES);
        rows.extend(claims.iter().zip(solutions).filter_map(|(&(position, label), solution)| {
            let (mover, board) = (position.to_move(), position.board());
            let score = score(&game, board, solution.outcome.value_for(mover)?, solution.plies?);
            Some((label, i64::from(score), mover))
        }));
        if !rows.iter().any(|&(label, score, _)| label.abs() == score.abs()) {
            return Ok(None);
        }
    }
    let for_mover = rows.iter().filter(|&&(label, score, _)| label == score).count();
    let for_x = rows
        .iter()
        .filter(|&&(label, score, mover)| label == if mover == Player::X { score } else { -score })
        .count();
    let (right, exact, by_sign) = match for_x > for_mover {
        true => (for_x, LabelMeans::XScore, LabelMeans::Outcome),
        false => (for_mover, LabelMeans::Score, LabelMeans::Mover),
    };
    // Without gravity, other common scales agree with this one on some rows, so more must match.
    let is_enough = if game.has_gravity() { most } else { nearly_all };
    let is_in_doubt = game.has_gravity() && many(right, rows.len().max(2 * FEWEST_ROWS));
    match is_enough(right, rows.len()) {
        false if is_in_doubt => {}
        are_scores => return Ok(are_scores.then_some(exact)),
    }
    let offers = [(exact, "the others are wrong"), (by_sign, "only their sign counts")];
    let offers = offers.map(|(means, meaning)| (Flags::of("label_means", means), meaning.into()));
    Err(Question::new(format!("{right} of {} labels that were tried are exact scores", rows.len()), offers))
}
