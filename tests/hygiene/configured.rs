//! `#[cfg]` reaches whatever is generated from a field or an event. `Absent` does not exist.

use modelly::prelude::*;

#[model(agents(Lamp))]
struct Street {
    #[cfg(false)]
    #[watch]
    fog: Absent,
    #[cfg(false)]
    poles: Absent,
    #[cfg(true)]
    #[watch]
    dark: bool,
}

#[cfg_attr(true, agent(events(Light)))]
#[cfg_attr(false, agent(events(Light, Flicker)))]
struct Lamp {
    #[cfg(false)]
    #[count]
    colour: Absent,
    #[cfg(false)]
    #[count]
    broken: bool,
    #[cfg(true)]
    #[count]
    lit: bool,
}

conditional_event! {
    #[cfg(false)]
    Flicker for Lamp {
        when: |lamp| lamp.broken,
        then: |lamp| lamp.colour = Absent,
    }

    #[cfg(true)]
    Light for Lamp {
        when: |lamp| lamp.model().dark(),
        then: |lamp| lamp.lit = true,
    }
}

#[test]
fn fields_and_events_can_be_configured_out() -> modelly::Result<()> {
    let mut sim = Simulation::new(Street { dark: false }, 1);
    sim.spawn(Lamp { lit: false });
    sim.run_until(1.0)?;
    assert_eq!(sim.count_where::<Lamp>(true), 0);
    sim.model_mut().dark = true;
    sim.run_until(2.0)?;
    assert_eq!(sim.count_where::<Lamp>(true), 1);
    Ok(())
}
