//! Each example shows what its model is known for.

#![expect(dead_code, reason = "each has a `main`")]

#[path = "../../examples/flocking.rs"]
mod flocking;
#[path = "../../examples/network_epidemic.rs"]
mod network_epidemic;
#[path = "../../examples/schelling.rs"]
mod schelling;
#[path = "../../examples/wolf_sheep.rs"]
mod wolf_sheep;

#[test]
fn schelling_settles() {
    let [first, last] = [1.0, 20.0].map(|steps| schelling::simulate(steps, 1).unwrap());
    assert!(first < 600 && last > 950, "{first} {last}");
}

#[test]
fn sheep_outlast_their_grass_and_feed_wolves() {
    let [alone, hunted] = [0, 50].map(|wolves| wolf_sheep::simulate(wolves, 1).unwrap());
    // The grass gives at most 4 * 2500 / 30 of energy a step, and a sheep spends 1.
    let late = alone[6..].iter().map(|&(sheep, _)| sheep).sum::<usize>() / 6;
    assert!((100..333).contains(&late), "{alone:?}");
    // Without food, no wolf would live beyond step 21.
    assert!(hunted[1].1 > 0, "{hunted:?}");
    assert_eq!(hunted, wolf_sheep::simulate(50, 1).unwrap());
}

#[test]
fn birds_align() {
    let [first, last] = [1.0, 500.0].map(|steps| flocking::simulate(steps, 1).unwrap());
    assert!(first < 0.25 && last > 0.8, "{first} {last}");
}

#[test]
fn far_contacts_let_an_epidemic_escape() {
    let [ring, mixed] = [0.0, 1.0].map(|rewiring| network_epidemic::simulate(rewiring, 1).unwrap());
    assert!(ring < 500 && mixed > 2_500, "{ring} {mixed}");
}
