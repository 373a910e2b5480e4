use super::{Booking, Model, World};
use crate::error::AgentName;
use crate::time::Entry;

/// Whom an entry of the event list is for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    /// The host's slot or, for a scheduled event, its place in the agenda.
    pub(crate) index: u32,
    pub(crate) kind: u16,
    pub(crate) due: Due,
}

/// What falls due.
#[derive(Clone, Copy, Debug, Default)]
pub enum Due {
    #[default]
    Completion,
    Wake,
    Scheduled,
    Condition(u8),
    /// Time alone has changed what a condition read.
    Review(u8),
}

/// What a handle can do to its event.
#[derive(Clone, Copy)]
pub enum Command {
    Cancel,
    Pause,
    Resume,
}

/// The operations on a host whose type is known only by its kind. `simulation` implements it.
pub trait Dispatch<M: Model> {
    /// Opens the type's random streams, and puts its `rate:` events on the clock.
    fn open(&self, world: &mut World<M>);

    fn count(&self, world: &World<M>) -> usize;

    /// Whether the entry's owner still holds its ticket.
    fn awaits(&self, populations: &M::Populations, entry: &Entry<Target>) -> bool;

    /// Runs the event at its time, unless it was cancelled, and returns how many events ran: with
    /// `and_wake`, a completion may go straight on to its wake.
    fn fire(&self, world: &mut World<M>, entry: Entry<Target>, and_wake: bool) -> u64;

    /// Fetches into the cache what `fire` will read.
    fn warm(&self, populations: &M::Populations, target: Target);

    /// The agent and the name of the action or event of a live entry.
    fn describe(&self, world: &World<M>, target: Target) -> (Option<AgentName>, &'static str);

    /// Fires a `rate:` event at `time` on a host from its pool. False if thinning rejects it.
    fn fire_rate(&self, world: &mut World<M>, event: u8, time: f64) -> bool;

    fn review_host(&self, world: &mut World<M>, slot: u32);

    fn review_event(&self, world: &mut World<M>, slot: u32, event: u8);

    fn review_fields(&self, world: &mut World<M>, fields: u64);

    /// Ends everything that a host has under way, as it is removed.
    fn abandon(&self, world: &mut World<M>, slot: u32);

    /// Frees the slot of a removed agent.
    fn release(&self, world: &mut World<M>, slot: u32);

    /// The agent, if nothing of its own is pending.
    fn name_if_stalled(&self, world: &World<M>, slot: u32) -> Option<AgentName>;

    fn booking<'w>(&self, world: &'w World<M>, index: u32) -> Option<&'w Booking>;

    fn command(&self, world: &mut World<M>, index: u32, command: Command);
}
