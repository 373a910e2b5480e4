//! Data with which a resumed run would not go on as the original does is refused.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use modelly::bounds::Saveable;
use modelly::prelude::*;
use serde::{Deserialize, Serialize};

use crate::harness::{Nothing, Sandbox};

/// The error of an experiment that makes checkpoints of this simulation. Without them, it must run.
fn refusal<M: Saveable>(set_up: impl Fn() -> Simulation<M> + Sync) -> Option<String> {
    let sandbox = Sandbox::new();
    let model = |_: &Nothing, run: &Run| {
        let mut sim = run.observe(set_up()).resumable();
        sim.schedule_fn(every(1.0), |_| {});
        sim.run_until(30.0).map(drop)
    };
    let plain = |folder| {
        Experiment::new(model)
            .replications(1)
            .out(sandbox.path(folder))
    };
    plain("plain").run().unwrap();
    let error = plain("saved").checkpoint_every(10.0).run().err();
    assert_eq!(sandbox.journal("saved", "checkpoint").len(), 0);
    error.map(|error| error.to_string())
}

/// The same for a model with one field.
macro_rules! refusal_of {
    ($type:ty = $value:expr) => {{
        #[model]
        #[derive(Serialize, Deserialize)]
        struct Shop {
            field: $type,
        }

        refusal(|| Simulation::new(Shop { field: $value }, 0))
    }};
}

#[track_caller]
fn assert_names(refusal: Option<String>, expected: &str) {
    let message = refusal.expect("it was accepted");
    assert!(message.contains(expected), "{message}");
}

/// Each skipped field here is small enough to lie where its struct would otherwise have padding.
#[test]
fn a_skipped_field_of_a_model_an_agent_or_an_action_is_named() {
    #[model]
    #[derive(Default, Serialize, Deserialize)]
    struct Shop(f64, u32, #[serde(skip)] u32);

    #[model(agents(Cow))]
    #[derive(Serialize, Deserialize)]
    struct Farm;

    #[agent]
    #[derive(Serialize, Deserialize)]
    struct Cow {
        weight: f64,
        age: u32,

        #[serde(default, skip_serializing)]
        is_ill: bool,
    }

    #[model(agents(Baker))]
    #[derive(Serialize, Deserialize)]
    struct Bakery;

    #[agent(actions(Bake), starts = Bake::default())]
    #[derive(Serialize, Deserialize)]
    struct Baker;

    #[action(agent = Baker, duration = 100.0 + f64::from(self.loaves))]
    #[derive(Default, Serialize, Deserialize)]
    struct Bake {
        heat: f64,
        trays: u32,
        #[serde(skip)]
        loaves: u32,
    }

    assert_names(
        refusal(|| Simulation::new(Shop::default(), 0)),
        "serde skips `Shop.2`",
    );
    assert_names(
        refusal(|| Simulation::new(Farm, 0)),
        "serde skips `Cow.is_ill`",
    );
    let bakery = || {
        let mut sim = Simulation::new(Bakery, 0);
        sim.spawn(Baker);
        sim
    };
    assert_names(refusal(bakery), "serde skips `Bake.loaves`");
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tariff {
    days: u32,
    #[serde(skip)]
    #[expect(dead_code, reason = "only its attribute matters")]
    price: f64,
}

#[test]
fn a_skipped_field_of_a_nested_struct_is_found_wherever_that_is() {
    #[derive(Serialize, Deserialize)]
    enum Plan {
        Paid { tariff: Box<Tariff> },
    }

    #[model]
    #[derive(Serialize, Deserialize)]
    struct Depot {
        offers: Store<Tariff>,
    }

    let depot = || {
        let offers = Store::new(1);
        let mut sim = Simulation::new(Depot { offers }, 0);
        assert!(
            sim.model()
                .offers
                .try_put(&mut sim, Tariff::default())
                .is_ok()
        );
        sim
    };
    for refusal in [
        refusal_of!(Tariff = Tariff::default()),
        refusal_of!(Option<Vec<Tariff>> = Some(vec![Tariff::default()])),
        refusal_of!(BTreeMap<u8, Plan> = [(1, Plan::Paid { tariff: Box::default() })].into()),
        refusal(depot),
    ] {
        assert_names(refusal, "::Tariff`, so a resumed run would reset it");
    }
}

#[test]
fn a_hash_table_with_a_repeatable_order_and_a_shared_mutex_are_refused() {
    type Fixed = BuildHasherDefault<DefaultHasher>;

    assert_names(
        refusal_of!(HashMap<u8, u8, Fixed> = HashMap::default()),
        "use a `BTreeMap`",
    );
    assert_names(
        refusal_of!(HashSet<u8, Fixed> = HashSet::default()),
        "use a `BTreeSet`",
    );
    assert_names(
        refusal_of!(Arc<Mutex<u8>> = Arc::default()),
        "no longer be shared",
    );
}

#[test]
fn data_that_loads_whole_is_accepted() {
    #[derive(Default, Serialize, Deserialize)]
    struct Settings {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        limit: Option<f64>,
        #[serde(alias = "opened")]
        is_open: bool,
        #[serde(skip)]
        unit: PhantomData<f64>,
        pause: Duration,
    }

    let refusals = [
        refusal_of!(Settings = Settings::default()),
        refusal_of!(HashMap<(u8, u8), Vec<u8>> = (0..50).map(|key| ((key, 0), vec![key])).collect()),
        refusal_of!(Arc<String> = Arc::default()),
        refusal_of!(Table<(f64,)> = Table::default()),
        // The fair has some of everything that modelly offers.
        refusal(|| fair::set_up(1)),
    ];
    assert_eq!(refusals, [const { None }; 5]);
}

#[test]
fn a_flattened_struct_is_read_back_too() {
    #[derive(Serialize, Deserialize)]
    #[expect(clippy::option_option, reason = "it is what cannot be saved")]
    struct Mood {
        mood: Option<Option<u8>>,
    }

    #[model]
    #[derive(Serialize, Deserialize)]
    struct Post {
        #[serde(flatten)]
        inner: Mood,
    }

    let sandbox = Sandbox::new();
    let save = |mood| {
        Simulation::new(
            Post {
                inner: Mood { mood },
            },
            0,
        )
        .save(sandbox.path("saved"))
    };
    save(Some(Some(1))).unwrap();
    let error = save(Some(None)).unwrap_err().to_string();
    assert!(
        error.contains("does not read back as it was written"),
        "{error}"
    );
}
