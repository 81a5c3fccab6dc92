//! One model of the error of every mean score, whatever its source.
//!
//! A cell's error is `Σ loading[i] · z[i]` over independent standard normals `z`: one for each run,
//! fold or resample. Cells that share a run share its `z`, so a difference is paired exactly where
//! ids match. A cell that shares nothing has no loadings, only its standard error.

use std::ops::Range;

use crate::{Design, Resamples, Scale, Source, numeric, problem::Problem};

/// The degrees of freedom of a standard error that is given, not estimated.
pub const KNOWN: u32 = u32::MAX;

/// There can be no bounds. Lists the tasks to blame, unless all are.
pub struct NoNoise(pub Vec<String>);

#[derive(Clone, Default)]
pub struct CellNoise {
    pub error: f64,
    pub freedom: u32,
    /// Its part of `ids` and `loadings`.
    pub terms: Range<usize>,
}

/// The pairwise regret of one method against another, on one task.
pub struct Pair {
    /// How far the method is behind, on the regret scale; negative if it is ahead.
    pub gap: f64,
    pub error: f64,
    pub freedom: u32,
    /// The skewness of its resamples, where rows were resampled; otherwise 0.
    pub skewness: f64,
}

pub struct Noise {
    pub source: Source,
    /// The most scores in a cell.
    pub repeats: usize,
    /// The cells that took their task's greatest error, for lack of their own.
    pub borrowed: usize,
    /// Task after task, every method.
    pub cells: Vec<CellNoise>,
    pub ids: Vec<u32>,
    pub loadings: Vec<f64>,
    methods: usize,
}

impl Noise {
    pub fn new(problem: &Problem) -> Result<Self, NoNoise> {
        let (methods, tasks) = (problem.methods.len(), problem.tasks.len());
        let places = || (0..tasks).flat_map(|t| (0..methods).map(move |m| (t, m)));
        let repeats = places().map(|(t, m)| problem.repeats(m, t)).max().unwrap_or(0);
        let input = problem.input;
        // Folds and splits share training rows, which adds `overlap · s²` (Nadeau and Bengio, 2003).
        let (source, overlap) = match input.design {
            _ if input.resamples.is_some() => (Source::Rows, 0.0),
            _ if repeats < 2 && input.cells.iter().all(|cell| cell.error.is_none()) => {
                return Err(NoNoise(Vec::new()));
            }
            _ if repeats < 2 => (Source::StandardErrors, 0.0),
            Design::Folds { folds } if folds > 1 => (Source::Folds, 1.0 / (folds - 1) as f64),
            Design::Splits { test_fraction } => {
                (Source::Splits, test_fraction / (1.0 - test_fraction))
            }
            _ => (Source::Runs, 0.0),
        };
        let mut noise = Self {
            source,
            repeats,
            borrowed: 0,
            cells: Vec::new(),
            ids: Vec::new(),
            loadings: Vec::new(),
            methods,
        };
        let own: Vec<Option<CellNoise>> = places()
            .map(|(t, m)| match &input.resamples {
                Some(resamples) => noise.add_resamples(problem, resamples, t, m),
                None => noise.add_repeats(problem, overlap, t, m),
            })
            .collect();

        let silent =
            problem.tasks_where(|t| own[t * methods..][..methods].iter().all(Option::is_none));
        if !silent.is_empty() {
            return Err(NoNoise(if silent.len() == tasks { Vec::new() } else { silent }));
        }
        own.chunks(methods).enumerate().for_each(|(t, own)| noise.fill_task(problem, t, own));
        Ok(noise)
    }

    /// With `n` equal weights, the squared loadings add up to `(1/n + overlap) s²`.
    fn add_repeats(
        &mut self,
        problem: &Problem,
        overlap: f64,
        t: usize,
        m: usize,
    ) -> Option<CellNoise> {
        let mut cells = problem.cells.of(problem.methods[m], problem.tasks[t]);
        let n = cells.len() as f64;
        if cells.len() < 2 {
            let error = cells.next()?.error.filter(|error| !error.is_nan())?;
            return Some(CellNoise { error, freedom: KNOWN, terms: 0..0 });
        }
        let (mean, better) = (problem.means.row(t)[m], problem.task(t).better);
        let total: f64 = cells.clone().map(|cell| cell.weight).sum();
        let factor = n * ((1.0 / n + overlap) / (n - 1.0)).sqrt();
        let freedom = cells.len() - 1;
        let terms = cells.map(|cell| {
            (
                problem.cells.repeat(cell),
                factor * (cell.weight / total) * better.orient(cell.score - mean),
            )
        });
        Some(self.add(terms, freedom))
    }

    /// A resample on which the score is undefined counts as giving the mean.
    fn add_resamples(
        &mut self,
        problem: &Problem,
        resamples: &Resamples,
        t: usize,
        m: usize,
    ) -> Option<CellNoise> {
        let scores = &resamples.in_bag[resamples.range(problem, t, m)];
        let defined = scores.iter().filter(|score| !score.is_nan()).map(|&score| f64::from(score));
        let (n, units) = (defined.clone().count() as f64, resamples.units[problem.tasks[t]]);
        // A class that one unit carries alone varies in ways that no resample can show.
        if n < 2.0 || units < 2 || problem.repeats(m, t) == 0 {
            return None;
        }
        let mean = defined.sum::<f64>() / n;
        // The bootstrap's variance is short by the factor (units − 1) / units.
        let factor = (units as f64 / (units - 1) as f64 / (n - 1.0)).sqrt();
        let loading = |&score: &f32| {
            if score.is_nan() {
                0.0
            } else {
                factor * problem.task(t).better.orient(f64::from(score) - mean)
            }
        };
        Some(self.add((0..).zip(scores.iter().map(loading)), (units - 1).min(resamples.count - 1)))
    }

    fn add(&mut self, terms: impl Iterator<Item = (u32, f64)>, freedom: usize) -> CellNoise {
        let start = self.ids.len();
        for (id, loading) in terms {
            self.ids.push(id);
            self.loadings.push(loading);
        }
        let error = numeric::norm(self.loadings[start..].iter().copied());
        CellNoise { error, freedom: freedom as u32, terms: start..self.ids.len() }
    }

    /// A lone score takes its task's greatest error, and a missing one that of the score standing in for it.
    fn fill_task(&mut self, problem: &Problem, t: usize, own: &[Option<CellNoise>]) {
        let noisiest = own.iter().flatten().max_by(|a, b| a.error.total_cmp(&b.error));
        let borrowed = CellNoise { terms: 0..0, ..noisiest.cloned().unwrap_or_default() };
        let worst = problem.method_with(t, problem.spans[t].worst);
        for m in 0..own.len() {
            let scored = problem.repeats(m, t) > 0;
            self.borrowed += usize::from(scored && own[m].is_none());
            self.cells
                .push(own[if scored { m } else { worst }].as_ref().unwrap_or(&borrowed).clone());
        }
    }

    pub fn cell(&self, t: usize, m: usize) -> &CellNoise {
        &self.cells[t * self.methods + m]
    }

    /// The standard error of `a · first − b · second`, and its degrees of freedom.
    pub fn difference(
        &self,
        (a, first): (f64, &CellNoise),
        (b, second): (f64, &CellNoise),
    ) -> (f64, u32) {
        let (ids, others) = (&self.ids[first.terms.clone()], &self.ids[second.terms.clone()]);
        let (mine, theirs) =
            (&self.loadings[first.terms.clone()], &self.loadings[second.terms.clone()]);
        let freedom = first.freedom.min(second.freedom);
        if !ids.is_empty() && ids == others {
            return (numeric::norm(mine.iter().zip(theirs).map(|(x, y)| a * x - b * y)), freedom);
        }
        let errors = [a * first.error, b * second.error];
        let unpaired = numeric::norm(errors.into_iter());
        let shared = ids
            .iter()
            .zip(mine)
            .filter_map(|(id, x)| Some((x, theirs[others.binary_search(id).ok()?])));
        let overlap = shared
            .map(|(x, y)| (a * x / unpaired) * (b * y / unpaired))
            .reduce(|sum, term| sum + term);
        match overlap {
            _ if unpaired == 0.0 => (0.0, freedom),
            Some(overlap) => (unpaired * (1.0 - 2.0 * overlap).max(0.0).sqrt(), freedom),
            None if freedom == KNOWN => (unpaired, KNOWN),
            None => {
                // Welch and Satterthwaite's degrees of freedom.
                let part = |error: f64, cell: &CellNoise| {
                    (error / unpaired).powi(4) / f64::from(cell.freedom)
                };
                let welch = (part(errors[0], first) + part(errors[1], second)).recip();
                (unpaired, ((welch + 1e-9) as u32).clamp(freedom, KNOWN - 1))
            }
        }
    }

    /// How far `m` is behind `rival` on a task. Relative regret is linearised, and range regret
    /// holds the task's unit fixed.
    pub fn pair(&self, problem: &Problem, t: usize, m: usize, rival: usize) -> Pair {
        let (mine, theirs) = (problem.utility.row(t)[m], problem.utility.row(t)[rival]);
        let gap = problem.spans[t].gap(problem.scale, theirs, mine);
        // A ratio moves less with its denominator, the larger score, than with its numerator.
        let [by_theirs, by_mine] = match problem.scale {
            Scale::Relative if theirs.abs() > mine.abs() => [mine / theirs, 1.0],
            Scale::Relative if mine != 0.0 => [1.0, theirs / mine],
            _ => [1.0, 1.0],
        };
        if m == rival {
            return Pair { gap, error: 0.0, freedom: KNOWN, skewness: 0.0 };
        }
        let (first, second) = (self.cell(t, rival), self.cell(t, m));
        let (error, freedom) = self.difference((by_theirs, first), (by_mine, second));
        let mut skewness = 0.0;
        if self.source == Source::Rows && error > 0.0 {
            let terms =
                self.loadings[first.terms.clone()].iter().zip(&self.loadings[second.terms.clone()]);
            let cubes = terms.map(|(x, y)| ((by_theirs * x - by_mine * y) / error).powi(3));
            skewness = (cubes.len() as f64).sqrt() * cubes.sum::<f64>();
        }
        let unit = problem.spans[t].unit(problem.scale, theirs, mine);
        // With no unit, any noise at all leaves every regret possible.
        let error = if unit > 0.0 {
            (error / unit).min(numeric::LARGEST)
        } else {
            f64::from(u8::from(error > 0.0))
        };
        Pair { gap, error, freedom, skewness }
    }
}

impl Resamples {
    /// Where one cell's scores lie in the arrays.
    pub(super) fn range(&self, problem: &Problem, t: usize, m: usize) -> Range<usize> {
        let start = (problem.tasks[t] * problem.methods.len() + problem.methods[m]) * self.count;
        start..start + self.count
    }
}
