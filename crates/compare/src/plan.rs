//! What a study times. In each round every operation takes a short turn, so that a busy machine slows all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

// Processor time leaves out what other programs take. Windows counts it too coarsely for turns this short.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
#[cfg(not(unix))]
use std::time::Instant as Clock;

use crate::Error;
use crate::table::{Cell, Subject, Table};

/// The length of a turn, unless one call takes longer.
const TURN: Duration = Duration::from_millis(1);
const MIN_ROUNDS: usize = 3;

/// A table's index, a row and a column.
pub type Place = (usize, Subject, usize);

struct Operation {
    place: Place,
    items_per_call: usize,
    /// Times so many calls, and gives `None` if any result was wrong.
    turn: Box<dyn FnMut(usize) -> Option<Duration>>,
}

pub struct Plan {
    tables: Vec<Table>,
    operations: Vec<Operation>,
}

impl Plan {
    pub fn new(tables: impl Into<Vec<Table>>) -> Self {
        Self { tables: tables.into(), operations: Vec::new() }
    }

    /// Records what needs no timing, such as a length.
    pub fn count(&mut self, (table, subject, column): Place, value: usize) {
        *self.tables[table].cell(subject, column) = Some(Cell::exact(value as f64));
    }

    /// `work` is given the number of the call, to choose an input by. `check` is given the same number and the result,
    /// for every call, once the clock has stopped.
    pub fn time<T>(
        &mut self,
        place: Place,
        items_per_call: usize,
        work: impl Fn(usize) -> T + 'static,
        check: impl Fn(usize, T) -> bool + 'static,
    ) {
        let mut made = 0;
        let turn = move |calls| {
            let numbers = made..made + calls;
            made += calls;
            let (mut results, start) = (Vec::with_capacity(calls), Clock::now());
            results.extend(numbers.clone().map(|number| work(black_box(number))));
            let elapsed = start.elapsed();
            numbers.zip(results).all(|(number, result)| check(number, result)).then_some(elapsed)
        };
        self.operations.push(Operation { place, items_per_call, turn: Box::new(turn) });
    }

    /// The filled tables, and the number of rounds.
    pub fn run(mut self, duration: Duration, progress: &mut dyn FnMut(f64)) -> Result<(Vec<Table>, usize), Error> {
        let (start, mut rounds) = (Instant::now(), 0);
        let mut paces = vec![1; self.operations.len()];
        let mut samples = vec![Vec::new(); self.operations.len()];
        // The first round warms caches and builds tables, and is not counted.
        while rounds <= MIN_ROUNDS || start.elapsed() < duration {
            for ((operation, calls), samples) in self.operations.iter_mut().zip(&mut paces).zip(&mut samples) {
                let (table, subject, _) = operation.place;
                let wrong = || Error::WrongResult(format!("{} in \"{}\"", subject.algorithm, self.tables[table].title));
                let seconds = (operation.turn)(*calls).ok_or_else(wrong)?.as_secs_f64().max(1e-9) / *calls as f64;
                samples.extend((rounds > 0).then_some(seconds / operation.items_per_call as f64));
                *calls = ((TURN.as_secs_f64() / seconds) as usize).clamp(1, 10_000);
                progress(start.elapsed().div_duration_f64(duration).min(1.0));
            }
            rounds += 1;
        }
        for (Operation { place: (table, subject, column), .. }, samples) in self.operations.into_iter().zip(samples) {
            let table = &mut self.tables[table];
            let scale = table.unit.per_second().expect("what is timed has a unit of time");
            *table.cell(subject, column) = Some(Cell::of_samples(samples.iter().map(|time| time * scale).collect()));
        }
        Ok((self.tables, rounds - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Unit;

    #[test]
    fn one_wrong_result_ends_the_study() {
        let run = |wrong_call| {
            let mut plan = Plan::new([Table::new("Doubling", Unit::Microseconds, &["time"])]);
            let work = move |number| if number == wrong_call { 1 } else { 2 * number };
            plan.time((0, Subject { algorithm: "A", library: "" }, 0), 1, work, |number, result| result == 2 * number);
            plan.run(Duration::ZERO, &mut |_| {}).map(|(_, rounds)| rounds).map_err(|error| error.to_string())
        };
        assert_eq!(run(usize::MAX), Ok(MIN_ROUNDS));
        assert_eq!(run(3), Err("A in \"Doubling\" gave a wrong result, so no time is reported".into()));
    }
}
