//! Long and wide tables.

use regretless_select::Design;

use crate::{FOUR, HIGHER, assert_refused, read, show, try_read};

#[test]
fn every_layout_gives_the_same_scores() {
    for (file, flags) in [
        ("method,task,auroc\nA,x,.9\nA,y,.7\nB,x,.8\nB,y,.75\n", ""),
        (
            ",Test AUC,Data Set,fit_time,Model Name\n0,.9,x,3,A\n1,.7,y,4,A\n2,.8,x,5,B\n3,.75,y,6,B\n",
            "",
        ),
        ("models,framework,task,acc\n1,A,x,.9\n,A,y,.7\n3,B,x,.8\n3,B,y,.75\n", ""),
        (
            "method,task,metric,value\nA,x,f1,.9\nA,y,f1,.7\nB,x,f1,.8\nB,y,f1,.75\nB,y,mae,3\n",
            "'metric': 'F1'",
        ),
        (
            "p,q,r,s\nA,x,.9,1\nA,y,.7,1\nB,x,.8,1\nB,y,.75,1\n",
            "'method_column': 'p', 'task_column': 'q', 'score_column': 'r', 'better': 'higher'",
        ),
        ("method,task,auroc\nA,x,.9\nA,y,.7\nB,x,.8\nB,Y.,.75\nC,x,1\nB,z,1\n", "'ignore': 'C,z'"),
        ("model,x,y\nA,.9,.7\nB,.8,.75\n", HIGHER),
        ("dataset,A,B\nx,.9,.8\ny,.7,.75\n", "'metric': 'accuracy'"),
        (",x,y\nA,.9,.7\nB,.8,.75\n", "'rows': 'methods', 'better': 'higher'"),
        ("name,A,B\nx,.9,.8\ny,.7,.75\n", "'rows': 'tasks', 'better': 'higher'"),
        ("model,x,y,z\nA,.9,.7,\nB,.8,.75,\n", HIGHER),
    ] {
        assert_eq!(
            try_read(file, flags).map(|reading| show(&reading)).map_err(|error| error.to_string()),
            Ok(FOUR.into()),
            "{file}"
        );
    }
}

#[test]
fn a_layout_that_no_header_settles_is_asked_for() {
    assert_refused(
        try_read(",x,y\nA,.9,.7\nB,.8,.75\n", ""),
        &["--rows methods or --rows tasks", "--better"],
    );
    assert_refused(
        try_read("p,q,auc\nA,x,.9\nB,x,.8\nA,y,.7\nB,y,.8\n", ""),
        &["--method-column p"],
    );
    assert_refused(try_read("net,dataset,auc\nA,x,.9\nB,y,.8\n", ""), &["--method-column"]);
    assert_refused(
        try_read("method,task,auc,f1\nA,x,.9,.5\n", ""),
        &["\"auc\", \"f1\"", "--score-column"],
    );
    assert_refused(
        try_read("method,task,auc,recall\nA,x,.9,.5\n", "'metric': 'recal'"),
        &["Did you mean \"recall\""],
    );
    assert_refused(
        try_read("method,task,metric,value\nA,x,auc,.9\nA,x,f1,.5\n", ""),
        &["line 3", "--metric"],
    );
    assert_refused(
        try_read("method,task,auc\nlasso,x,.9\n", "'ignore': 'laso'"),
        &["Did you mean \"lasso\""],
    );
    assert_refused(try_read("method,task,auc\nA,,.9\nA,x,.8\n", ""), &["line 2, column \"task\""]);
}

#[test]
fn an_unknown_metric_is_not_passed_over_for_a_known_one() {
    assert_refused(
        try_read("method,task,net_benefit,loss\nA,x,.9,.5\n", HIGHER),
        &["\"loss\", \"net_benefit\"", "--score-column"],
    );
    assert_eq!(show(&read("method,task,folds_ok,val_loss,auc\nA,x,5,.5,.9\n", HIGHER)), "A:x=0.9");
}

#[test]
fn two_scores_for_one_cell_are_refused_with_what_tells_them_apart() {
    assert_refused(
        try_read("method,task,auc\nA,x,.9\nB,x,.8\nA,x,.7\n", ""),
        &["line 4", "line 2", "run or fold"],
    );
    let file = "model,size,task,auc\nA,small,x,.9\nA,big,x,.8\n";
    assert_refused(try_read(file, ""), &["--method-column model,size"]);
    assert_eq!(show(&read(file, "'method_column': 'model,size'")), "A / big:x=0.8 A / small:x=0.9");
    assert_eq!(show(&read("method,task,auc\nA,x,.9\nA,x,.9\n", "")), "A:x=0.9");
}

#[test]
fn names_keep_their_text() {
    assert_eq!(
        show(&read("method,task,auc\n1.1,007,.9\n1.10,7,.8\nnull,7,.5\n", "")),
        "1.10:7=0.8 1.1:007=0.9 null:7=0.5"
    );
    assert_eq!(show(&read("method,task,auc\nrf,x,.9\nRF,x,.8\n", "")), "RF:x=0.8 rf:x=0.9");
    assert_eq!(
        show(&read("dataset,Model,Baseline\nx,.9,.8\n", HIGHER)),
        "Baseline:x=0.8 Model:x=0.9"
    );
}

#[test]
fn stray_markup_makes_no_new_method() {
    for name in ["**A**", "<b>A</b>", "[A](https://example.org)", "\\textbf{A}", "`A`", "A†"] {
        let file = format!("method,task,auc\n{name},x,.9\nA,y,.7\nB,x,.8\nB,y,.75\n");
        assert_eq!(show(&read(&file, "")), FOUR, "{name}");
    }
    assert_eq!(show(&read("method,task,auc\nA,x,.9\nA*,x,.8\n", "")), "A*:x=0.8 A:x=0.9");
}

#[test]
fn repeats_are_runs_folds_or_splits() {
    let runs = read("method,task,seed,auc\nA,x,1,.9\nA,x,2,.8\n", "");
    assert_eq!((show(&runs).as_str(), runs.scores.design), ("A:x@1=0.9 A:x@2=0.8", Design::Runs));
    let splits = read(
        "method,task,run1,run2,mean\nA,x,.9,.8,.85\n",
        "'test_fraction': 0.2, 'metric': 'auc'",
    );
    assert_eq!(
        (show(&splits).as_str(), splits.scores.design),
        ("A:x@run1=0.9 A:x@run2=0.8", Design::Splits { test_fraction: 0.2 })
    );
    assert_refused(
        try_read("method,task,auc\nA,x,.9\n", "'test_fraction': 0.2"),
        &["--run-column"],
    );

    // Each method drew its own seed, which must not unpair the folds.
    let folds =
        read("method,task,fold,seed,auc\nA,x,0,7,.9\nA,x,1,7,.8\nB,x,0,8,.7\nB,x,1,9,.6\n", "");
    assert_eq!((folds.scores.repeats.len(), folds.scores.design), (2, Design::Folds { folds: 2 }));
}

#[test]
fn our_own_scores_are_read_back() {
    let file = "task,repeat,fold,method,sensitivity@0.9,weight\nrank,0,0,Mean,.5,3\nrank,0,1,Mean,.6,1\nrank,1,0,Mean,.7,2\nrank,1,1,Mean,,0\n";
    let scores = read(file, "").scores;
    assert_eq!(
        (scores.repeats.len(), scores.design, scores.tasks[0].bounded),
        (4, Design::Folds { folds: 2 }, true)
    );
    assert_eq!(
        scores.cells.iter().map(|cell| cell.weight).collect::<Vec<_>>(),
        [3.0, 1.0, 2.0, 0.0]
    );
    let unweighted = "task,repeat,fold,method,auroc\ntotal,0,0,Mean,.9\nx,0,0,Mean,.8\n";
    assert_eq!(show(&read(unweighted, "")), "Mean:total=0.9 Mean:x=0.8");
}

#[test]
fn standard_errors_go_with_their_scores() {
    for file in [
        "method,task,acc,acc_stderr,acc_std\nA,x,71.4,0.3,9\n",
        "method,task,se,acc\nA,x,0.3,71.4\n",
        "method,x,x_se,x std\nA,71.4,0.3,9\n",
        "method,x\nA,71.4 ± 0.3\n",
    ] {
        assert_eq!(show(&read(file, HIGHER)), "A:x=71.4±0.3", "{file}");
    }
    assert_refused(
        try_read("method,task,acc,se\nA,x,.7,-1\n", ""),
        &["line 2, column \"se\"", "negative"],
    );
}

#[test]
fn an_imputed_row_is_missing() {
    assert_eq!(
        show(&read("method,task,auc,imputed\nA,x,.9,True\nB,x,.8,False\n", "")),
        "A:x=NaN B:x=0.8"
    );
    assert_refused(try_read("method,task,auc,imputed\nA,x,.9,maybe\n", ""), &["line 2", "maybe"]);
}

#[test]
fn a_grid_search_has_settings_as_methods_and_scorers_as_tasks() {
    let file = "mean_fit_time,param_C,params,split0_test_f1,split1_test_f1,mean_test_f1,rank_test_f1,split0_train_f1,\
                split0_test_neg_log_loss,split1_test_neg_log_loss\n3,1,{'C': 1},.9,.8,.85,1,1,-.3,-.4\n";
    let both = read(file, "");
    assert_eq!(
        show(&both),
        "{'C': 1}:f1@0=0.9 {'C': 1}:f1@1=0.8 {'C': 1}:neg_log_loss@0=-0.3 {'C': 1}:neg_log_loss@1=-0.4"
    );
    assert_eq!(both.scores.design, Design::Folds { folds: 2 });
    assert_eq!(show(&read(file, "'metric': 'f1'")), "{'C': 1}:f1@0=0.9 {'C': 1}:f1@1=0.8");
}
