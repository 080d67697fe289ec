//! What must hold for any bytes at all. The property tests and the fuzzer both check it.

use inarow::batch::Error;
use inarow::input::{InputError, LineError};
use inarow::{Batch, Board, First, Game, Size, Solver};

/// Analyses `body` under the header `a,board,b`, and compares with a serial reading by `csv`.
pub fn check_against_csv(body: &[u8], chunk_bytes: usize) {
    let input = [b"a,board,b\n1,xo.......,1\n", body].concat();
    let mut batch = Batch::default();
    batch.chunk_bytes = Some(chunk_bytes);
    (batch.read.board, batch.read.marks) = (Some("2".into()), "x,o,.".parse().ok());
    (batch.read.delimiter, batch.read.header) = (Some(b','), Some(true));
    (batch.game.size, batch.write.columns) = (Some(Size::CLASSIC), Some(vec![inarow::Column::Status]));
    let mut output = Vec::new();
    let summary = match batch.analyze(&input[..], &mut output) {
        Err(Error::Input { cause: InputError::At { fault: LineError::UnclosedQuote, .. }, .. }) => {
            // Only an open quote swallows what follows.
            let extended = records(&[&input[..], b"\nend\n"].concat());
            return assert_ne!(extended.last().unwrap(), &[b"end"]);
        }
        Err(Error::Input {
            cause: InputError::At { fault: LineError::StrayQuote | LineError::QuotedRows, .. },
            ..
        }) => {
            return assert!(
                records(&input).concat().iter().any(|field| field.contains(&b'\n') || field.contains(&b'\r'))
            );
        }
        Err(Error::Input { cause: InputError::Binary(_), .. }) => {
            return assert!(body.iter().any(u8::is_ascii_control));
        }
        result => result.unwrap(),
    };

    let (game, mut written) = (Game::default(), records(&output).into_iter().skip(1).peekable());
    let (solver, mut skipped) = (Solver::new(game), 0);
    for mut record in records(&input).into_iter().skip(1) {
        let has_surplus = record.iter().skip(3).any(|field| !field.trim_ascii().is_empty());
        let is_plain = |text: &&Vec<u8>| text.iter().all(|byte| b"xoXO.".contains(byte));
        let board = record
            .get(1)
            .filter(is_plain)
            .map(|text| Board::parse(str::from_utf8(text).unwrap(), game.size()).ok());
        let status = match board {
            Some(Some(board)) if !has_surplus => Some(solver.verdict(board, First::X).status.to_string()),
            Some(_) => Some("unreadable".into()),
            None => None,
        };
        record.resize(record.len().max(3), Vec::new());
        match written.next_if(|row| {
            row.len() == record.len() + 1 && row[..3] == record[..3] && row[4..] == record[3..]
        }) {
            Some(row) => assert!(status.is_none_or(|status| row[3] == status.as_bytes()), "{row:?}"),
            None => {
                assert!(
                    status.is_none_or(|status| status == "unreadable"),
                    "lost a row of {}",
                    input.escape_ascii()
                );
                skipped += 1;
            }
        }
    }
    assert_eq!(written.next(), None);
    let counted = summary.skipped;
    assert!(
        (counted.notes + counted.headers..=counted.notes + counted.headers + counted.empty)
            .contains(&skipped)
    );
}

/// Whatever layout is found in `input`, the size of the chunks changes nothing.
pub fn check_chunks_agree(input: &[u8], chunk_bytes: usize) {
    let outcome = |chunk_bytes| {
        let mut batch = Batch::default();
        batch.chunk_bytes = chunk_bytes;
        batch.write.columns =
            Some(vec![inarow::Column::Status, inarow::Column::Reason, inarow::Column::Board]);
        let mut output = Vec::new();
        batch.analyze(input, &mut output).ok().map(|summary| (output.escape_ascii().to_string(), summary))
    };
    assert_eq!(outcome(None), outcome(Some(chunk_bytes)), "{}", input.escape_ascii());
}

fn records(text: &[u8]) -> Vec<Vec<Vec<u8>>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text);
    reader.into_byte_records().map(|record| record.unwrap().iter().map(Vec::from).collect()).collect()
}
