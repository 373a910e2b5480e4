//! Assertions whose tolerances come from sampling error. A correct simulator fails each of them
//! for fewer than one seed in 10,000.

const STANDARD_ERRORS: f64 = 4.0;

#[track_caller]
pub fn assert_within_error(observed: f64, expected: f64, standard_error: f64) {
    assert!(
        (observed - expected).abs() <= STANDARD_ERRORS * standard_error,
        "{observed} is not {expected}, whose standard error is {standard_error}"
    );
}

#[track_caller]
pub fn assert_poisson(count: usize, mean: f64) {
    assert_within_error(count as f64, mean, mean.sqrt());
}

#[track_caller]
pub fn assert_moments(samples: &[f64], mean: f64, variance: f64) {
    let n = samples.len() as f64;
    let moment = |power| samples.iter().map(|x| (x - mean).powi(power)).sum::<f64>() / n;
    assert_within_error(mean + moment(1), mean, (variance / n).sqrt());
    assert_within_error(
        moment(2),
        variance,
        ((moment(4) - moment(2).powi(2)) / n).sqrt(),
    );
}

/// The Kolmogorov-Smirnov test. The limit is the Dvoretzky-Kiefer-Wolfowitz bound at 1 in 10,000.
pub fn follows(samples: &[f64], cdf: impl Fn(f64) -> f64) -> bool {
    assert!(
        samples.len() >= 1_000,
        "{} samples are too few",
        samples.len()
    );
    let n = samples.len() as f64;
    let mut shares: Vec<_> = samples.iter().map(|&sample| cdf(sample)).collect();
    shares.sort_by(f64::total_cmp);
    let limit = ((2.0 / 1e-4_f64).ln() / (2.0 * n)).sqrt();
    let is_close = |(rank, share): (usize, &f64)| {
        share - rank as f64 / n <= limit && (rank + 1) as f64 / n - share <= limit
    };
    shares.iter().enumerate().all(is_close)
}

/// The chance that an event has come, given the integral of its hazard.
pub fn by_hazard(integral: f64) -> f64 {
    -(-integral).exp_m1()
}
