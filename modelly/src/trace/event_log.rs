//! Following each attempt at an action through the entries of the trace.

use super::state::TraceKind;
use super::state::attempts::{Attempt, EventLog};
use crate::action::state::ActionState;
use crate::declare::{Host, Model};
use crate::world::{Live, World};

impl<M: Model> World<M> {
    /// Starts the log, with the attempts that are already under way.
    pub(crate) fn start_event_log(&mut self, mut log: Box<EventLog>) {
        log.open.clear();
        (self.event_log, self.is_logged) = (Some(log), true);
        for kind in 1..M::HOSTS {
            M::with_host(kind, |host| host.adopt_attempts(self));
        }
    }
}

impl<H: Host> Live<'_, H> {
    pub(super) fn follow_attempt(&mut self, kind: TraceKind, name: Option<&'static str>) {
        use TraceKind as K;
        let (now, name) = (self.world.now(), name.unwrap_or_default());
        match kind {
            K::Waiting => self.open_attempt(name, now, f64::NAN),
            K::Started | K::Resumed => match self.attempt() {
                Some(waiting) => waiting.started = now,
                None => self.open_attempt(name, now, now),
            },
            K::Joined => {
                self.end_attempt("postponed");
                self.open_attempt(name, now, now);
            }
            K::Failed => {
                // An action whose requirement is false fails before it waits or starts.
                if self.attempt().is_none() && self.state().exists() {
                    self.open_attempt(name, now, f64::NAN);
                }
                self.end_attempt("failed");
            }
            K::Completed => self.end_attempt("completed"),
            K::Interrupted => self.end_attempt("interrupted"),
            K::Reneged => self.end_attempt("reneged"),
            K::Balked => self.end_attempt("balked"),
            K::Removed => self.end_attempt("removed"),
            _ => {}
        }
    }

    /// Enters an attempt that began before the log did.
    pub(crate) fn adopt_attempt(&mut self) {
        let record = self.activity().record;
        let (queued, started) = match record.state {
            ActionState::Waiting => (record.since, f64::NAN),
            ActionState::Active => (f64::NAN, record.since),
            _ => return,
        };
        self.open_attempt(self.action_name(), queued, started);
    }

    fn case(&self) -> (u16, u64) {
        (H::KIND, self.state().number.get())
    }

    fn attempt(&mut self) -> Option<&mut Attempt> {
        let case = self.case();
        self.world.event_log.as_mut()?.open.get_mut(&case)
    }

    fn open_attempt(&mut self, activity: &'static str, queued: f64, started: f64) {
        let case @ (_, number) = self.case();
        let attempt = Attempt {
            case: format!("{} {number}", H::NAME),
            activity: activity.into(),
            resources: self.resources_asked_for(),
            queued,
            started,
        };
        if let Some(log) = &mut self.world.event_log {
            log.open.insert(case, attempt);
        }
    }

    fn end_attempt(&mut self, outcome: &str) {
        let (case, now) = (self.case(), self.world.now());
        if let Some(log) = &mut self.world.event_log {
            log.end(case, now, outcome);
        }
    }

    /// Those of its own action, or of the one that it has joined.
    fn resources_asked_for(&self) -> Vec<String> {
        let ledger = self.ledger();
        let claim = (self.claim()).or_else(|| ledger.joined_action(self.agent_key()));
        let stocks = (claim.into_iter()).flat_map(|id| ledger.claims()[id].request.stocks());
        (stocks.map(|stock| ledger.stocks().name(stock).to_owned())).collect()
    }
}
