//! Picks the one model that is never far from the best, whichever task turns up: the method with
//! the least worst-case regret, with a statement of how sure that is.
//!
//! Data moves one way: [`table`] → [`scores`] or [`study`] → [`select`] → [`report`].

pub use {
    regretless_deploy as deploy, regretless_kernels as kernels, regretless_learn as learn,
    regretless_linear as linear, regretless_metrics as metrics, regretless_minimax as minimax,
    regretless_report as report, regretless_scores as scores, regretless_select as select,
    regretless_study as study, regretless_table as table,
};
