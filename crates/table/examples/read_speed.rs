//! Prints a table's shape and the least seconds that reading it takes, for `benches/reading.py`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use regretless_table::{Error, ReadOptions, read};

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1).expect("usage: read_speed FILE");
    let (began, mut least) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let table = read(&path, &ReadOptions::default())?;
        for column in table.columns() {
            black_box(column.values()?);
        }
        least = least.min(start.elapsed());
        if began.elapsed() > Duration::from_millis(300) {
            println!("{} {} {}", table.rows(), table.columns().len(), least.as_secs_f64());
            return Ok(());
        }
    }
}
