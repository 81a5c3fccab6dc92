//! Picks the one model that is never far from the best, whichever task turns up: the method with
//! the least worst-case regret, with a statement of how sure that is.
//!
//! | To | Start at |
//! |---|---|
//! | choose from a table of scores | [`scores::read`], then [`select::select`] |
//! | compare methods on a cohort | [`table::read`], then [`study::Plan`] |
//! | fit, save and apply a method | [`deploy`] |
//! | fit a minimax learner | [`linear::minimax`] on a matrix, or [`minimax`] on a table |
//! | use one fast classifier | [`learn::Learner`] |
//! | write a result as text, JSON or HTML | [`report`] |
//!
//! ```
//! use regretless::study::{Plan, Settings, Watch};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let cohort = regretless::table::read("examples/synthetic_cohort.csv", &Default::default())?;
//! let settings = Settings {
//!     targets: vec!["Myeloid:AnyBlast".into()],
//!     repeats: Some(1),
//!     ..Settings::default()
//! };
//! let results = Plan::new(&cohort, &settings)?.evaluate(&Default::default(), Watch::default())?;
//! let selection = &results.evaluation.selection;
//! assert_eq!(selection.ranking.len(), 24);
//! println!("Use {}.", selection.pick);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Parallel work runs on rayon's current pool, and gives the same result at any size of pool.

#[doc(inline)]
pub use {
    regretless_deploy as deploy, regretless_kernels as kernels, regretless_learn as learn,
    regretless_linear as linear, regretless_metrics as metrics, regretless_report as report,
    regretless_scores as scores, regretless_select as select, regretless_study as study,
    regretless_study::minimax, regretless_table as table,
};
