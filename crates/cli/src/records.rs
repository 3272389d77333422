//! What the commands that go through a file of records have in common: the progress bar, Ctrl-C and the exit status.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;
use tughra_bulk::{Destination, Ending, Failure, Observer, Run, Source, Summary, Tally};

use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;

/// How a job is run from the command line.
#[derive(Default)]
pub struct Job<'a> {
    pub files: &'a [Input],
    /// Key files and the like.
    pub other_inputs: Vec<&'a Input>,
    pub output: Option<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    /// How to word a failure on stderr, if the results do not hold the failures.
    pub word_failure: Option<fn(&Failure) -> String>,
}

impl Job<'_> {
    /// Runs `job`, then prints what `summarise` makes of its summary and of how long it took.
    pub fn run(
        self,
        job: impl FnOnce(Vec<Source>, Run) -> Result<Summary, tughra_bulk::Error>,
        summarise: impl FnOnce(&Summary, &str) -> String,
    ) -> Result<Summary, Error> {
        let (started, stop) = (Instant::now(), stop_on_interrupt());
        let console = Console::new(self.files.iter().map(Input::size).sum(), self.word_failure);
        let path = |input: &Input| PathBuf::from(input.as_ref());
        let run = Run {
            destination: Destination::File(self.output.clone().unwrap_or_else(|| "-".into())),
            threads: self.threads,
            stop: Some(&stop),
            observer: Some(&console),
            other_inputs: self.other_inputs.into_iter().map(path).collect(),
        };
        let summary = job(self.files.iter().map(path).map(Source::from).collect(), run);
        drop(console);

        let (summary, seconds) = (summary?, started.elapsed().as_secs_f64());
        if summary.ending != Ending::OutputClosed {
            let rate = format!("in {seconds:.2} s ({:.0} records/s)", summary.tally.total() as f64 / seconds);
            crate::tell(&summarise(&summary, &rate));
        }
        if summary.ending == Ending::Stopped {
            let unwritten = self.output.filter(|path| !tughra_output::file::is_stream(path));
            let unwritten = unwritten.map(|path| format!(", and {} was not written", path.display()));
            crate::tell(&format!("interrupted: the rest of the input was not read{}", unwritten.unwrap_or_default()));
        }
        Ok(summary)
    }
}

/// A check succeeds only if it has seen every record.
pub fn outcome(summary: &Summary) -> Outcome {
    match summary.ending {
        Ending::Complete | Ending::OutputClosed if summary.tally.failed() > 0 => Outcome::SomeFailed,
        Ending::Complete => Outcome::Success,
        Ending::OutputClosed | Ending::Stopped => Outcome::NotDone,
    }
}

/// The first Ctrl-C sets the flag, and the second ends the program. Without a handler the first does.
fn stop_on_interrupt() -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&stop))
        .and_then(|_| signal_hook::flag::register(SIGINT, Arc::clone(&stop)));
    stop
}

struct Console {
    /// Draws nothing unless stderr is a terminal, and is cleared when dropped.
    bar: ProgressBar,
    word_failure: Option<fn(&Failure) -> String>,
}

impl Console {
    fn new(input_bytes: Option<u64>, word_failure: Option<fn(&Failure) -> String>) -> Self {
        let template = match input_bytes {
            Some(_) => "{wide_bar} {percent:>3}%  {msg}  {eta} left",
            None => "{spinner} {bytes} read  {msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let bar = ProgressBar::with_draw_target(input_bytes, ProgressDrawTarget::stderr());
        Self { bar: bar.with_style(style).with_finish(ProgressFinish::AndClear), word_failure }
    }
}

impl Observer for Console {
    fn failures(&self, failures: &[Failure]) {
        if let Some(word) = self.word_failure {
            let lines: String = failures.iter().map(|failure| word(failure) + "\n").collect();
            // Losing a message is no reason to lose the results; the exit status still tells.
            _ = self.bar.suspend(|| io::stderr().write_all(lines.as_bytes()));
        }
    }

    fn notice(&self, text: &str) {
        self.bar.suspend(|| crate::tell(&format!("note: {text}")));
    }

    fn progress(&self, bytes_read: u64, tally: Tally) {
        self.bar.set_message(format!("{} records, {} failed", tally.total(), tally.failed()));
        self.bar.set_position(bytes_read);
    }

    fn around_printing(&self, write: &mut dyn FnMut()) {
        self.bar.suspend(write);
    }
}
