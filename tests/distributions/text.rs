use modelly::prelude::*;
use modelly::{Delay, Empirical, TableFormat};
use proptest::prelude::*;

use crate::{any_distribution, seeded};

#[test]
fn text_is_read_as_people_write_it() {
    for text in [
        "lognormal(mean=36, sd=24.5)",
        "lognormal(36.0, 24.5)",
        " LogNormal( SD = 24.5 , Mean = 36 ) ",
        "log-normal(36, sd=2.45e1,)",
        "lognormal(36; 24,5)",
    ] {
        assert_eq!(text.parse(), Ok(lognormal(36.0, 24.5)), "{text}");
    }
    assert_eq!("2.5".parse(), Ok(constant(2.5)));
    assert_eq!("exponential(rate=2)".parse(), Ok(exponential_rate(2.0)));
    assert_eq!("exponential_mean(2)".parse(), Ok(exponential_mean(2.0)));
    assert_eq!("poisson(3)".parse(), Ok(poisson_mean(3.0)));
    assert_eq!(
        format!("{:.3}", gamma(1.234_56, 1234.5)),
        "gamma(shape=1.23, scale=1230)"
    );
}

#[test]
fn text_that_could_mean_two_things_is_refused_with_advice() {
    for (text, words) in [
        (
            "exponential(3)",
            "`exponential(mean=3)` or `exponential(rate=3)`",
        ),
        ("lognormal(mu=1, sigma=2)", "not their logarithms"),
        ("gamma(shape=2, rate=3)", "the scale is 1 / rate"),
        ("normal(1,5, 2,5)", "decimal point"),
        ("normal(1,500; 2)", "thousands separator"),
        ("2,5", "decimal point"),
        ("2 + gamma(2, 3)", ".shifted(..)"),
        ("cauchy(0, 1)", "the families are"),
        ("normal(5, -1)", "`sd` of `normal` is -1"),
        ("normal(5, 1).truncated(0)", "one end alone must be named"),
        ("erlang(2.5, 3)", "a whole number"),
        ("mixture((1, 1), (2, 1))", "the type `Mixture`"),
        ("normal(5, 1) minutes", "expected the end"),
        ("", "expected a number"),
    ] {
        let message = text.parse::<Distribution>().unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn lists_print_as_they_are_read() {
    for text in [
        "empirical(1, 2, 2)",
        "weighted((1, 0.1), (2, 0.2), (4, 0.7))",
    ] {
        let listed: Empirical = text.parse().unwrap();
        assert_eq!(listed.to_string(), text);
        let mixed: Mixture = text.parse().unwrap();
        assert!((mixed.mean().unwrap() - listed.mean().unwrap()).abs() < 1e-12);
    }
    let text = "mixture((1, 3), (gamma(shape=2, scale=3).shifted(1), 1))";
    assert_eq!(text.parse::<Mixture>().unwrap().to_string(), text);
}

#[test]
fn a_cell_of_a_table_holds_a_distribution() {
    let expected = [
        ("Saw".to_owned(), gamma(2.0, 1.5)),
        ("Drill".to_owned(), constant(2.5)),
    ];
    for file in [
        "step,time\nSaw,\"gamma(2, 1.5)\"\nDrill,2.5\n",
        "step;time\nSaw;\"gamma(2; 1,5)\"\nDrill;2,5\n",
        "step\ttime\nSaw\tgamma(shape=2, scale=1.5)\nDrill\t2.5\n",
    ] {
        let rows = TableFormat::new().parse::<(String, Distribution)>(file);
        assert_eq!(rows.unwrap(), expected, "{file}");
    }
    let error = TableFormat::new()
        .parse::<(String, Distribution)>("step,time\nSaw,2\nDrill,exponential(3)\n")
        .unwrap_err();
    assert_eq!(error.line(), Some(3));
    assert!(error.to_string().contains("a mean or a rate"), "{error}");
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn what_is_printed_reads_back_exactly(distribution in any_distribution()) {
        match distribution.to_string().parse::<Distribution>() {
            Ok(read) => prop_assert_eq!(read, distribution),
            Err(error) => prop_assert!(distribution.mean().is_none(), "{distribution}: {error}"),
        }
    }
}
