//! Tasks of a wide table whose names say another metric than the stated one.

use regretless_table::{Error, Names, listed, quoted};

use crate::collect::{Collected, TASK};
use crate::metric::Metric;
use crate::words::words;

impl Collected<'_> {
    /// With `--metric auroc`, `sepsis_brier` beside `sepsis_auroc` is left out. Where no name says
    /// AUROC, `hearing loss` may be a loss or an outcome, so it is asked about.
    pub fn settle_other_metrics(&mut self, notes: &mut Vec<String>) -> Result<(), Error> {
        let applies = self.plans.iter().all(|plan| plan.is_wide && plan.roles.metric.is_none());
        let stated = self.plans.first().and_then(|plan| plan.stated.clone()).filter(|_| applies);
        let Some(stated) = stated else { return Ok(()) };
        let label = stated.label.as_deref().unwrap_or_default();
        let (names, kept) = (&self.names.task.names, Names::new(&self.layout.keep));
        let (mut is_any_stated, mut others) = (false, Vec::new());
        for task in self.in_use(TASK, names.len()) {
            let name = &names[task];
            match Metric::ending(name).or_else(|| Metric::beginning(name)) {
                Some(own) if own.is_kind_of(&stated) => is_any_stated = true,
                _ if words(name).ends_with(&words(label)) => is_any_stated = true,
                Some(own) if own.kind.is_some() => others.push((task, own)),
                _ => {}
            }
        }
        let (mut left_out, mut own_metrics) = (Vec::new(), vec![None; names.len()]);
        for (task, own) in others {
            let name = &names[task];
            let is_kept = kept.find(name).is_some();
            if is_any_stated && !is_kept {
                left_out.push(task);
            } else if is_any_stated || Metric::named(name).is_some() {
                own_metrics[task] = Some(self.metrics.len() as u32);
                self.metrics.push(own);
            } else if !is_kept && (Metric::ending(name).is_some() || own.better != stated.better) {
                let (name, own, label) =
                    (quoted(name), quoted(own.kind.unwrap_or_default()), quoted(label));
                let problem = format!(
                    "the name {name} says {own}, but the metric is {label}. Pass --keep {name} if it holds {label}; or else --ignore {name}, or another --metric"
                );
                return Err(Error::invalid(self.source, problem));
            }
        }
        for entry in &mut self.entries {
            entry.metric = own_metrics[entry.keys.task as usize].unwrap_or(entry.metric);
        }
        if !left_out.is_empty() {
            notes.push(format!(
                "left out, as their names say another metric than {} (--keep uses them): {}",
                quoted(label),
                listed(left_out.iter().map(|&task| &names[task]))
            ));
        }
        self.drop(TASK, &left_out);
        Ok(())
    }
}
