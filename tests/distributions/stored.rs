use modelly::Empirical;
use modelly::prelude::*;
use serde::{Deserialize, Serialize};

#[model]
#[derive(Serialize, Deserialize)]
struct Clinic {
    stay: Distribution,
    mixed: Mixture,
    listed: Empirical,
    log: Vec<f64>,
}

fn clinic(scale: f64) -> Simulation<Clinic> {
    let stay = pert(1.0, 2.0, 7.0).scaled(scale).truncated(1.5, 9.0);
    let mixed = mixture([(stay, 0.3), (poisson_mean(scale).shifted(0.5), 0.7)]);
    let clinic = Clinic {
        stay,
        mixed: mixed.clone(),
        listed: weighted([(1.0, 0.1), (scale, 0.2)]),
        log: Vec::new(),
    };
    let mut sim = Simulation::new(clinic, 1);
    sim.schedule_fn(every(mixed), |clinic| {
        let (stay, now) = (clinic.draw(clinic.stay), clinic.now());
        clinic.log.extend([stay, now]);
    });
    sim
}

#[test]
fn distributions_in_fields_and_timetables_survive_a_checkpoint() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut saved, mut loaded) = (clinic(2.0), clinic(2.0));
    loaded.model_mut().stay = constant(1.0);
    loaded.model_mut().mixed = constant(1.0).into();
    loaded.model_mut().listed = empirical([1.0]);
    saved.run_until(20.0).unwrap();
    saved.save(&file).unwrap();
    loaded.load(&file).unwrap();
    let [saved, loaded] = [saved, loaded].map(|mut sim| {
        sim.run_until(100.0).unwrap();
        serde_json::to_string(sim.model()).unwrap()
    });
    assert_eq!(saved, loaded);
    assert!(
        saved.contains(r#""listed":"weighted((1, 0.1), (2, 0.2))""#),
        "{saved}"
    );
}
