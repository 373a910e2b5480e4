//! Changing two agents in one closure.

use modelly::prelude::*;

#[model(agents(Trader, Bank), events(AllRich))]
struct Market {
    square: Grid<Trader>,
    heard: Vec<&'static str>,
}

#[agent(events(Windfall))]
struct Trader {
    cash: u32,
    #[count]
    is_rich: bool,
}

#[agent]
struct Bank {
    reserves: u32,
}

conditional_event! {
    Windfall for Trader {
        when: |trader| trader.cash >= 10,
        after: 0.0,
        then: |trader| trader.model_mut().heard.push("windfall"),
    }
}

conditional_event! {
    AllRich for Market {
        when: |market| market.count_where::<Trader>(true) == 3,
        after: 1.0,
        then: |market| market.heard.push("all rich"),
    }
}

/// Three traders in a row, of whom the middle one is rich.
fn market() -> (Simulation<Market>, [Id<Trader>; 3]) {
    let (square, heard) = (Grid::bounded(3, 1).one_per_cell(), Vec::new());
    let mut sim = Simulation::new(Market { square, heard }, 1);
    let square = sim.model().square;
    let ids = [0, 1, 2].map(|x| {
        let mut trader = sim.spawn(Trader {
            cash: 5,
            is_rich: x == 1,
        });
        square.place(&mut trader, [x, 0]);
        trader.id()
    });
    sim.run().unwrap();
    (sim, ids)
}

#[test]
fn counts_and_conditions_follow_both_agents() {
    let (mut sim, [left, middle, right]) = market();
    let rich = |sim: &Simulation<Market>| {
        let beside = sim
            .model()
            .square
            .count_where(&sim.get(middle).unwrap(), Moore(1), true);
        (
            sim.count_where::<Trader>(true),
            sim.count_where::<Trader>(false),
            beside,
        )
    };
    assert_eq!(rich(&sim), (1, 2, 0));
    sim.with_both(middle, left, |a, b| {
        std::mem::swap(&mut a.is_rich, &mut b.is_rich);
    });
    assert_eq!(rich(&sim), (1, 2, 1));
    sim.with_both(right, middle, |a, b| {
        for trader in [a, b] {
            (trader.cash, trader.is_rich) = (10, true);
        }
    });
    assert_eq!(rich(&sim), (3, 0, 2));
    sim.run().unwrap();
    assert_eq!(sim.model().heard, ["windfall", "windfall", "all rich"]);
}

#[test]
fn a_hook_trades_with_an_agent_of_another_type() {
    let (mut sim, [first, ..]) = market();
    let bank = sim.spawn(Bank { reserves: 7 }).id();
    sim.get_mut(first)
        .unwrap()
        .schedule_fn(at(1.0), move |trader| {
            let lent = trader.with_both(trader.id(), bank, |trader, bank| {
                trader.cash += bank.reserves;
                std::mem::take(&mut bank.reserves)
            });
            assert_eq!((lent, trader.cash), (Some(7), 12));
        });
    sim.run().unwrap();
    assert_eq!(sim.get(bank).unwrap().reserves, 0);
    assert_eq!(sim.model().heard, ["windfall"]);
}

#[test]
fn the_same_agent_twice_or_a_removed_one_gives_none() {
    let (mut sim, [one, gone, _]) = market();
    sim.get_mut(gone).unwrap().remove();
    // The new agent takes the place of the removed one.
    sim.spawn(Trader {
        cash: 0,
        is_rich: false,
    });
    for (a, b) in [(one, one), (one, gone), (gone, one)] {
        assert_eq!(sim.with_both(a, b, |_, _| ()), None);
    }
}
