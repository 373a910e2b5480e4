use std::panic::Location;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{ActionRecord, Activity, Incoming, Interrupted, Record, Suspended, Task};
use super::{Sequel, Standing};
use crate::checkpoint::data::SavedSet;
use crate::checkpoint::format::{
    Loaded, Stored, StoredAction, StoredQueued, StoredRecord, StoredTask, damaged, ensure, unfit,
};
use crate::declare::{ActionSet, Host};

impl Record {
    #[inline]
    fn store(self, standing: Option<&Standing>) -> StoredRecord {
        StoredRecord {
            kind: self.kind,
            state: self.state.store(),
            priority: self.priority,
            duration: self.duration,
            banked: self.banked,
            since: self.since,
            interruptible: self.is_interruptible(),
            has_begun: self.has_begun(),
            was_drawn: self.was_drawn(),
            is_interrupter: self.is_interrupter(),
            place: standing.and_then(|standing| standing.place?.try_into().ok()),
            goes_first: standing.is_some_and(|standing| standing.goes_first),
            owed: standing
                .map(|standing| standing.owed.clone().store())
                .unwrap_or_default(),
        }
    }

    fn load<H: Host>(stored: StoredRecord) -> Loaded<Self> {
        let mut record = Self::of_kind(stored.kind);
        if stored.has_begun {
            record = record.started(stored.since);
        }
        record.set_interruptible(stored.interruptible);
        record.set_drawn(stored.was_drawn);
        record.set_interrupter(stored.is_interrupter);
        (record.state, record.priority) = (Stored::load(stored.state)?, stored.priority);
        (record.duration, record.banked, record.since) =
            (stored.duration, stored.banked, stored.since);
        let is_known = (record.kind_for::<H>())
            .is_none_or(|own| usize::from(own) < H::Actions::OUTLINES.len());
        let is_sound = stored.duration >= 0.0 && stored.banked >= 0.0 && record.remaining() >= 0.0;
        ensure(
            is_known && is_sound && stored.since.is_finite(),
            "an action is out of range",
        )?;
        Ok(record)
    }
}

#[inline]
fn store(
    record: Record,
    data: &impl SavedSet,
    standing: Option<&Standing>,
) -> Result<StoredAction, String> {
    Ok(StoredAction(record.store(standing), data.save()?))
}

impl<H: Host<Actions: SavedSet>> Interrupted<H> {
    fn load(StoredAction(mut stored, data): StoredAction) -> Loaded<Self> {
        let data =
            H::Actions::load(stored.kind, &data).ok_or_else(|| damaged("an action is unknown"))?;
        let (data, owed) = (
            data.map_err(unfit)?,
            Vec::load(std::mem::take(&mut stored.owed))?,
        );
        ensure(data.kind() == stored.kind, "a pathway is at another step")?;
        let (place, goes_first) = (stored.place.map(u64::from), stored.goes_first);
        let has_standing = place.is_some() || goes_first || !owed.is_empty();
        Ok(Self {
            standing: has_standing.then(|| {
                Box::new(Standing {
                    place,
                    goes_first,
                    owed,
                })
            }),
            record: ActionRecord::new(Record::load::<H>(stored)?),
            data,
        })
    }
}

impl<A: Host<Actions: SavedSet>> Serialize for Interrupted<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = store(self.record.record, &self.data, self.standing.as_deref());
        stored.map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, A: Host<Actions: SavedSet>> Deserialize<'de> for Interrupted<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(StoredAction::deserialize(deserializer)?)
            .map_err(|why| de::Error::custom(format!("an action {why}")))
    }
}

impl<D: SavedSet> Suspended<D> {
    pub(crate) fn store(&self) -> Result<StoredAction, String> {
        store(
            self.record,
            self.data.as_ref().expect("no hook is running"),
            self.standing.as_deref(),
        )
    }

    pub(crate) fn load<H: Host<Actions = D>>(stored: StoredAction) -> Loaded<Self> {
        let Interrupted {
            record,
            data,
            standing,
        } = Interrupted::<H>::load(stored)?;
        Ok(Self {
            record: record.record,
            data: Some(data),
            standing,
        })
    }
}

impl<H: Host<Actions: SavedSet>> Activity<H> {
    #[inline]
    pub(crate) fn store_task(&self) -> Result<StoredTask, String> {
        let record = self.record;
        Ok(match &self.task {
            Task::Running(data) => StoredTask::Running(store(record, data, None)?),
            Task::Waiting(data) => StoredTask::Waiting(store(record, data, None)?),
            Task::Ended(data) => StoredTask::Ended(store(record, data, None)?),
            Task::Joined => StoredTask::Joined(record.store(None)),
            Task::SetAside => StoredTask::SetAside(record.store(None)),
            Task::None | Task::Starting(_) | Task::Ending => StoredTask::Nothing,
        })
    }

    pub(crate) fn load_task(stored: StoredTask) -> Loaded<Self> {
        let own = |action, task: fn(_) -> _| {
            Interrupted::<H>::load(action).map(|action| (action.record.record, task(action.data)))
        };
        let (record, task) = match stored {
            StoredTask::Nothing => (Record::default(), Task::None),
            StoredTask::Running(action) => own(action, Task::Running)?,
            StoredTask::Waiting(action) => own(action, Task::Waiting)?,
            StoredTask::Ended(action) => own(action, Task::Ended)?,
            StoredTask::Joined(record) => (Record::load::<H>(record)?, Task::Joined),
            StoredTask::SetAside(record) => (Record::load::<H>(record)?, Task::SetAside),
        };
        Ok(Self {
            record,
            task,
            ..Self::idle()
        })
    }
}

impl<H: Host<Actions: SavedSet>> Incoming<H> {
    pub(crate) fn store(&self) -> Result<StoredQueued, String> {
        Ok(StoredQueued {
            action: store(self.record, &self.data, self.standing.as_deref())?,
            seniority: self.seniority.as_deref().copied().store(),
        })
    }

    /// The line that queued the action is not saved, so its errors are blamed on its declaration.
    pub(crate) fn load(stored: StoredQueued) -> Loaded<(Self, &'static Location<'static>)> {
        let Interrupted {
            record,
            data,
            standing,
        } = Interrupted::<H>::load(stored.action)?;
        let (location, seniority) = (data.outline().location, Option::load(stored.seniority)?);
        let incoming = Self {
            record: record.record,
            data,
            ranked: true,
            sequel: if seniority.is_some() {
                Sequel::Step
            } else {
                Sequel::Fresh
            },
            seniority: seniority.map(Box::new),
            standing,
        };
        Ok((incoming, location))
    }
}
