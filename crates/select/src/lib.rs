//! From scores to the method with the least worst-case regret, with bounds.
//!
//! ```
//! use regretless_select::{Better, Options, Scores, select};
//!
//! let scores = Scores::from_rows(
//!     &["Specialist", "AllRounder"],
//!     &["common", "rare", "mixed"],
//!     Better::Higher,
//!     &[[0.95, 0.70, 0.91], [0.93, 0.80, 0.90]],
//! );
//! let selection = select(&scores, &Options::default())?;
//! assert_eq!(selection.pick, "AllRounder");
//! assert_eq!(selection.criteria.wins, "Specialist");
//! # Ok::<(), regretless_select::Error>(())
//! ```
//!
//! Methods, tasks and repeats are sorted by name before anything is computed, and all resampling
//! has a fixed seed. So neither the order of the input nor the number of threads changes a result.

mod analysis;
mod cells;
mod criteria;
mod decision;
mod game;
mod menu;
pub mod metric_names;
mod notes;
mod numeric;
mod options;
mod portfolio;
mod problem;
mod ranks;
mod regret;
mod regret_matrix;
mod result;
mod robust;
mod rule;
mod scores;
mod stability;
mod summary;
mod tolerance;
mod uncertainty;

pub use analysis::select;
pub use menu::BLEND;
pub use metric_names::MetricName;
pub use options::{Better, Divergence, Missing, Options, Scale, TaskValues, Weights};
pub use regret::default_scale;
pub use regretless_error::Error;
pub use result::*;
pub use scores::{Cell, Design, Family, LeftOut, Method, Resamples, Scores, Task};
