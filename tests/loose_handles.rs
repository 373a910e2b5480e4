//! A handle that never joined the simulation. The panic hook is the process's, so this test is alone.

use std::panic;
use std::sync::Mutex;

use modelly::prelude::*;

/// It lacks `#[derive(Part)]`.
struct Lab {
    swabs: Container,
    benches: Resource,
    samples: Store<u32>,
    waits: Tally,
}

#[model(agents(Person))]
struct Town {
    lab: Lab,
}

#[agent(actions(Swab, Sit))]
struct Person;

const SWAB: u32 = line!() + 1;
#[action(agent = Person, puts = lab.swabs.amount(1.0), duration = 1)]
struct Swab;

const SIT: u32 = line!() + 1;
#[action(agent = Person, uses = (lab.benches, lab.benches), duration = 1)]
struct Sit;

type Misuse = fn(&mut Live<Person>);

#[test]
fn the_panic_names_the_type_of_the_handle_and_the_line_of_the_model() {
    static SEEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
    #[rustfmt::skip]
    let cases: [(Misuse, &str, u32); 4] = [
        (|p| _ = p.start_action(Swab), "Container", SWAB),
        (|p| _ = p.start_action(Sit), "Resource", SIT),
        (|p| _ = p.model().lab.samples.try_put(p, 1), "Store", line!()),
        (|p| p.model().lab.waits.record(p, 1.0), "Tally", line!()),
    ];
    for (misuse, handle, line) in cases {
        panic::set_hook(Box::new(|info| SEEN.lock().unwrap().push(info.to_string())));
        _ = panic::catch_unwind(|| {
            let lab = Lab {
                swabs: Container::new(5.0),
                benches: Resource::new(2),
                samples: Store::new(1),
                waits: Tally::new(),
            };
            misuse(&mut Simulation::new(Town { lab }, 1).spawn(Person));
        });
        drop(panic::take_hook());
        let message = SEEN.lock().unwrap().pop().unwrap();
        assert!(
            message.contains(&format!("{}:{line}:", file!())),
            "{message}"
        );
        assert!(
            message.contains(&format!("this `{handle}` is not part")),
            "{message}"
        );
    }
}
