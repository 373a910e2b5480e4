use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::thread;

use super::record::FinalValue;
use super::resume::{Call, Keeper};
use super::{Run, details};
use crate::error::Result;
use crate::random::Number;
use crate::run_counts::{RunCounts, WarmUp};
use crate::simulation::{Ending, Outcome, Simulation};
use crate::time::Progression;
use crate::world::{Access, Context, Live, Model, World};

/// More samples than this in one call are taken for a mistake in the interval.
const MOST_TICKS: f64 = 1e9;

/// A simulation that a [`Run`] looks on at. It derefs to the [`Simulation`], and its own `run`
/// methods pause at each sampling time. Sampling changes no result.
///
/// When it is dropped, its resources, tallies and trace go to the report.
pub struct Observed<'r, M: Model> {
    pub(super) sim: Simulation<M>,
    pub(super) run: &'r Run,
    pub(super) samplers: Vec<Sampler<'r, M>>,
    pub(super) keeper: Option<Keeper<M>>,
    /// Whether the last call to `run_until` reached its end. Another may then follow, so the final
    /// values of the series are not taken until this is dropped.
    may_go_on: bool,
    warm_up_end: f64,
}

pub(super) struct Sampler<'r, M: Model> {
    start: f64,
    interval: f64,
    ticks: Progression,
    pub taken: u64,
    pub next: f64,
    look: Look<'r, M>,
}

enum Look<'r, M: Model> {
    /// The position of a series in the run's record, and what gives its value.
    Series(usize, Value<'r, M>),
    Other(Sample<'r, M>),
}

type Value<'r, M> = Box<dyn Fn(&Simulation<M>) -> f64 + 'r>;

/// It is also told how many samples came before.
type Sample<'r, M> = Box<dyn Fn(&Simulation<M>, u64) + 'r>;

impl Run {
    /// Takes a simulation in, to sample it, trace it and report on it. The trace begins here, so
    /// call this before spawning.
    pub fn observe<M: Model>(&self, mut sim: Simulation<M>) -> Observed<'_, M> {
        if let Some(trace) = &self.keep.trace {
            sim.start_trace((**trace).clone());
        } else if self.keep.portrait && sim.trace().is_none() {
            sim.start_trace(details::portrait_trace());
        }
        Observed {
            sim,
            run: self,
            samplers: Vec::new(),
            keeper: None,
            may_go_on: false,
            warm_up_end: f64::NEG_INFINITY,
        }
    }
}

impl<'r, M: Model> Observed<'r, M> {
    /// Records a number now and at every `interval`, for the `series` table and the report's bands.
    /// A run that ends before the others of its scenario holds its final value until they end.
    pub fn series<N: Number>(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        interval: f64,
        value: impl Fn(&Simulation<M>) -> N + Sync + 'r,
    ) {
        let position = self.run.start_series(name.into());
        let value = Box::new(move |sim: &Simulation<M>| value(sim).value());
        self.add_look(interval, Look::Series(position, value));
    }

    /// Calls `look` now and at every `interval`, each time after all the events of that instant.
    /// With a [`Table`](super::Table), this takes snapshots of agents.
    ///
    /// `look` keeps no state, which a run that resumes from a checkpoint would lack.
    pub fn sample(&mut self, interval: f64, look: impl Fn(&Simulation<M>) + Sync + 'r) {
        self.add_sampler(interval, move |sim, _| look(sim));
    }

    pub(super) fn add_sampler(&mut self, interval: f64, look: impl Fn(&Simulation<M>, u64) + 'r) {
        self.add_look(interval, Look::Other(Box::new(look)));
    }

    fn add_look(&mut self, interval: f64, look: Look<'r, M>) {
        if !self.accepts(interval) {
            return;
        }
        self.samplers.push(Sampler {
            start: self.now(),
            interval,
            ticks: Progression::new(self.now(), interval),
            taken: 0,
            next: self.now(),
            look,
        });
    }

    /// As [`Simulation::run_until`], with sampling.
    ///
    /// # Errors
    /// As [`Simulation::run_until`].
    #[track_caller]
    pub fn run_until(&mut self, end: f64) -> Result<Outcome> {
        self.may_go_on = false;
        let outcome = self.run_and_sample(end)?;
        if outcome.ending == Ending::Stopped || self.now() < end {
            self.take_final_values(end);
        } else {
            self.may_go_on = true;
        }
        Ok(outcome)
    }

    #[track_caller]
    fn run_and_sample(&mut self, end: f64) -> Result<Outcome> {
        self.check_samplers(end);
        let mut call = self.begin_call(end)?;
        while let Some(time) = self.next_pause(&call, end) {
            let mut outcome = if end == f64::INFINITY {
                self.sim.run_while_alive(time)?
            } else {
                self.sim.run_until(time)?
            };
            call.events += outcome.events;
            if outcome.ending == Ending::Stopped || self.now() < time {
                outcome.events = call.events;
                return Ok(outcome);
            }
            for sampler in self.samplers.iter_mut().filter(|due| due.next == time) {
                match &sampler.look {
                    Look::Series(at, value) => self.run.add_sample(*at, time, value(&self.sim)),
                    Look::Other(look) => look(&self.sim, sampler.taken),
                }
                sampler.taken += 1;
                sampler.next = sampler.ticks.at(sampler.taken as f64).max(time.next_up());
            }
            self.checkpoint(&mut call)?;
        }
        let mut outcome = self.sim.run_until(end)?;
        outcome.events += call.events;
        Ok(outcome)
    }

    /// Notes the value that each series ends with. If its next sample is due by `end`, its curve goes
    /// on to that time, or the last run to end would never show its final state.
    fn take_final_values(&self, end: f64) {
        for sampler in &self.samplers {
            let Look::Series(position, value) = &sampler.look else {
                continue;
            };
            let latest = self.run.record().series[*position].samples.last().copied();
            let value = match latest {
                Some((time, value)) if self.may_go_on && time == self.now() => value,
                _ => value(&self.sim),
            };
            let is_shown = latest == Some((self.now(), value));
            let shown_at = if is_shown || sampler.next > end {
                f64::NEG_INFINITY
            } else {
                sampler.next
            };
            self.run.record().series[*position].final_value = Some(FinalValue {
                value,
                start: sampler.start,
                interval: sampler.interval,
                samples: sampler.taken,
                shown_at,
                warm_up_end: self.warm_up_end,
            });
        }
    }

    /// As [`Simulation::run_for`], with sampling.
    ///
    /// # Errors
    /// As [`Simulation::run_until`].
    #[track_caller]
    pub fn run_for(&mut self, duration: f64) -> Result<Outcome> {
        self.run_until(self.now() + duration)
    }

    /// As [`Simulation::run`]. Sampling ends with the last event.
    ///
    /// # Errors
    /// As [`Simulation::run_until`].
    #[track_caller]
    pub fn run(&mut self) -> Result<Outcome> {
        self.run_until(f64::INFINITY)
    }

    /// As [`Simulation::warm_up`]. Series cover the warm-up too, which shows whether it is long enough.
    /// Recorded rows say in their `warm_up` column whether they belong to it.
    ///
    /// # Errors
    /// As [`Simulation::run_until`].
    #[track_caller]
    pub fn warm_up(&mut self, end: f64) -> Result<Outcome> {
        let _warm_up = WarmUp::begin();
        self.warm_up_end = end;
        let outcome = self.run_until(end)?;
        let now = self.now();
        self.live().world.parts.reset_statistics(now);
        Ok(outcome)
    }

    /// Fails the run if this is no interval.
    pub(super) fn accepts(&self, interval: f64) -> bool {
        let is_sound = interval > 0.0 && interval.is_finite();
        if !is_sound {
            self.run.fail(format!(
                "the sampling interval is {interval}, but must be positive and finite"
            ));
        }
        is_sound
    }

    fn next_pause(&self, call: &Call, end: f64) -> Option<f64> {
        let samples = self.samplers.iter().map(|sampler| sampler.next);
        let times = samples
            .chain(call.next_checkpoint())
            .filter(|&time| time <= end);
        times.min_by(f64::total_cmp)
    }

    /// Fails the run if a sample has been missed, or if there would be no end of them.
    fn check_samplers(&mut self, end: f64) {
        let now = self.now();
        let problem = self.samplers.iter().find_map(|sampler| {
            let Sampler { next, interval, .. } = *sampler;
            if next < now {
                let advice = "use the `run` methods of the `Observed`, not of the simulation in it";
                return Some(format!("the sample at {next} was missed; {advice}"));
            }
            (end.is_finite() && (end - now) / interval > MOST_TICKS).then(|| {
                format!("sampling every {interval:e} until {end} takes over a billion samples")
            })
        });
        if let Some(problem) = problem {
            self.run.fail(problem);
            self.samplers.clear();
        }
    }
}

impl<M: Model> Drop for Observed<'_, M> {
    fn drop(&mut self) {
        let run = self.run;
        if run.keep.trace.is_some() {
            run.record().trace = self.sim.trace().cloned().map(Box::new);
        }
        // The simulation may be halfway through an event.
        if thread::panicking() {
            return;
        }
        self.check_samplers(self.now());
        if self.may_go_on {
            self.take_final_values(f64::NEG_INFINITY);
        }
        // One that was loaded from a file may have stalled before this run began.
        RunCounts::change(|counts| counts.stalls = counts.stalls.max(self.sim.world.stalls));
        if run.keep.statistics {
            run.record().statistics = Some(Box::new(details::statistics(&self.sim)));
        }
        if run.keep.portrait {
            details::portray(&self.sim, run.record().portrait.get_or_insert_default());
        }
    }
}

impl<M: Model> Deref for Observed<'_, M> {
    type Target = Simulation<M>;

    fn deref(&self) -> &Simulation<M> {
        &self.sim
    }
}

impl<M: Model> DerefMut for Observed<'_, M> {
    fn deref_mut(&mut self) -> &mut Simulation<M> {
        &mut self.sim
    }
}

impl<M: Model> Access for Observed<'_, M> {
    type Model = M;
    type Host = M;

    #[inline]
    fn world(&self) -> &World<M> {
        self.sim.world()
    }

    #[inline]
    fn live(&mut self) -> Live<'_, M> {
        self.sim.live()
    }
}

impl<M: Model> Context for Observed<'_, M> {}
