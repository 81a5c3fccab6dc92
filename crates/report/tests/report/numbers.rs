use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regretless_report::number::*;

#[test]
fn small_gaps_keep_their_digits() {
    assert_eq!(plain(0.925 - 0.918), "0.007");
    assert_eq!(figure(0.925 - 0.918), "0.0070");
    assert_eq!(figure(0.000_012_34), "0.000012");
    assert_eq!(figure(3.21e-9), "3.21e-9");
    assert_eq!(figure(706.123), "706.1");
    assert_eq!(plain(1200.0), "1200");
    assert_eq!(figure(-0.0), "0.0000");
}

#[test]
fn a_crowded_table_never_shows_a_gap_as_zero() {
    assert_eq!(
        [0.000_032, 0.000_098, 0.0].map(|gap| beside(gap, 0.007)),
        ["<0.0001", "0.0001", "0.0000"]
    );
}

#[test]
fn bounds_round_outward_but_not_for_a_rounding_error() {
    assert_eq!(upper(0.051_21), "0.0513");
    assert_eq!(lower(0.051_29), "0.0512");
    assert_eq!(upper(0.925 - 0.918), "0.0070");
    assert_eq!(lower(0.013 / 0.004 - 1e-14), "3.250");
    assert_eq!(upper(-0.051_29), "-0.0512");
    assert_eq!(p_value(0.050_2), "0.051");
    assert_eq!(p_value(0.000_2), "<0.001");
}

#[test]
fn shares_are_none_or_all_only_when_they_are() {
    assert_eq!([0.0, 0.001, 0.499, 0.999, 1.0].map(percent), ["0%", "<1%", "50%", ">99%", "100%"]);
    assert_eq!([20.0 / 1700.0, 0.000_42].map(fine_percent), ["1.2%", "0.042%"]);
    assert_eq!([0.95, 0.999].map(exact_percent), ["95%", "99.9%"]);
    assert_eq!(counted(1_002_003, "row"), "1,002,003 rows");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(5000) })]

    #[test]
    fn what_is_shown_is_close_and_on_the_safe_side(
        mantissa in -10.0..10.0f64,
        exponent in prop_oneof![-12..12, -300..300],
    ) {
        let value = mantissa * 10f64.powi(exponent);
        let read = |shown: String| shown.parse::<f64>().unwrap();
        let slack = 2e-9 * value.abs();
        prop_assert!((read(figure(value)) - value).abs() <= 0.05 * value.abs());
        prop_assert!((read(upper(value)) - value).abs() <= 0.1 * value.abs());
        prop_assert!(read(upper(value)) >= value - slack);
        prop_assert!(read(lower(value)) <= value + slack);
        prop_assert_eq!(read(plain(value)), read(figure(value)));
    }
}
