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
    let time = job.model().times[0];
    step!(Turn, uses = lathe, duration = 1.0);
    step!(Cool, duration = time);
}

fn main() {}
