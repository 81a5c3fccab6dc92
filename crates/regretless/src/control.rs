//! The caller's hold on a job: its threads, its progress, its notes, and cancelling it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};
use regretless_error::{Error, Message, setting};
use regretless_kernels::stop;
#[cfg(feature = "learners")]
use regretless_study::{Note, Progress, Watch};

const MOST_THREADS: usize = 1024;

/// Threads for jobs to work on, which can be cancelled. A clone is a handle to the same threads.
#[derive(Clone, Debug)]
pub struct Threads {
    pool: Arc<ThreadPool>,
    cancelled: Arc<AtomicBool>,
}

impl Threads {
    /// Starts `count` threads, or one for each core if that is 0.
    pub fn new(count: usize) -> Result<Self, Error> {
        let refused = |cause: String| Error::at(setting("threads"), cause);
        if count > MOST_THREADS {
            return Err(refused(format!("{count} is too many. Give at most {MOST_THREADS}")));
        }
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .stack_size(8 << 20)
            .start_handler(move |_| stop::obey(flag.clone()))
            .build()
            .map_err(|cause| refused(format!("cannot start them ({cause}). Ask for fewer")))?;
        Ok(Self { pool: pool.into(), cancelled })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Makes every job on these threads, now or later, end with [`Error::Cancelled`].
    ///
    /// A fit stops within a step of its solver. A run folder keeps the folds that were finished.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Does any other `work` on these threads, and waits for it.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let unless_cancelled = || {
            stop::point();
            work()
        };
        match catch_unwind(AssertUnwindSafe(|| self.pool.install(unless_cancelled))) {
            Ok(outcome) => outcome,
            Err(payload) if payload.is::<stop::Stopped>() => Err(Error::Cancelled),
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Starts `work` on these threads and returns at once, for a caller that must stay responsive.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.pool.spawn(work);
    }
}

/// Something that a job tells its caller as soon as it knows.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// What was left out or assumed.
    Note(Message),
    /// Why the result may not be trusted.
    Warning(Message),
}

/// Where a job works, and whom it tells. The default uses rayon's current pool and tells nobody.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Control<'a> {
    /// The threads to work on. The result is the same for any number.
    pub threads: Option<&'a Threads>,
    /// Called with each note and warning, from any thread.
    pub notices: &'a (dyn Fn(Notice) + Sync),
    /// Called as the fits go on, from any thread.
    #[cfg(feature = "learners")]
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self {
            threads: None,
            notices: &|_| {},
            #[cfg(feature = "learners")]
            progress: &|_| {},
        }
    }
}

impl<'a> Control<'a> {
    /// Works on `threads`, through which the job can also be cancelled.
    pub fn on(threads: &'a Threads) -> Self {
        Self { threads: Some(threads), ..Self::default() }
    }

    /// Passes each note and warning to `notices`.
    pub fn with_notices(self, notices: &'a (dyn Fn(Notice) + Sync)) -> Self {
        Self { notices, ..self }
    }

    pub(crate) fn run<T: Send>(
        self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match self.threads {
            Some(threads) => threads.run(work),
            None => work(),
        }
    }

    pub(crate) fn note(self, notes: impl IntoIterator<Item = impl Into<Message>>) {
        notes.into_iter().for_each(|note| (self.notices)(Notice::Note(note.into())));
    }
}

#[cfg(feature = "learners")]
impl<'a> Control<'a> {
    /// Reports to `progress`.
    pub fn with_progress(self, progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { progress, ..self }
    }

    pub(crate) fn watch(self) -> Watch<'a> {
        Watch { progress: self.progress }
    }

    pub(crate) fn warn(self, warnings: impl IntoIterator<Item = impl Into<Message>>) {
        warnings.into_iter().for_each(|warning| (self.notices)(Notice::Warning(warning.into())));
    }

    pub(crate) fn tell<'n>(self, notes: impl IntoIterator<Item = &'n Note>) {
        for note in notes {
            if note.is_warning() { self.warn([note]) } else { self.note([note]) }
        }
    }
}
