//! Work runs on threads of our own, while the caller waits without the GIL and listens for Ctrl-C.
//!
//! A call has its threads to itself, so stopping it stops no other call. They are kept between calls,
//! since starting threads takes longer than a small fit.

use std::any::Any;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyUserWarning};
use pyo3::prelude::*;
use regretless::error::Message;
use regretless::study::Progress;
use regretless::{Control, Error, Notice, Threads};

use crate::error::{raised, raised_with, worded};
use crate::keywords;

/// How often a waiting caller looks for signals and shows progress.
const GLANCE: Duration = Duration::from_millis(50);
/// How long stopped work gets to unwind and let go of its files before the caller leaves it behind.
const GRACE: Duration = Duration::from_millis(400);

/// Runs `work` on `threads` threads.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    run_job(py, threads, "{}", None, |_| work())
}

/// Runs a job that was `given` these keywords. Its warnings are raised on the caller's thread as they
/// come, and `show(done, total)` is called there.
pub fn run_job<T: Send + 'static>(
    py: Python,
    threads: usize,
    given: &str,
    show: Option<&Bound<PyAny>>,
    job: impl FnOnce(Control) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let pool = Pool::take(py, threads)?;
    let tally = Arc::new(Tally::default());
    let ((sender, mut receiver), (notify, notices)) = (channel(), channel());
    let counted = tally.clone();
    pool.threads.spawn(move || {
        let (notify, count) = (|notice| _ = notify.send(notice), |fits| counted.record(fits));
        let control = Control::default().with_notices(&notify).with_progress(&count);
        _ = sender.send(catch_unwind(AssertUnwindSafe(|| job(control))));
    });
    let pass_on = |notice| match notice {
        Notice::Warning(warning) => warn(py, warning),
        Notice::Note(_) => Ok(()),
    };
    loop {
        let outcome = wait(py, &mut receiver, GLANCE);
        let go_on = (py.check_signals())
            .and_then(|()| notices.try_iter().try_for_each(pass_on))
            .and_then(|()| tally.show(show));
        match (outcome, go_on) {
            (Some(outcome), go_on) => {
                idle_pools(py).push(pool);
                go_on?;
                return match outcome.map_err(|fault| bug(&*fault))? {
                    Ok(result) => Ok(result),
                    Err(error) => Err(raised_with(&error, &keywords::parse(given)?)),
                };
            }
            (None, Err(interruption)) => {
                pool.threads.cancel();
                wait(py, &mut receiver, GRACE);
                return Err(interruption);
            }
            (None, Ok(())) => {}
        }
    }
}

/// Warns the caller of the package's function that called the core.
pub fn warn(py: Python, warning: impl Into<Message>) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(worded(warning))?, 2)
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
    threads: Threads,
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
        let serves = |pool: &Self| pool.process == process && pool.threads.count() == threads;
        let mut idle = idle_pools(py);
        match idle.iter().rposition(serves) {
            Some(at) => Ok(idle.remove(at)),
            None => Ok(Self { threads: Threads::new(threads).map_err(raised)?, process }),
        }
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
