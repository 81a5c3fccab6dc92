//! Fitted models, as plain data in a few shapes.

use rayon::prelude::*;
use regretless_data::{Frame, Schema};
use regretless_kernels::Matrix;

use crate::arrays::{Reader, Stored, Writer};
use crate::basis::BasisModel;
use crate::bayes::BayesModel;
use crate::error::LoadError;
use crate::fit::Predict;
use crate::knn::KnnModel;
use crate::logistic::LinearModel;
use crate::mlp::MlpModel;
use crate::query::Query;
use crate::svm::SvmModel;
use crate::tree::Ensemble;

macro_rules! shapes {
    ($(#[$doc:meta] $shape:ident($fitted:ty) = $stored:literal,)*) => {
        /// The shape of a fitted model. Predicting and saving go by this, and not by the learner.
        #[derive(Clone, Debug)]
        pub enum Shape {
            $(#[$doc] $shape($fitted),)*
        }

        $(impl From<$fitted> for Shape {
            fn from(fitted: $fitted) -> Self {
                Self::$shape(fitted)
            }
        })*

        impl Shape {
            fn predict(&self, query: &Query) -> Vec<f64> {
                match self { $(Self::$shape(model) => model.predict(query),)* }
            }

            /// Stores the arrays, and returns the name that [`load`](Self::load) needs.
            pub(crate) fn save(&self, writer: &mut Writer) -> &'static str {
                match self { $(Self::$shape(model) => { model.save(writer); $stored })* }
            }

            pub(crate) fn load(name: &str, reader: &mut Reader) -> Result<Self, LoadError> {
                match name {
                    $($stored => Stored::load(reader).map(Self::$shape),)*
                    // Format 1 stored these under the names of their learners.
                    "Mem" => Stored::load(reader).map(Self::Linear),
                    "Forest" | "Boosting" => Ensemble::load_format_1(reader, name == "Boosting").map(Self::Trees),
                    _ => Err(reader.error(name, "belongs to a learner that this version lacks")),
                }
            }
        }
    };
}

shapes! {
    /// Log odds that are linear in the dense view.
    Linear(LinearModel) = "Logistic",
    /// Scores that are linear in transformed features, their splines, or random Fourier features.
    Basis(BasisModel) = "Basis",
    /// Sums of trees.
    Trees(Ensemble) = "Trees",
    /// A sum of kernels at support vectors.
    Kernel(SvmModel) = "Svm",
    /// A vote of training rows.
    Neighbours(KnnModel) = "Knn",
    /// A perceptron.
    Network(MlpModel) = "Mlp",
    /// Normal densities for each class.
    Gaussian(BayesModel) = "NaiveBayes",
}

/// A fitted model.
#[derive(Clone, Debug)]
pub struct Model {
    /// The number of columns in the view that it reads.
    pub(crate) features: usize,
    pub(crate) shape: Shape,
}

impl Model {
    pub(crate) fn new(shape: Shape, schema: &Schema) -> Self {
        Self { features: shape.columns_of(schema), shape }
    }

    /// Its parameters.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The [outputs](Self::outputs) of row after row, each the same whatever rows stand beside it.
    ///
    /// # Panics
    /// If it cannot [read](Self::reads) the rows.
    pub fn predict(&self, query: &Query) -> Vec<f64> {
        assert!(self.reads(query.schema()), "a model needs the columns it was fitted to");
        self.shape.predict(query)
    }

    /// Whether rows of this schema have as many columns as it was fitted to.
    pub fn reads(&self, schema: &Schema) -> bool {
        self.features == self.shape.columns_of(schema)
    }

    /// The number of columns that it reads.
    pub fn features(&self) -> usize {
        self.features
    }

    /// The number of values that it predicts for a row: one, or one for each class or horizon.
    pub fn outputs(&self) -> usize {
        match &self.shape {
            Shape::Basis(BasisModel { link, .. }) | Shape::Trees(Ensemble { link, .. }) => {
                link.outputs()
            }
            _ => 1,
        }
    }

    /// For each score of a linear model, its change for one unit of each numeric feature, and then its
    /// intercept. Where a skewed feature was transformed, this is the tangent at its median.
    pub fn equation(&self) -> Option<Matrix> {
        match &self.shape {
            Shape::Linear(model) => Some(model.equation()),
            Shape::Basis(model) => model.equation(self.features),
            _ => None,
        }
    }

    /// The passes over the rows that a network took; `None` for other learners, and after loading.
    pub fn epochs(&self) -> Option<usize> {
        if let Shape::Network(model) = &self.shape { model.epochs } else { None }
    }

    /// Whether the model keeps training rows, and so people's data.
    pub fn holds_rows(&self) -> bool {
        matches!(self.shape, Shape::Kernel(_) | Shape::Neighbours(_))
    }
}

impl Shape {
    fn columns_of(&self, schema: &Schema) -> usize {
        match self {
            Self::Basis(_) | Self::Trees(Ensemble { dense: false, .. }) => schema.columns(),
            _ => schema.dense_columns(),
        }
    }
}

/// As [`predict_frame`], for rows of numbers.
pub fn predict_all(models: &[&Model], rows: &Matrix) -> Vec<Vec<f64>> {
    predict_frame(models, &Frame::of_numbers(rows.clone()))
}

/// Each model's prediction, computed in cache-sized pieces on rayon's current pool.
pub fn predict_frame(models: &[&Model], frame: &Frame) -> Vec<Vec<f64>> {
    let predict = |Frame { schema, values }: &Frame| -> Vec<Vec<f64>> {
        regretless_kernels::stop::point();
        let query = Query::of(schema.clone(), values);
        models.iter().map(|model| model.predict(&query)).collect()
    };
    if frame.rows() <= frame.piece_length() {
        return predict(frame);
    }
    let starts = (0..frame.rows()).into_par_iter().step_by(frame.piece_length());
    let pieces: Vec<_> = starts.map(|start| predict(&frame.piece(start))).collect();
    let joined = |model: usize| pieces.iter().flat_map(|piece| &piece[model]).copied().collect();
    (0..models.len()).map(joined).collect()
}
