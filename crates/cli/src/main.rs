//! The `tughra` command.

fn main() -> std::process::ExitCode {
    tughra::run(std::env::args_os().collect()).into()
}
