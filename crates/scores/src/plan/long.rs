//! A long table: a row for each score.

use regretless_table::{Column, Error, listed, nearest, quoted};

use super::{Keys, Plan, Series};
use crate::Layout;
use crate::extras::{has_fractions, is_side_column};
use crate::metric::Metric;
use crate::words::{self, is_in, spread_of, standard_error_of, words};

impl<'a> Plan<'a> {
    pub(super) fn read_long(&mut self, layout: &Layout) -> Result<(), Error> {
        let scores = match &layout.score_column {
            Some(name) => self.table.column(name)?,
            None => self.choose_scores(layout)?,
        };
        let errors = self.roles.errors_of(&[scores])[0];
        self.series.push(Series {
            scores,
            errors,
            keys: Keys::default(),
            metric: Metric::named(scores.name()),
        });
        Ok(())
    }

    /// The one column that can be meant. Between two metrics it does not choose.
    fn choose_scores(&mut self, layout: &Layout) -> Result<&'a Column, Error> {
        let is_generic = |column: &Column| is_in(words::SCORE, &words(column.name()).concat());
        let is_score =
            |column: &Column| is_generic(column) || Metric::named(column.name()).is_some();
        let is_spread = |column: &Column| {
            standard_error_of(column.name()).or_else(|| spread_of(column.name())).is_some()
        };
        let could_be = |column: &&Column| {
            !self.roles.is_index(column)
                && (is_score(column) || !(column.is_text() || is_spread(column)))
        };
        let all: Vec<_> = self
            .roles
            .rest
            .iter()
            .copied()
            .filter(could_be)
            .filter(|column| column.has_numbers())
            .collect();
        if let Some(wanted) = &layout.metric {
            let exact = self.table.find(wanted).map(|at| &self.table.columns()[at]);
            if let Some(column) =
                exact.or_else(|| sole(&all, |column| Metric::same(wanted, column.name())))
            {
                return Ok(column);
            }
        }
        let is_primary = |column: &Column| {
            is_generic(column)
                || Metric::named(column.name()).is_some_and(|metric| !metric.is_secondary)
        };
        // A column of fractions under a name that we do not know may be the user's own metric.
        let is_plainly_other = |column: &Column| {
            is_side_column(column)
                || (column.numbers().is_ok() && !has_fractions(column))
                || Metric::named(column.name()).is_some()
        };
        let known = sole(&all, |column| is_primary(column) || !is_plainly_other(column))
            .filter(|column| is_primary(column));
        let Some(chosen) =
            sole(&all, |_| true).or(known).or_else(|| sole(&all, |column| !is_side_column(column)))
        else {
            return Err(self.open_scores(&all, is_primary, layout));
        };
        if all.len() > 1 {
            self.notes.push(format!(
                "the scores are read from the column {}; --score-column names another",
                quoted(chosen.name())
            ));
        }
        Ok(chosen)
    }

    fn open_scores(
        &self,
        all: &[&Column],
        is_primary: impl Fn(&Column) -> bool,
        layout: &Layout,
    ) -> Error {
        let (likely, others): (Vec<&Column>, Vec<&Column>) =
            all.iter().partition(|column| is_primary(column));
        let names = || likely.iter().chain(&others).map(|column| column.name());
        let problem = match layout
            .metric
            .as_ref()
            .and_then(|wanted| Some((wanted, nearest(wanted, names())?)))
        {
            _ if all.is_empty() => {
                "no column holds scores. Check the file, or name the column with --score-column"
                    .into()
            }
            Some((wanted, near)) => {
                format!("there is no metric {}. Did you mean {}?", quoted(wanted), quoted(near))
            }
            None => format!(
                "several columns could be the score: {}. Choose one with --score-column or --metric",
                listed(names())
            ),
        };
        Error::invalid(self.table.source(), problem)
    }
}

fn sole<'a>(columns: &[&'a Column], fits: impl Fn(&Column) -> bool) -> Option<&'a Column> {
    let mut fitting = columns.iter().filter(|column| fits(column));
    fitting.next().filter(|_| fitting.next().is_none()).copied()
}
