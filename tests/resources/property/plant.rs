//! Random errands at a plant whose first resource has any of the rules that can be declared.

use modelly::prelude::*;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, prop_oneof};

use crate::plant::{Errand, Hand, Plant, Sim, errand, hand, plant, story};

const HANDS: usize = 6;

#[derive(Clone, Copy, Debug)]
enum Rule {
    Plain,
    Evicting,
    HandingOver,
    HandingBack,
    Batches,
    Wears,
    Ages,
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Start(Errand),
    SendTo(usize),
    Requeue(u8, usize),
    Replace,
    SetCapacity(u32),
}

#[derive(Clone, Debug)]
pub struct Day(Rule, Vec<(u8, usize, Deed)>);

pub fn days() -> impl Strategy<Value = Day> {
    use Rule::{Ages, Batches, Evicting, HandingBack, HandingOver, Plain, Wears};
    let time = || (0..5_u8).prop_map(f64::from);
    let errands = prop_oneof![
        (time(), time()).prop_map(|(time, limit)| Errand::Use(time, 2.0 * limit)),
        time().prop_map(Errand::Seize),
        (time(), time()).prop_map(|(set_up, work)| Errand::Hold(set_up, work)),
        (1..=2_u32, time()).prop_map(|(count, time)| Errand::Keep(count, time)),
        (1..=3_u32, time()).prop_map(|(most, limit)| Errand::Receive(most, limit)),
    ];
    let deeds = prop_oneof![
        10 => errands.prop_map(Deed::Start),
        2 => (0..HANDS).prop_map(Deed::SendTo),
        3 => (0..3_u8, 0..2_usize).prop_map(|(rank, choice)| Deed::Requeue(rank, choice)),
        1 => Just(Deed::Replace),
        1 => (1..=3_u32).prop_map(Deed::SetCapacity),
    ];
    let rules = proptest::sample::select(&[
        Plain,
        Evicting,
        HandingOver,
        HandingBack,
        Batches,
        Wears,
        Ages,
    ]);
    (rules, vec((0..12_u8, 0..HANDS, deeds), 0..40)).prop_map(|(rule, deeds)| Day(rule, deeds))
}

impl Day {
    fn set_up(&self) -> Sim {
        let (Self(rule, deeds), units) = (self, Resource::new(2));
        let mut sim = plant(match rule {
            Rule::Evicting => units.evicting(),
            Rule::HandingOver => units.handing_over(),
            Rule::HandingBack => units.handing_over().evicting(),
            Rule::Batches => units.in_batches(2, 1.0),
            Rule::Plain | Rule::Wears | Rule::Ages => units,
        });
        let ([units, other], life) = (sim.model().units, uniform(1.0, 4.0));
        other.set_capacity(&mut sim, 2);
        match rule {
            Rule::HandingOver | Rule::HandingBack => {
                units.follow_shifts(&mut sim, [(0.0, 2), (3.0, 1)], 5.0);
            }
            Rule::Wears => units.breaks_down(&mut sim, Uptime::Busy(life), constant(1.0)),
            Rule::Ages => units.breaks_down(&mut sim, Uptime::Calendar(life), constant(1.0)),
            Rule::Plain | Rule::Evicting | Rule::Batches => {}
        }
        for name in ('a'..).take(HANDS) {
            sim.spawn(hand(name, 0));
        }
        let is_batched = matches!(rule, Rule::Batches);
        for &(time, who, deed) in deeds {
            sim.schedule_fn(at(time.into()), move |plant| {
                act(plant, who, deed, is_batched);
            });
        }
        sim.schedule_fn(at(12.0), move |plant| units.set_capacity(plant, 2));
        sim
    }

    /// Every unit is accounted for after every event, and in the end every errand is over.
    pub fn check(&self) {
        let mut sim = self.set_up();
        while sim.now() < 300.0 && sim.step().unwrap() {
            sim.audit().unwrap();
        }
        for hand in sim.agents::<Hand>() {
            assert!(
                !hand.is_busy() || hand.is_waiting_to::<crate::plant::Post>(),
                "{} is stuck",
                hand.name
            );
        }
        for units in sim.model().units {
            assert_eq!((units.in_use(&sim), units.queue_length(&sim)), (0, 0));
            let shares = units.use_by_step(&sim);
            let work: f64 = shares
                .iter()
                .filter(|(step, _)| *step != "repair")
                .map(|(_, share)| share)
                .sum();
            assert!(
                sim.now() == 0.0 || (work - units.usage(&sim).utilisation).abs() < 1e-9,
                "{shares:?}"
            );
        }
    }

    /// A fork and a checkpoint from the middle of the day end as the unbroken run does.
    pub fn check_copies(&self) {
        let (mut sim, folder) = (self.set_up(), tempfile::tempdir().unwrap());
        let (mut loaded, file) = (self.set_up(), folder.path().join("plant"));
        sim.run_until(6.5).unwrap();
        sim.save(&file).unwrap();
        loaded.load(&file).unwrap();
        let expected = story(&mut self.set_up());
        assert_eq!(story(&mut sim.fork().unwrap()), expected);
        assert_eq!(story(&mut loaded), expected);
    }
}

fn act(plant: &mut Live<Plant>, who: usize, deed: Deed, is_batched: bool) {
    let id = |place| plant.agents::<Hand>().nth(place).unwrap().id();
    let (own, what) = (
        id(who),
        match deed {
            Deed::SendTo(other) => Some(Errand::Send(id(other))),
            // An action has one seat in a batch, and does not pre-empt.
            Deed::Start(Errand::Seize(time) | Errand::Keep(_, time)) if is_batched => {
                Some(Errand::Hold(0.0, time))
            }
            Deed::Start(what) => Some(what),
            _ => None,
        },
    );
    let mut own = plant.get_mut(own).unwrap();
    match (deed, what) {
        (_, Some(what)) => own.enqueue(errand(what)),
        (Deed::Requeue(rank, choice), _) => {
            (own.rank, own.choice) = (rank, choice);
            own.requeue();
        }
        (Deed::SetCapacity(to), _) => plant.units[0].set_capacity(plant, to),
        _ => {
            let name = own.name;
            own.remove();
            plant.spawn(hand(name, 0));
        }
    }
}
