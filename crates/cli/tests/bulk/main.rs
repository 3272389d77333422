//! Runs the `tughra bulk` commands as a user would.

mod csv;
mod ed448;
mod json_lines;
mod limits;
mod pipes;
mod sign;
mod support;

#[test]
fn transcripts() {
    trycmd::TestCases::new().case("tests/transcripts/*.trycmd");
}
