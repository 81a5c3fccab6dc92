//! ARFF, dense and sparse.
#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let file = [b"@relation fuzz\n", body].concat();
    regretless_fuzz::read_and_inspect(&file, &Default::default());
});
