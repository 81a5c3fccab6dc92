//! Notes and progress on standard error: a bar on a terminal, and now and then a line in a log.

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use regretless_study::Progress;

use super::output;
use crate::{Control, Notice};

/// When a log gets its first estimate. The wait then doubles, up to [`LONGEST_SILENCE`].
const FIRST_ESTIMATE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// Shows the notes and the progress of `job` while it runs.
pub(crate) fn watch<T>(job: impl FnOnce(Control) -> T) -> T {
    let meter = Meter::default();
    let (notices, progress) = (|notice| meter.tell(notice), |progress| meter.show(progress));
    let result = job(Control::default().with_notices(&notices).with_progress(&progress));
    meter.bar.get().inspect(|bar| bar.finish_and_clear());
    result
}

#[derive(Default)]
struct Meter {
    /// Made when the fits start, so that its clock times them alone.
    bar: OnceLock<ProgressBar>,
    /// When the log is due its next line, once it has had one.
    next_line: Mutex<Option<Duration>>,
}

impl Meter {
    fn tell(&self, notice: Notice) {
        let say = || match notice {
            Notice::Note(note) => output::say("note", note),
            Notice::Warning(warning) => output::say("warning", warning),
        };
        match self.bar.get() {
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    fn show(&self, progress: Progress) {
        let Progress { done, total, forecast } = progress;
        let bar = self.bar.get_or_init(|| {
            let style =
                ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} fits, {msg}");
            ProgressBar::new(total).with_style(style.expect("the template is valid"))
        });
        let elapsed = bar.elapsed();
        if !bar.is_hidden() {
            bar.set_length(total);
            bar.set_position(done);
            return bar.set_message(time_left(elapsed, progress));
        }
        let Ok(mut next_line) = self.next_line.try_lock() else { return };
        let is_due = match *next_line {
            Some(due) => elapsed >= due,
            None => elapsed.max(forecast.unwrap_or_default()) >= FIRST_ESTIMATE,
        };
        if is_due && done < total {
            *next_line = Some(elapsed + elapsed.clamp(FIRST_ESTIMATE, LONGEST_SILENCE));
            let left = time_left(elapsed, progress);
            output::say("progress", format_args!("{done} of {total} fits, {left}"));
        }
    }
}

/// The forecast serves until a tenth of the fits are done. Then the mean pace so far does, which is
/// steadier than the latest, since quick and slow targets take turns.
fn time_left(elapsed: Duration, Progress { done, total, forecast }: Progress) -> String {
    let early = forecast.filter(|_| done * 10 < total).and_then(|all| all.checked_sub(elapsed));
    let paced =
        (done > 0).then(|| elapsed.mul_f64(total.saturating_sub(done) as f64 / done as f64));
    early.or(paced).map_or("starting".into(), |left| format!("about {} left", HumanDuration(left)))
}
