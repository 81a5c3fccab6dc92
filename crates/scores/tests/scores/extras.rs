//! Averages, ranks and sizes must not decide the pick.

use crate::{FOUR, HIGHER, assert_refused, read, show, try_read};

#[test]
fn what_is_plainly_no_task_is_left_out_and_named() {
    let headers = [
        "Average perf. on 38 datasets",
        "Avg.",
        "Mean rank",
        "Rank",
        "#",
        "params (M)",
        "FLOPs (B)",
        "n_params",
        "Year",
        "Time (s)",
    ];
    for header in headers {
        for file in [
            format!("model,x,{header},y\nA,.9,2,.7\nB,.8,1,.75\n"),
            format!("task,A,B\nx,.9,.8\ny,.7,.75\n{header},2,1\n"),
        ] {
            let reading = read(&file, HIGHER);
            assert_eq!(show(&reading), FOUR, "{file}");
            assert!(reading.notes[0].contains(header), "{file}");
        }
    }
    assert_eq!(
        show(&read("model,licence,Params,x,y\nA,MIT,7B,.9,.7\nB,GPL,1.3B,.8,.75\n", HIGHER)),
        FOUR
    );
}

#[test]
fn tasks_and_methods_that_only_sound_so_stay() {
    let reading =
        read("model,POS,count,Mean arterial pressure,Total Text\nN,.9,.8,.7,.6\n", HIGHER);
    assert_eq!((reading.scores.tasks.len(), reading.scores.methods.len()), (4, 1));
    assert_eq!(
        read("model,x,size\nA,.9,.8\n", "'better': 'higher', 'keep': 'size'").scores.tasks.len(),
        2
    );
}

#[test]
fn a_method_called_mean_is_left_out_only_if_it_is_the_mean() {
    assert_eq!(
        show(&read("task,A,B,Mean,Best\nx,.9,.8,.85,.9\ny,.7,.75,.725,.75\n", HIGHER)),
        FOUR
    );
    assert_eq!(read("task,A,B,Mean\nx,.9,.8,.88\ny,.7,.75,.76\n", HIGHER).scores.methods.len(), 3);
}

#[test]
fn a_count_among_fractions_stops_the_reading() {
    let file = "model,x,votes,y\nA,.9,120,.7\nB,.8,3,.75\n";
    assert_refused(try_read(file, HIGHER), &["--ignore \"votes\"", "--keep"]);
    assert_eq!(show(&read(file, "'better': 'higher', 'ignore': 'votes'")), FOUR);
}

#[test]
fn a_task_with_unreadable_scores_is_not_taken_for_a_description() {
    assert_refused(
        try_read("model,x,y\nA,.9,OOM\nB,.8,failed\nC,.7,.6\n", HIGHER),
        &["line 2, column \"y\"", "OOM"],
    );
    assert_refused(
        try_read("model,x,y\nA,.9,~0.7\nB,.8,~0.6\n", HIGHER),
        &["line 2, column \"y\""],
    );
}

#[test]
fn summaries_of_folds_and_runs_are_no_repeats() {
    for header in ["fold", "seed"] {
        for summary in ["mean", "Std", "SD", "Std. Dev.", "median", "overall", "95% CI lower"] {
            let file = format!("method,task,{header},auroc\nA,t,0,.9\nA,t,1,.8\nA,t,{summary},0\n");
            let reading = read(&file, "");
            assert_eq!(show(&reading), "A:t@0=0.9 A:t@1=0.8", "{file}");
            assert!(reading.notes[0].contains(summary), "{file}");
        }
    }
    let pycaret = "method,task,fold,auroc\nA,t,0,.85\nA,t,1,.85\nA,t,mean,.85\nA,t,std,0\n";
    assert_eq!(read(pycaret, "").scores.design, regretless_select::Design::Folds { folds: 2 });
    let no_folds = "method,task,fold,auroc\nA,t,mean,.85\nA,t,std,0\n";
    assert_refused(try_read(no_folds, ""), &["line 2", "--keep \"mean\""]);
    assert_eq!(show(&read(no_folds, "'keep': 'mean'")), "A:t=0.85");
}

#[test]
fn a_long_table_has_no_task_called_average() {
    let file = "method,task,acc\nA,x,.9\nA,y,.7\nA,Average,.8\nB,x,.8\nB,y,.75\nB,Average,.775\n";
    let reading = read(file, "");
    assert_eq!(show(&reading), FOUR);
    assert!(reading.notes[0].contains("Average"));
    assert_eq!(read(file, "'keep': 'Average'").scores.tasks.len(), 3);
    assert_eq!(read("method,task,auc\nA,cost,.9\nA,SE,.8\n", "").scores.tasks.len(), 2);
    assert_eq!(show(&read("method,task,auc\nA,overall,.9\n", "")), "A:overall=0.9");
}

#[test]
fn statistics_and_settings_are_no_tasks() {
    let auroc = "'metric': 'auroc'";
    for name in ["p_value", "DeLong p-value", "threshold", "lr", "Lower 95% CI", "x_ci_high"] {
        for file in [
            format!("model,x,y,{name}\nA,.9,.7,.01\nB,.8,.75,.3\n"),
            format!("task,A,B\nx,.9,.8\ny,.7,.75\n{name},.01,.3\n"),
        ] {
            let reading = read(&file, auroc);
            assert_eq!(show(&reading), FOUR, "{file}");
            assert!(reading.notes[0].contains(name), "{file}");
        }
    }
    assert_eq!(show(&read("model,t1_auc,t1_lower,t1_upper\nA,.9,.8,.95\n", auroc)), "A:t1_auc=0.9");
    assert_eq!(show(&read("task,LR,RF,p_value\nx,.9,.8,<0.01\n", auroc)), "LR:x=0.9 RF:x=0.8");
    assert_eq!(read("model,upper limb,low,high\nA,.9,.8,.7\n", auroc).scores.tasks.len(), 3);
    for name in ["dropout", "x_low", "z_upper"] {
        let file = format!("model,x,{name}\nA,.9,.1\n");
        assert_refused(try_read(&file, auroc), &[name, "--ignore", "--keep"]);
        assert_eq!(read(&file, &format!("{auroc}, 'keep': '{name}'")).scores.tasks.len(), 2);
    }
}

#[test]
fn a_squeeze_and_excitation_network_is_no_standard_error() {
    let reading = read("task,ResNet,SE-ResNet\nx,.9,.8\ny,.7,.75\n", HIGHER);
    assert_eq!(reading.scores.methods.len(), 2);
}

#[test]
fn ignoring_a_name_leaves_out_all_that_bears_it() {
    for file in [
        "method,task,auc\nA,x,.9\nA,z,.8\nz,x,.7\nz,z,.6\n",
        "method,x,z\nA,.9,.8\nz,.7,.6\n",
        "task,A,z\nx,.9,.7\nz,.8,.6\n",
    ] {
        for (name, choice) in [("z", "z"), ("z", "z*"), ("\"z, 2\"", "z, 2")] {
            let flags = format!("{HIGHER}, 'ignore': '{choice}'");
            assert_eq!(show(&read(&file.replace('z', name), &flags)), "A:x=0.9", "{file}");
        }
        assert_refused(try_read(file, "'ignore': 'z,w'"), &["--ignore", "no name \"w\""]);
    }
}

#[test]
fn very_many_folds_are_repeats_and_narrow_no_bound() {
    let design = |count: usize| {
        let rows = String::from_iter((0..count).map(|fold| format!("A,t,{fold},.9\n")));
        read(&format!("method,task,fold,auroc\n{rows}"), "").scores.design
    };
    assert_eq!(
        [10, 50].map(design),
        [10, 5].map(|folds| regretless_select::Design::Folds { folds })
    );
}
