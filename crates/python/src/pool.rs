//! Work runs on threads of our own, while the caller waits without the GIL and listens for Ctrl-C.
//!
//! A call has its pool to itself, so stopping it stops no other call. Pools are kept between calls,
//! since starting threads takes longer than a small fit.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::ThreadPool;
use regretless_kernels::stop;
use regretless_study::{Progress, Watch};

use crate::error::refused;

/// How often a waiting caller looks for signals and shows progress.
const GLANCE: Duration = Duration::from_millis(50);
/// How long stopped work gets to unwind and let go of its files before the caller leaves it behind.
const GRACE: Duration = Duration::from_millis(400);

/// Runs `work` on `threads` threads.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    run_watched(py, threads, None, |_| work())
}

/// As [`run`], and calls `show(done, total)` on the caller's thread as the work goes on.
pub fn run_watched<T: Send + 'static>(
    py: Python,
    threads: usize,
    show: Option<&Bound<PyAny>>,
    work: impl FnOnce(Watch) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let tally = Arc::new(Tally::default());
    let (sender, mut receiver) = channel();
    let (cancel, counted) = (pool.cancel.clone(), tally.clone());
    pool.threads.spawn(move || {
        let watch = Watch { cancel: &cancel, progress: &|progress| counted.record(progress) };
        _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(watch))));
    });
    loop {
        let outcome = wait(py, &mut receiver, GLANCE);
        let go_on = py.check_signals().and_then(|()| tally.show(show));
        match (outcome, go_on) {
            (Some(outcome), go_on) => {
                idle_pools(py).push(pool);
                return go_on.and(outcome.unwrap_or_else(|fault| Err(bug(&*fault))));
            }
            (None, Err(interruption)) => {
                pool.cancel.store(true, Relaxed);
                wait(py, &mut receiver, GRACE);
                return Err(interruption);
            }
            (None, Ok(())) => {}
        }
    }
}

fn wait<T: Send>(py: Python, receiver: &mut Receiver<T>, patience: Duration) -> Option<T> {
    py.detach(move || receiver.recv_timeout(patience).ok())
}

fn bug(fault: &(dyn Any + Send)) -> PyErr {
    let owned = fault.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(fault.downcast_ref::<&str>().copied()).unwrap_or_default();
    PyRuntimeError::new_err(format!("this is a bug in regretless; please report it: {message}"))
}

struct Pool {
    threads: ThreadPool,
    cancel: Arc<AtomicBool>,
    process: u32,
}

/// The lock is only taken under the GIL, as `fork` is, so no child is born with it held.
fn idle_pools(_: Python) -> MutexGuard<'static, Vec<Pool>> {
    static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    /// A parent's pools have no threads in its child. They are passed over there, and never dropped.
    fn take(py: Python, threads: usize) -> PyResult<Self> {
        let process = std::process::id();
        let serves =
            |pool: &Self| pool.process == process && pool.threads.current_num_threads() == threads;
        let mut idle = idle_pools(py);
        if let Some(at) = idle.iter().rposition(serves) {
            return Ok(idle.remove(at));
        }
        let cancel = Arc::new(AtomicBool::new(false));
        let obeyed = cancel.clone();
        let started =
            regretless_cli::start_threads(threads, "n_jobs", move |_| stop::obey(obeyed.clone()));
        Ok(Self { threads: started.map_err(refused)?, cancel, process })
    }
}

/// The latest progress, written by the workers and read by the caller.
#[derive(Default)]
struct Tally {
    done: AtomicU64,
    total: AtomicU64,
}

impl Tally {
    fn record(&self, progress: Progress) {
        self.total.store(progress.total, Relaxed);
        self.done.fetch_max(progress.done, Relaxed);
    }

    fn show(&self, show: Option<&Bound<PyAny>>) -> PyResult<()> {
        match (show, self.total.load(Relaxed)) {
            (Some(show), total @ 1..) => show.call1((self.done.load(Relaxed), total)).map(drop),
            _ => Ok(()),
        }
    }
}
