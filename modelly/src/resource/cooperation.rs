//! The agent's side of joint work: joining and leaving other agents' actions, obeying directives, and
//! its own queue (the backlog) of actions to start when it is free.

use std::collections::BTreeMap;
use std::panic::Location;

use super::state::Order;
use crate::action::Startable;
use crate::action::state::{ActionState, EarlyEnd, Incoming, Record, Task};
use crate::declare::{ActionSet, Agent, Host, Trigger};
use crate::error::ErrorKind;
use crate::support::AgentName;
use crate::trace::state::TraceKind;
use crate::world::{Availability, Directive, Live};

impl<A: Agent> Live<'_, A> {
    /// Starts an action as soon as the agent is free, which may be at once.
    ///
    /// Queued actions go by priority and then in order. They come after the successor of the action
    /// that ends, but before `on_idle`, and before any other agent's claim on this one.
    #[track_caller]
    pub fn enqueue(&mut self, action: impl Startable<A>) {
        let mut incoming = action.into_incoming();
        let is_between_actions = matches!(self.activity().task, Task::Ending | Task::SetAside);
        let queued = if !self.is_busy() && !is_between_actions && self.queued_actions() == 0 {
            self.start(incoming, Location::caller()).map(|_| ())
        } else if let Err(cause) = self
            .check_exists()
            .and_then(|()| self.rank_in_advance(&mut incoming))
        {
            Err(self.reject(incoming, cause, Location::caller()))
        } else {
            self.add_to_backlog(incoming, Location::caller());
            self.report_availability();
            Ok(())
        };
        self.or_report(queued);
    }

    /// How many actions are in the agent's own queue.
    #[must_use]
    pub fn queued_actions(&self) -> usize {
        self.population()
            .backlogs
            .get(&self.slot)
            .map_or(0, BTreeMap::len)
    }

    /// Whose interruption or removal broke up this agent's last joint action, if that is how it
    /// ended. The name compares with an [`Id`](crate::Id).
    #[must_use]
    pub fn who_left(&self) -> Option<AgentName> {
        self.ledger().who_left(self.agent_key())
    }
}

impl<H: Host> Live<'_, H> {
    pub(super) fn add_to_backlog(
        &mut self,
        incoming: Incoming<H>,

        location: &'static Location<'static>,
    ) {
        let (order, slot) = (
            Order::by_priority(
                incoming.rank_in_own_queue(),
                self.world.parts.ledger.stamps.issue(),
            ),
            self.slot,
        );
        self.activity_mut().is_committed = true;
        self.population_mut()
            .backlogs
            .entry(slot)
            .or_default()
            .insert(order, (incoming, location));
    }

    /// Tells the ledger whether other agents can draw this one into their actions.
    pub(crate) fn report_availability(&mut self) {
        if !self.state().exists() {
            return;
        }
        let (agent, availability) = (
            self.agent_key(),
            self.population()
                .availability(self.slot, &self.world.parts.ledger),
        );
        if self.queued_work_is_stranded() {
            self.blame_action(self.activity().record.kind, ErrorKind::NeverFree);
        }
        let ledger = self.ledger_mut();
        ledger.set_available(agent, availability.busy_with());
        if availability == Availability::Backlogged {
            ledger.request_queued_action(agent);
        }
        self.world.flag_ledger_work();
    }

    /// Whether an action is starting whose successors would never let the agent's own queue drain.
    fn queued_work_is_stranded(&self) -> bool {
        let (population, activity) = (self.population(), self.activity());
        matches!(activity.task, Task::Starting(_))
            && population.backlogs.contains_key(&self.slot)
            && population.reach(activity.record.kind).never_frees
    }

    /// Carries out a directive, which is how the rules of granting act on an agent of any type.
    #[inline]
    pub(crate) fn apply(&mut self, directive: Directive) {
        match directive {
            Directive::Fail(reason) => self.refuse(reason),
            Directive::Cancel => _ = self.end_early(EarlyEnd::Cancel),
            Directive::Displace => _ = self.end_early(EarlyEnd::Displace),
            Directive::CallAway => self.call_away(),
            Directive::Evict(kind) => self.lose_kept(kind),
            Directive::Finish => _ = self.end_early(EarlyEnd::Finish),
            Directive::StartQueued => self.start_queued(),
            Directive::TrackAvailability => {
                if !std::mem::replace(&mut self.activity_mut().is_committed, true) {
                    self.report_availability();
                }
            }
            Directive::Join(record) => {
                // A waiting action goes to the front of the agent's own queue, and keeps its place in line.
                if let Some(waiting) = self.withdraw() {
                    let location = waiting.data.outline().location;
                    self.add_to_backlog(waiting, location);
                }
                let activity = self.activity_mut();
                (activity.record, activity.task) = (record, Task::Joined);
                self.trace_action(TraceKind::Joined);
                self.note_transition(self.activity().is_committed);
            }
            Directive::Leave(record) => {
                self.activity_mut().record = record;
                self.trace_action(match record.state {
                    ActionState::Completed => TraceKind::Completed,
                    ActionState::Failed => TraceKind::Failed,
                    _ => TraceKind::Interrupted,
                });
                self.leave_joint_action(record.state);
            }
        }
    }

    /// Interrupts the agent's action so that it can join another agent's. The `if_interrupted`
    /// successor follows once the agent is free again, unless `on_interrupt` starts something.
    fn call_away(&mut self) {
        self.forget_call();
        let (agent, activity) = (self.agent_key(), self.activity());
        if let Task::Running(data) | Task::Waiting(data) = &activity.task {
            let kind = data.kind();
            self.ledger_mut().call_away(agent, kind);
        }
        self.cut_short(EarlyEnd::CallAway);
        if self.activity().is_busy() {
            self.take_call();
        }
    }

    /// Forgets any action that the agent was called away from, if it has since started one of its own.
    /// That one is about to be interrupted, and so becomes the action to come back to.
    #[inline(never)]
    pub(crate) fn forget_call(&mut self) {
        let activity = self.activity();
        if activity.is_busy() && !matches!(activity.task, Task::Joined) {
            self.take_call();
        }
    }

    fn take_call(&mut self) -> Option<u16> {
        let agent = self.agent_key();
        self.ledger_mut().take_call(agent)
    }

    /// Goes back to the action that the agent was called away from, or else starts the next in its
    /// queue.
    fn start_queued(&mut self) {
        if let Some(kind) = self.take_call() {
            self.return_from_call(kind);
            return self.report_availability();
        }
        let slot = self.slot;
        let backlogs = &mut self.population_mut().backlogs;
        let Some((_, (incoming, location))) = backlogs.get_mut(&slot).and_then(BTreeMap::pop_first)
        else {
            return;
        };
        if backlogs[&slot].is_empty() {
            backlogs.remove(&slot);
        }
        let started = self.start(incoming, location);
        if self.or_report(started).is_none() {
            self.report_availability();
        }
    }

    /// Ends the joint action that this agent takes part in, for everyone.
    pub(crate) fn break_up(&mut self, ending: EarlyEnd) {
        let agent = self.agent_key();
        let Some(id) = self.ledger().joined_action(agent) else {
            return;
        };
        let leader = self.ledger().claims[id].agent;
        if let EarlyEnd::Finish = ending {
            return self.world.direct(leader, Directive::Finish);
        }
        let name = self.state().name();
        self.ledger_mut().note_leaver(id, name);
        // This agent leaves now, since the leader's ending is deferred while its starting hook runs.
        self.ledger_mut().remove_participant(id, agent);
        if self.state().exists() {
            let now = self.world.now();
            let record = &mut self.activity_mut().record;
            *record = record.at(now);
            self.trace_action(TraceKind::Interrupted);
            self.leave_joint_action(ActionState::Interrupted);
        }
        let directive = match ending {
            EarlyEnd::Cancel => Directive::Cancel,
            _ => Directive::Displace,
        };
        self.world.direct(leader, directive);
    }

    /// Frees a participant. An action of its own that was pre-empted is still to be resumed.
    fn leave_joint_action(&mut self, state: ActionState) {
        let undecided = self
            .activity()
            .undecided
            .filter(|&trigger| trigger == Trigger::Interrupted);
        self.vacate(state, Task::SetAside);
        self.activity_mut().undecided = undecided;
    }

    pub(super) fn shared_record(&self) -> Record {
        self.population().shared_record(self.slot)
    }

    /// Takes a removed agent out of every team, queue and joint action. Agents are granted only once
    /// the event is over, so no claim can be given this one in the meantime.
    pub(crate) fn abandon_commitments(&mut self) {
        let (slot, agent) = (self.slot, self.agent_key());
        self.population_mut().backlogs.remove(&slot);
        self.break_up(EarlyEnd::Displace);
        self.world.end_commitments(agent);
    }
}
