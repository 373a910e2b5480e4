//! What a viewer can learn of a host whose type it knows only by its kind.

use std::fmt::Write;

use super::{Population, World};
use crate::action::state::Record;
use crate::condition::state::{Instance, Status};
use crate::declare::{ActionSet, Among, EventSet, FieldVisitor, Host, Model, Rule};
use crate::event::state::Payload;
use crate::resource::state::ClaimId;

/// The action that an agent is doing, or waiting to do.
pub(crate) struct Occupation {
    pub name: &'static str,
    /// How many of the type's earlier actions and steps have the same name.
    pub occurrence: usize,
    pub record: Record,
    pub claim: Option<ClaimId>,
}

pub(crate) trait Inspect<M: Model> {
    /// The slot and the number of each host.
    fn members(&self) -> Vec<(u32, u64)>;

    fn each_field(&self, slot: u32, visit: FieldVisitor<'_>);

    fn doing(&self, world: &World<M>, slot: u32) -> Option<Occupation>;

    /// Its state, if a transition names it.
    fn compartment(&self, slot: u32) -> Option<&'static str>;

    /// Writes what best tells the agent from others of its type, if anything does.
    fn write_label(&self, world: &World<M>, slot: u32, label: &mut String);

    /// Its armed and scheduled events. One that fires at a rate has no time.
    fn pending(&self, slot: u32) -> Vec<(&'static str, Option<f64>)>;
}

/// A population of any type. It is a struct so that `Dispatch`, which is public, can name it.
pub struct AnyPopulation<'w, M: Model>(pub(crate) &'w dyn Inspect<M>);

impl<M: Model> World<M> {
    pub(crate) fn inspect(&self, kind: u16) -> &dyn Inspect<M> {
        M::with_host(kind, |host| host.inspect(self)).0
    }
}

impl<M: Model, H: Host<Model = M>> Inspect<M> for Population<H> {
    fn members(&self) -> Vec<(u32, u64)> {
        let numbered = |slot| (slot, self.slot(slot).number.get());
        self.occupied().map(numbered).collect()
    }

    fn each_field(&self, slot: u32, visit: FieldVisitor<'_>) {
        H::each_field(self.slot(slot).data(), visit);
    }

    fn doing(&self, world: &World<M>, slot: u32) -> Option<Occupation> {
        let activity = Some(self.activity(slot)).filter(|activity| activity.is_busy())?;
        let (record, label) = (activity.record, world.label::<H>(slot));
        let name = label.unwrap_or_else(|| record.name::<H>());
        let kind = record.kind_for::<H>().filter(|_| label.is_none());
        let earlier = H::Actions::OUTLINES[..kind.map_or(0, usize::from)].iter();
        let namesakes = earlier.filter(|other| other.name == name && !other.is_opening);
        Some(Occupation {
            name,
            occurrence: namesakes.count(),
            record,
            claim: self.claims.get(slot as usize).copied().flatten(),
        })
    }

    fn compartment(&self, slot: u32) -> Option<&'static str> {
        let mut states = Rule::<H>::transitions().flat_map(|(_, one)| one.compartments());
        let agent = self.slot(slot).data();
        Some(
            states
                .find(|state| (state.count)(Among::One(agent)) > 0)?
                .name,
        )
    }

    fn write_label(&self, world: &World<M>, slot: u32, label: &mut String) {
        if let Some(state) = self.compartment(slot) {
            return label.push_str(state);
        }
        if let Some(counted) = H::COUNTED {
            self.each_field(slot, &mut |name, _, value| {
                if let Some(value) = value.filter(|_| name == counted) {
                    _ = write!(label, "{name}: {value:?}");
                }
            });
        }
        if let Some(doing) = self.doing(world, slot).filter(|_| label.is_empty()) {
            label.push_str(doing.name);
        }
    }

    fn pending(&self, slot: u32) -> Vec<(&'static str, Option<f64>)> {
        let name = |kind: u8| H::Events::NAMES[usize::from(kind)];
        let rules = (H::Events::RULES.iter().zip(0..)).filter(|(rule, _)| rule.is_some());
        let armed = rules.filter_map(|(_, kind)| match self.instances.get(kind, slot) {
            Instance::Queued { .. } if Rule::<H>::is_rate(kind) => Some((name(kind), None)),
            Instance::Queued { time, .. } => Some((name(kind), Some(time))),
            Instance::Unqueued(Status::Armed(_)) => Some((name(kind), None)),
            Instance::Unqueued(_) => None,
        });
        let scheduled = self.agenda.owned_by(slot).filter_map(|item| {
            let kind = item.payload.as_ref().and_then(Payload::kind);
            Some((kind.map_or("closure", name), Some(item.booking.time?)))
        });
        armed.chain(scheduled).collect()
    }
}
