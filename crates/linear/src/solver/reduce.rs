//! Solving a large problem through small ones.

use super::problem::{Point, Problem, Solution};
use crate::loss::Risk;
use crate::penalty::Group;
use crate::{Design, Error};

/// Solves a problem from a starting point.
pub(super) type Solver = fn(Problem, Point) -> Result<Solution, Error>;

/// Solves on the square stand-in for a wide design.
pub(super) fn by_compression(
    problem: Problem,
    compressed: &Design,
    mut start: Point,
    solver: Solver,
) -> Result<Solution, Error> {
    let Problem { design, risk, penalty, .. } = problem;
    let whole = |group: &Group| Group { columns: 0..compressed.width(), radius: group.radius };
    let penalty = penalty.on(penalty.groups.iter().map(whole).collect(), risk.scores());
    start.coefficients = design.compress(compressed, &start.coefficients);
    let tolerance = 0.9 * problem.tolerance;
    let narrow = Problem { design: compressed, penalty: &penalty, tolerance, ..problem };
    let mut point = solver(narrow, start)?.point;
    point.coefficients = design.expand(compressed, &point.coefficients);
    let solution = problem.certify(point)?;
    // The stand-in loses columns that are millions of times smaller than the rest.
    if solution.is_converged() { Ok(solution) } else { solver(problem, solution.point) }
}

/// Replaces a start without features by a rough solution on every eighth row, if there are so many
/// rows that this is close. It is for the log loss of two classes, whose first steps are slow.
pub(super) fn sampled_start(
    problem: Problem,
    start: Point,
    solver: Solver,
) -> Result<Point, Error> {
    const STEP: usize = 8;
    let Problem { design, risk, .. } = problem;
    let is_enough = |share: f64, rows: usize| {
        share.min(1.0 - share) * rows as f64 >= 4.0 * design.width().max(20) as f64
    };
    if !is_enough(risk.means[0], risk.height() / STEP)
        || start.coefficients.iter().any(|&value| value != 0.0)
    {
        return Ok(start);
    }
    let sample = |values: &[f64]| values.iter().copied().step_by(STEP).collect::<Vec<f64>>();
    let risk =
        &Risk::new(risk.loss, sample(&risk.targets), sample(&risk.weights), risk.has_intercept);
    if !is_enough(risk.means[0], risk.height()) {
        return Ok(start);
    }
    let design = &Design::from_columns(design.columns().thinned(STEP));
    let small = Problem { design, risk, tolerance: 0.1, ..problem };
    let found = solver(small, Point::without_features(risk, design.width()))?.point;
    Ok(Point { shift: start.shift, ..found })
}

/// Solves on growing sets of groups: those in the model, then those that strain their limit most.
pub(super) fn by_working_sets(
    problem: Problem,
    start: Point,
    solver: Solver,
) -> Result<Solution, Error> {
    /// After this many rounds the set doubles each time, so that it cannot cycle.
    const PATIENCE: usize = 20;
    let Problem { design, penalty, .. } = problem;
    let count = penalty.groups.len();
    let mut size = (32 * count).div_ceil(design.width().max(1)).max(4);
    if count <= 3 * size {
        return solver(problem, start);
    }
    let (mut solution, mut was_tight) = (problem.certify(start)?, false);
    for round in 0.. {
        if solution.is_converged() {
            break;
        }
        let mut priorities: Vec<f64> = penalty.strains(&solution.drift, design.scales()).collect();
        for (priority, blocks) in priorities.iter_mut().zip(penalty.blocks_by_group()) {
            if !blocks.iter().all(|block| block.is_zero(&solution.point.coefficients)) {
                *priority = f64::INFINITY;
            }
        }
        let active = priorities.iter().filter(|priority| priority.is_infinite()).count();
        let wanting = priorities.iter().filter(|&&priority| priority > 1.0).count() - active;
        let grown = if round < PATIENCE && !(was_tight && wanting == 0) { size } else { 2 * size };
        size = grown.max((2.0 * active as f64) as usize);
        if 3 * size >= 2 * count {
            return solver(problem, solution.point);
        }
        let mut chosen: Vec<usize> = (0..count).collect();
        chosen.select_nth_unstable_by(size, |&a, &b| {
            priorities[b].total_cmp(&priorities[a]).then(a.cmp(&b))
        });
        chosen.truncate(size);
        chosen.sort_unstable();
        // While many groups still want in, the set is wrong and a rough solution will do.
        was_tight = 4 * wanting <= size - active;
        let rough = 0.03 * (solution.gap() / solution.scale).min(1.0);
        let tolerance = if was_tight { 0.0 } else { rough }.max(0.7 * problem.tolerance);
        let narrow = solve_on(Problem { tolerance, ..problem }, &chosen, solution.point, solver)?;
        solution = problem.certify_with(narrow.point, narrow.loss)?;
    }
    Ok(solution)
}

/// Solves with all groups but `chosen` held at 0. The point returned has the full width.
fn solve_on(
    problem: Problem,
    chosen: &[usize],
    start: Point,
    solver: Solver,
) -> Result<Solution, Error> {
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
        solver(Problem { design, penalty, ..problem }, Point { coefficients, ..start })?;
    let found = std::mem::replace(&mut solution.point.coefficients, vec![0.0; width * scores]);
    places.zip(found).for_each(|(place, value)| solution.point.coefficients[place] = value);
    Ok(solution)
}
