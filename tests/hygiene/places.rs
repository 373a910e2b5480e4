//! Declarations may be anywhere, with any visibility.

use modelly::prelude::*;

#[model(agents(animals::Sheep, animals::wild::Wolf, Stone))]
struct Farm {
    #[watch]
    season: Season,
    naps: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Season {
    Winter,
}

#[agent]
struct Stone;

#[allow(
    unreachable_pub,
    clippy::redundant_pub_crate,
    reason = "the mix is the point"
)]
mod animals {
    use modelly::prelude::*;

    #[agent(actions(Graze, super::shared::Nap), events(Tire), starts = Graze)]
    pub struct Sheep;

    #[action(duration = 10.0)]
    struct Graze;

    conditional_event! {
        Tire for Sheep {
            when: |sheep| sheep.model().season() == super::Season::Winter,
            after: 1.0,
            then: |sheep| sheep.interrupt_for(super::shared::Nap),
        }
    }

    pub(super) mod wild {
        use crate::places::shared;

        #[modelly::agent(actions(shared::Nap), starts = shared::Nap)]
        pub(crate) struct Wolf;
    }
}

mod shared {
    use modelly::Agent;
    use modelly::prelude::*;

    use super::Farm;
    use super::animals::{Sheep, wild::Wolf};

    #[action(agent = Sheep | Wolf, duration = |animal| animal.now() + 1.0)]
    pub(super) struct Nap;

    impl<A: Agent<Model = Farm>> Action<A> for Nap {
        fn on_complete(&mut self, animal: &mut Live<A>) {
            animal.model_mut().naps += 1;
        }
    }
}

#[test]
fn a_private_model_may_be_spread_over_modules() -> modelly::Result<()> {
    let mut sim = Simulation::new(
        Farm {
            season: Season::Winter,
            naps: 0,
        },
        1,
    );
    sim.spawn(animals::Sheep);
    sim.spawn(animals::wild::Wolf);
    sim.spawn(Stone);
    sim.run()?;
    assert_eq!((sim.now(), sim.model().naps), (3.0, 2));
    Ok(())
}

#[test]
fn a_model_may_be_declared_inside_a_function() -> modelly::Result<()> {
    #[model(agents(Kettle))]
    struct Kitchen {
        #[watch]
        power: bool,
    }

    #[agent(actions(Boil), events(SwitchOn))]
    struct Kettle;

    #[action(duration = 3.0)]
    struct Boil;

    conditional_event! {
        SwitchOn for Kettle {
            when: |kettle| kettle.model().power(),
            then: |kettle| kettle.start_action(Boil),
        }
    }

    let mut sim = Simulation::new(Kitchen { power: true }, 1);
    sim.spawn(Kettle);
    sim.run()?;
    assert_eq!(sim.now(), 3.0);
    Ok(())
}

macro_rules! step {
    ($name:ident, $agent:ty, $resource:ident, $duration:expr, $then:expr) => {
        #[action(agent = $agent, uses = $resource, duration = $duration, then = $then)]
        struct $name;
    };
}

macro_rules! customer {
    ($name:ident, [$($action:path),*], $first:expr, $field:ident: $type:ty, $when:expr) => {
        #[agent(actions($($action),*), events(Notice), starts = $first)]
        struct $name {
            #[count]
            $field: $type,
        }

        conditional_event! {
            Notice for $name { when: $when, then: |customer| customer.$field += 1 }
        }
    };
}

#[test]
fn declarations_may_come_from_a_macro() -> modelly::Result<()> {
    #[model(agents(Shopper))]
    struct Shop {
        tills: Resource,
    }

    customer!(Shopper, [Pay, Pack], Pay, items: u8, |shopper| shopper.is_doing::<Pay>());
    step!(Pay, Shopper, tills, |shopper| shopper.items, Pack);
    step!(Pack, Shopper, tills, |shopper| shopper.items * 2, leave);

    let mut sim = Simulation::new(
        Shop {
            tills: Resource::new(1),
        },
        1,
    );
    sim.spawn(Shopper { items: 2 });
    sim.run()?;
    assert_eq!((sim.now(), sim.count::<Shopper>()), (8.0, 0));
    Ok(())
}
