//! A public, documented model with every option, for the lints to look at.

use modelly::prelude::*;

/// A model.
#[model(agents(Ship, Pilot), events(Tide))]
pub struct Harbour {
    /// Watched, and read by value.
    #[watch]
    pub high_tide: bool,
    #[watch]
    notices: Vec<String>,
    /// Nested parts.
    pub quay: Quay,
    fuel: Container,
    cargo: Store<u32>,
}

/// A part.
#[derive(Part)]
pub struct Quay {
    berths: Resource,
    cranes: Resource,
}

/// An agent.
#[agent(actions(Dock, Unload, Depart), events(Rust, Scrap), starts = Dock)]
pub struct Ship {
    #[count]
    rusty: bool,
    pilot: Id<Pilot>,
}

/// An agent with no options.
#[agent]
pub struct Pilot;

/// An action that waits.
#[action(agent = Ship, duration = 1, keeps = quay.berths, with = |ship| ship.pilot,
         waits_for = |ship| ship.model().high_tide(), patience = 50.0,
         then = Unload, if_reneged = leave, if_balked = leave)]
pub struct Dock;

/// An action with every plain option.
#[action(agent = Ship, name = "unloading", duration = uniform(1.0, 2.0), priority = 2,
         interruptible = false, requires = |ship| !ship.rusty, completes_if = |ship| !ship.rusty,
         uses = quay.cranes.units(2), preempts = true, puts = cargo.item(7),
         then = [(Depart, 3), (Depart, 0.5)], if_failed = idle, if_interrupted = resume)]
pub struct Unload;

/// An action that ends a pathway.
#[action(agent = Ship, duration = 1.0, takes = fuel.amount(5.0), releases = quay.berths, then = leave)]
pub struct Depart;

conditional_event! {
    /// An event of the model.
    pub Tide for Harbour {
        after: 6.0,
        repeat: true,
        priority: Priority::High,
        then: |harbour| harbour.high_tide = !harbour.high_tide,
    }

    /// An event with a rate.
    pub Rust for Ship {
        when: |ship| !ship.rusty,
        rate: 0.1,
        shared_rate: |harbour| u8::from(!harbour.notices().is_empty()),
        then: |ship| ship.rusty = true,
    }

    /// An event without a delay.
    pub Scrap for Ship {
        when: |ship| ship.count_where::<Ship>(true) > 0,
        repeat: on_rise,
        then: |ship| ship.remove(),
    }
}

#[test]
fn a_model_with_every_option_runs() -> modelly::Result<()> {
    let harbour = Harbour {
        high_tide: false,
        notices: Vec::new(),
        quay: Quay {
            berths: Resource::new(1),
            cranes: Resource::new(2),
        },
        fuel: Container::new(20.0).holding(20.0),
        cargo: Store::new(3),
    };
    let mut sim = Simulation::new(harbour, 1);
    let pilot = sim.spawn(Pilot).id();
    sim.spawn(Ship {
        rusty: false,
        pilot,
    });
    sim.run_until(11.0)?;
    assert_eq!(sim.count::<Ship>(), 0);
    assert_eq!(sim.model().cargo.count(&sim), 1);
    assert_eq!(sim.model().fuel.level(&sim), 15.0);
    Ok(())
}
