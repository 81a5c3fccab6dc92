//! What a file declares beside its cells. What pandas declares in Parquet is tested from Python.

use std::fs;

use regretless_table::{ReadOptions, batches, is_partitioned};

use crate::{assert_refused, read, show, try_read};

const ARFF: &str = "@relation r\n@attribute dose real\n@attribute region {NA,EU,none,2}\n@data\n";

#[test]
fn arff_keeps_its_declared_values_and_refuses_weights() {
    let table = read(format!("{ARFF}1\tNA\n2 none\n3,2,{{1}}\n4,?\n"));
    assert_eq!(show(&table), "dose=1,2,3,4 region='NA','none','2',_");
    for row in ["1,EU,{0.5}", "{0 1,1 EU}, {0.5}"] {
        assert_refused(try_read(format!("{ARFF}{row}\n")), &["line 5", "weight \"0.5\""]);
    }
}

#[test]
fn a_table_schema_gives_the_index_and_the_categories() {
    let file = |index: &str, key: &str| {
        format!(
            r#"{{"schema": {{"fields": [{{"name": "{index}"}}, {{"name": "ward", "constraints": {{"enum": [3, 7]}}}}]{key}}},
            "data": [{{"{index}": 0, "ward": 7, "stay": "P1DT12H0M0S"}}, {{"{index}": 1, "ward": 3, "stay": "0 days 06:00:00"}}]}}"#
        )
    };
    assert_eq!(show(&read(file("index", ""))), "ward='7','3' stay=1.5,0.25");
    assert!(read(file("bed", r#", "primaryKey": ["bed"]"#)).column("bed").unwrap().is_index());
}

#[test]
fn a_partitioned_folder_is_one_table() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("_SUCCESS", "");
    write("site=A%2FB/part-10.csv", "age,y\n3,0\n");
    write("site=A%2FB/part-9.csv", "age,y\n1,0\n2,1\n");
    write("site=A%2FB/part-11.csv", "age,y\n");
    write("site=__HIVE_DEFAULT_PARTITION__/part-0.csv", "age,y\n4,1\n");
    let (path, options) = (folder.path(), ReadOptions::default());
    let table = regretless_table::read(path, &options).unwrap();
    assert_eq!(show(&table), "age=1,2,3,4 y=0,1,0,1 site='A/B','A/B','A/B',_");
    let sizes: Vec<_> =
        batches(path, &options).unwrap().map(|batch| batch.unwrap().rows()).collect();
    assert_eq!(sizes, [2, 1, 1]);

    write("site=C/part-0.csv", "years,y\n4,1\n");
    assert_refused(regretless_table::read(path, &options), &["\"years\"", "same columns"]);
    write("summary.csv", "a,b\n1,2\n");
    assert!(!is_partitioned(path));
}
