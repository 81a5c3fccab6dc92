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

pub use problem::Status;
pub(crate) use problem::{Point, Problem, Solution};

use crate::penalty::Norm;
use crate::{Error, Loss};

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
    /// The most entries that a single-precision Hessian may have.
    const MOST_ENTRIES: usize = 1 << 26;
    let Problem { design, risk, penalty, .. } = problem;
    let is_penalised = penalty.ridge > 0.0 || penalty.groups.iter().all(|group| group.radius > 0.0);
    let suits_newton = risk.loss.is_smooth()
        && risk.scores() == 1
        && penalty.norm == Norm::EUCLIDEAN
        && is_penalised
        && design.width() * design.width().min(design.height()) <= MOST_ENTRIES;
    let attempt = if suits_newton && risk.loss == Loss::Log {
        proximal_newton::solve(problem, reduce::sampled_start(problem, start, solve_whole)?)?
    } else if suits_newton {
        proximal_newton::solve(problem, start)?
    } else if !risk.loss.is_smooth() && penalty.groups.is_empty() && start.reach == 0.0 {
        // Along a path, once the ascent has needed help it would need it again.
        dual_ascent::solve(problem, start)?
    } else {
        return augmented::solve(problem, start);
    };
    if attempt.is_converged() { Ok(attempt) } else { augmented::solve(problem, attempt.point) }
}
