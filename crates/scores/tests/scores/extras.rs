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
