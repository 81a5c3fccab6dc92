//! Averages, ranks and sizes must not decide the pick.

use crate::{FOUR, HIGHER, advice, assert_refused, notes, read, show, tasks, try_read};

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
            assert!(notes(&reading).contains(header), "{file}");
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
    assert_refused(try_read(file, HIGHER), &["--ignore votes", "--keep"]);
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
            assert!(notes(&reading).contains(summary), "{file}");
        }
    }
    let pycaret = "method,task,fold,auroc\nA,t,0,.85\nA,t,1,.85\nA,t,mean,.85\nA,t,std,0\n";
    assert_eq!(read(pycaret, "").scores.design, regretless_select::Design::Folds { folds: 2 });
    let no_folds = "method,task,fold,auroc\nA,t,mean,.85\nA,t,std,0\n";
    assert_refused(try_read(no_folds, ""), &["line 2", "--keep mean"]);
    assert_eq!(show(&read(no_folds, "'keep': 'mean'")), "A:t=0.85");
}

#[test]
fn a_long_table_has_no_task_called_average() {
    let file = "method,task,acc\nA,x,.9\nA,y,.7\nA,Average,.8\nB,x,.8\nB,y,.75\nB,Average,.775\n";
    let reading = read(file, "");
    assert_eq!(show(&reading), FOUR);
    assert!(notes(&reading).contains("Average"));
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
            assert!(notes(&reading).contains(name), "{file}");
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

/// Eight methods on four tasks in percent, with one more column.
fn leaderboard(header: &str, value: impl Fn(usize, [f64; 4]) -> f64) -> String {
    let row = |method: usize| {
        let scores: [f64; 4] = std::array::from_fn(|task| {
            (3000 + 900 * task + 413 * method + 97 * ((method * method + 3 * task) % 7)) as f64
                / 100.0
        });
        let [a, b, c, d] = scores;
        format!("m{method},{a},{b},{c},{d},{:.2}\n", value(method, scores))
    };
    format!("model,a,b,c,d,{header}\n{}", String::from_iter((0..8).map(row)))
}

#[test]
fn a_mean_or_a_rank_is_known_by_its_values() {
    let mean = leaderboard("Zed", |_, scores| scores.iter().sum::<f64>() / 4.0);
    let rank = leaderboard("Zed", |method, _| 8.0 - method as f64);
    for file in [mean, rank] {
        assert_eq!(tasks(&read(&file, HIGHER)), ["a", "b", "c", "d"], "{file}");
    }
    let hard = leaderboard("Zed", |method, _| 0.3 + 0.7 * (method * method) as f64 / 8.0);
    assert_eq!(tasks(&read(&hard, HIGHER)).len(), 5);
}

#[test]
fn odd_values_alone_are_asked_about_and_with_a_name_suffice() {
    let large = |method: usize, _| 512.0 * (1 + method % 3) as f64;
    let falling = |method: usize, _| 90.5 - 9.1 * method as f64;
    let spread = |method: usize, _| 1.5 - 0.3 * (method % 4) as f64;
    for value in [large, falling, spread] {
        assert!(advice(&leaderboard("Zed", value), HIGHER).starts_with("--ignore Zed"));
        assert_eq!(tasks(&read(&leaderboard("Zed ratio", value), HIGHER)).len(), 4);
        assert_eq!(
            tasks(&read(&leaderboard("Zed", value), "'better': 'higher', 'keep': 'Zed'")).len(),
            5
        );
    }
}

#[test]
fn a_column_lacks_the_metric_that_the_others_share() {
    let file = "model,Mean win rate,x WER (dev),y WER,z WER,w WER,Zed\nA,.7,3.5,8.1,4.4,5.1,6.2\nB,.3,4.5,7.1,4.9,5.3,3.3\n";
    assert_eq!(advice(file, ""), "--ignore Zed");
    let reading = read(file, "'ignore': 'Zed'");
    assert_eq!(tasks(&reading), ["x WER (dev)", "y WER", "z WER", "w WER"]);
    assert_eq!(reading.scores.tasks[0].better, regretless_select::Better::Lower);
}

#[test]
fn facts_about_the_data_are_no_methods() {
    let file = "dataset,A,B,n_points_seen,peak_len\nx,.9,.8,7000,12.5\ny,.7,.75,120,3.25\n";
    assert_eq!(show(&read(file, HIGHER)), FOUR);
}

#[test]
fn only_the_chosen_tasks_are_used_and_none_is_doubted() {
    let file = "name,note,votes,x,y,z\nA,1.2.3,120,.9,.7,oops\nB,4.5.6,3,.8,.75,.1\n";
    assert_eq!(show(&read(file, "'better': 'higher', 'tasks': 'x:y'")), FOUR);
    assert_eq!(tasks(&read(file, "'better': 'higher', 'tasks': 'v*,x'")), ["votes", "x"]);
    assert_eq!(show(&read("method,task,auc\nA,x,.9\nA,y,.7\n", "'tasks': 'y'")), "A:y=0.7");
    assert_refused(try_read(file, "'rows': 'methods', 'tasks': 'vots'"), &["--tasks", "\"votes\""]);
}

#[test]
fn flags_and_what_stands_among_them_are_no_methods() {
    let row = |at: usize| {
        format!("t{at},.{at}1,.{at}5,.{at}3,.{at}8,{},.{},1\n", at % 2, 19 + 7 * (3 * at % 10))
    };
    let file = |rows: usize| {
        format!("task,A,B,C,D,tidy,rare_share,open\n{}", String::from_iter((0..rows).map(row)))
    };
    assert_eq!(read(&file(10), HIGHER).scores.methods.len(), 4);
    assert_eq!(advice(&file(4), HIGHER), "--ignore tidy,rare_share,open");
}

#[test]
fn a_raw_copy_and_an_average_named_for_its_metric_are_no_tasks() {
    let raw = "model,x,x raw,y\nA,50.5,.62,30.5\nB,40.5,.55,35.5\nC,20.5,.4,31.5\n";
    assert_eq!(tasks(&read(raw, HIGHER)), ["x", "y"]);
    let average = "model,Avg. WER,x WER,y WER,z WER\nA,4.4,3.5,8.1,4.4\nB,5.1,4.5,7.1,4.9\n";
    assert_eq!(tasks(&read(average, "")), ["x WER", "y WER", "z WER"]);
}

#[test]
fn a_last_row_of_counts_is_asked_about_and_a_large_error_is_not() {
    let rows = "task,A,B\nw,.9,.8\nx,.6,.7\ny,.5,.45\n";
    assert_eq!(advice(&format!("{rows}Firsts,2,3\n"), HIGHER), "--ignore Firsts");
    assert_eq!(advice(&format!("{rows}house price,2100.5,3050.5\n"), "'better': 'lower'"), "");
}

#[test]
fn a_loss_of_the_size_of_a_rank_is_a_task() {
    let rows = String::from_iter(
        (0..9).map(|at| format!("m{at},.1{at},.2{at},.3{at},{}.{at}\n", 4 + at / 6)),
    );
    assert_eq!(tasks(&read(&format!("model,a,b,c,d\n{rows}"), "'better': 'lower'")).len(), 4);
}
