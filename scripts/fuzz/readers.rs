//! Feeds the splitter, the layout finder and the decoders with bytes that libFuzzer evolves.

#![no_main]

#[path = "../../tests/batch/oracle.rs"]
mod oracle;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let chunk_bytes = 1 + input.len() % 97;
    oracle::check_against_csv(input, chunk_bytes);
    oracle::check_chunks_agree(input, chunk_bytes);
});
