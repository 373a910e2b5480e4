//! Times and amounts add up as they are written.

use modelly::prelude::*;

#[model(agents(Worker), events(Pulse))]
struct Plant {
    silo: Container,
    level: TimeWeighted,
    ticks: u64,
}

fn plant(capacity: f64) -> Simulation<Plant> {
    let plant = Plant {
        silo: Container::new(capacity),
        level: TimeWeighted::new(0),
        ticks: 0,
    };
    let mut sim = Simulation::new(plant, 1);
    sim.model_mut().detach(Pulse);
    sim
}

#[agent(actions(Fill, Ship, Step))]
struct Worker;

#[action(agent = Worker, puts = silo.amount(self.0), duration = 1, then = Fill(self.0))]
struct Fill(f64);

#[action(agent = Worker, takes = silo.amount(self.0), duration = 0, then = leave)]
struct Ship(f64);

#[action(agent = Worker, duration = self.0, then = Step(self.0))]
struct Step(f64);

impl Action<Worker> for Step {
    fn on_complete(&mut self, worker: &mut Live<Worker>) {
        worker.model_mut().ticks += 1;
    }
}

conditional_event! {
    Pulse for Plant { after: 0.1, repeat: true, then: |plant| plant.ticks += 1 }
}

#[test]
fn a_silo_that_is_filled_in_tenths_becomes_full() {
    let mut sim = plant(1_000.0);
    sim.spawn(Worker).start_action(Fill(0.1));
    sim.spawn(Worker).start_action(Ship(1_000.0));
    sim.run_until(9_999.0).unwrap();
    assert_eq!(
        (sim.count::<Worker>(), sim.model().silo.level(&sim)),
        (1, 0.0)
    );
}

#[test]
fn amounts_add_up_over_millions_of_steps() {
    for (capacity, step, steps) in [
        (0.3, 0.1, 3),
        (999_999.0, 33.3, 30_030),
        (2e4, 0.01, 2_000_000),
    ] {
        let mut sim = plant(capacity);
        let silo = sim.model().silo;
        assert!((0..steps).all(|_| silo.try_put(&mut sim, step)));
        assert_eq!(
            (silo.level(&sim), silo.try_put(&mut sim, step)),
            (capacity, false)
        );
        assert!((0..steps).all(|_| silo.try_take(&mut sim, step)));
        assert_eq!(silo.level(&sim), 0.0);
    }
}

#[test]
fn any_amounts_in_cents_add_up_as_whole_cents_do() {
    let mut sim = plant(f64::INFINITY);
    let (&Plant { silo, level, .. }, mut cents) = (sim.model(), 0.0_f64);
    for _ in 0..20_000 {
        let size = sim.choose(&[(1e1, 1.0), (1e4, 1.0), (1e8, 1.0)]).unwrap();
        let change = sim.draw(uniform(-size, size)).round().max(-cents);
        cents += change;
        assert!(if change < 0.0 {
            silo.try_take(&mut sim, -change / 100.0)
        } else {
            silo.try_put(&mut sim, change / 100.0)
        });
        level.add(&mut sim, change / 100.0);
        assert_eq!([silo.level(&sim), level.value(&sim)], [cents / 100.0; 2]);
    }
}

#[test]
fn each_run_for_an_interval_has_one_tick_of_it() {
    for interval in [
        0.1,
        0.01,
        0.7,
        1.0 / 24.0,
        7.0 / 365.0,
        0.1 / 3.0,
        std::f64::consts::PI,
    ] {
        let mut sim = plant(0.0);
        sim.schedule_fn(every(interval), |plant| plant.ticks += 1);
        for calls in 1..=2_000 {
            sim.run_for(interval).unwrap();
            assert_eq!(sim.model().ticks, calls, "every {interval}");
        }
    }
}

#[test]
fn runs_of_different_lengths_add_up() {
    let mut sim = plant(0.0);
    for duration in [0.1, 0.2, 0.7, 0.14].repeat(100) {
        sim.run_for(duration).unwrap();
    }
    assert_eq!(sim.now(), 114.0);
}

#[test]
fn fractions_of_a_day_or_a_year_fill_it() {
    for parts in [3_u32, 7, 24, 52, 60, 365, 1_440] {
        let mut sim = plant(0.0);
        sim.schedule_fn(every(1.0 / f64::from(parts)), |plant| plant.ticks += 1);
        for whole in 1..=50 {
            sim.run_until(whole.into()).unwrap();
            assert_eq!(
                sim.model().ticks,
                u64::from(whole * parts),
                "every 1/{parts}"
            );
        }
    }
}

#[test]
fn fixed_durations_and_delays_end_on_their_decimals() {
    for (duration, in_three) in [(0.1, 30), (1.0 / 60.0, 180)] {
        let mut sim = plant(0.0);
        sim.spawn(Worker).start_action(Step(duration));
        for threes in 1..=100_u32 {
            sim.run_until(f64::from(3 * threes)).unwrap();
            assert_eq!(sim.model().ticks, u64::from(threes * in_three));
            assert_eq!(
                sim.agents::<Worker>()
                    .next()
                    .unwrap()
                    .current_action()
                    .unwrap()
                    .progress(),
                0.0
            );
        }
    }
    let mut sim = plant(0.0);
    sim.model_mut().attach(Pulse);
    sim.run_until(0.3).unwrap();
    assert_eq!(sim.model().ticks, 3);
}
