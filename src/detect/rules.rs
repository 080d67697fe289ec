//! Questions about the rules: who starts, and how long a line is. The usual rules stand, and their
//! findings are findings, unless a rival explains them away.

use super::candidate::Candidate;
use super::evidence::{MAX_OFFERS, many, nearly_all};
use super::forms::grids;
use super::symbols::is_usual_empty;
use super::{Given, Sample};
use crate::game::{Board, First, Game, Player, Turn};
use crate::input::{Flags, Form, Question};

/// Asks if the boards are those of games that o started.
pub fn check_starter(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    if given.states_turn() || candidate.layout.base().is_some() {
        return Ok(());
    }
    let fit = |turn: Turn| candidate.fit_under(candidate.game, turn);
    let (usual, rival) = (fit(First::X.into()), fit(First::O.into()));
    let lead = rival.lead_over(&usual);
    // Under gravity a few level boards show their starter too. If some of those need x, either side starts.
    let is_shown = match candidate.game.has_gravity() {
        true => rival.explains(&usual) && !candidate.fit.rules_out(&rival),
        false => rival.rules_out(&usual),
    };
    if !(is_shown && (lead.clears(usual.faulty()) || many(lead.wins - lead.losses, usual.readable()))) {
        return Ok(());
    }
    let (own, [x, o]) = (own_flags(candidate, sample), side_names(candidate));
    let mut offers = vec![(own.clone().with("first", "o"), format!("{x} is x, and o starts"))];
    if let Some(swapped) = candidate.swapped() {
        offers.push((own_flags(&swapped, sample), format!("{o} is x")));
    } else {
        offers[0].1 = "o starts".into();
    }
    if may_be_movers_view(candidate) {
        offers.push((own.clone().with("to_move", "x"), format!("{x} is always the side to move")));
    }
    offers.push((own.with("first", "x"), "x starts, and those boards are illegal".into()));
    Err(Question::new(format!("the side written as {o} moves first"), offers))
}

/// Asks if the boards are those of games that either side started.
pub fn check_either_starter(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    if given.states_turn() || candidate.layout.base().is_some() {
        return Ok(());
    }
    let usual = candidate.fit_under(candidate.game, First::X.into());
    let lead = candidate.fit.lead_over(&usual);
    if !(lead.is_beyond_chance() && lead.clears(usual.faulty()) && many(lead.wins, usual.readable())) {
        return Ok(());
    }
    let (own, [x, _]) = (own_flags(candidate, sample), side_names(candidate));
    let mut offers = vec![(own.clone().with("first", "either"), "either side may start".into())];
    // Under gravity, the order of the moves shows this even on boards where the counts are level.
    let as_mover = candidate.fit_under(candidate.game, Turn::of(Player::X));
    if nearly_all(as_mover.sound(), candidate.fit.sound()) {
        offers.push((own.clone().with("to_move", "x"), format!("{x} is always the side to move")));
    }
    offers.push((own.with("first", "x"), "x starts, and those boards are illegal".into()));
    Err(Question::new("many boards are illegal if x started, and nearly all of them legal if o did", offers))
}

/// From the mover's side, the side to move can't have a line.
fn may_be_movers_view(candidate: &Candidate) -> bool {
    !candidate.boards.iter().flatten().any(|board| candidate.game.has_line(board.marks(Player::X)))
}

/// Whether a reference has its boards from the mover's side while the batch doesn't, or the other way round.
/// Half of them would then match nothing, even with x and o exchanged.
pub fn has_other_view(candidate: &Candidate, given: Given) -> bool {
    let (plain, movers) = (Turn::from(First::X), Turn::of(Player::X));
    let other = match given.turn() {
        _ if !given.is_reference => return false,
        turn if turn == plain && may_be_movers_view(candidate) => movers,
        turn if turn == movers => plain,
        _ => return false,
    };
    let [own, other] = [given.turn(), other].map(|turn| candidate.fit_under(candidate.game, turn));
    let fits_better =
        |swapped: Candidate| swapped.fit_under(swapped.game, given.turn()).lead_over(&other).is_clear();
    // Without level boards, exchanging the sides is all that it takes.
    let is_level = |board: &Board| board.lead() == 0;
    let is_mended = candidate
        .swapped()
        .is_some_and(|swapped| fits_better(swapped) || !candidate.boards.iter().flatten().any(is_level));
    let lead = other.lead_over(&own);
    lead.clears(own.faulty()) && many(lead.wins, own.readable()) && !is_mended
}

/// The flags that fix which side is x, where the file doesn't spell that out.
fn own_flags(candidate: &Candidate, sample: &Sample) -> Flags {
    match candidate.layout.marks() {
        _ if candidate.has_letters() => Flags::default(),
        Some(marks) => Flags::of("marks", marks),
        None => candidate.layout.flags(&sample.header),
    }
}

fn side_names(candidate: &Candidate) -> [String; 2] {
    let flags = ["the first flag", "the second flag"].map(String::from);
    candidate.layout.marks().map_or(flags, |marks| [marks.x.to_string(), marks.o.to_string()])
}

/// Asks if a shorter line than the default fits as well, perhaps on another grid of as many cells.
pub fn check_line(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    let (usual, size) = (candidate.game, candidate.size());
    let boards = Vec::from_iter(candidate.boards.iter().flatten().copied());
    // Gravity comes with a line of its own, whatever the grid.
    if given.game.line.is_some() || given.game.gravity || boards.iter().all(|board| *board == boards[0]) {
        return Ok(());
    }
    let is_legal = |game: Game, board: &Board| game.check(*board, First::Either).is_ok();
    let fits_as_well = |game: &Game| {
        let has_line = |board: &&Board| Player::BOTH.iter().any(|&side| game.has_line(board.marks(side)));
        let with_line = boards.iter().filter(|board| is_legal(usual, board)).filter(has_line);
        match with_line.clone().count() {
            0 => size.cells() > 16 && candidate.fit.fits(),
            count => nearly_all(with_line.filter(|board| is_legal(*game, board)).count(), count),
        }
    };
    let (columns, form) = (&candidate.layout.columns, &candidate.layout.form);
    let is_drawn = matches!(form, Form::Text(spelling, _) if columns.len() > 1
        || sample.rows.column(columns[0]).flatten().any(|field| spelling.rows(&field.value()) == size.rows()));
    let is_open = given.game.size.is_none() && !is_drawn && size.rows() == size.columns();
    let sizes = if is_open { grids(size.cells()) } else { vec![size] };
    let games = sizes
        .into_iter()
        .flat_map(|size| (3..=size.rows().min(size.columns())).rev().map(move |line| Game::new(size, line)));
    let rivals =
        Vec::from_iter(games.flatten().filter(|game| game.line() < usual.line()).filter(fits_as_well));
    if rivals.is_empty() {
        return Ok(());
    }
    let offer = |game: Game| {
        (
            Flags::of("size", game.size()).with("line", game.line()),
            game.with_misere(usual.is_misere()).to_string(),
        )
    };
    let doubt = format!("its boards fit a shorter line as well as {} in a row", usual.line());
    Err(Question::new(doubt, [usual].into_iter().chain(rivals).take(MAX_OFFERS).map(offer)))
}

/// Asks if many rows write an empty cell in a second usual way.
pub fn check_empty_cells(candidate: &Candidate, sample: &Sample, given: Given) -> Result<(), Question> {
    let unreadable = candidate.rows - candidate.fit.readable();
    let Some(marks) =
        candidate.layout.marks().filter(|_| given.read.marks.is_none() && candidate.has_letters())
    else {
        return Ok(());
    };
    if !many(unreadable, candidate.rows) {
        return Ok(());
    }
    let mut wider = candidate.layout.clone();
    let (Form::Text(_, more) | Form::Cells(more)) = &mut wider.form else { return Ok(()) };
    let mut census = super::symbols::Census::default();
    for field in candidate.layout.columns.iter().flat_map(|&column| sample.rows.column(column).flatten()) {
        match candidate.layout.form {
            Form::Text(spelling, _) => spelling.for_each_cell(&field.value(), |cell| census.add(cell)),
            _ => census.add(&field.value()),
        }
    }
    more.empty.extend(
        census.symbols().into_iter().find(|token| is_usual_empty(token) && marks.symbol(token).fits == 0),
    );
    let offers = [
        (Flags::of("marks", &*more), "both are empty cells"),
        (Flags::of("marks", marks), "the second makes a row unreadable"),
    ];
    let wider = Candidate::new(wider, candidate.game, sample);
    match wider.fit.lead_over(&candidate.fit).clears(unreadable) {
        true => Err(Question::new(
            "it has two symbols that may stand for an empty cell",
            offers.map(|(flags, meaning)| (flags, meaning.into())),
        )),
        false => Ok(()),
    }
}
