//! What the commands say when they refuse, word for word.
//!
//! After a change of wording, run the tests with `UPDATE_SNAPSHOTS=1` and read the difference.

use std::fs;
use std::process::Command;

use rand::RngExt;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::sandbox::Sandbox;

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/messages.txt");

/// A synthetic ward. `visits.csv` has three rows for each patient, and two columns that leak.
fn with_files() -> Sandbox {
    let (mut ward, mut visits) = (
        String::from("age,dose,stage,died\n"),
        String::from("patient id,age,dose,cause,died later,died\n"),
    );
    let mut random = Pcg64::seed_from_u64(1);
    let mut patient = (0, 0);
    for row in 0..180 {
        if row % 3 == 0 {
            let age = random.random_range(40..90);
            patient = (age, u8::from(age + random.random_range(0..60) > 95));
        }
        let ((age, died), dose) = (patient, f64::from(random.random_range(10..900)) / 10.0);
        let cause = ["none", "heart"][usize::from(died)];
        visits += &format!("P{},{age},{dose},{cause},{died},{died}\n", row / 3);
        let age = random.random_range(40..90);
        let died = u8::from(age + random.random_range(0..60) > 95);
        ward += &format!("{age},{dose},{},{died}\n", ["early", "middle", "late"][row % 3]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("ward.csv", ward);
    sandbox.write("visits.csv", visits);
    sandbox.write("new.csv", "Age,dosage,stage\n61,2.5,late\n");
    sandbox.write("ragged.csv", "method,task,auroc\na,x,0.7\nb,x,0.8,0.9\na,y,0.6\nb,y,0.7\n");
    sandbox.write("wide.csv", ",x,y\na,3.5,9.1\nb,4.5,7.2\n");
    sandbox.write("long.csv", "method,task,auroc\na,liver,.7\nb,liver,.8\na,lung,.9\nb,lung,.7\n");
    sandbox
}

/// Each line of the snapshot that starts with `$` is run, and the lines under it are what it says.
#[test]
fn refusals_read_as_the_snapshot_has_them() {
    let (sandbox, expected) = (with_files(), fs::read_to_string(SNAPSHOT).unwrap());
    sandbox.succeeds("fit ward.csv --targets died --method LogReg --out model.rgl");
    let said = |args| {
        let message = String::from_utf8(sandbox.run(args, 2).stderr).unwrap();
        format!("$ regretless {args}\n{message}")
    };
    let commands = expected.lines().filter_map(|line| line.strip_prefix("$ regretless "));
    let found = commands.map(said).collect::<Vec<_>>().join("\n");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        return fs::write(SNAPSHOT, found).unwrap();
    }
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found, expected);
}

#[cfg(unix)]
#[test]
fn the_offered_command_runs_as_pasted() {
    let sandbox = with_files();
    let args = "evaluate visits.csv --targets died --methods LogReg,KNN_5 --repeats 1 --out run";
    let message = String::from_utf8(sandbox.run(args, 2).stderr).unwrap();
    let offered = message.lines().last().unwrap().strip_prefix("  regretless ").unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("\"$0\" {offered}"), env!("CARGO_BIN_EXE_regretless")]);
    let pasted = shell.current_dir(sandbox.path("")).output().unwrap();
    assert!(pasted.status.success(), "{offered}\n{}", String::from_utf8_lossy(&pasted.stderr));
    assert!(offered.contains("--group 'patient id'"), "{offered}");
}

#[cfg(unix)]
#[test]
fn writing_to_standard_output_by_name_keeps_the_log() {
    let sandbox = with_files();
    sandbox.write("job.log", "started\n");
    let log = fs::File::options().append(true).open(sandbox.path("job.log")).unwrap();
    let status = sandbox.command("select long.csv --report /dev/stdout").stdout(log).status();
    assert!(status.unwrap().success());
    let logged = sandbox.read("job.log");
    assert!(
        logged.starts_with("started\n<!") && logged.ends_with(&sandbox.succeeds("select long.csv"))
    );
}
