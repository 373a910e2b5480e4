use modelly::Observation::{Above, Below, Between, Exact};
use modelly::prelude::*;
use modelly::{Delay, Fits, Observation, fit};
use proptest::prelude::*;

use crate::{draws, seeded};

const STAYS: [f64; 40] = [
    14.9, 7.5, 11.1, 5.9, 0.9, 5.2, 6.8, 2.1, 1.4, 9.2, 9.8, 10.2, 3.3, 15.9, 11.8, 15.0, 5.8, 1.7,
    5.2, 6.2, 15.6, 1.2, 2.3, 8.3, 4.5, 7.1, 10.4, 1.1, 13.7, 0.3, 15.7, 8.7, 4.1, 7.1, 11.1, 5.8,
    5.1, 9.7, 12.1, 4.6,
];

/// Each line has a family, its log-likelihood, its Kolmogorov–Smirnov distance and its estimates, in
/// order of AIC. They are by `SciPy` 1.17, which has no such distance for interval censoring.
#[track_caller]
fn assert_as_scipy(fits: &Fits, expected: &str) {
    assert_eq!(fits.ranked().len(), 5);
    for (fit, line) in fits.ranked().iter().zip(expected.trim().lines()) {
        let words: Vec<_> = line.split_whitespace().collect();
        assert_eq!(
            (fit.family, 3 + fit.parameters.len()),
            (words[0], words.len())
        );
        let estimates = fit.parameters.iter().map(|&(_, value)| value);
        let found = [fit.log_likelihood, fit.ks].into_iter().chain(estimates);
        for (found, word) in found.zip(&words[1..]).filter(|(_, word)| **word != "-") {
            let known: f64 = word.parse().unwrap();
            assert!(
                (found - known).abs() < 1e-6 * known.abs().max(1.0),
                "{fit:?}"
            );
        }
    }
}

#[test]
fn exact_observations_are_fitted_as_by_scipy() {
    let expected = "
        weibull -115.230422 0.077188 1.5889604 8.264108
        gamma -116.528687 0.106910 1.8651839 3.9996056
        normal -117.313204 0.084306 7.46 4.5443811
        exponential -120.382217 0.202951 7.46
        lognormal -121.470613 0.160852 8.3917577 9.4437573";
    assert_as_scipy(&fit(STAYS).unwrap(), expected);
}

#[test]
fn right_censored_observations_are_fitted_as_by_scipy() {
    let seen = STAYS.map(|stay| {
        if stay > 10.0 {
            Above(10.0)
        } else {
            Exact(stay)
        }
    });
    let expected = "
        weibull -88.970990 0.075411 1.3674037 8.8983977
        gamma -89.126014 0.086457 1.5186881 5.5852174
        exponential -90.494115 0.133035 9.3178574
        lognormal -90.491289 0.122606 11.688595 17.775745
        normal -92.377095 0.077623 7.3314385 4.3968053";
    assert_as_scipy(&fit(seen).unwrap(), expected);
}

#[test]
fn every_kind_of_censoring_together_is_fitted_as_by_scipy() {
    let seen = STAYS.map(|stay| match (stay, (stay / 2.0).ceil() * 2.0) {
        (..=3.0, _) => Below(3.0),
        (..=6.0, _) => Exact(stay),
        (..=14.0, end) => Between(end - 2.0, end),
        _ => Above(14.0),
    });
    let expected = "
        normal -85.757369 - 7.3163577 5.3558493
        weibull -85.777821 - 1.5261849 8.694269
        gamma -85.992076 - 1.985998 4.017094
        lognormal -86.928168 - 8.5789509 7.6376416
        exponential -88.652824 - 8.3171282";
    let fits = fit(seen).unwrap();
    assert_as_scipy(&fits, expected);
    // The best is a normal, which must still do as a duration.
    assert!(draws(&fits.best(), 1000).iter().all(|&stay| stay >= 0.0));
    assert!(fits.to_string().contains("cuts off 8.6% of it"), "{fits}");
}

#[test]
fn a_large_censored_sample_gives_back_its_distribution() {
    let sample = draws(&gamma(2.5, 4.0), 80_000);
    let seen = (sample.iter()).map(|&stay| {
        if stay > 20.0 {
            Above(20.0)
        } else {
            Exact(stay)
        }
    });
    let fits = fit(seen).unwrap();
    let best = &fits.ranked()[0];
    // These are five standard errors, and the distance that chance exceeds as rarely.
    assert!(best.family == "gamma" && best.ks < 0.01, "{fits}");
    assert!((best.parameters[0].1 - 2.5).abs() < 0.065, "{fits}");
    assert!((fits.best().mean().unwrap() - 10.0).abs() < 0.12, "{fits}");
}

#[test]
fn data_that_settle_nothing_are_refused_with_the_reason() {
    let cases: [(&[Observation], _); 5] = [
        (&[], "no observations"),
        (&[Exact(2.0), Exact(2.0)], "use `constant(2.0)`"),
        (
            &[Above(1.0), Above(2.0)],
            "every observation is right-censored",
        ),
        (&[Exact(1.0), Exact(f64::NAN)], "observation 2"),
        (&[Between(2.0, 1.0)], "wrong way round"),
    ];
    for (data, words) in cases {
        let message = fit(data).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let with_a_zero = fit([0.0, 1.0, 3.0]).unwrap();
    let unfitted = with_a_zero.unfitted().iter().map(|&(family, _)| family);
    assert!(unfitted.eq(["gamma", "weibull", "lognormal"]));
}

fn observation() -> impl Strategy<Value = Observation> {
    let value = || prop_oneof![9 => 0.0..20.0, 1 => -1.0..1e9, 2 => (0..4_u8).prop_map(f64::from)];
    prop_oneof![
        3 => value().prop_map(Exact),
        1 => value().prop_map(Above),
        1 => value().prop_map(Below),
        1 => (value(), value()).prop_map(|(low, width)| Between(low, low + width)),
    ]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_fit_is_usable_and_ignores_the_order(data in proptest::collection::vec(observation(), 1..12)) {
        let fits = fit(&data);
        prop_assert_eq!(fit(data.iter().rev()).ok(), fits.clone().ok());
        let ranked = fits.as_ref().map_or(&[][..], Fits::ranked);
        for fit in ranked {
            prop_assert!(fit.aic.is_finite() && (0.0..=1.0).contains(&fit.ks), "{fit:?}");
            prop_assert!(!draws(&fit.distribution, 1)[0].is_nan());
        }
        // The exponential is a special case of these two, so it cannot be the likelier.
        let of = |family| ranked.iter().find(|fit| fit.family == family);
        for wider in [of("gamma"), of("weibull")].into_iter().flatten() {
            let special = of("exponential").unwrap();
            prop_assert!(wider.log_likelihood >= special.log_likelihood - 1e-6, "{ranked:?}");
        }
    }
}
