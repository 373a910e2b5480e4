//! Common random numbers, in a queue whose callers hang up: there, one more operator changes who is
//! served, and so who would get each draw of a shared stream.

use modelly::experiment::Estimate;
use modelly::prelude::*;

#[parameters]
struct Staffing {
    #[parameter(default = 4)]
    operators: u32,
}

#[model(agents(Shared, Keyed))]
struct Centre {
    operators: Resource,
}

#[agent(actions(Call), starts = Call)]
struct Shared;

#[agent(actions(Call), starts = Call, own_streams = true)]
struct Keyed;

#[action(agent = Shared | Keyed, uses = operators, duration = exponential_mean(4.0), then = leave,
         patience = exponential_mean(3.0), if_reneged = leave)]
struct Call;

/// The variance of the estimated change in lost calls: as if unpaired, and as it is.
fn variances<A: modelly::Agent<Model = Centre>>(caller: fn() -> A) -> [f64; 2] {
    let day = |staffing: &Staffing, run: &Run| {
        let operators = Resource::new(staffing.operators);
        let mut sim = Simulation::new(Centre { operators }, run.seed());
        sim.arrivals(every(exponential_mean(1.0)), move |_| caller());
        // By then the scenarios are about 100 draws apart in a shared stream, more than are measured.
        sim.warm_up(1_000.0)?;
        sim.run_for(60.0)?;
        run.metric("lost", sim.model().operators.usage(&sim).reneged);
        modelly::Result::<()>::Ok(())
    };
    let experiment = Experiment::new(day).sweep("operators", "4, 5");
    let results = experiment.replications(1_000).run().unwrap();
    let variance = |estimate: Option<Estimate>| estimate.unwrap().se.powi(2);
    let each = results
        .scenarios()
        .iter()
        .map(|one| variance(one.metric("lost")));
    [
        each.sum(),
        variance(results.scenarios()[1].difference("lost")),
    ]
}

#[test]
fn pairing_lowers_the_variance_and_streams_keyed_by_agent_lower_it_further() {
    let ([unpaired, shared], [_, keyed]) = (variances(|| Shared), variances(|| Keyed));
    // The ratio of two such estimates has a standard error of 6%.
    assert!(
        shared < 0.7 * unpaired && keyed < 0.7 * shared,
        "{unpaired} {shared} {keyed}"
    );
}
