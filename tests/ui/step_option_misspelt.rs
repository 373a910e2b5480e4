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
    step!(Turn, uses = lathe, durration = 1.0);
}

fn main() {}
