//! Stdout, stderr and the progress bar that may share a terminal with them.

use std::io::{self, IsTerminal, Read, Write};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output::{Piece, Tally};

pub struct Console {
    /// Draws nothing unless stderr is a terminal.
    bar: ProgressBar,
    stdout_is_terminal: bool,
    tally: Tally,
}

impl Console {
    pub fn new(input_bytes: Option<u64>) -> Self {
        let template = match input_bytes {
            Some(_) => "{wide_bar} {percent:>3}%  {msg}  {eta} left",
            None => "{spinner} {bytes} read  {msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        Self {
            bar: ProgressBar::with_draw_target(input_bytes, ProgressDrawTarget::stderr()).with_style(style),
            stdout_is_terminal: io::stdout().is_terminal(),
            tally: Tally::default(),
        }
    }

    /// Moves the bar as `source` is read.
    pub fn track<R: Read>(&self, source: R) -> impl Read + use<R> {
        self.bar.wrap_read(source)
    }

    pub(super) fn print(&mut self, piece: &Piece) -> io::Result<()> {
        self.tally.passed += piece.tally.passed;
        self.tally.failed += piece.tally.failed;
        self.bar.set_message(format!("{} records, {} failed", self.tally.total(), self.tally.failed));
        if !piece.messages.is_empty() {
            // Losing a message is no reason to lose the results; the exit status still tells.
            let _ = self.bar.suspend(|| io::stderr().write_all(&piece.messages));
        }
        let print_results = || {
            let mut stdout = io::stdout().lock();
            stdout.write_all(&piece.results).and_then(|()| stdout.flush())
        };
        if self.stdout_is_terminal { self.bar.suspend(print_results) } else { print_results() }
    }

    pub fn finish(self) -> Tally {
        self.bar.finish_and_clear();
        self.tally
    }
}
