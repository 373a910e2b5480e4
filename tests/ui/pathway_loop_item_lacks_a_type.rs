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
    for time in job.model().times.clone() {
        step!(Turn, uses = lathe, duration = time);
    }
}

fn main() {}
