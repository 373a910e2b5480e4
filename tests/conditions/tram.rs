#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/tram.rs"]
mod example;

use example::{ACCELERATION, BRAKING, DWELL, TOP_SPEED, journey};
use modelly::Context;

/// The metres that speeding up and slowing down take, over the square of the speed reached.
const RAMPS: f64 = 0.5 / ACCELERATION + 0.5 / BRAKING;

fn travel_time(leg: f64) -> f64 {
    let peak = TOP_SPEED.min((leg / RAMPS).sqrt());
    leg / peak + peak * RAMPS
}

#[test]
fn arrivals_equal_the_kinematics() {
    // The first leg reaches top speed just as it must brake, and the third never does.
    let stops = [
        TOP_SPEED * TOP_SPEED * RAMPS,
        600.0,
        650.3,
        2_000.7,
        2_001.0,
    ];
    for start in [0.0, -500.1, 86_400.0] {
        let mut sim = journey(start, &stops);
        sim.run().unwrap();
        assert_eq!(sim.model().arrivals.len(), stops.len());
        let (mut due, mut from) = (start, 0.0);
        for (&(time, position), stop) in sim.model().arrivals.iter().zip(stops) {
            due += DWELL + travel_time(stop - from);
            from = stop;
            // Twenty events, each rounded to the clock's resolution of up to 1.5e-11.
            assert!((time - due).abs() < 1e-9, "{time} is not {due}");
            assert!(
                (position - stop).abs() < 1e-9 * TOP_SPEED,
                "{position} is not {stop}"
            );
        }
    }
}
