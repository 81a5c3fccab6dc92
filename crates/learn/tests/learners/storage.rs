use regretless_kernels::{Matrix, Seed};
use regretless_learn::archive::{Archive, Array, load, save};
use regretless_learn::{Features, Labels, Model, predict_all};

use crate::data::{learners, shifted};

fn fitted() -> (Vec<Model>, Archive, Matrix) {
    let (x, y) = shifted(40, 3, 0);
    let features = Features::new(x.clone());
    let fit = |(_, learner): (_, regretless_learn::Learner)| {
        learner.fit(&features, &Labels::new(&y), Seed::new(0)).unwrap()
    };
    let models: Vec<Model> = learners().map(fit).collect();
    let archive = save(&Vec::from_iter(&models));
    (models, archive, x)
}

#[test]
fn loaded_models_predict_exactly_as_before_and_share_their_rows() {
    let (models, archive, x) = fitted();
    let loaded = load(&archive).unwrap();
    assert_eq!(
        predict_all(&Vec::from_iter(&loaded), &x),
        predict_all(&Vec::from_iter(&models), &x)
    );
    assert_eq!(save(&Vec::from_iter(&loaded)), archive);
    assert_eq!(archive.arrays.keys().filter(|name| name.ends_with(".rows")).count(), 1);
}

#[test]
fn any_missing_cut_or_wild_array_is_refused() {
    let (_, archive, _) = fitted();
    for (name, array) in &archive.arrays {
        let damaged = match array {
            Array::F64(values) => [
                Array::F64(values.get(1..).unwrap_or_default().into()),
                Array::F64(vec![f64::NAN; values.len()]),
            ],
            Array::F32(values) => [
                Array::F32(values.get(1..).unwrap_or_default().into()),
                Array::F32(vec![f32::NAN; values.len()]),
            ],
            Array::U32(values) => [
                Array::U32(values.get(1..).unwrap_or_default().into()),
                Array::U32(vec![u32::MAX; values.len()]),
            ],
        };
        // Any number stands for true in an array of flags.
        let flags = name.ends_with(".constant") || name.ends_with(".labels");
        let damaged = damaged.into_iter().take(if flags { 1 } else { 2 });
        for replacement in damaged.filter(|damaged| damaged != array).map(Some).chain([None]) {
            let mut archive = archive.clone();
            archive.arrays.remove(name);
            archive.arrays.extend(replacement.map(|array| (name.clone(), array)));
            assert!(load(&archive).is_err(), "{name}");
        }
    }
}
