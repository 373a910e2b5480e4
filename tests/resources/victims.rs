//! Among hundreds of holders that come and go, the victims are those that a look at each would find.

use modelly::prelude::*;

use crate::site::{Scene, What, job, site_with};

#[model(agents(Job))]
#[derive(Clone)]
struct Farm {
    cores: Resource,
    /// In the order of starting.
    running: Vec<(Id<Job>, Run)>,
    interrupted: Vec<Id<Job>>,
}

#[agent(actions(Run))]
#[derive(Clone)]
struct Job;

#[action(agent = Job, uses = cores.units(self.units), priority = self.priority, preempts = true,
         interruptible = !self.firm, duration = self.time, if_interrupted = idle)]
#[derive(Clone, Copy)]
struct Run {
    units: u32,
    priority: f64,
    firm: bool,
    time: f64,
}

impl Action<Job> for Run {
    fn on_start(&mut self, job: &mut Live<Job>) {
        let id = job.id();
        job.model_mut().running.push((id, *self));
    }

    fn on_interrupt(&mut self, job: &mut Live<Job>, _: f64) {
        let id = job.id();
        job.model_mut().interrupted.push(id);
    }
}

fn farm(cores: u32) -> Simulation<Farm> {
    let farm = Farm {
        cores: Resource::new(cores).evicting(),
        running: Vec::new(),
        interrupted: Vec::new(),
    };
    Simulation::new(farm, 1)
}

/// Those below a priority who would go to free so much, and whether that is enough.
fn victims(farm: &Farm, mut shortfall: i64, below: f64) -> (Vec<Id<Job>>, bool) {
    let mut holders: Vec<_> = farm.running.iter().rev().collect();
    holders.retain(|(_, run)| !run.firm && run.priority < below);
    holders.sort_by(|a, b| a.1.priority.partial_cmp(&b.1.priority).unwrap());
    let mut victims = Vec::new();
    for (id, run) in holders {
        if shortfall > 0 {
            shortfall -= i64::from(run.units);
            victims.push(*id);
        }
    }
    (victims, shortfall <= 0)
}

#[test]
fn victims_follow_the_rule_through_arrivals_departures_cuts_and_forks() {
    const PRIORITIES: [f64; 7] = [f64::NEG_INFINITY, -1.0, -0.0, 0.0, 1.0, 2.5, f64::INFINITY];
    for most in [3, 40, 600] {
        let mut state = u64::from(most);
        let mut draw = |below: u32| {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            (state >> 33) as u32 % below
        };
        let (mut sim, mut capacity, mut count) = (farm(most), most, 0);
        let cores = sim.model().cores;
        for _ in 0..6_000 {
            let running = sim.model().running.iter();
            let used: i64 = running.map(|(_, run)| i64::from(run.units)).sum();
            let (mut expected, mut newcomer) = (Vec::new(), None);
            match draw(200) {
                0 => sim = sim.fork().unwrap(),
                1..4 => {
                    capacity = most - draw(most / 2 + 1);
                    expected = victims(sim.model(), used - i64::from(capacity), f64::INFINITY).0;
                    cores.set_capacity(&mut sim, capacity);
                }
                kind @ 4..30 => {
                    for _ in 0..if kind == 4 { draw(most) } else { 1 } {
                        let running = &mut sim.model_mut().running;
                        if let count @ 1.. = u32::try_from(running.len()).unwrap() {
                            let (id, _) = running.remove(draw(count) as usize);
                            sim.get_mut(id).unwrap().remove();
                        }
                    }
                }
                kind => {
                    let priority = PRIORITIES[draw(7) as usize];
                    let run = Run {
                        units: 1 + draw(if kind < 34 { most } else { 3 }),
                        priority,
                        firm: draw(8) == 0 || priority == f64::INFINITY,
                        time: f64::INFINITY,
                    };
                    let shortfall = used + i64::from(run.units) - i64::from(capacity);
                    let (victims, is_enough) = victims(sim.model(), shortfall, priority);
                    let mut job = sim.spawn(Job);
                    job.start_action(run);
                    if is_enough {
                        expected = victims;
                    } else {
                        newcomer = Some(job.id());
                    }
                }
            }
            sim.run_for(0.0).unwrap();
            assert_eq!(std::mem::take(&mut sim.model_mut().interrupted), expected);
            sim.model_mut()
                .running
                .retain(|(id, _)| !expected.contains(id));
            count += expected.len();
            assert_eq!(cores.queue_length(&sim), usize::from(newcomer.is_some()));
            if let Some(id) = newcomer {
                sim.get_mut(id).unwrap().remove();
            }
        }
        assert!(count > 100, "only {count} victims");
    }
}

/// A look at every holder for each would take minutes.
#[test]
fn at_the_end_of_a_large_shift_those_whose_time_is_up_complete_and_the_rest_are_evicted() {
    const JOBS: u32 = 40_000;
    let mut sim = farm(JOBS);
    let cores = sim.model().cores;
    cores.follow_shifts(&mut sim, [(0.0, JOBS), (1.0, 0)], 10.0);
    let mut unfinished = Vec::new();
    for number in 0..JOBS {
        let mut job = sim.spawn(Job);
        let is_long = number % 3 == 0;
        job.start_action(Run {
            units: 1,
            priority: 0.0,
            firm: number % 3 == 1,
            time: if is_long { 2.0 } else { 1.0 },
        });
        unfinished.extend(is_long.then(|| job.id()));
    }
    sim.run_until(1.5).unwrap();
    unfinished.reverse();
    assert!(sim.model().interrupted == unfinished);
}

#[test]
fn whichever_holder_is_out_of_time_at_the_end_of_a_shift_finishes_and_nobody_is_evicted() {
    for finisher in 'a'..='k' {
        let (mut sim, staff) = site_with(Resource::new(11).evicting());
        staff.follow_shifts(&mut sim, [(0.0, 11), (5.0, 10)], 100.0);
        for name in 'a'..='k' {
            let time = if name == finisher { 5.0 } else { 9.0 };
            sim.ask(0.0, name, job(time).using(staff, 1));
        }
        sim.run_until(6.0).unwrap();
        assert_eq!(sim.times(What::Completed), format!("{finisher}@5"));
        assert_eq!((staff.in_use(&sim), staff.usage(&sim).preempted), (10, 0));
    }
}

#[test]
fn a_large_request_preempts_only_if_the_weaker_holders_have_enough_between_them() {
    let holders = [
        (2, 0.0),
        (1, 9.0),
        (3, 0.0),
        (2, 9.0),
        (1, 0.0),
        (2, 0.0),
        (1, 9.0),
    ];
    for wanted in 1..=12 {
        let (mut sim, cranes) = site_with(Resource::new(12));
        for (name, (units, priority)) in ('a'..).zip(holders) {
            sim.ask(0.0, name, job(10.0).using(cranes, units).ranked(priority));
        }
        sim.ask(1.0, 'z', job(1.0).using(cranes, wanted).preempting(5.0));
        sim.run_until(1.5).unwrap();
        let has_started = sim.times(What::Started).ends_with("z@1");
        let has_preempted = cranes.usage(&sim).preempted > 0;
        assert_eq!([has_started, has_preempted], [wanted <= 8; 2], "{wanted}");
    }
}
