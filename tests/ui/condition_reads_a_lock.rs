use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use modelly::prelude::*;

static FLOOD: AtomicBool = AtomicBool::new(false);

#[model(agents(Boat))]
struct Canal {
    #[watch]
    lock: Option<bool>,
}

#[agent(events(Leak, Drift, Enter))]
struct Boat {
    holed: Mutex<bool>,
}

conditional_event! {
    Leak for Boat { when: |boat| *boat.holed.lock().unwrap(), then: |boat| boat.remove() }
    Drift for Boat { when: |_| FLOOD.load(Ordering::Relaxed), then: |boat| boat.remove() }
    Enter for Boat { when: |boat| boat.model().lock().unwrap(), then: |boat| boat.remove() }
}

fn main() {}
