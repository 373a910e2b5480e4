//! An edition 2021 crate whose only dependency is modelly, under another name.

#![cfg(test)]

use simulator::prelude::*;

#[model(crate = ::simulator, agents(Patient))]
struct Clinic {
    #[watch]
    open: bool,
    ward: Ward,
}

#[derive(Part)]
#[part(crate = ::simulator)]
struct Ward {
    nurses: Resource,
}

#[agent(crate = ::simulator, actions(Treat), events(Attend, Worsen))]
struct Patient {
    #[count]
    severity: u8,
}

#[action(crate = ::simulator, agent = Patient, uses = ward.nurses, duration = 2.0,
         waits_for = |patient| patient.severity > 0, then = [(leave, 1.0), (idle, 0.0)])]
struct Treat;

conditional_event! {
    Attend for Patient {
        when: |patient| patient.model().open(),
        after: |patient| patient.severity,
        then: |patient| patient.start_action(Treat),
    }

    Worsen for Patient {
        rate: |patient| u8::from(!patient.model().open()),
        then: |patient| patient.severity += 1,
    }
}

#[test]
fn the_dependency_can_be_renamed() -> simulator::Result<()> {
    let ward = Ward {
        nurses: Resource::new(1),
    };
    let mut sim = Simulation::new(Clinic { open: true, ward }, 1);
    sim.spawn(Patient { severity: 1 });
    sim.spawn(Patient { severity: 1 });
    sim.run()?;
    assert_eq!((sim.now(), sim.count::<Patient>()), (5.0, 0));
    Ok(())
}
