//! A case, as the corpus spells it.

use std::sync::Arc;

use serde::Deserialize;

pub type Ops = Arc<[Op]>;

#[derive(Clone, Deserialize)]
pub struct Case {
    pub name: String,
    pub exact: bool,
    pub fuel: u32,
    pub agents: Vec<Cast>,
    pub actions: Vec<Arc<Template>>,
    pub callbacks: Vec<Callback>,
    pub driver: Vec<Op>,
    pub trace: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Cast {
    pub energy: i64,
    pub policy: Option<Policy>,
    #[serde(default)]
    pub on_idle: Ops,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    Always,
    Never,
    Greater,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Template {
    pub duration: Table,
    pub priority: Option<Table>,
    pub interruptible: Option<bool>,
    pub start_min: Option<i64>,
    pub complete_min: Option<i64>,
    pub on_start: Ops,
    pub on_resume: Option<Ops>,
    pub on_complete: Ops,
    pub on_interrupt: Ops,
    pub on_fail: Ops,
}

#[derive(Default, Deserialize)]
pub struct Table(Vec<f64>);

impl Table {
    pub fn at(&self, energy: i64) -> f64 {
        let len = i64::try_from(self.0.len()).unwrap();
        self.0[usize::try_from(energy.rem_euclid(len)).unwrap()]
    }
}

#[derive(Clone, Deserialize)]
pub struct Callback {
    pub scope: Scope,
    pub ops: Ops,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Model,
    Agent,
}

#[derive(Clone, Deserialize)]
pub struct Op {
    #[serde(rename = "op")]
    pub name: String,
    pub agent: Option<usize>,
    pub action: Option<usize>,
    pub add: Option<i64>,
    pub time: Option<f64>,
    pub callback: Option<usize>,
    pub at: Option<f64>,
    pub after: Option<f64>,
    pub interval: Option<f64>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub count: Option<u64>,
    pub priority: Option<String>,
    pub handle: Option<u64>,
}
