//! Solving a large problem through small ones, each by the solver that suits it.

use super::problem::{Point, Problem, Solution};
use super::{augmented, dual_ascent, proximal_newton};
use crate::design::Design;
use crate::error::Error;
use crate::loss::{Risk, Shape};
use crate::penalty::Group;

/// Solves on all the columns at once.
fn solve_whole(problem: Problem, start: Point) -> Result<Solution, Error> {
    let attempt = if proximal_newton::suits(problem) {
        proximal_newton::solve(problem, sampled_start(problem, start)?)?
    } else if dual_ascent::suits(problem, &start) {
        dual_ascent::solve(problem, start)?
    } else {
        return augmented::solve(problem, start);
    };
    if attempt.is_converged() { Ok(attempt) } else { augmented::solve(problem, attempt.point) }
}

/// Solves on the square stand-in for a wide design.
pub(super) fn by_compression(
    problem: Problem,
    compressed: &Design,
    mut start: Point,
) -> Result<Solution, Error> {
    let Problem { design, risk, penalty, .. } = problem;
    let whole = |group: &Group| Group { columns: 0..compressed.width(), radius: group.radius };
    let penalty = &penalty.on(penalty.groups.iter().map(whole).collect(), risk.scores());
    start.coefficients = design.compress(compressed, &start.coefficients);
    let narrow =
        Problem { design: compressed, penalty, tolerance: 0.9 * problem.tolerance, ..problem };
    let mut point = solve_whole(narrow, start)?.point;
    point.coefficients = design.expand(compressed, &point.coefficients);
    let solution = problem.certify(point)?;
    // The stand-in loses columns that are millions of times smaller than the rest.
    if solution.is_converged() { Ok(solution) } else { solve_whole(problem, solution.point) }
}

/// Replaces a start without features by a rough solution on every eighth row, if there are so many
/// rows that this is close. It is for the log loss of two classes, whose first steps gain little.
fn sampled_start(problem: Problem, start: Point) -> Result<Point, Error> {
    const STEP: usize = 8;
    let Problem { design, risk, .. } = problem;
    let has_enough = |risk: &Risk, rows: usize| {
        let rarer = risk.means[0].min(1.0 - risk.means[0]) * rows as f64;
        rarer >= 4.0 * design.width().max(20) as f64
    };
    let is_cold = start.coefficients.iter().all(|&value| value == 0.0);
    if risk.loss.shape() != Shape::Smooth || !is_cold || !has_enough(risk, risk.height() / STEP) {
        return Ok(start);
    }
    let sample = |values: &[f64]| values.iter().copied().step_by(STEP).collect();
    let risk = &Risk::new(
        risk.loss.clone(),
        sample(&risk.targets),
        sample(&risk.weights),
        risk.has_intercept,
    );
    if !has_enough(risk, risk.height()) {
        return Ok(start);
    }
    let design = &Design::from_columns(design.columns().thinned::<STEP>());
    let small = Problem { design, risk, tolerance: 0.1, ..problem };
    let found = solve_whole(small, Point::without_features(risk, design.width()))?.point;
    Ok(Point { shift: start.shift, ..found })
}

/// Solves on growing sets of groups: those in the model, then those that strain their limit most.
pub(super) fn by_working_sets(problem: Problem, start: Point) -> Result<Solution, Error> {
    /// With the intercept these fill whole registers.
    const FIRST_COLUMNS: usize = 31;
    /// After this many rounds the set doubles each time, so that it cannot cycle.
    const PATIENCE: usize = 20;
    let (design, count) = (problem.design, problem.penalty.groups.len());
    let mut size = (FIRST_COLUMNS * count).div_ceil(design.width().max(1)).max(4);
    if count <= 3 * size {
        return solve_whole(problem, start);
    }
    // On a tall design each round costs a Hessian, after which accuracy is nearly free.
    let is_tall = problem.risk.is_smooth() && design.height() >= 4 * design.width();
    let (mut solution, mut is_tight, mut round) = (problem.certify(start)?, false, 0);
    while !solution.is_converged() {
        let priorities = priorities(problem, &solution);
        let active = priorities.iter().filter(|priority| priority.is_infinite()).count();
        let wanting = priorities.iter().filter(|&&priority| priority > 1.0).count() - active;
        let is_stuck = round >= PATIENCE || (is_tight && wanting == 0);
        size = if is_stuck { 2 * size } else { size }.max(2 * active);
        if 3 * size >= 2 * count {
            return solve_whole(problem, solution.point);
        }
        // While many groups still want in, the set is wrong and a rough solution will do.
        is_tight = is_tall || 4 * wanting <= size - active;
        let rough = if is_tight { 0.0 } else { 0.03 * solution.relative_gap().min(1.0) };
        let inner = Problem { tolerance: rough.max(0.7 * problem.tolerance), ..problem };
        let narrow = solve_on(inner, &highest(&priorities, size), solution.point)?;
        solution = problem.certify_with(narrow.point, narrow.loss)?;
        round += 1;
    }
    Ok(solution)
}

/// Each group's drift as a multiple of its radius, or infinity if it is in the model.
fn priorities(Problem { design, penalty, .. }: Problem, solution: &Solution) -> Vec<f64> {
    let groups = penalty.strains(&solution.drift, design.scales()).zip(penalty.blocks_by_group());
    let coefficients = &solution.point.coefficients;
    groups
        .map(|(strain, blocks)| {
            if blocks.iter().all(|block| block.is_zero(coefficients)) {
                strain
            } else {
                f64::INFINITY
            }
        })
        .collect()
}

/// The places of the `count` highest values, in order of place.
fn highest(values: &[f64], count: usize) -> Vec<usize> {
    let mut places: Vec<usize> = (0..values.len()).collect();
    places.select_nth_unstable_by(count, |&a, &b| values[b].total_cmp(&values[a]).then(a.cmp(&b)));
    places.truncate(count);
    places.sort_unstable();
    places
}

/// Solves with all groups but `chosen` held at 0. The point returned has the full width.
fn solve_on(problem: Problem, chosen: &[usize], start: Point) -> Result<Solution, Error> {
    let (width, scores) = (problem.design.width(), problem.risk.scores());
    let (mut columns, mut groups) = (Vec::new(), Vec::new());
    for group in chosen.iter().map(|&index| &problem.penalty.groups[index]) {
        let first = columns.len();
        columns.extend(group.columns.clone());
        groups.push(Group { columns: first..columns.len(), radius: group.radius });
    }
    let places =
        (0..scores).flat_map(|score| columns.iter().map(move |column| score * width + column));
    let coefficients = places.clone().map(|place| start.coefficients[place]).collect();
    let (design, penalty) = (&problem.design.select(&columns), &problem.penalty.on(groups, scores));
    let mut solution =
        solve_whole(Problem { design, penalty, ..problem }, Point { coefficients, ..start })?;
    let found = std::mem::replace(&mut solution.point.coefficients, vec![0.0; width * scores]);
    places.zip(found).for_each(|(place, value)| solution.point.coefficients[place] = value);
    Ok(solution)
}
