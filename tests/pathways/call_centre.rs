#[path = "../../examples/call_centre.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use example::{Break, Call, Caller, Centre, Operator, calls, centre};
use modelly::Summary;
use modelly::prelude::*;

fn callers(sim: &Simulation<Centre>, state: ActionState) -> Vec<Id<Caller>> {
    let is_so = |action: ActionRef<Caller>| action.is::<Call>() && action.state() == state;
    let callers = sim.agents::<Caller>();
    let found = callers.filter(|caller| caller.current_action().is_some_and(is_so));
    found.map(|caller| caller.id()).collect()
}

#[test]
fn calls_go_to_operators_who_speak_the_language_as_soon_as_one_is_free() {
    let mut sim = centre(&calls().unwrap(), example::QUEUE, 1);
    let team = sim.model().operators;
    let mut rested = BTreeSet::new();
    while sim.step().unwrap() {
        let mut talking = BTreeSet::new();
        for id in callers(&sim, ActionState::Active) {
            let caller = sim.get_mut(id).unwrap();
            let operator = caller.get(team.granted(&caller).next().unwrap()).unwrap();
            assert!(operator.speaks.contains(&caller.language));
            assert_eq!(operator.current_action().unwrap().name(), "Call");
            assert!(talking.insert(operator.id().number()));
        }
        for id in callers(&sim, ActionState::Waiting) {
            let language = sim.get(id).unwrap().language;
            let mut idle = sim
                .agents::<Operator>()
                .filter(|operator| !operator.is_busy());
            assert!(idle.all(|operator| !operator.speaks.contains(&language)));
        }
        for operator in sim.agents::<Operator>() {
            let number = operator.id().number();
            match operator.current_action() {
                Some(action) if action.is::<Break>() => _ = rested.insert(number),
                action => assert_eq!(action.is_some(), talking.contains(&number)),
            }
        }
    }
    assert_eq!(rested.len(), sim.count::<Operator>());
    assert_eq!(sim.count::<Caller>(), 0);
}

#[test]
fn the_table_agrees_with_watching_every_call() {
    let log = calls().unwrap();
    let mut sim = centre(&log, example::QUEUE, 1);
    let (mut waiting, mut answered) = (BTreeMap::new(), BTreeSet::new());
    let mut on_target = BTreeMap::new();
    while sim.step().unwrap() {
        let now = sim.now();
        let dialled = |id: Id<Caller>| waiting.get(&id.number()).copied().unwrap_or(now);
        for id in callers(&sim, ActionState::Active) {
            if answered.insert(id.number()) && now - dialled(id) <= 20.0 {
                let half_hour = Duration::from_secs_f64(dialled(id)).as_secs() / 1_800;
                *on_target
                    .entry((sim.get(id).unwrap().language, half_hour))
                    .or_insert(0.0) += 1.0;
            }
        }
        let queue = callers(&sim, ActionState::Waiting).into_iter();
        waiting = queue.map(|id| (id.number(), dialled(id))).collect();
    }

    let tallies = &sim.model().on_target;
    for (&language, tally) in tallies {
        for (start, calls) in tally.periods(&sim) {
            let half_hour = Duration::from_secs_f64(start).as_secs() / 1_800;
            assert_eq!(
                calls.total(),
                on_target.remove(&(language, half_hour)).unwrap_or(0.0)
            );
        }
    }
    assert_eq!(on_target, BTreeMap::new());

    let usage = sim.model().operators.usage(&sim);
    let attempts: Summary = tallies.values().map(|tally| tally.summary(&sim)).sum();
    let unanswered = (usage.reneged + usage.balked) as f64;
    assert_eq!(attempts.weight(), answered.len() as f64 + unanswered);
    assert!(answered.len() < log.rows().len(), "some give up");
    assert!(
        attempts.weight() > log.rows().len() as f64,
        "some try again"
    );
}
