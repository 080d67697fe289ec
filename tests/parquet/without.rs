use crate::{inarow, refusal};

#[test]
fn a_plain_build_says_how_to_get_parquet() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.parquet"), b"PAR1\x15\x04\x15\x00PAR1").unwrap();
    std::fs::write(folder.path().join("in.csv"), "PAR1,board\n1,xo.......\n").unwrap();
    for arguments in [
        "analyze in.parquet -o out.csv",
        "stats in.csv --against in.parquet",
        "analyze in.csv -o out.parquet",
        "enumerate --format parquet",
    ] {
        assert!(refusal(folder.path(), arguments).contains("--features parquet"), "{arguments}");
    }
    inarow(folder.path(), "analyze in.csv").assert().success();
}
