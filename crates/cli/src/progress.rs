//! Progress on standard error: a bar on a terminal, and now and then a line in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use regretless_study::{Progress, Watch};

use crate::output;

/// When a log gets its first estimate. The wait then doubles, up to [`LONGEST_SILENCE`].
const FIRST_ESTIMATE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// Shows the progress of `work` while it runs.
pub(crate) fn watch<T>(work: impl FnOnce(Watch) -> T) -> T {
    let bar = ProgressBar::no_length().with_style(style());
    let (start, next_line) = (Instant::now(), Mutex::new(FIRST_ESTIMATE));
    let progress = |Progress { done, total }| {
        if !bar.is_hidden() {
            bar.set_length(total);
            return bar.set_position(done);
        }
        let elapsed = start.elapsed();
        if let Ok(mut due) = next_line.try_lock()
            && elapsed >= *due
            && done < total
        {
            *due = elapsed + elapsed.min(LONGEST_SILENCE);
            output::say(
                "progress",
                format_args!("{done} of {total} fits, {}", time_left(elapsed, done, total)),
            );
        }
    };
    let result = work(Watch { progress: &progress, ..Watch::default() });
    bar.finish_and_clear();
    result
}

fn style() -> ProgressStyle {
    let left = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        _ = out.write_str(&time_left(state.elapsed(), state.pos(), state.len().unwrap_or(0)));
    };
    let template = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} fits, {left}");
    template.expect("the template is valid").with_key("left", left)
}

/// The mean pace so far is steadier than the latest, since quick and slow targets take turns.
fn time_left(elapsed: Duration, done: u64, total: u64) -> String {
    match done {
        0 => "starting".into(),
        _ => format!(
            "about {} left",
            HumanDuration(elapsed.mul_f64(total.saturating_sub(done) as f64 / done as f64))
        ),
    }
}
