//! Half the squared error of a standardised number.

use regretless_kernels::panels::Line;
use regretless_kernels::{Matrix, Scaler, vectorize};

use super::scores::Objective;
use crate::link::Link;

pub(super) struct Squared {
    values: Vec<Line>,
    link: Link,
}

/// The values with mean 0 and variance 1, and the way back.
pub(crate) fn standardised(values: &[f64]) -> (Vec<f32>, Link) {
    let column = Matrix::from_vec(values.len(), 1, values.to_vec());
    let scaler = Scaler::fit(&column);
    let link =
        Link::Identity { mean: scaler.mean[0] / scaler.prescale[0], scale: scaler.deviation(0) };
    (scaler.transform_f32(&column).into_vec(), link)
}

impl Squared {
    pub fn new(values: &[f64]) -> Self {
        let (values, link) = standardised(values);
        Self { values: Line::pack(values.into_iter(), 0.0), link }
    }

    #[inline(always)]
    fn errors<'a>(&'a self, scores: &'a [Line]) -> impl Iterator<Item = f32> {
        Line::flat(scores).iter().zip(Line::flat(&self.values)).map(|(score, value)| score - value)
    }
}

impl Objective for Squared {
    fn width(&self) -> usize {
        1
    }

    fn start(&self, _: &[Line]) -> Vec<f32> {
        vec![0.0]
    }

    fn derivatives(
        &self,
        scores: &[Line],
        weights: &[Line],
        gradient: &mut [Line],
        hessian: &mut [Line],
    ) {
        let slots = Line::flat_mut(gradient).iter_mut().zip(Line::flat(weights));
        vectorize!(_ => for ((slot, weight), error) in slots.zip(self.errors(scores)) {
            *slot = weight * error;
        });
        hessian.copy_from_slice(weights);
    }

    fn loss(&self, scores: &[Line], weights: &[Line]) -> f64 {
        let terms = self.errors(scores).zip(Line::flat(weights));
        terms.map(|(error, weight)| f64::from(weight * error * error)).sum::<f64>() / 2.0
    }

    fn link(&self, _: &[Line]) -> Link {
        self.link.clone()
    }
}
