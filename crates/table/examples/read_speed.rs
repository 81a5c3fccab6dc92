//! Reads each file once, and prints its shape and the seconds that it took, for `benches/reading.py`.

use std::hint::black_box;
use std::time::Instant;

use regretless_table::{Error, ReadOptions, read};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Error> {
    for path in std::env::args_os().skip(1) {
        let start = Instant::now();
        let table = read(&path, &ReadOptions::default())?;
        for column in table.columns() {
            black_box(column.values()?);
        }
        println!("{} {} {}", table.rows(), table.columns().len(), start.elapsed().as_secs_f64());
    }
    Ok(())
}
