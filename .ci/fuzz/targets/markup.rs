//! The body of a LaTeX table, and of a Markdown one.
#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let latex = [b"\\begin{tabular}", body, b"\\end{tabular}"].concat();
    let markdown = [b"|a|b||\n|-|-|-|\n", body].concat();
    for file in [latex, markdown] {
        regretless_fuzz::read_and_inspect(&file, &Default::default());
    }
});
