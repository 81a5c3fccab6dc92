//! Properties, against the `csv` crate and the standard library's number parser.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regretless_table::{Column, CsvWriter, Decimal, ReadOptions, read_from};

use crate::formats::workbook;
use crate::try_read;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(rows in vec(vec("[a-c0-9é,;\"\n\r .]{0,6}", 2), 1..8), delimiter in "[,;\t]") {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter.as_bytes()[0]).from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(["row", &row[0], &row[1]]).unwrap());
        let options = ReadOptions { no_header: true, delimiter: delimiter.parse().ok(), ..ReadOptions::default() };
        let table = read_from("t", &writer.into_inner().unwrap()[..], &options).unwrap();
        prop_assert_eq!(table.rows(), rows.len());
        for (at, row) in rows.iter().enumerate() {
            prop_assert_eq!([1, 2].map(|column| table.columns()[column].cell(at)), [row[0].trim(), row[1].trim()]);
        }
    }

    #[test]
    fn numerals_are_correctly_rounded(numerals in vec("-?[0-9]{1,18}(\\.[0-9]{1,20})?(e-?[0-9]{1,2})?", 50)) {
        let column = Column::from_text("x", numerals.iter().map(Some));
        for (at, numeral) in numerals.iter().enumerate() {
            prop_assert_eq!(column.numbers().unwrap()[at].to_bits(), numeral.parse::<f64>().unwrap().to_bits());
            if numeral.len() <= 15 && !numeral.contains('e') {
                prop_assert_eq!(&column.cell(at), numeral);
            }
        }
    }

    #[test]
    fn a_cell_in_a_file_is_read_as_it_is_alone(cells in vec("-?[0-9]{0,4}[.,]?[0-9]{0,4}|[0-9.,eé -]{0,9}", 1..300), end in "\r?\n|;\n") {
        let file: String = cells.iter().map(|cell| format!("x;{cell}{end}")).collect();
        let options = ReadOptions { no_header: true, delimiter: ";".parse().ok(), ..ReadOptions::default() };
        let table = read_from("t", file.as_bytes(), &options).unwrap();
        let alone = Column::from_text("x", cells.iter().map(Some));
        prop_assert_eq!(table.columns()[1].spellings(), alone.spellings());
    }

    #[test]
    fn a_decimal_comma_gives_the_number_that_a_point_does(numerals in vec("-?[0-9]{1,9}(,[0-9]{1,12})?(e-[0-9])?", 50)) {
        let options = ReadOptions { delimiter: ";".parse().ok(), decimal: Some(Decimal::Comma), ..ReadOptions::default() };
        let table = read_from("t", format!("x\n{}", numerals.join("\n")).as_bytes(), &options).unwrap();
        let expected: Vec<f64> = numerals.iter().map(|numeral| numeral.replace(',', ".").parse().unwrap()).collect();
        prop_assert_eq!(table.columns()[0].numbers().unwrap(), expected);
    }

    #[test]
    fn each_row_has_its_own_word_however_many_there_are(kinds in 1..3000usize, picks in vec(any::<usize>(), 1..2000)) {
        let words: Vec<_> = picks.iter().map(|pick| format!("w{}", pick % kinds)).collect();
        let levels = Column::from_text("x", words.iter().map(Some)).text();
        prop_assert!(words.iter().enumerate().all(|(row, word)| levels.get(row) == Some(word)));
        prop_assert_eq!(levels.names.len(), words.iter().collect::<HashSet<_>>().len());
    }

    #[test]
    fn our_own_output_reads_back(rows in vec(("[a-z=+@'\",;|#/&é-][a-z =+@'\",;|#/&-]{0,8}[a-z]", any::<f64>()), 1..12)) {
        let mut csv = CsvWriter::new(Vec::new());
        csv.text("task").text("method").text("auroc").end_row().unwrap();
        rows.iter().for_each(|(name, value)| csv.text(name).text(name).number(*value).end_row().unwrap());
        let table = try_read(csv.finish().unwrap()).unwrap();
        prop_assert_eq!((table.rows(), table.columns().len()), (rows.len(), 3));
        for (at, (name, value)) in rows.iter().enumerate() {
            prop_assert_eq!(&table.columns()[0].cell(at), name);
            prop_assert_eq!(table.columns()[2].numbers().unwrap()[at].to_bits(), value.to_bits());
        }
    }

    #[test]
    fn damaged_files_end_in_a_table_or_an_error(kind in 0..5usize, changes in vec((any::<usize>(), "[\",;\n\r{}\\[\\]:%'\\\\ .0é±-]"), 1..6)) {
        let mut file = match kind {
            0 => b"title\n,a,b\n0,\"x,\"\"y\",1.5%\n1,z,\"2,5 +/- 1\"\nTotal,,3\n".to_vec(),
            1 => br#"{"results": {"t": {"acc,none": 0.5}}, "config": {}, "columns": ["a"], "data": [[NaN]]}"#.to_vec(),
            2 => b"{\"a\": {\"b\": [1, 2]}, \"c\": \"x\\\"\"}\n{\"c\": 12345678901234567890}\n".to_vec(),
            3 => b"@relation r\n@attribute 'a b' {x,'y z'}\n@attribute c real\n@data\n'y z',1\n{1 2}\n".to_vec(),
            _ => workbook(&[("s", &[("A1", "a"), ("B1", "b"), ("A2", "1")])]),
        };
        for (at, text) in changes {
            let at = at % file.len();
            file.splice(at..=at, text.bytes());
        }
        match try_read(file) {
            Ok(table) => prop_assert!(table.columns().iter().all(|column| column.categories().codes.len() == table.rows())),
            Err(error) => prop_assert!(error.to_string().starts_with("t.csv")),
        }
    }
}
