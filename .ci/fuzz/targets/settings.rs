//! What users type after `--methods`, `--metric`, `--weights`, `--better` and `--shard`.
#![no_main]

use regretless_metrics::Metric;
use regretless_study::{Recipe, Settings, Shard};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let recipe = |methods| Recipe::new(&Settings { methods, ..Settings::default() }, &[]);
    if let Ok(parsed) = recipe(text.split(',').map(Into::into).collect()) {
        // `fit --from` finds the pick by its printed name.
        for name in parsed.methods() {
            assert_eq!(parsed.only(name).unwrap().methods(), [name]);
        }
        let names = parsed.methods().into_iter().map(Into::into).collect();
        assert_eq!(recipe(names).unwrap().methods(), parsed.methods());
    }
    if let Ok(metric) = text.parse::<Metric>() {
        assert_eq!(metric.to_string().parse(), Ok(metric));
    }
    if let Ok(shard) = text.parse::<Shard>() {
        assert_eq!(shard.to_string().parse(), Ok(shard));
    }
    _ = text.parse::<regretless_select::Weights>();
    _ = text.parse::<regretless_scores::Directions>();
});
