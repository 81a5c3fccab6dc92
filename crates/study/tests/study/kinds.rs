//! Predictions for every kind of outcome, from a table to the evaluation and back.

use regretless_data::Kind;
use regretless_metrics::{Measure, Metric, Picture};
use regretless_select::Options;
use regretless_study::{Error, Imported, Results, ScoreSettings, TaskReport, UnitResult};

use crate::cohorts::{assert_mentions, assert_near, normals, tables};

const ROWS: usize = 300;

/// A horizon, a number and a grade that one cause drives. `good` sees it, and `poor` sees little of it.
fn lines() -> String {
    let [cause, chance, lost, blur] = [1, 2, 3, 4].map(|seed| normals(ROWS, seed));
    let mut text = "task,fold,row,label,kind,class,horizon,time,status,good,poor\n".to_owned();
    for row in 0..ROWS {
        let (z, place) = (cause[row] + chance[row], format!("{},{row}", row % 3));
        let seen = [cause[row], 0.3 * cause[row] + blur[row]];
        let cells = |of: &dyn Fn(f64) -> f64| format!("{},{}\n", of(seen[0]), of(seen[1]));
        let (event, end) = ((-z).exp(), (1.0 + lost[row]).exp());
        let (time, status) = (event.min(end), u8::from(event <= end));
        text +=
            &format!("death,{place},{},event,,1,{time},{status},", status & u8::from(time <= 1.0));
        text += &cells(&|x| 1.0 / (1.0 + (-x).exp()));
        text += &format!("level,{place},{},numeric,,,,,{}", 40.0 + z, cells(&|x| 40.0 + x));
        let grade = usize::from(z > -0.5) + usize::from(z > 0.5);
        for (at, class) in ["mild", "moderate", "severe"].into_iter().enumerate() {
            text += &format!("grade,{place},{},ordinal,{class},,,,", u8::from(at == grade));
            text += &cells(&|x| [(-x).exp(), 1.0, x.exp()][at] / ((-x).exp() + 1.0 + x.exp()));
        }
    }
    text
}

fn imported(text: &str, metric: Metric) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("predictions.csv");
    std::fs::write(&path, text).unwrap();
    let table = regretless_table::read(&path, &Default::default())?;
    Imported::new(&table, &ScoreSettings { metric, ..ScoreSettings::default() })
}

fn concluded(text: &str, metric: Metric) -> Results {
    let Imported { manifest, units } = imported(text, metric).unwrap();
    manifest.conclude(units, &Options::default()).unwrap()
}

#[test]
fn one_pick_serves_a_horizon_a_number_and_a_grade() {
    let evaluation = concluded(&lines(), Metric::Auroc).evaluation;
    let selection = &evaluation.selection;
    assert_eq!((selection.pick.as_str(), selection.tasks.len()), ("good", 3));
    assert_eq!(selection.ranked("poor").unwrap().plausible, Some(false));
    // Normals with a correlation of 1/√2 are in the same order in three pairs of four.
    assert_near(selection.by_task[1].best_score, 0.75, 0.04);
    let [death, level, grade] = &evaluation.tasks[..] else { panic!("not three tasks") };
    assert_eq!([death.kind, level.kind, grade.kind], [Kind::Event, Kind::Numeric, Kind::Ordinal]);
    assert_eq!(grade.classes, ["mild", "moderate", "severe"]);
    assert!(
        matches!(death.picture, Some(Picture::RiskGroups(_))) && level.pick.curves.roc.is_empty()
    );

    let measured = |task: &TaskReport, measure| task.measures[&measure].unwrap();
    assert_eq!(measured(level, Measure::Concordance).value, selection.by_task[1].best_score);
    // The residuals are standard normal, so the RMSE is 1 with a standard error of 1/√(2n).
    let rmse = measured(level, Measure::Rmse);
    assert_near(rmse.value, 1.0, 0.1);
    assert_near(rmse.upper.unwrap() - rmse.lower.unwrap(), 4.1 / (2.0 * ROWS as f64).sqrt(), 0.05);
    assert_near(measured(death, Measure::UnoC).value, 0.78, 0.06);

    let by_skill = concluded(&lines(), Metric::Skill).evaluation.selection;
    assert_near(by_skill.by_task[1].best_score, 0.5, 0.12);
    assert_near(measured(level, Measure::RSquared).value, by_skill.by_task[1].best_score, 1e-12);
    assert!(by_skill.ranked("poor").unwrap().worst_score.unwrap() < 0.0);
}

#[test]
fn checkpoints_and_the_written_predictions_read_back() {
    let Imported { manifest, units } = imported(&lines(), Metric::Skill).unwrap();
    let read = |unit: &UnitResult| UnitResult::from_bytes(&unit.to_bytes(&manifest), &manifest);
    let units = units.iter().map(|unit| read(unit).unwrap()).collect();
    let written = tables(&concluded(&lines(), Metric::Skill));
    assert!(tables(&manifest.conclude(units, &Options::default()).unwrap()) == written);
    assert!(tables(&concluded(&written[1], Metric::Skill)) == written);
}

#[test]
fn lines_that_do_not_fit_their_kind_are_refused() {
    let text = lines();
    assert_mentions(imported(&text, Metric::Brier).unwrap_err(), &["level", "--metric skill"]);
    for (from, to, phrase) in [
        (",event,,1,", ",event,,2,", "one value"),
        (",event,,1,", ",event,,1,-", "0 or more"),
        (",ordinal,moderate,", ",ordinal,severe,", "a line for each class"),
        ("0,event,", "1,event,", "by the horizon"),
    ] {
        let error = imported(&text.replacen(from, to, 1), Metric::Auroc).unwrap_err();
        assert_mentions(error, &[phrase]);
    }
}
