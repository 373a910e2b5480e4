//! Work that must not grow with the product of servers and waiters. It is counted, never timed.

use std::cell::Cell;

use modelly::prelude::*;

const SERVERS: u32 = 1_000;
const WAITING: u32 = 100_000;

thread_local! {
    static FILTER_CALLS: Cell<u32> = const { Cell::new(0) };
}

#[model(agents(Caller, Operator))]
struct Centre {
    operators: Team<Operator>,
    line: Resource,
}

#[agent]
struct Operator {
    language: u32,
}

#[agent(actions(Call, Hold))]
struct Caller;

/// The language, and a number that only makes keys differ.
type Key = (u32, u32);

#[action(agent = Caller, duration = uniform(1.0, 2.0), preempts = self.1, then = leave,
         uses = operators.matching(self.0, |key, operator| {
             FILTER_CALLS.set(FILTER_CALLS.get() + 1);
             operator.language == key.0
         }))]
struct Call(Key, bool);

#[action(agent = Caller, uses = line, duration = 1.0, then = leave)]
struct Hold;

fn centre() -> Simulation<Centre> {
    Simulation::new(
        Centre {
            operators: Team::new(),
            line: Resource::new(1),
        },
        1,
    )
}

/// The filter calls for each of the first ten thousand or so grants from a full queue.
fn calls_per_grant(key: fn(u32) -> Key, preempts: bool) -> f64 {
    let mut sim = centre();
    let operators = sim.model().operators;
    for number in 0..SERVERS {
        operators.enlist(&mut sim.spawn(Operator {
            language: number % 10,
        }));
    }
    for number in 0..SERVERS + WAITING {
        sim.spawn(Caller)
            .start_action(Call(key(number), preempts && number == SERVERS));
    }
    sim.warm_up(0.0).unwrap();
    assert_eq!(operators.queue_length(&sim), WAITING as usize);
    let on_arrival = FILTER_CALLS.replace(0);
    assert!(
        on_arrival <= SERVERS + WAITING,
        "{on_arrival} calls on arrival"
    );
    sim.run_until(15.0).unwrap();
    assert_eq!(operators.free_units(&sim), 0);
    f64::from(FILTER_CALLS.get()) / operators.usage(&sim).waits.weight()
}

#[test]
fn with_equal_keys_a_grant_tests_each_key_at_most_once() {
    let calls = calls_per_grant(|number| (number % 10, 0), false);
    assert!((1.0..=10.0).contains(&calls), "{calls}");
}

#[test]
fn with_distinct_keys_a_grant_tests_only_those_ahead_of_its_first_match() {
    // The ten languages drift apart by some tens of callers each.
    let calls = calls_per_grant(|number| (number % 10, number), false);
    assert!((1.0..200.0).contains(&calls), "{calls}");
}

#[test]
fn a_preemptor_does_not_test_those_whom_it_cannot_preempt() {
    let calls = calls_per_grant(|number| (number % 10, 0), true);
    assert!((1.0..=10.0).contains(&calls), "{calls}");
}

#[test]
fn a_queue_of_a_million_can_be_left_from_its_middle() {
    let mut sim = centre();
    let mut arrive = |_| {
        let mut caller = sim.spawn(Caller);
        caller.start_action(Hold);
        caller.id()
    };
    let callers: Vec<_> = (0..1_000_000).map(&mut arrive).collect();
    sim.run_until(0.5).unwrap();
    // A search for each would take hours.
    for &id in callers[2..999_999].iter().rev() {
        sim.get_mut(id).unwrap().remove();
    }
    assert_eq!(sim.model().line.queue_length(&sim), 2);
    sim.run().unwrap();
    assert_eq!(sim.now(), 3.0);
}

#[test]
fn a_member_that_does_not_match_is_tested_once_for_a_whole_line() {
    let mut sim = centre();
    let operators = sim.model().operators;
    for _ in 0..10 {
        sim.spawn(Caller).start_action(Call((1, 0), false));
    }
    sim.run().unwrap();
    FILTER_CALLS.set(0);
    for _ in 0..20 {
        operators.enlist(&mut sim.spawn(Operator { language: 0 }));
        sim.run().unwrap();
    }
    assert_eq!(FILTER_CALLS.get(), 20);
}

#[test]
fn memory_stays_flat_while_waiters_come_and_go_behind_a_head_that_stays() {
    let mut sim = centre();
    sim.model().line.set_capacity(&mut sim, 0);
    sim.spawn(Caller).start_action(Hold);
    let mut churn = |rounds| {
        for _ in 0..rounds {
            let callers = [(); 100].map(|()| sim.spawn(Caller).id());
            for id in callers {
                sim.get_mut(id).unwrap().start_action(Hold);
            }
            sim.run_for(1.0).unwrap();
            for id in callers {
                sim.get_mut(id).unwrap().remove();
            }
        }
    };
    churn(20);
    let growth = allocation_counter::measure(|| churn(200)).bytes_current;
    // Any leak would take several bytes for each of the waiters.
    assert!(growth < 20_000, "memory grew by {growth} bytes");
}

#[test]
fn an_endless_chain_of_successors_is_an_error_within_the_stack_of_a_test_thread() {
    #[model(agents(Bee))]
    struct Hive {
        door: Resource,
    }

    #[agent(actions(Pass), starts = Pass)]
    struct Bee;

    #[action(agent = Bee, uses = door, duration = 0.0, then = Pass)]
    struct Pass;

    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(|| {
        let mut sim = Simulation::new(
            Hive {
                door: Resource::new(1),
            },
            1,
        );
        sim.spawn(Bee);
        sim.run().unwrap_err()
    });
    let error = thread.unwrap().join().unwrap();
    assert!(matches!(
        error.kind(),
        modelly::ErrorKind::EndlessInstant { .. }
    ));
    assert_eq!(error.action(), Some("Pass"));
}

/// Time that was cubic in the partners would not end.
#[test]
fn a_meeting_of_thousands_begins() {
    #[model(agents(Member))]
    struct Assembly;

    #[agent(actions(Convene))]
    struct Member;

    #[action(agent = Member, with = self.0.clone(), duration = 1.0)]
    struct Convene(Vec<Id<Member>>);

    let mut sim = Simulation::new(Assembly, 1);
    let members: Vec<_> = (0..5_000).map(|_| sim.spawn(Member).id()).collect();
    for _ in 0..2 {
        sim.spawn(Member).start_action(Convene(members.clone()));
    }
    sim.run().unwrap();
    assert_eq!(sim.now(), 2.0);
}
