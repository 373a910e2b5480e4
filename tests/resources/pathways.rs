//! Successors, first steps, arrival sources and the diagram.

use modelly::prelude::*;
use modelly::{ErrorKind, state_diagram};

#[model(agents(Caller, Visitor))]
struct Exchange {
    lines: Vec<Resource>,
    log: Vec<(f64, &'static str)>,
}

#[agent(actions(Call, Note, Redial), starts = Call)]
struct Caller {
    line: usize,
    tries: u32,
}

#[action(agent = Caller, uses = |c| c.model().lines[c.line], duration = 5.0, patience = 2.0,
         completes_if = |c| c.tries < 9, then = Note("served"), if_balked = Note("engaged"),
         if_reneged = |c| if c.tries == 0 { Redial } else { Note("gave up") },
         if_interrupted = Note("cut off"), if_failed = Note("failed"))]
struct Call;

#[action(agent = Caller, duration = 1.0, then = Call)]
struct Redial;

impl Action<Caller> for Redial {
    fn on_start(&mut self, caller: &mut Live<Caller>) {
        caller.tries += 1;
    }
}

#[action(agent = Caller | Visitor, duration = 0.0, then = leave)]
struct Note(&'static str);

impl<A: modelly::Agent<Model = Exchange>> Action<A> for Note {
    fn on_start(&mut self, agent: &mut Live<A>) {
        let now = agent.now();
        agent.model_mut().log.push((now, self.0));
    }
}

#[agent(actions(Browse, Note, Aside), starts = Browse)]
struct Visitor {
    keenness: f64,
}

#[action(agent = Visitor, duration = 4.0, then = |v| [(Note("bought"), v.keenness), (leave, 3.0)])]
struct Browse;

#[action(agent = Visitor, duration = 1.0, then = resume)]
struct Aside;

fn exchange() -> Simulation<Exchange> {
    let lines = vec![Resource::new(1).queue_limit(1), Resource::new(1)];
    Simulation::new(
        Exchange {
            lines,
            log: Vec::new(),
        },
        1,
    )
}

fn log(mut sim: Simulation<Exchange>) -> Vec<(f64, &'static str)> {
    sim.run().unwrap();
    assert_eq!(sim.count::<Caller>() + sim.count::<Visitor>(), 0);
    sim.model().log.clone()
}

#[test]
fn completion_balking_and_reneging_each_have_their_successor() {
    let mut sim = exchange();
    for (line, tries) in [(0, 0), (0, 0), (0, 0), (1, 0), (1, 1)] {
        sim.spawn(Caller { line, tries });
    }
    let expected = [
        (0.0, "engaged"),
        (2.0, "gave up"),
        (5.0, "served"),
        (5.0, "served"),
        (10.0, "served"),
    ];
    assert_eq!(log(sim), expected);
}

#[test]
fn interruption_and_failure_each_have_their_successor() {
    let mut sim = exchange();
    sim.spawn(Caller { line: 0, tries: 0 }).cancel_action();
    sim.spawn(Caller { line: 0, tries: 9 });
    assert_eq!(log(sim), [(0.0, "cut off"), (5.0, "failed")]);
}

#[test]
fn an_action_that_takes_anothers_place_replaces_its_successor_too() {
    let mut sim = exchange();
    sim.spawn(Caller { line: 0, tries: 0 })
        .interrupt_for(Redial);
    assert_eq!(log(sim), [(6.0, "served")]);
}

#[test]
fn a_successor_can_resume_what_was_interrupted() {
    let mut sim = exchange();
    let visitor = sim.spawn(Visitor { keenness: 0.0 }).id();
    sim.run_until(1.0).unwrap();
    sim.get_mut(visitor).unwrap().interrupt_for(Aside);
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.count::<Visitor>()), (5.0, 0));
}

#[test]
fn weighted_successors_get_their_shares() {
    let mut sim = exchange();
    sim.arrivals(every(1.0).count(10_000), |_| Visitor { keenness: 1.0 });
    let error = (10_000.0 * 0.25 * 0.75_f64).sqrt();
    assert!((log(sim).len() as f64 - 2_500.0).abs() < 4.0 * error);
}

#[test]
fn a_bad_weight_is_an_error() {
    let mut sim = exchange();
    sim.spawn(Visitor { keenness: -1.0 });
    assert!(matches!(
        sim.run().unwrap_err().kind(),
        ErrorKind::BadParameter(_)
    ));
}

fn arrival_times(when: modelly::Every, end: f64) -> Vec<f64> {
    let mut sim = exchange();
    sim.arrivals(when, |exchange| {
        let now = exchange.now();
        exchange.log.push((now, "arrived"));
        Visitor { keenness: 0.0 }
    });
    sim.run_until(end).unwrap();
    sim.model().log.iter().map(|&(time, _)| time).collect()
}

#[test]
fn arrivals_come_at_fixed_gaps_or_listed_times() {
    assert_eq!(arrival_times(every(2.0), 7.0), [2.0, 4.0, 6.0]);
    assert_eq!(
        arrival_times(at_times([0.0, 1.5, 1.5, 8.0]), 7.0),
        [0.0, 1.5, 1.5]
    );
}

#[test]
fn listed_times_out_of_order_are_an_error() {
    let mut sim = exchange();
    sim.arrivals(at_times([2.0, 1.0]), |_| Visitor { keenness: 0.0 });
    assert!(matches!(
        sim.run().unwrap_err().kind(),
        ErrorKind::BadParameter(_)
    ));
}

#[test]
fn poisson_arrivals_follow_their_table() {
    let rates = [0.5, 0.0, 4.0];
    let times = arrival_times(
        poisson(RateTable::stepped(1.0, rates).repeating(3.0)),
        15_000.0,
    );
    for (hour, rate) in (0..).zip(rates) {
        let count = times
            .iter()
            .filter(|&time| (time % 3.0).floor() == f64::from(hour))
            .count();
        let expected = rate * 5_000.0;
        assert!(
            (count as f64 - expected).abs() <= 4.0 * expected.sqrt(),
            "{count} in hour {hour}"
        );
    }
}

#[test]
fn the_diagram_shows_every_declared_transition() {
    let expected = r#"stateDiagram-v2
    state "Call" as a0
    state "Note" as a1
    state "Redial" as a2
    [*] --> a0
    a0 --> a1
    a0 --> a2: reneged
    a0 --> a1: reneged
    a0 --> a1: balked
    a0 --> a1: failed
    a0 --> a1: interrupted
    a1 --> [*]
    a2 --> a0
"#;
    assert_eq!(state_diagram::<Caller>(), expected);
    let weighted = state_diagram::<Visitor>();
    assert!(
        weighted.contains("a0 --> [*]: 3.0\n") && weighted.contains("a2 --> resume\n"),
        "{weighted}"
    );
}

#[model(agents(Courier))]
struct Round {
    delivered: Vec<f64>,
}

#[agent(actions(Ride, Deliver))]
struct Courier;

/// Holds its `on_complete`.
#[action(agent = Courier, duration = 1.0, then = Deliver(1.0))]
struct Ride(fn(&mut Live<Courier>));

#[action(duration = self.0)]
struct Deliver(f64);

impl Action<Courier> for Ride {
    fn on_complete(&mut self, courier: &mut Live<Courier>) {
        self.0(courier);
    }
}

impl Action<Courier> for Deliver {
    fn on_complete(&mut self, courier: &mut Live<Courier>) {
        let now = courier.now();
        courier.model_mut().delivered.push(now);
    }
}

#[test]
fn a_hook_that_starts_an_action_or_removes_the_agent_skips_the_successor() {
    let deliveries = |ride: Ride| {
        let mut sim = Simulation::new(
            Round {
                delivered: Vec::new(),
            },
            1,
        );
        sim.spawn(Courier).start_action(ride);
        sim.run().unwrap();
        sim.model().delivered.clone()
    };
    assert_eq!(deliveries(Ride(|_| {})), [2.0]);
    assert_eq!(
        deliveries(Ride(|courier| _ = courier.start_action(Deliver(5.0)))),
        [6.0]
    );
    assert!(deliveries(Ride(|courier| courier.remove())).is_empty());
}
