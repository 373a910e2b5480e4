use std::panic::Location;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::data::{Blob, SavedSet};
use crate::stored::{Loaded, damaged, ensure, unfit};
use crate::world::{
    ActionRecord, ActionSet, ActionState, Activity, Host, Incoming, Interrupted, Record, Seniority,
    Task,
};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRecord {
    kind: u16,
    state: ActionState,
    priority: f64,
    duration: f64,
    banked: f64,
    since: f64,
    interruptible: bool,
    has_begun: bool,
}

impl From<Record> for StoredRecord {
    fn from(record: Record) -> Self {
        let Record {
            kind,
            state,
            priority,
            duration,
            banked,
            since,
            ..
        } = record;
        let (interruptible, has_begun) = (record.is_interruptible(), record.has_begun());
        Self {
            kind,
            state,
            priority,
            duration,
            banked,
            since,
            interruptible,
            has_begun,
        }
    }
}

impl StoredRecord {
    fn load<H: Host>(self) -> Loaded<Record> {
        let mut record = Record::of_kind(self.kind);
        if self.has_begun {
            record = record.started(self.since);
        }
        record.set_interruptible(self.interruptible);
        (record.state, record.priority, record.duration) =
            (self.state, self.priority, self.duration);
        (record.banked, record.since) = (self.banked, self.since);
        let is_known =
            (record.kind_for::<H>()).is_none_or(|own| usize::from(own) < H::Actions::NAMES.len());
        let is_sound = self.duration >= 0.0 && self.banked >= 0.0 && record.remaining() >= 0.0;
        ensure(
            is_known && is_sound && self.since.is_finite(),
            "an action is out of range",
        )
        .map(|()| record)
    }
}

/// One of the agent's own actions, with its data.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredAction(StoredRecord, Blob);

impl StoredAction {
    pub fn new(record: Record, data: &impl SavedSet) -> Result<Self, String> {
        Ok(Self(record.into(), data.save()?))
    }

    pub fn load<H: Host<Actions: SavedSet>>(self) -> Loaded<(Record, H::Actions)> {
        let data = H::Actions::load(self.0.kind, &self.1);
        let data = data.ok_or_else(|| damaged("an action is unknown"))?;
        Ok((self.0.load::<H>()?, data.map_err(unfit)?))
    }

    pub fn interrupted<H: Host<Actions: SavedSet>>(self) -> Loaded<Interrupted<H>> {
        let (record, data) = self.load::<H>()?;
        let record = ActionRecord::new(record);
        Ok(Interrupted {
            record,
            data,
            place: None,
        })
    }
}

impl<A: Host<Actions: SavedSet>> Serialize for Interrupted<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredAction::new(self.record.record, &self.data);
        stored.map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, A: Host<Actions: SavedSet>> Deserialize<'de> for Interrupted<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredAction::deserialize(deserializer)?;
        (stored.interrupted()).map_err(|why| de::Error::custom(format!("an action {why}")))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Doing {
    Nothing,
    Running(StoredAction),
    Waiting(StoredAction),
    /// It takes part in another agent's action.
    Joined(StoredRecord),
    /// It is idle, and `on_idle` may yet be told of this action.
    Ended(StoredAction),
    SetAside(StoredRecord),
}

impl Doing {
    pub fn new<H: Host<Actions: SavedSet>>(activity: &Activity<H>) -> Result<Self, String> {
        let record = activity.record;
        Ok(match &activity.task {
            Task::Running(data) => Self::Running(StoredAction::new(record, data)?),
            Task::Waiting(data) => Self::Waiting(StoredAction::new(record, data)?),
            Task::Ended(data) => Self::Ended(StoredAction::new(record, data)?),
            Task::Joined => Self::Joined(record.into()),
            Task::SetAside => Self::SetAside(record.into()),
            Task::None | Task::Starting(_) | Task::Ending => Self::Nothing,
        })
    }

    pub fn load<H: Host<Actions: SavedSet>>(self) -> Loaded<(Record, Task<H::Actions>)> {
        let own = |action: StoredAction, task: fn(_) -> _| {
            action
                .load::<H>()
                .map(|(record, data)| (record, task(data)))
        };
        match self {
            Self::Nothing => Ok((Record::default(), Task::None)),
            Self::Running(action) => own(action, Task::Running),
            Self::Waiting(action) => own(action, Task::Waiting),
            Self::Ended(action) => own(action, Task::Ended),
            Self::Joined(record) => Ok((record.load::<H>()?, Task::Joined)),
            Self::SetAside(record) => Ok((record.load::<H>()?, Task::SetAside)),
        }
    }
}

/// An action in an agent's own queue.
#[derive(Serialize, Deserialize)]
pub(super) struct Queued {
    action: StoredAction,
    ranked: bool,
    seniority: Option<Seniority>,
}

impl Queued {
    pub fn new<H: Host<Actions: SavedSet>>(incoming: &Incoming<H>) -> Result<Self, String> {
        Ok(Self {
            action: StoredAction::new(incoming.record, &incoming.data)?,
            ranked: incoming.ranked,
            seniority: incoming.seniority.as_deref().copied(),
        })
    }

    /// With its declaration, in place of the line that queued it.
    pub fn load<H: Host<Actions: SavedSet>>(
        self,
    ) -> Loaded<(Incoming<H>, &'static Location<'static>)> {
        let (record, data) = self.action.load::<H>()?;
        let location = data.outline().location;
        let (ranked, seniority) = (self.ranked, self.seniority.map(Box::new));
        Ok((
            Incoming {
                record,
                data,
                ranked,
                seniority,
                place: None,
            },
            location,
        ))
    }
}
