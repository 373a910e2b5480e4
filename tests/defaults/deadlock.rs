use modelly::prelude::*;

use crate::refusal;

#[model(agents(Patient))]
struct Hospital {
    wards: [Resource; 2],
    rooms: Pool<usize>,
}

/// It starts in one ward, and moves to the other.
#[agent(actions(Stay, Transfer, Occupy, Swap))]
struct Patient {
    ward: usize,
    patience: f64,
}

#[action(agent = Patient, keeps = |p| p.model().wards[p.ward], duration = 1.0, then = Transfer)]
struct Stay;

#[action(agent = Patient, uses = |p| p.model().wards[1 - p.ward], duration = 1.0, then = leave,
         patience = |p| p.patience, if_reneged = leave)]
struct Transfer;

#[action(agent = Patient, keeps = |p| p.model().rooms.matching(p.ward, |ward, room| room == ward),
         duration = 1.0, then = Swap)]
struct Occupy;

#[action(agent = Patient, uses = |p| p.model().rooms.matching(1 - p.ward, |ward, room| room == ward),
         duration = 1.0, then = leave)]
struct Swap;

fn hospital(beds: u32, patience: f64) -> Simulation<Hospital> {
    let hospital = Hospital {
        wards: [Resource::new(beds); 2],
        rooms: Pool::new(),
    };
    let mut sim = Simulation::new(hospital, 1);
    for ward in [0, 1] {
        sim.spawn(Patient { ward, patience }).start_action(Stay);
    }
    sim.schedule_fn(every(3.0), move |hospital| {
        hospital
            .spawn(Patient { ward: 0, patience })
            .start_action(Stay);
    });
    sim
}

#[test]
fn a_deadlock_is_an_error_that_names_who_holds_and_awaits_what() {
    let message = refusal(hospital(1, f64::INFINITY).run_until(1_000.0));
    let expected = "Patient 1 keeps `wards[0]` and has waited for `wards[1]` in `Transfer` since time 1, \
                    Patient 2 keeps `wards[1]` and has waited for `wards[0]` in `Transfer` since time 1;";
    assert!(message.contains(expected), "{message}");
}

#[test]
fn it_ends_a_run_that_would_otherwise_go_on_for_ever() {
    let mut sim = hospital(1, f64::INFINITY);
    sim.schedule_fn(every(1e-4), |_| {});
    assert!(refusal(sim.run()).contains("in deadlock"));
}

#[test]
fn a_model_can_ask_to_go_on() {
    let mut sim = hospital(1, f64::INFINITY);
    sim.allow_deadlock();
    sim.run_until(30.0).unwrap();
    assert_eq!(sim.count::<Patient>(), 12);
}

#[test]
fn a_wait_that_patience_or_another_bed_will_end_is_no_deadlock() {
    hospital(1, 50.0).run_until(10.0).unwrap();
    hospital(2, f64::INFINITY).run_until(10.0).unwrap();

    let mut sim = hospital(1, f64::INFINITY);
    sim.model().wards[1].follow_shifts(&mut sim, [(0.0, 1), (20.0, 2)], 24.0);
    sim.run_until(10.0).unwrap();

    let mut sim = hospital(2, f64::INFINITY);
    let wards = sim.model().wards;
    sim.schedule_fn(at(0.5), move |hospital| {
        for ward in wards {
            ward.set_capacity(hospital, 1);
        }
    });
    sim.run_until(10.0).unwrap();
}

#[test]
fn shifts_that_never_bring_another_bed_are_no_way_out() {
    let mut sim = hospital(1, f64::INFINITY);
    sim.model().wards[1].follow_shifts(&mut sim, [(0.0, 1), (20.0, 0)], 24.0);
    assert!(refusal(sim.run_until(10.0)).contains("in deadlock"));
}

#[test]
fn a_capacity_that_is_set_between_runs_is_taken_to_last() {
    let mut sim = hospital(2, f64::INFINITY);
    for ward in sim.model().wards {
        ward.set_capacity(&mut sim, 1);
    }
    assert!(refusal(sim.run_until(10.0)).contains("in deadlock"));
}

#[test]
fn free_units_that_do_not_match_are_no_way_out() {
    let mut sim = hospital(2, f64::INFINITY);
    let rooms = sim.model().rooms;
    for room in [0, 1, 7] {
        rooms.add(&mut sim, room);
    }
    for ward in [0, 1] {
        sim.spawn(Patient {
            ward,
            patience: 0.0,
        })
        .start_action(Occupy);
    }
    assert!(refusal(sim.run_until(10.0)).contains("Patient 3 keeps `rooms`"));
}
