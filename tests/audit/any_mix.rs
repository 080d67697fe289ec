//! Blank lines, chunk sizes and threads change no byte, whatever the audits and the output.

use inarow::audit::LabelMeans;
use inarow::batch::Run;
use inarow::input::Source;
use inarow::output::{Format, Keep, Unique};
use inarow::report::ReportFormat;
use inarow::{Batch, Column, Summary};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use proptest::{collection, option};
use strum::VariantArray;

use super::sharing_out::{batch, on_threads, random_rows};

/// The rows, the JSON report and the summary of a run.
fn run(batch: &Batch, text: &str, full_statistics: bool) -> (String, String, Summary) {
    let mut output = Vec::new();
    let mut run = Run::new([Source::reader("rows", text.as_bytes())]);
    run.output = Some(&mut output);
    run.full_statistics = full_statistics;
    let summary = batch.run(run).unwrap();
    (String::from_utf8(output).unwrap(), summary.render(ReportFormat::Json), summary)
}

prop_compose! {
    /// A grid whose boards are cached or one whose boards are not, and any options for it.
    fn any_batch()(
        size in select(&["3x3", "3x4"][..]),
        [labels, grades, groups] in any::<[bool; 3]>(),
        format in option::of(select(&[Format::Csv, Format::Tsv, Format::Json, Format::Jsonl][..])),
        // The last two columns come with their audits.
        columns in option::of(subsequence(&Column::VARIANTS[..10], 0..=10).prop_shuffle()),
        keep in subsequence(&[Keep::Findings, Keep::Clean, Keep::Legal][..], 0..=1),
        unique in option::of(select(Unique::VARIANTS)),
    ) -> (&'static str, Batch) {
        let mut batch = batch(|batch| (batch.game.size, batch.game.line) = (size.parse().ok(), Some(3)));
        if labels {
            (batch.audits.label, batch.audits.label_means) = (Some("label".into()), Some(LabelMeans::Outcome));
        }
        if grades {
            (batch.audits.grade, batch.read.base) = (Some("move".into()), Some(0));
            // Most of these random moves may be unplayable, which would otherwise stop the job.
            batch.audits.after_move = Some(false);
        }
        batch.audits.group_by = groups.then(|| "group".into());
        (batch.write.format, batch.write.columns) = (format, columns);
        (batch.write.keep, batch.write.unique) = (keep, unique);
        (size, batch)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_mix_gives_the_same_bytes(
        (size, mut batch) in any_batch(),
        (seed, rows) in (any::<u64>(), 20..200usize),
        blanks in collection::vec((any::<Index>(), 1..60usize, select(&["\n", "\r\n", ",,,\n"][..])), 0..5),
        chunk_bytes in prop_oneof![1..40usize, 40..3000usize],
        threads in 1..5usize,
        full_statistics in any::<bool>(),
    ) {
        let (header, mut lines) = random_rows(seed, size, rows);
        let plain = on_threads(1, || run(&batch, &(header.clone() + &lines.concat()), full_statistics));
        for (place, count, blank) in &blanks {
            lines.insert(place.index(lines.len() + 1), blank.repeat(*count));
        }
        let text = header + &lines.concat();
        let whole = on_threads(1, || run(&batch, &text, full_statistics));
        batch.chunk_bytes = Some(chunk_bytes);
        let chunked = on_threads(threads, || run(&batch, &text, full_statistics));

        prop_assert_eq!(&chunked.0, &plain.0);
        prop_assert_eq!(&whole.0, &plain.0);
        prop_assert_eq!(&chunked.1, &whole.1);
        prop_assert_eq!(&chunked.2.counts, &plain.2.counts);
        prop_assert_eq!(chunked.2.skipped.empty, blanks.iter().map(|blank| blank.1 as u64).sum::<u64>());
    }
}
