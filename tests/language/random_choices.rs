//! The obvious spellings of a random number and a random choice, with nothing but the prelude.

use modelly::prelude::*;

#[model(agents(Person))]
struct Town {
    streets: Grid<Person>,
}

#[agent]
struct Person {
    wealth: u32,
}

const DRAWS: u32 = 6_000;

/// How often each of 0 to 3 comes up. The first of four people in a row draws, and their wealth is 0 to 3.
#[track_caller]
fn assert_shares(expected: [f64; 4], draw: impl Fn(&mut Live<Person>) -> Option<u32>) {
    let mut sim = Simulation::new(
        Town {
            streets: Grid::bounded(4, 1),
        },
        1,
    );
    let ids = [0_u8, 1, 2, 3].map(|x| {
        let mut person = sim.spawn(Person { wealth: x.into() });
        person.model().streets.place(&mut person, [x.into(), 0]);
        person.id()
    });
    let (mut first, mut counts) = (sim.get_mut(ids[0]).unwrap(), [0_u32; 4]);
    for _ in 0..DRAWS {
        counts[draw(&mut first).unwrap() as usize] += 1;
    }
    for (count, weight) in counts.into_iter().zip(expected) {
        let share = weight / expected.iter().sum::<f64>();
        let error = (share * (1.0 - share) / f64::from(DRAWS)).sqrt();
        let found = f64::from(count) / f64::from(DRAWS);
        assert!((found - share).abs() <= 4.0 * error, "{counts:?}");
    }
}

const OTHERS: [f64; 4] = [0.0, 1.0, 1.0, 1.0];

#[test]
fn a_number_in_a_range() {
    assert_shares(OTHERS, |me| Some(me.random_range(1..=3)));
    assert_shares(OTHERS, |me| Some(me.random_range(me.wealth + 1..4)));
    assert_shares(OTHERS, |me| Some(me.rng().random_range(1..=3)));
    assert_shares(OTHERS, |me| Some([1, 2, 3][me.random_range(0..3)]));
    assert_shares([3.0, 1.0, 0.0, 0.0], |me| {
        Some((me.random_range(-1.0..1.0) > 0.5).into())
    });
}

#[test]
fn an_empty_range_is_an_error() {
    let mut sim = Simulation::new(
        Town {
            streets: Grid::bounded(1, 1),
        },
        1,
    );
    assert_eq!(sim.random_range(0..sim.count::<Person>()), 0);
    let error = sim.run().unwrap_err().to_string();
    assert!(error.contains("`size` of `random_range` is 0"), "{error}");
}

#[test]
fn one_of_what_a_query_found() {
    assert_shares(OTHERS, |me| {
        let other = me
            .random_one()
            .of(me.agents::<Person>().filter(|other| other.id() != me.id()));
        Some(other?.wealth)
    });
    assert_shares([0.0, 1.0, 1.0, 0.0], |me| {
        Some(
            me.random_one()
                .of(me.model().streets.neighbours(me, Moore(2)))?
                .wealth,
        )
    });
    let others = |me: &Live<Person>| {
        me.agents::<Person>()
            .filter(|other| other.wealth > 0)
            .select()
    };
    assert_shares(OTHERS, |me| Some(others(me).random(me)?.wealth));
    assert_shares(OTHERS, |me| {
        let id = me.random_one().of(others(me))?;
        Some(me.get(id)?.wealth)
    });
    assert_shares(OTHERS, |me| {
        let ids: Vec<_> = others(me).ids().collect();
        let id = *ids.choose(me.rng())?;
        Some(me.get(id)?.wealth)
    });
}

#[test]
fn one_by_weight() {
    assert_shares([0.0, 1.0, 2.0, 3.0], |me| {
        assert!(
            me.random_one()
                .by_weight(me.agents::<Person>(), |_| 0)
                .is_none()
        );
        Some(
            me.random_one()
                .by_weight(me.agents::<Person>(), |other| other.wealth)?
                .wealth,
        )
    });
}

#[test]
#[should_panic = "`weight` of `by_weight` is -1, but must be finite and not negative"]
fn a_negative_weight_is_refused() {
    assert_shares(OTHERS, |me| me.random_one().by_weight([1, 2], |_| -1.0));
}
