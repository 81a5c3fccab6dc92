//! Facts that the reader should be told. The outputs put them into words.

use serde::Serialize;

/// Something that qualifies the pick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Note {
    /// Only one method could be picked, so nothing was chosen.
    OnlyCandidate,
    /// With one task, the pick is simply its best method.
    OneTask,
    /// These methods equal the pick in every respect that the criterion sees. It is of the
    /// simplest family among them, and then first by name.
    Tied {
        /// The other methods.
        methods: Vec<String>,
    },
    /// These methods have the pick's value of the criterion, and lose on the next worst regrets.
    TieBroken {
        /// The other methods.
        methods: Vec<String>,
    },
    /// The data cannot rule out other methods as the true minimax pick.
    CannotSeparate {
        /// How many, besides the pick.
        others: usize,
        /// Whether no method at all is ruled out.
        all: bool,
    },
    /// One task decides the pick, and its noise exceeds the lead that it gives.
    NoisyTask {
        /// The task.
        task: String,
        /// The standard error of the difference between the pick and `pick_without` on it.
        standard_error: f64,
        /// The pick without that task.
        pick_without: String,
    },
    /// A simpler method may be as good as the pick.
    SimplerIsPlausible {
        /// The simplest such method.
        method: String,
    },
    /// Some of the pick's cells are means over fewer repeats than other methods have.
    PickLacksRepeats {
        /// The tasks.
        tasks: Vec<String>,
    },
    /// A method that cannot be picked does better than the pick on the tasks that it has.
    IncompleteMayWin {
        /// The methods whose known regrets are all below the pick's worst.
        methods: Vec<String>,
    },
    /// Missing cells were given the regret of their task's worst method.
    MissingCountedWorst {
        /// How many.
        cells: usize,
    },
    /// Tasks were left out, for lack of some or all of their scores.
    TasksDropped {
        /// The tasks.
        tasks: Vec<String>,
    },
    /// The prior or the counts left these tasks out, so their share is 0.
    TasksWithoutShare {
        /// The tasks.
        tasks: Vec<String>,
    },
    /// The pick changes when one of these methods is taken off the menu.
    DependsOnMenu {
        /// The methods.
        methods: Vec<String>,
    },
    /// There are no bounds, since some noise cannot be measured: scores come with neither repeats
    /// nor standard errors, or one row or group carries a task's rarer class alone.
    NoBounds {
        /// The tasks that lack them; empty if all do.
        tasks: Vec<String>,
    },
    /// Cells with one score and no standard error were taken to be as noisy as their task's noisiest.
    BorrowedErrors {
        /// How many.
        cells: usize,
    },
    /// The repeats count as independent runs, so the bounds cover only reruns on these same data.
    /// For train/test splits, `--test-fraction` widens them.
    RerunsOnly,
}
