//! Resources, stores, pools, teams, joint actions and pathways.

mod capacity;
mod closed_forms;
mod conditions;
mod examples;
mod gates;
mod joint;
mod own_queue;
mod owned;
mod pathways;
mod plant;
mod pools;
mod preemption;
mod property;
mod queues;
mod scale;
mod site;
mod stores;
mod trace;
mod victims;
mod waits;
mod wakes;
mod working;
