use std::fs;

use modelly::experiment::Error;
use proptest::prelude::*;
use tempfile::NamedTempFile;

use crate::mutation::{Mutant, mutants};
use crate::parameters::ward;
use crate::seeded;

const OBSERVATIONS: &[&str] = &[
    "name,time,value\nbeds,,3\n",
    "Name;Value\r\n\"beds\";2,5\r\n",
];
const DESIGNS: &[&str] = &[
    "beds,share,weight\n2,0.5,1\n3,0.25,0.5\n",
    "order;stay;bays;note\nfirst;gamma(2, 3);[1, 2];x\nlast_come;4;[];y\n",
];
const WORDS: &[&str] = &["beds", "weight", "time", "<", ">=", "(", "1e308"];

fn saved(text: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

/// A run that was given a bad value would stop the study with another error.
fn check<A>(answer: Result<A, Error>) {
    if let Err(error) = answer {
        assert!(matches!(error, Error::Invalid(_)), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_limit_is_searched_under_or_refused(limit in mutants(&["beds >= 2", "1.5<beds"], WORDS)) {
        let search = ward().replications(2).sweep("beds", "1..=3").minimise("beds");
        check(search.subject_to(&limit.text()).budget(200).run());
    }

    #[test]
    fn a_design_gives_values_in_range_or_is_refused(Mutant(text) in mutants(DESIGNS, WORDS)) {
        check(ward().design(saved(&text).path()).run());
    }

    #[test]
    fn observations_are_fitted_or_refused(Mutant(text) in mutants(OBSERVATIONS, WORDS)) {
        check(ward().sweep("beds", "1..=5").calibrate(saved(&text).path()).budget(1_000).run());
    }

    #[test]
    fn a_prior_gives_values_in_range_or_is_refused(prior in mutants(&["gamma(4, 0.75)", "normal(0.5, 2)"], WORDS)) {
        let file = saved(OBSERVATIONS[0].as_bytes());
        check(ward().calibrate(file.path()).prior("share", prior.text()).budget(1_000).run());
    }
}
