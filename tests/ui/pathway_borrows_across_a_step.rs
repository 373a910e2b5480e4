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
    let times = &job.model().times;
    step!(Turn, uses = lathe, duration = 1.0);
    step!(Cool, duration = times[0]);
}

fn main() {}
