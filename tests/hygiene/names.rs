//! Generated code depends on no name in the user's scope, and takes none from it.

mod shadowed {
    #![allow(dead_code, non_camel_case_types, unused_macros)]

    use ::modelly::Context as _;

    struct Option;
    struct Result;
    struct Some;
    struct None;
    struct Ok;
    struct Clone;
    struct Default;
    struct FnOnce;
    struct bool;
    struct f64;
    struct str;
    struct u8;
    struct u16;
    struct u64;
    struct usize;
    mod core {}
    mod modelly {}
    macro_rules! unreachable {
        () => {};
    }

    #[::modelly::model(agents(Cell))]
    struct Dish {
        #[watch]
        warmth: i32,
        food: ::modelly::Resource,
    }

    #[::modelly::agent(actions(Grow), events(Die, Mutate), starts = [(Grow, 1), (idle, 0)])]
    struct Cell {
        #[count]
        size: i32,
    }

    #[::modelly::action(agent = Cell, duration = 5, priority = 1, requires = |cell| cell.size > 0,
                        uses = food, waits_for = |cell| cell.size > 0, patience = 1, then = Grow)]
    struct Grow;

    ::modelly::conditional_event! {
        Die for Cell { when: |cell| cell.model().warmth() < 0, after: 1, then: |cell| cell.remove() }
        Mutate for Cell { rate: 1, shared_rate: 2, then: |cell| cell.size += 1 }
    }

    #[test]
    fn prelude_names_can_be_shadowed() {
        let food = ::modelly::Resource::new(1);
        let mut sim = ::modelly::Simulation::new(Dish { warmth: -1, food }, 1);
        sim.spawn(Cell { size: 1 });
        sim.run_until(2.0).unwrap();
        assert_eq!(sim.count::<Cell>(), 0);
    }
}

mod alike {
    use modelly::prelude::*;

    #[derive(Clone, PartialEq)]
    struct WatchedFields(u8);

    #[model(agents(Host))]
    struct Populations {
        #[watch]
        copy: WatchedFields,
        #[watch]
        reads: u8,
        #[watch]
        r#type: u8,
        refresh: u8,
        parts: Resource,
        agent: Resource,
        request: Resource,
    }

    #[agent(actions(Actions, Kind0), events(Events), starts = Actions)]
    struct Host {
        #[count]
        field_0: u8,
    }

    #[action(agent = Host, duration = |request| request.field_0, uses = (parts, agent, request),
             then = |weights| [(Kind0, weights.field_0), (leave, 0)])]
    struct Actions;

    #[action(agent = Host, duration = 1.0, then = |turn| if turn.field_0 > 0 { leave } else { idle })]
    struct Kind0;

    conditional_event! {
        Events for Host {
            when: |host| host.model().copy().0 + host.model().reads() == host.model().r#type(),
            after: |rng| rng.field_0,
            then: |event| event.model_mut().refresh += 1,
        }
    }

    #[test]
    fn names_may_resemble_generated_ones() -> modelly::Result<()> {
        let [parts, agent, request] = [1; 3].map(Resource::new);
        let model = Populations {
            copy: WatchedFields(1),
            reads: 2,
            r#type: 3,
            refresh: 0,
            parts,
            agent,
            request,
        };
        let mut sim = Simulation::new(model, 1);
        sim.spawn(Host { field_0: 2 });
        sim.run()?;
        assert_eq!((sim.now(), sim.model().refresh), (3.0, 1));
        Ok(())
    }
}
