//! A small model for the tests that need to know what happens.

use std::path::PathBuf;

use modelly::prelude::*;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

#[model(agents(Clerk))]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Post {
    pub vans: Pool<u32>,
    pub tray: Store<Letter>,
    pub round: Option<ScheduleHandle>,
    pub log: Vec<(f64, u32)>,
    #[expect(clippy::option_option, reason = "CBOR cannot hold it")]
    pub mood: Option<Option<u8>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Letter(pub String);

#[agent(actions(Drive, Sort), own_streams = true)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Clerk {
    pub load: u32,
}

#[action(agent = Clerk, duration = 10.0,
         uses = |clerk| clerk.model().vans.matching(clerk.load, |load, size| size >= load))]
pub struct Drive;

#[action(agent = Clerk, duration = exponential_mean(1.0), then = Sort)]
pub struct Sort;

impl Action<Clerk> for Sort {
    fn on_complete(&mut self, clerk: &mut Live<Clerk>) {
        let entry = (clerk.now(), clerk.load);
        clerk.model_mut().log.push(entry);
    }
}

pub fn post() -> Simulation<Post> {
    Simulation::new(Post::default(), 1)
}

/// A path for a checkpoint, which lasts as long as the directory.
pub fn scratch() -> (TempDir, PathBuf) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("saved");
    (directory, path)
}

#[track_caller]
pub fn assert_refused<T>(result: modelly::Result<T>, words: &str) -> modelly::Error {
    let Err(error) = result else {
        panic!("it was not refused");
    };
    assert!(error.to_string().contains(words), "{error}");
    error
}
