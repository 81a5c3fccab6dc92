//! The Hessian of a smooth loss in single precision, with the intercept eliminated.
//!
//! With curvatures `h` and the means `μ` that they weight, it is `H = AᵀA` for
//! `A = diag(√h)(X − μ)`. Its rounding slows Newton's method a little, and never biases it.

use regretless_kernels::batch::{Strided, centre_and_scale, combine_lines};
use regretless_kernels::panels::{Line, WIDTH};
use regretless_kernels::parallel;
use regretless_kernels::vector::{axpy, dot};
use regretless_kernels::vectorize;

use crate::design::{Design, Vectors, nonzeros};

/// The columns of `H` if the design is tall, or else of `A`, which cost nothing to form.
pub(super) struct Hessian {
    columns: Vec<Line>,
    /// The number of lines in a column.
    lines: usize,
    pub is_explicit: bool,
    pub diagonal: Vec<f64>,
    pub means: Vec<f64>,
    /// `Σ h`: the curvature of the intercept.
    pub total: f64,
}

/// `Hδ` or `Aδ` for some step `δ`, from which any entry of `Hδ` is cheap to read.
#[derive(Clone)]
pub(super) struct Image(Vec<Line>);

impl Hessian {
    /// Whether it would be small, or at least not much larger than the design itself.
    pub fn is_affordable(design: &Design) -> bool {
        let length = if is_tall(design) { design.width() } else { design.height() };
        length * design.width() <= (20 * design.columns().size()).max(1 << 20)
    }

    pub fn new(design: &Design, curvatures: &[f64], has_intercept: bool) -> Self {
        let is_explicit = is_tall(design);
        let lines = if is_explicit { design.width() } else { design.height() }.div_ceil(WIDTH);
        let zeros = vec![0.0; design.width()];
        let mut hessian = Self {
            columns: vec![Line::default(); lines * design.width()],
            lines,
            is_explicit,
            diagonal: zeros.clone(),
            means: zeros,
            total: 0.0,
        };
        hessian.refresh(design, curvatures, has_intercept);
        hessian
    }

    pub fn refresh(&mut self, design: &Design, curvatures: &[f64], has_intercept: bool) {
        self.total = curvatures.iter().sum();
        let share = if has_intercept { self.total.recip() } else { 0.0 };
        if self.is_explicit {
            self.form_gram(design, curvatures, share);
        } else {
            self.means = design.moments(curvatures);
            self.means.iter_mut().for_each(|mean| *mean *= share);
            self.form_factor(design, curvatures);
        }
    }

    fn form_gram(&mut self, design: &Design, curvatures: &[f64], share: f64) {
        let (gram, width) = (design.gram::<f32>(curvatures), design.width());
        let sums = &gram.row(width)[..width];
        for (index, column) in self.columns.chunks_mut(self.lines).enumerate() {
            let (mean, column) = (sums[index] * share, Line::flat_mut(column));
            vectorize!(_ => for ((slot, product), sum) in column.iter_mut().zip(gram.row(index)).zip(sums) {
                *slot = (product - mean * sum) as f32;
            });
            // Rounding must not leave the matrix indefinite.
            column[index] += (1e-6 * gram[(index, index)]) as f32;
            (self.means[index], self.diagonal[index]) = (mean, column[index].into());
        }
    }

    fn form_factor(&mut self, design: &Design, curvatures: &[f64]) {
        let roots: Vec<f64> = curvatures.iter().map(|curvature| curvature.sqrt()).collect();
        let (lines, means) = (self.lines, &self.means);
        let work = self.columns.len() * WIDTH;
        parallel::for_chunks(&mut self.columns, lines, work, |start, slots| {
            let (index, slots) = (start / lines, Line::flat_mut(slots));
            match design.columns() {
                Vectors::Dense(columns) => {
                    centre_and_scale(slots, columns.row(index), means[index], &roots);
                }
                Vectors::Sparse(columns) => {
                    slots
                        .iter_mut()
                        .zip(&roots)
                        .for_each(|(slot, root)| *slot = (-means[index] * root) as f32);
                    for (row, value) in columns.entries(index) {
                        slots[row] = ((value - means[index]) * roots[row]) as f32;
                    }
                }
            }
        });
        for index in 0..design.width() {
            self.diagonal[index] = dot(self.column(index), self.column(index)).into();
        }
    }

    /// The update of Broyden, Fletcher, Goldfarb and Shanno: makes an explicit `H` map `step` to
    /// `change`, the change of gradient that it caused.
    pub fn learn(&mut self, step: &[f64], change: &[f64]) {
        let expected = self.image_of(step);
        let (predicted, observed) = (self.square(&expected, step), dot(step, change));
        if !(predicted > 0.0 && observed > 0.0) {
            return;
        }
        let change = Line::pack(change.iter().map(|&value| value as f32), 0.0);
        let (change, expected) = (Line::flat(&change), Line::flat(&expected.0));
        for (index, column) in self.columns.chunks_mut(self.lines).enumerate() {
            axpy(Line::flat_mut(column), change[index] / observed as f32, change);
            axpy(Line::flat_mut(column), -expected[index] / predicted as f32, expected);
            self.diagonal[index] = Line::flat(column)[index].into();
        }
    }

    /// The image of no step.
    pub fn origin(&self) -> Image {
        Image(vec![Line::default(); self.lines])
    }

    /// The image of a step.
    pub fn image_of(&self, step: &[f64]) -> Image {
        let (mut image, (places, amounts)) = (self.origin(), nonzeros(step));
        self.add(&mut image, &places, &amounts);
        image
    }

    /// Adds the image of moving each of `places` by its amount.
    #[inline]
    pub fn add(&self, image: &mut Image, places: &[usize], amounts: &[f64]) {
        combine_lines(&self.columns, places, amounts, &mut image.0);
    }

    /// `entries[k] = (Hδ)[places[k]]`.
    #[inline]
    pub fn read(&self, image: &Image, places: &[usize], entries: &mut [f64]) {
        let image = Line::flat(&image.0);
        if self.is_explicit {
            entries.iter_mut().zip(places).for_each(|(entry, &place)| *entry = image[place].into());
        } else {
            Strided { values: Line::flat(&self.columns), stride: image.len() }
                .dots(places, image, entries);
        }
    }

    /// `δᵀHδ`.
    pub fn square(&self, image: &Image, step: &[f64]) -> f64 {
        let image = Line::flat(&image.0);
        if self.is_explicit {
            image.iter().zip(step).map(|(&entry, step)| f64::from(entry) * step).sum()
        } else {
            dot(image, image).into()
        }
    }

    #[inline]
    fn column(&self, index: usize) -> &[f32] {
        Line::flat(&self.columns[index * self.lines..][..self.lines])
    }
}

/// Forming a dense `H` costs as much as a number of products that grows with the width.
fn is_tall(design: &Design) -> bool {
    let is_dense = matches!(design.columns(), Vectors::Dense(_));
    let aspect = if is_dense { 1.0 + design.width() as f64 / 128.0 } else { 1.0 };
    design.height() as f64 > aspect * design.width() as f64
}

impl Image {
    pub fn add(&mut self, other: &Self) {
        axpy(Line::flat_mut(&mut self.0), 1.0, Line::flat(&other.0));
    }

    pub fn clear(&mut self) {
        self.0.fill(Line::default());
    }
}
