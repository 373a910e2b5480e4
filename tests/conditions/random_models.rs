//! Random conditions under random changes: what is tracked must equal a fresh evaluation.
//!
//! A delay shows its state in `next_occurrence`, which is checked after every event. A rate shows it
//! only by firing, so time stands still for a few events, and then runs until all that can fire has.

use std::collections::BTreeMap;

use modelly::bounds::Host;
use modelly::prelude::*;
use modelly::rand::RngExt;

/// Within one unit of time, an event at this rate is as good as certain.
const FAST: f64 = 1_000.0;

#[model(agents(Piece, Pebble), events(Slow, Own))]
struct Board {
    #[watch]
    dial: usize,
    #[watch]
    flags: Vec<bool>,
    #[watch]
    test: Test,
    /// Every piece there has been, so that some are gone.
    known: Vec<Id<Piece>>,
    fired: Vec<(&'static str, Option<Id<Piece>>)>,
}

#[agent(actions(Wait), events(Slow, Own, Shared))]
#[derive(Clone)]
struct Piece {
    #[count]
    colour: usize,
    test: Test,
}

/// It has no events, so only being read makes its changes matter.
#[agent]
struct Pebble {
    shiny: bool,
}

#[action(duration = f64::INFINITY)]
struct Wait;

#[derive(Clone, Debug, PartialEq)]
enum Test {
    Dial(usize),
    Flag(usize),
    Exists(Id<Piece>),
    Colour(Id<Piece>, usize),
    Busy(Id<Piece>),
    EvenPieces,
    EvenOfColour(usize),
    EvenPebbles,
    EvenShiny,
    Not(Box<Test>),
    If(Box<[Test; 3]>),
}

impl Test {
    fn tracked<H: Host<Model = Board>>(&self, view: &View<H>) -> bool {
        let even = |count: usize| count.is_multiple_of(2);
        match self {
            Self::Dial(least) => view.model().dial() >= *least,
            Self::Flag(index) => view.model().flags()[*index],
            Self::Exists(id) => view.get(*id).is_some(),
            Self::Colour(id, colour) => view.get(*id).is_some_and(|it| it.colour == *colour),
            Self::Busy(id) => view.get(*id).is_some_and(|it| it.is_busy()),
            Self::EvenPieces => even(view.count::<Piece>()),
            Self::EvenOfColour(colour) => even(view.count_where::<Piece>(*colour)),
            Self::EvenPebbles => even(view.count::<Pebble>()),
            Self::EvenShiny => even(view.agents::<Pebble>().filter(|it| it.shiny).count()),
            Self::Not(test) => !test.tracked(view),
            Self::If(tests) => tests[1 + usize::from(tests[0].tracked(view))].tracked(view),
        }
    }

    /// Uses no count or copy that the runtime keeps.
    fn fresh(&self, sim: &Simulation<Board>) -> bool {
        let even = |count: usize| count.is_multiple_of(2);
        let (mut pieces, pebbles) = (sim.agents::<Piece>(), sim.agents::<Pebble>());
        match self {
            Self::Dial(least) => sim.model().dial >= *least,
            Self::Flag(index) => sim.model().flags[*index],
            Self::Exists(id) => pieces.any(|it| it.id() == *id),
            Self::Colour(id, colour) => pieces.any(|it| it.id() == *id && it.colour == *colour),
            Self::Busy(id) => pieces.any(|it| it.id() == *id && it.is_busy()),
            Self::EvenPieces => even(pieces.count()),
            Self::EvenOfColour(colour) => even(pieces.filter(|it| it.colour == *colour).count()),
            Self::EvenPebbles => even(pebbles.count()),
            Self::EvenShiny => even(pebbles.filter(|it| it.shiny).count()),
            Self::Not(test) => !test.fresh(sim),
            Self::If(tests) => tests[1 + usize::from(tests[0].fresh(sim))].fresh(sim),
        }
    }

    fn random(board: &mut Live<Board>) -> Self {
        let small = pick(board, 3);
        match (pick(board, 12), recent_piece(board)) {
            (0, _) => Self::Flag(small),
            (1, Some(id)) => Self::Exists(id),
            (2, Some(id)) => Self::Colour(id, small),
            (3, Some(id)) => Self::Busy(id),
            (4, _) => Self::EvenPieces,
            (5, _) => Self::EvenOfColour(small),
            (6, _) => Self::EvenPebbles,
            (7, _) => Self::EvenShiny,
            (8, _) => Self::Not(Box::new(Self::random(board))),
            (9 | 10, _) => Self::If(Box::new([(); 3].map(|()| Self::random(board)))),
            _ => Self::Dial(small),
        }
    }
}

/// What the events need of either host.
trait Tested: Host<Model = Board> {
    fn holds(view: &View<Self>) -> bool;
    fn name(host: &Live<Self>) -> Option<Id<Piece>>;
}

impl Tested for Board {
    fn holds(board: &View<Self>) -> bool {
        board.test().tracked(board)
    }

    fn name(_: &Live<Self>) -> Option<Id<Piece>> {
        None
    }
}

impl Tested for Piece {
    fn holds(piece: &View<Self>) -> bool {
        piece.test.tracked(piece)
    }

    fn name(piece: &Live<Self>) -> Option<Id<Piece>> {
        Some(piece.id())
    }
}

fn record<H: Tested>(host: &mut Live<H>, event: &'static str) {
    let name = H::name(host);
    host.model_mut().fired.push((event, name));
}

conditional_event! {
    Slow for Board | Piece {
        when: |host| Tested::holds(host),
        after: uniform(1e6, 2e6),
        then: |host| record(host, "slow"),
    }
    Own for Board | Piece {
        rate: |host| if Tested::holds(host) { FAST } else { 0.0 },
        then: |host| record(host, "own"),
    }
    Shared for Piece {
        when: |piece| Tested::holds(piece),
        rate: |piece| 0.7 * piece.colour as f64,
        shared_rate: |board| if Tested::holds(board) { FAST } else { 0.0 },
        then: |piece| record(piece, "shared"),
    }
}

fn pick(board: &mut Live<Board>, options: usize) -> usize {
    board.rng().random_range(..options)
}

fn recent_piece(board: &mut Live<Board>) -> Option<Id<Piece>> {
    let back = pick(board, 8);
    board.known.iter().rev().nth(back).copied()
}

fn change_something(board: &mut Live<Board>, in_event: bool) {
    let (small, test) = (pick(board, 3), Test::random(board));
    match pick(board, 14) {
        0 => board.dial = small,
        1 => board.flags[small] ^= true,
        2 => board.test = test,
        3 => {
            let id = board
                .spawn(Piece {
                    colour: small,
                    test,
                })
                .id();
            board.known.push(id);
        }
        4 => _ = board.spawn(Pebble { shiny: small == 0 }),
        5 => board.for_each::<Pebble>(|pebble| match pebble.rng().random_range(..3_u8) {
            0 => pebble.remove(),
            1 => pebble.shiny ^= true,
            _ => {}
        }),
        choice => {
            let Some(mut piece) = recent_piece(board).and_then(|id| board.get_mut(id)) else {
                return;
            };
            match choice {
                6 | 7 => piece.remove(),
                8 => piece.test = test,
                9 if piece.is_busy() => _ = piece.cancel_action(),
                9 => _ = piece.start_action(Wait),
                10 => {
                    let id = piece.spawn_clone().id();
                    board.known.push(id);
                }
                // A query in mid-event must not use up a change. Between runs it may redraw.
                11 if in_event => _ = piece.can_execute(Shared),
                _ => piece.colour = small,
            }
        }
    }
}

type Occurrences = BTreeMap<Option<Id<Piece>>, f64>;

/// Checks that just the true conditions are armed, and that those which stayed true kept their draw.
fn check_delays(sim: &mut Simulation<Board>, before: &Occurrences, seed: u64) -> Occurrences {
    let mut now = Occurrences::from([(None, sim.model_mut().next_occurrence(Slow))]);
    sim.for_each::<Piece>(|piece| _ = now.insert(Some(piece.id()), piece.next_occurrence(Slow)));
    now.retain(|host, time| {
        let test = host.map_or(&sim.model().test, |id| &sim.get(id).unwrap().data().test);
        assert_eq!(
            time.is_finite(),
            test.fresh(sim),
            "seed {seed}: {host:?}, {test:?}"
        );
        time.is_finite()
    });
    for (host, time) in &now {
        assert_eq!(
            before.get(host).unwrap_or(time),
            time,
            "seed {seed}: {host:?} drew again"
        );
    }
    assert_eq!(
        sim.upcoming().filter(|event| event.name == "Slow").count(),
        now.len()
    );
    now
}

/// Checks that just the events with a positive rate fire, attaches them again, and counts them.
fn check_rates(sim: &mut Simulation<Board>, seed: u64) -> usize {
    let board_holds = sim.model().test.fresh(sim);
    let mut expected = Vec::from_iter(board_holds.then_some(("own", None)));
    for piece in sim.agents::<Piece>().filter(|piece| piece.test.fresh(sim)) {
        expected.push(("own", Some(piece.id())));
        expected.extend((board_holds && piece.colour > 0).then_some(("shared", Some(piece.id()))));
    }
    sim.run_for(1.0).unwrap();
    let mut fired = std::mem::take(&mut sim.model_mut().fired);
    fired.sort();
    expected.sort();
    assert_eq!(fired, expected, "seed {seed}");

    sim.model_mut().attach(Own);
    sim.for_each::<Piece>(|piece| {
        piece.attach(Own);
        piece.attach(Shared);
    });
    sim.run_for(0.0).unwrap();
    fired.len()
}

#[test]
fn tracked_state_equals_a_fresh_evaluation_after_every_event() {
    let (mut armed, mut fired) = (0, 0);
    for seed in 0..300 {
        let board = Board {
            dial: 0,
            flags: vec![false; 3],
            test: Test::Dial(1),
            known: Vec::new(),
            fired: Vec::new(),
        };
        let mut sim = Simulation::new(board, seed);
        let mut occurrences = Occurrences::new();
        for _ in 0..150 {
            let changes = 1 + pick(&mut sim.model_mut(), 4);
            if sim.chance(0.25) {
                (0..changes).for_each(|_| change_something(&mut sim.model_mut(), false));
            } else {
                sim.schedule_fn(after(0.0), move |board| {
                    (0..changes).for_each(|_| change_something(board, true));
                });
                sim.run_for(0.0).unwrap();
            }
            occurrences = check_delays(&mut sim, &occurrences, seed);
            armed += occurrences.len();
            if sim.chance(0.4) {
                fired += check_rates(&mut sim, seed);
            }
        }
    }
    assert!(
        armed > 10_000 && fired > 10_000,
        "too little happened: {armed}, {fired}"
    );
}
