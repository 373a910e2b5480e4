//! A day at an urgent care centre: Barry Nelson's model, as in Thomas Monks's `treat-sim` (MIT).
//! Times are minutes.

use modelly::prelude::*;

const HOURLY_ARRIVALS: [f64; 18] = [
    2.36667, 2.8, 8.83333, 10.43333, 14.8, 26.26667, 31.4, 18.06667, 16.46667, 12.03333, 11.6,
    28.86667, 18.03333, 11.5, 5.3, 4.06667, 2.2, 2.1,
];

#[model(agents(Patient))]
struct Centre {
    triage_bays: Resource,
    clerks: Resource,
    exam_rooms: Resource,
    cubicles: Resource,
    trauma_rooms: Resource,
    trauma_cubicles: Resource,
    arrivals: Counter,
    non_trauma_time: Tally,
    trauma_time: Tally,
}

#[agent(actions(Triage, Register, Examine, Treat, Stabilise, TreatTrauma), starts = Triage)]
struct Patient {
    arrived: f64,
    trauma: bool,
}

#[action(agent = Patient, uses = triage_bays, duration = exponential_mean(3.0),
         then = |p| if p.trauma { Stabilise } else { Register })]
struct Triage;

#[action(agent = Patient, uses = clerks, duration = lognormal(5.0, 2_f64.sqrt()), then = Examine)]
struct Register;

#[action(agent = Patient, uses = exam_rooms, duration = normal(16.0, 3_f64.sqrt()).at_least(0.5),
         then = [(Treat, 0.6), (leave, 0.4)])]
struct Examine;

#[action(agent = Patient, uses = cubicles, duration = lognormal(13.3, 2_f64.sqrt()), then = leave)]
struct Treat;

#[action(agent = Patient, uses = trauma_rooms, duration = exponential_mean(90.0), then = TreatTrauma)]
struct Stabilise;

#[action(agent = Patient, uses = trauma_cubicles, duration = lognormal(30.0, 2.0), then = leave)]
struct TreatTrauma;

impl Behaviour for Patient {
    fn on_remove(p: &mut Live<Self>) {
        let centre = p.model();
        let times = if p.trauma {
            centre.trauma_time
        } else {
            centre.non_trauma_time
        };
        times.record(p, p.now() - p.arrived);
    }
}

pub(crate) fn simulate(seed: u64) -> modelly::Result<[(&'static str, f64); 10]> {
    let centre = Centre {
        triage_bays: Resource::new(1),
        clerks: Resource::new(1),
        exam_rooms: Resource::new(3),
        cubicles: Resource::new(1),
        trauma_rooms: Resource::new(2),
        trauma_cubicles: Resource::new(1),
        arrivals: Counter::new(),
        non_trauma_time: Tally::new(),
        trauma_time: Tally::new(),
    };
    let mut sim = Simulation::new(centre, seed);
    let rates =
        RateTable::stepped(60.0, HOURLY_ARRIVALS.map(|rate| rate / 60.0)).repeating(1_080.0);
    sim.arrivals(poisson(rates), |centre| {
        centre.arrivals.add(centre, 1);
        Patient {
            arrived: centre.now(),
            trauma: centre.chance(0.12),
        }
    });
    sim.run_until(1_140.0)?;

    let centre = sim.model();
    let wait = |resource: Resource| resource.usage(&sim).waits.mean();
    let (non_trauma, trauma) = (
        centre.non_trauma_time.summary(&sim),
        centre.trauma_time.summary(&sim),
    );
    Ok([
        ("arrivals", centre.arrivals.count(&sim) as f64),
        ("triage_wait", wait(centre.triage_bays)),
        ("registration_wait", wait(centre.clerks)),
        ("examination_wait", wait(centre.exam_rooms)),
        ("treatment_wait", wait(centre.cubicles)),
        ("stabilisation_wait", wait(centre.trauma_rooms)),
        ("trauma_treatment_wait", wait(centre.trauma_cubicles)),
        ("non_trauma_time", non_trauma.mean()),
        ("trauma_time", trauma.mean()),
        ("throughput", non_trauma.weight() + trauma.weight()),
    ])
}

fn main() -> modelly::Result<()> {
    let days: Vec<_> = (0..1_000).map(simulate).collect::<Result<_, _>>()?;
    for (metric, (name, _)) in days[0].iter().enumerate() {
        let mean = days.iter().map(|day| day[metric].1).sum::<f64>() / days.len() as f64;
        println!("{name:22} {mean:7.2}");
    }
    Ok(())
}
