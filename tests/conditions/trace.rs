//! What the trace and `is_attached` tell of an event's life.

use modelly::Trace;
use modelly::prelude::*;

#[model(events(Boil))]
struct Kettle {
    #[watch]
    on: bool,
}

conditional_event! {
    Boil for Kettle { when: |kettle| kettle.on(), after: 3.0, then: |kettle| kettle.on = false }
}

#[test]
fn arming_disarming_and_firing_are_logged() {
    let mut sim = Simulation::new(Kettle { on: false }, 1);
    sim.start_trace(Trace::all());
    for (time, on) in [(1.0, true), (2.0, false), (4.0, true)] {
        sim.schedule_fn(at(time), move |kettle| kettle.on = on);
    }
    sim.run().unwrap();
    let entries = sim.trace().unwrap().entries.iter();
    let lines: Vec<_> = entries
        .filter(|entry| entry.name == Some("Boil"))
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        lines,
        [
            "1 model: armed Boil",
            "2 model: disarmed Boil",
            "4 model: armed Boil",
            "7 model: fired Boil"
        ]
    );
}

#[test]
fn an_event_is_attached_until_it_has_fired() {
    let mut sim = Simulation::new(Kettle { on: true }, 1);
    sim.run_until(2.0).unwrap();
    assert!(sim.model_mut().is_attached(Boil));
    sim.run_until(3.0).unwrap();
    assert!(!sim.model_mut().is_attached(Boil));
}
