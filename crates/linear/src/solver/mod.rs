//! The solvers, and the choice among them.
//!
//! Two specialists are fast on the commonest problems. The augmented Lagrangian method takes all
//! the others, and finishes whatever a specialist leaves with its gap open.

mod augmented;
mod dual_ascent;
mod hessian;
mod newton_system;
mod problem;
mod proximal_newton;
mod quadratic;
mod reduce;
mod search;
mod smoothed;

pub use problem::Status;
pub(crate) use problem::{Point, Problem, Solution};

use regretless_kernels::parallel;

use crate::error::Error;

/// Solves any problem, from any start.
pub(crate) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    parallel::enter(problem.design.columns().size(), || {
        match problem.penalty.is_spherical().then(|| problem.design.compressed()).flatten() {
            Some(compressed) => reduce::by_compression(problem, compressed, start),
            None => reduce::by_working_sets(problem, start),
        }
    })
}
