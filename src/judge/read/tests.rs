use std::io::Read;

use fastrand::Rng;

use super::*;
use crate::game::Player;
use crate::judge::problem::{Case, MARKS};
use crate::judge::{BUILT_INS, LineEnds};

/// Yields a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.1.usize(1..30).min(buffer.len());
        self.0.read(&mut buffer[..length])
    }
}

type CasesAndFaults = (Vec<(Option<Case>, Location)>, Vec<String>);

fn read_all(problem: &Problem, text: impl Read, mode: Strictness, scanned_first: u64) -> CasesAndFaults {
    let mut reader = CaseReader::new(problem, Input::new("in", text), mode);
    reader.scanned_first = scanned_first;
    let (mut cases, mut faults) = (Vec::new(), Vec::new());
    while reader.advance().inspect_err(|error| faults.push(error.to_string())).unwrap_or(false) {
        let batch = reader.batch.iter().enumerate();
        cases.extend(batch.map(|(index, &id)| (reader.distinct.case(id).cloned(), reader.location(index))));
    }
    faults.extend(reader.take_faults().iter().map(FileFault::to_string));
    (cases, faults)
}

fn problems() -> Vec<Problem> {
    let others = [
        "framing = 'end_of_file'\nempty_line = 'before'\nmover_line = 'before'\nmax_cases = 20",
        "size = '4x8'\nline = 4\ngrid = 'line'\nspaced = true\nmarks = '120'\nmover_line = 'after'",
        "size = '8x8'\nline = 5\nstart_line = 'board'\nempty_line = 'between'",
        "marks = 'XO '\nempty_line = 'after'",
        "size = '4x5'\nsize_line = '{rows}x{columns} {line}'\nend_line = '0'",
        "size = '4x4'\neach_move = '{cell}'\nbetween_moves = ', '\nstart_line = 'game'\nbase = 1",
    ];
    let others =
        others.map(|keys| format!("{keys}\nquestion = 'status'\nanswers = {{ legal = 'y', illegal = 'n' }}"));
    let texts = BUILT_INS.iter().map(|&(_, text)| text).chain(others.iter().map(String::as_str));
    texts.map(|text| Problem::parse("problem", text).unwrap()).collect()
}

fn random_cases(problem: &Problem, count: u64, rng: &mut Rng) -> Vec<Case> {
    let format = &problem.format;
    let case = |_| {
        if let Some(list) = format.moves() {
            let cells: Vec<_> =
                (0..rng.usize(1..=list.size.cells())).map(|_| rng.usize(..list.size.cells())).collect();
            return problem.case_of(list.list(&cells));
        }
        let case = Case {
            game: format.size_line().and_then(|line| rng.choice(0..line.games.len() as u16)),
            ..Case::default()
        };
        let board = (0..format.size_of(&case).cells()).map(|_| MARKS[rng.usize(..3)]).collect();
        Case { board, mover: format.states_mover().then(|| Player::BOTH[rng.usize(..2)]), ..case }
    };
    (0..count.min(*format.cases.end())).map(case).collect()
}

#[test]
fn what_is_written_is_read_back() {
    let mut rng = Rng::with_seed(1);
    for problem in problems() {
        let cases = random_cases(&problem, 2 * BATCH as u64 + 5, &mut rng);
        let (read, faults) = read_all(
            &problem,
            &problem.format.write(&cases)[..],
            Strictness::Strict(LineEnds::Lf),
            SCANNED_FIRST,
        );
        assert_eq!(faults, [""; 0]);
        assert!(read.iter().map(|(case, _)| case.clone()).eq(cases.into_iter().map(Some)));
    }
}

#[test]
fn the_fast_parsers_and_the_size_of_reads_change_nothing_and_no_damage_passes() {
    const DAMAGE: [&str; 16] =
        ["", "\n", "\r\n", "\r", " ", "\t", "x", "X", ".", "0", "7", "…", "\u{feff}", "?\n", "$\n", "end\n"];
    let mut rng = Rng::with_seed(2);
    for problem in problems() {
        for _ in 0..800 {
            let mut text = problem.format.write(&random_cases(&problem, rng.u64(1..30), &mut rng));
            if let Some(line_end) = ["\r\n", " \n", "\t\r\n\n  ", " "].get(rng.usize(..8)) {
                text = String::from_utf8(text).unwrap().replace('\n', line_end).into_bytes();
            }
            for _ in 0..rng.usize(..3) {
                let start = rng.usize(..=text.len());
                let end = text.len().min(start + [0, 1, 2, 1000][rng.usize(..4)]);
                text.splice(start..end, DAMAGE[rng.usize(..DAMAGE.len())].bytes());
            }
            let shown = String::from_utf8_lossy(&text);
            let [forgiving, strict] = [Strictness::Forgiving, Strictness::Strict(LineEnds::Lf)].map(|mode| {
                let scanned = read_all(&problem, &text[..], mode, u64::MAX);
                assert_eq!(read_all(&problem, &text[..], mode, 1), scanned, "{shown:?}");
                assert_eq!(read_all(&problem, Trickle(&text, rng.fork()), mode, 1), scanned, "{shown:?}");
                scanned
            });
            if strict.1.is_empty() {
                let cases: Vec<Case> = strict.0.iter().map(|(case, _)| case.clone().unwrap()).collect();
                assert_eq!(String::from_utf8_lossy(&problem.format.write(&cases)), shown);
                assert_eq!(forgiving, strict, "{shown:?}");
            }
        }
    }
}
