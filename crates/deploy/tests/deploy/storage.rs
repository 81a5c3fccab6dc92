use std::path::Path;

use regretless_deploy::{FORMAT, FitOptions, Model};
use regretless_study::{Recipe, Settings};
use regretless_table::{Values, read, read_from};
use serde_json::{Value, json};

use crate::ward::*;

#[test]
fn every_method_predicts_exactly_as_before_it_was_saved() {
    let (training, rows) = (cohort(90, 1), cohort(60, 2));
    let settings = Settings { inner_folds: 2, ..settings(&["death", "relapse"]) };
    let recipe = Recipe::new(&settings, &[]).unwrap();
    assert_eq!(recipe.methods().len(), 33);
    for (at, name) in recipe.methods().into_iter().enumerate() {
        let options = FitOptions {
            calibrate: Some(at % 3 == 0),
            sensitivity: (at % 2 == 0).then_some(0.9),
            ..method(name)
        };
        let model = Model::from(fitted(&training, &settings, &options).classifier);
        let bytes = model.to_bytes().unwrap();
        let loaded = Model::from_bytes("model", &bytes).unwrap();
        let predict = |model: &Model| model.predict(&rows, &Default::default()).unwrap();
        assert_eq!(predict(&loaded), predict(&model), "{name}");
        assert_eq!(loaded.to_bytes().unwrap(), bytes, "{name}");
    }
}

#[test]
fn the_file_is_the_same_on_any_number_of_threads() {
    let options = FitOptions { calibrate: Some(true), ..method("NeuralMeta_MLP") };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| model(100, &options).to_bytes().unwrap())
    });
    assert!(one == three);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let bytes = model(100, &method("LogReg")).to_bytes().unwrap();
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        let phrase = if at < 38 { "model" } else { "cut short or altered" };
        assert_refused(Model::from_bytes("m.rgl", &bytes[..at]), &["m.rgl", phrase]);
        assert_refused(Model::from_bytes("m.rgl", &changed), &["m.rgl", phrase]);
    }
}

/// The file with one entry of its description replaced, and a checksum to match.
fn rewritten(bytes: &[u8], pointer: &str, value: Value) -> Vec<u8> {
    let (length, rest) = bytes.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut header: Value = serde_json::from_slice(header).unwrap();
    let text = &mut header["__metadata__"]["regretless"];
    let mut description: Value = serde_json::from_str(text.as_str().unwrap()).unwrap();
    *description.pointer_mut(pointer).expect(pointer) = value;
    *text = description.to_string().into();
    let header = header.to_string();
    let body = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data[..data.len() - 32]]
        .concat();
    [&body[..], blake3::hash(&body).as_bytes()].concat()
}

#[test]
fn parts_that_do_not_fit_are_refused_despite_a_good_checksum() {
    let bytes = model(100, &FitOptions { calibrate: Some(true), ..method("TrimmedMean") })
        .to_bytes()
        .unwrap();
    assert!(Model::from_bytes("m", &rewritten(&bytes, "/version", json!("0.0.1"))).is_ok());
    assert_refused(
        Model::from_bytes("m", &rewritten(&bytes, "/format", json!(FORMAT + 1))),
        &["Update regretless"],
    );
    let changes = [
        ("parts", json!([])),
        ("parts/0/encoder/numbers", json!([])),
        ("parts/0/encoder/categories/0/name", json!("age")),
        ("parts/0/targets/0/target", json!(1)),
        ("parts/0/targets/0/bases", json!(["own", "own", "own"])),
        ("parts/0/targets/0/bases/0", json!("outside")),
        ("parts/0/targets/0/combiner", json!({"member": 9})),
        ("parts/0/targets/0/combiner", json!({"trimmed": 5})),
        ("parts/0/targets/0/combiner", json!({"weighted": [1.0]})),
        ("parts/0/targets/0/combiner", json!({"weighted": vec![0.0; 9]})),
        ("parts/0/targets/0/combiner", json!("stacked")),
        ("targets/0/calibration/0/margin", json!(0.0)),
        ("targets/0/coding/kind", json!("numeric")),
        ("models/0/0", json!("Forest")),
        ("models/3/1", json!(2)),
    ];
    for (place, value) in changes {
        let file = rewritten(&bytes, &format!("/model/classifier/{place}"), value);
        assert_refused(Model::from_bytes("m", &file), &["altered"]);
    }
}

#[test]
fn saving_replaces_a_model_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (model, path) = (model(100, &method("LogReg")), |name| folder.path().join(name));
    model.save(path("model")).unwrap();
    model.save(path("model")).unwrap();
    assert_eq!(
        risks(&Model::load(path("model")).unwrap(), &cohort(9, 2)),
        risks(&model, &cohort(9, 2))
    );
    std::fs::write(path("notes"), "precious").unwrap();
    assert_refused(model.save(path("notes")), &["would be lost"]);
    assert_refused(Model::load(path("notes")), &["not a regretless model"]);
    assert_refused(model.save(path("absent/model")), &["folder"]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

/// These files are never written again: users' files of the same format must open too.
#[test]
fn stored_files_of_every_format_predict_what_they_always_did() {
    let first = ["stacked", "trimmed", "weighted", "single", "minimax-classes", "minimax-number"];
    let second = ["blend", "classes", "kernel", "boosting"];
    let files = first.map(|name| (1, name)).into_iter().chain(second.map(|name| (2, name)));
    for (format, name) in files {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format-{format}"));
        let model = Model::load(folder.join(format!("{name}.rgl"))).unwrap();
        let mut output = Vec::new();
        let rows = regretless_table::batches(folder.join("rows.csv"), &Default::default()).unwrap();
        model.predict_to_csv(rows, &Default::default(), &mut output).unwrap();
        let found = read_from(name, &output[..], &Default::default()).unwrap();
        let expected = read(folder.join(format!("{name}.csv")), &Default::default()).unwrap();
        assert_eq!(found.rows(), expected.rows());
        for column in expected.columns() {
            let found = found.column(column.name()).unwrap();
            match column.values().unwrap() {
                // Some kernels work in single precision, and sum in the order of the CPU's vectors.
                Values::Numbers(numbers) => {
                    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-5 * a.abs().max(1.0);
                    assert!(numbers.iter().zip(found.numbers().unwrap()).all(is_close), "{name}");
                }
                Values::Text(levels) => assert_eq!(found.categories(), levels, "{name}"),
            }
        }
    }
}
