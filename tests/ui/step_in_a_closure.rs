use modelly::prelude::*;

#[model(agents(Job))]
struct Shop {
    lathe: Resource,
    times: Vec<f64>,
}

#[agent(starts = work)]
struct Job;

#[pathway]
fn work(job: &mut Live<Job>) {
    (0..3).for_each(|_| {
        step!(Turn, uses = lathe, duration = 1.0);
    });
}

fn main() {}
