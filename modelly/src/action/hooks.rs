//! What a model writes for its actions and agents.

use std::marker::PhantomData;

use super::state::{ActionRef, Ended, Failure};
use super::state::{Conclusion, Flow};
use crate::declare::{Agent, BehaviourHooks, Hook, Host, Outline, Trigger};
use crate::random::{BadParameter, Rng, Sampled};
use crate::resource::state::Request;
use crate::space::state::Destination;
use crate::world::{Context, Live, View};
use std::any::Any;

/// The hooks of an action when an `A` performs it. An action with none needs no `impl`.
///
/// The agent is already idle in `on_complete`, `on_interrupt` and `on_fail`, so they may start another
/// action.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Sheep))]
/// struct Pasture;
///
/// #[agent(actions(Graze), starts = Graze)]
/// struct Sheep {
///     eaten: f64,
/// }
///
/// #[action(duration = 4.0)]
/// struct Graze;
///
/// impl Action<Sheep> for Graze {
///     fn on_interrupt(&mut self, sheep: &mut Live<Sheep>, progress: f64) {
///         sheep.eaten += 20.0 * progress;
///     }
/// }
///
/// let mut sim = Simulation::new(Pasture, 1);
/// let id = sim.spawn(Sheep { eaten: 0.0 }).id();
/// sim.run_until(1.0)?;
/// sim.get_mut(id).unwrap().cancel_action();
/// assert_eq!(sim.get(id).unwrap().eaten, 5.0);
/// # Ok::<(), modelly::Error>(())
/// ```
#[expect(unused_variables)]
pub trait Action<A: Agent> {
    /// The action cannot have what it needs on the spot, and begins to wait. It may yet be granted,
    /// or turned away, in this instant. A resumed action that has to wait gets this again.
    fn on_wait(&mut self, agent: &mut Live<'_, A>) {}

    /// The action starts, after any wait. Its duration and priority are settled by now.
    fn on_start(&mut self, agent: &mut Live<'_, A>) {}

    /// The action starts again after an interruption. The default calls `on_start`.
    fn on_resume(&mut self, agent: &mut Live<'_, A>) {
        self.on_start(agent);
    }

    /// The action ran to its end.
    fn on_complete(&mut self, agent: &mut Live<'_, A>) {}

    /// The action was interrupted or cancelled, with `progress` of it done over all attempts.
    fn on_interrupt(&mut self, agent: &mut Live<'_, A>, progress: f64) {}

    /// The action failed, with `progress` of it done.
    fn on_fail(&mut self, agent: &mut Live<'_, A>, reason: Failure, progress: f64) {}
}

/// How an agent decides what to do. An agent with none of these hooks needs no `impl`.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Courier))]
/// struct Town;
///
/// #[agent(actions(Deliver))]
/// struct Courier {
///     rounds: Vec<f64>,
/// }
///
/// #[action(duration = self.0)]
/// struct Deliver(f64);
///
/// impl Behaviour for Courier {
///     fn on_idle(courier: &mut Live<Self>, _: Option<Ended<Self>>) {
///         match courier.rounds.pop() {
///             Some(minutes) => _ = courier.start_action(Deliver(minutes)),
///             None => courier.remove(),
///         }
///     }
/// }
///
/// let mut sim = Simulation::new(Town, 1);
/// sim.spawn(Courier { rounds: vec![20.0, 35.0] }).wake();
/// sim.run()?;
/// assert_eq!((sim.now(), sim.count::<Courier>()), (55.0, 0));
/// # Ok::<(), modelly::Error>(())
/// ```
#[expect(unused_variables)]
pub trait Behaviour: Agent {
    /// The agent was just spawned. No wake follows by itself, so start it off here.
    fn on_spawn(agent: &mut Live<'_, Self>) {}

    /// An action ended and nothing took its place, or [`Live::wake`] was called.
    ///
    /// It runs at low priority in the same instant. Once it has, the end of an action that needs
    /// nothing and has a fixed duration does not bring it round again in that instant: see
    /// [`Outcome::stalled`](crate::Outcome::stalled).
    fn on_idle(agent: &mut Live<'_, Self>, previous: Option<Ended<Self>>) {}

    /// The agent is about to be removed. Call `cancel_action` here to have `on_interrupt` run.
    fn on_remove(agent: &mut Live<'_, Self>) {}

    /// Whether `interrupt_for` may replace `current`. The default asks for at least equal priority.
    /// An action that is not `interruptible` stays whatever this returns.
    #[must_use]
    fn should_interrupt(
        agent: &Live<'_, Self>,
        current: ActionRef<'_, Self>,
        incoming: ActionRef<'_, Self>,
    ) -> bool {
        outranks(&incoming, &current)
    }
}

#[inline]
pub(super) fn outranks<A: Host>(incoming: &ActionRef<'_, A>, current: &ActionRef<'_, A>) -> bool {
    incoming.priority() >= current.priority()
}

/// The options of an `#[action]`, for an `A`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not declared as an action for `{A}`",
    label = "not an action for `{A}`",
    note = "write `#[action(duration = ..)]` above `{Self}`; if it has an `agent = ..`, add `| {A}` to that"
)]
#[expect(unused_variables)]
#[doc(hidden)]
pub trait Declared<A: Host>: Sized + 'static {
    /// An action has one, and a pathway has one for its opening and for each step.
    const OUTLINES: &'static [Outline];

    /// The position among `OUTLINES` of what it is doing.
    #[inline(always)]
    fn position(&self) -> u16 {
        0
    }

    #[inline(always)]
    fn innermost(&self) -> &dyn Any {
        self
    }

    #[inline(always)]
    fn advance(self, agent: &mut Live<'_, A>, conclusion: Conclusion) -> Flow<Self, (), A> {
        Flow::Done(())
    }

    #[inline(always)]
    fn with_step(self, go: impl FnOnce(Self)) {}

    #[inline(always)]
    fn evicted(position: u16, agent: &mut Live<'_, A>) -> bool {
        false
    }

    /// Calls a hook of the step that a pathway is at.
    #[inline(always)]
    fn call_step(&mut self, agent: &mut Live<'_, A>, hook: Hook) {}

    #[inline(always)]
    fn label(&self, agent: &Live<'_, A>) -> Option<u32> {
        None
    }

    #[inline(always)]
    fn destination(&self, context: &impl Context<Model = A::Model>) -> Option<Destination> {
        None
    }

    #[doc(hidden)]
    #[inline(always)]
    fn draw_patience(&self, agent: &Live<'_, A>, rng: &mut Rng) -> Result<Sampled, BadParameter> {
        Sampled::drawn(f64::INFINITY, rng)
    }

    fn needs(&self, agent: &Live<'_, A>, request: &mut Request) {}

    fn releases(&self, agent: &Live<'_, A>, request: &mut Request) {}

    fn preempts(&self, agent: &Live<'_, A>) -> bool {
        false
    }

    fn is_ready(&self, agent: &View<'_, A>) -> bool {
        true
    }

    fn follow(&self, agent: &mut Live<'_, A>, trigger: Trigger) -> bool {
        false
    }

    /// The duration or, for an action with a destination, the speed.
    #[inline(always)]
    fn draw_duration(&self, agent: &Live<'_, A>, rng: &mut Rng) -> Result<Sampled, BadParameter> {
        Sampled::drawn(0.0, rng)
    }

    fn priority(&self, agent: &Live<'_, A>) -> f64 {
        0.0
    }

    fn interruptible(&self, agent: &Live<'_, A>) -> bool {
        true
    }

    fn can_start(&self, agent: &Live<'_, A>) -> bool {
        true
    }

    fn can_complete(&self, agent: &Live<'_, A>) -> bool {
        true
    }
}

// The probes make both `impl`s optional. Where its bound holds, a probe's inherent item is found
// first; elsewhere the name falls through to `NoHooks`.

#[doc(hidden)]
pub struct ActionProbe<T, A>(PhantomData<(T, A)>);

#[doc(hidden)]
impl<T: Action<A>, A: Agent> ActionProbe<T, A> {
    pub const EXISTS: bool = true;

    #[inline(always)]
    pub fn call(action: &mut T, agent: &mut Live<'_, A>, hook: Hook) {
        match hook {
            Hook::Wait => action.on_wait(agent),
            Hook::Start => action.on_start(agent),
            Hook::Resume => action.on_resume(agent),
            Hook::Complete => action.on_complete(agent),
            Hook::Interrupt(progress) => action.on_interrupt(agent, progress),
            Hook::Fail(reason, progress) => action.on_fail(agent, reason, progress),
        }
    }
}

#[doc(hidden)]
pub struct BehaviourProbe<A>(PhantomData<A>);

#[doc(hidden)]
impl<A: Behaviour> BehaviourProbe<A> {
    pub const HOOKS: Option<BehaviourHooks<A>> = Some(BehaviourHooks {
        on_spawn: A::on_spawn,
        on_idle: A::on_idle,
        on_remove: A::on_remove,
        should_interrupt: A::should_interrupt,
    });
}

#[doc(hidden)]
pub trait NoHooks<T, A: Host> {
    const HOOKS: Option<BehaviourHooks<A>> = None;
    const EXISTS: bool = false;

    #[inline(always)]
    fn call(_: &mut T, _: &mut Live<'_, A>, _: Hook) {}
}

impl<T, A: Host> NoHooks<T, A> for ActionProbe<T, A> {}

impl<A: Host> NoHooks<(), A> for BehaviourProbe<A> {}
