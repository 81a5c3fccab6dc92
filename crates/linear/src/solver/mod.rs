//! The solvers, and the choice among them.

mod hessian;
mod problem;
mod proximal_newton;
mod quadratic;
mod reduce;
mod search;

pub use problem::Status;
pub(crate) use problem::{Point, Problem, Solution};

use crate::Error;

/// Solves any problem, from any start.
pub(crate) fn solve(problem: Problem, start: Point) -> Result<Solution, Error> {
    if problem.penalty.is_spherical()
        && let Some(compressed) = problem.design.compressed()
    {
        return reduce::by_compression(problem, compressed, start, solve_whole);
    }
    reduce::by_working_sets(problem, start, solve_whole)
}

fn solve_whole(problem: Problem, start: Point) -> Result<Solution, Error> {
    proximal_newton::solve(problem, start)
}
