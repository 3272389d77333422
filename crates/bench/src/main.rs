//! Times Tughra and its peers in one process. `docs/performance.md` has the method.
//!
//! `tughra-bench [FILTER]` times the rows whose operation or peer contains the filter.
//! `tughra-bench --command PROGRAM` times `PROGRAM bulk verify` beside the library.

mod command;
mod corpus;
mod ours;
#[cfg(feature = "dalek")]
mod peers;
mod suite;

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    eprintln!("back end: {}", tughra_eddsa::Backend::selected().map_err(std::io::Error::other)?);
    if let [flag, program] = &arguments[..]
        && flag == "--command"
    {
        return command::run(program);
    }
    let mut suite = suite::Suite::new(arguments.first().cloned().unwrap_or_default());
    let (ed25519, ed448) = (ours::ed25519::corpus(), ours::ed448::corpus());
    ours::ed25519::register(&mut suite, ed25519);
    ours::ed448::register(&mut suite, ed448);
    #[cfg(feature = "dalek")]
    peers::register(&mut suite, ed25519, ed448);
    suite.run()
}
