//! Agents, actions and models are ordinary types, with any fields.

use std::cell::RefCell;
use std::rc::Rc;

use modelly::prelude::*;

/// Neither `Clone` nor `Send`.
struct Log(Rc<RefCell<Vec<&'static str>>>);

#[model(agents(Robot, Door))]
struct Factory(Log, Resource);

#[agent(actions(Move, Note), starts = Note(Box::new(|| "ready")))]
struct Robot(Log, #[count] Option<Id<Self>>);

#[agent(actions(Move), events(Shut))]
enum Door {
    Open { for_minutes: f64 },
    Closed,
}

#[action(duration = match self { Self::Stay => 0.0, Self::By(metres) => *metres })]
enum Move {
    Stay,
    By(f64),
}

#[action(agent = Robot, duration = 1.0, uses = |robot| robot.model().1, then = Move::By(2.0))]
struct Note(Box<dyn Fn() -> &'static str>);

impl Action<Robot> for Note {
    fn on_complete(&mut self, robot: &mut Live<Robot>) {
        robot.0.0.borrow_mut().push(self.0());
    }
}

conditional_event! {
    Shut for Door {
        when: |door| matches!(**door, Door::Open { .. }),
        after: |door| match **door {
            Door::Open { for_minutes } => for_minutes,
            Door::Closed => 0.0,
        },
        then: |door| {
            **door = Door::Closed;
            door.start_action(Move::Stay);
        },
    }
}

#[test]
fn tuple_structs_and_enums_may_hold_anything() -> modelly::Result<()> {
    let lines = Rc::default();
    let log = || Log(Rc::clone(&lines));
    let mut sim = Simulation::new(Factory(log(), Resource::new(1)), 1);
    let leader = sim.spawn(Robot(log(), None)).id();
    sim.spawn(Robot(log(), Some(leader)));
    let door = sim.spawn(Door::Open { for_minutes: 2.0 }).id();
    sim.run()?;
    assert_eq!(sim.now(), 4.0);
    assert_eq!(sim.count_where::<Robot>(Some(leader)), 1);
    assert_eq!(*sim.model().0.0.borrow(), ["ready", "ready"]);
    assert!(matches!(*sim.get(door).unwrap(), Door::Closed));
    Ok(())
}

#[test]
fn an_agent_is_counted_by_several_primitive_types() {
    #[model(agents(Tenant))]
    struct Block;

    #[agent]
    struct Tenant {
        #[count]
        floor: u32,
        #[count]
        home: bool,
    }

    let mut sim = Simulation::new(Block, 1);
    for (floor, home) in [(1, true), (1, false), (2, true), (3, true)] {
        sim.spawn(Tenant { floor, home });
    }
    assert_eq!(sim.count_where::<Tenant>(1_u32), 2);
    assert_eq!(sim.count_where::<Tenant>(true), 3);
}
