//! What the visitors take it into their heads to do.

use modelly::prelude::*;
use modelly::rand::RngExt;

use crate::events::{Lonely, Nudge, Recover};
use crate::work::{Job, Rest, Row, WhenOpen};
use crate::{Fair, Statue, Visitor, note};

/// Beyond this many, a visitor leaves as soon as it is idle.
const CROWD: usize = 14;

fn below(context: &mut impl Context, count: u32) -> u32 {
    context.rng().random_range(0..count)
}

fn delay(context: &mut impl Context<Model = Fair>, most: u32) -> f64 {
    let time = context.draw(uniform(0.0, most.into()));
    if context.model().whole_times {
        time.round()
    } else {
        time
    }
}

fn somebody(context: &mut impl Context<Model = Fair>) -> Option<Id<Visitor>> {
    context
        .random_agent::<Visitor>()
        .map(|visitor| visitor.id())
}

impl Behaviour for Visitor {
    fn on_spawn(visitor: &mut Live<Self>) {
        let Fair { lawn, lake, .. } = *visitor.model();
        let now = visitor.now();
        lawn.scatter(visitor);
        lake.scatter(visitor);
        visitor.energy.set_rate(now, -0.5);
        visitor.schedule(every(exponential_mean(4.0)), Nudge(0));
        visitor.wake();
    }

    fn on_idle(visitor: &mut Live<Self>, previous: Option<Ended<Self>>) {
        if let Some(previous) = previous {
            let time = previous.data::<Job>().map_or(0.0, |job| job.time);
            note(visitor, (previous.elapsed_time() + time).to_bits());
        }
        if visitor.count::<Self>() > CROWD || visitor.chance(0.03) {
            return visitor.remove();
        }
        anything(visitor);
        if !visitor.is_removed() && !visitor.is_busy() && visitor.chance(0.8) {
            let job = job(visitor);
            visitor.start_action(job);
        }
    }

    fn on_remove(visitor: &mut Live<Self>) {
        visitor
            .model()
            .stays
            .record(visitor, visitor.now() - visitor.arrived);
    }
}

fn job(visitor: &mut Live<Visitor>) -> Job {
    let mut job = Job {
        time: if visitor.chance(0.02) {
            f64::INFINITY
        } else {
            delay(visitor, 3)
        },
        priority: below(visitor, 4),
        patience: if visitor.chance(0.1) {
            f64::INFINITY
        } else {
            delay(visitor, 8)
        },
        meddles: visitor.chance(0.1),
        ..Job::default()
    };
    for _ in 0..below(visitor, 3) {
        let booth = usize::from(visitor.chance(0.5));
        match below(visitor, 10) {
            0 | 1 if job.keeps.is_none() => job.booths[booth] = 1 + below(visitor, 2),
            2 if job.booths == [0, 0] => job.keeps = Some(visitor.model().booths[booth]),
            3 => job.least_boat = Some(below(visitor, 4)),
            4 => job.least_skill = Some(below(visitor, 3)),
            5 => job.partner = somebody(visitor),
            6 => job.statue = visitor.agents::<Statue>().next().map(|statue| statue.id()),
            7 => job.drink = 0.7 * (f64::from(below(visitor, 5)) - 2.0),
            _ => job.parcel = below(visitor, 7).cast_signed() - 3,
        }
        job.releases = Some(visitor.model().booths[1 - booth]);
    }
    job
}

pub fn anything(visitor: &mut Live<Visitor>) {
    match below(visitor, 4) {
        0 => act(visitor),
        1 => wander(visitor),
        2 => plan(visitor),
        _ => mingle(visitor),
    }
}

fn act(visitor: &mut Live<Visitor>) {
    let (job, lake) = (job(visitor), visitor.model().lake);
    match below(visitor, 9) {
        0 | 1 => _ = visitor.interrupt_for(job),
        2 if visitor.queued_actions() < 3 => visitor.enqueue(job),
        3 => {
            let tide = delay(visitor, 6);
            visitor.interrupt_for(WhenOpen { tide });
        }
        4 => {
            let to = lake.random_position(visitor);
            visitor.interrupt_for(Row { to });
        }
        5 => visitor.paused = visitor.take_interrupted(),
        6 => match visitor.paused.take() {
            Some(paused) => _ = visitor.interrupt_for(paused),
            None => _ = visitor.interrupt_for(Rest),
        },
        7 if !visitor.is_busy() => _ = visitor.resume(),
        _ => upset_somebody(visitor),
    }
}

pub fn upset_somebody(context: &mut impl Context<Model = Fair>) {
    let (how, booths) = (below(context, 8), context.model().booths);
    match (context.random_agent::<Visitor>(), how) {
        (Some(mut other), 0) => other.remove(),
        (Some(mut other), 1..=3) => _ = other.cancel_action(),
        (Some(mut other), 4..=5) => _ = other.finish_action(),
        (Some(mut other), _) => _ = booths[how as usize - 6].release(&mut other),
        (None, _) => {}
    }
}

fn wander(visitor: &mut Live<Visitor>) {
    let Fair {
        lawn,
        seats,
        litter,
        lake,
        ..
    } = *visitor.model();
    let cell = lawn.wander(visitor, Moore(1));
    let height = litter.get(visitor, cell) + 1;
    litter.set(visitor, cell, height);
    match seats.random_empty(visitor) {
        Some(seat) => seats.place(visitor, seat),
        None => seats.leave(visitor),
    }
    let step = [visitor.draw(normal(0.0, 1.0)), 0.5];
    lake.move_by(visitor, step);
    let near = lawn.at(visitor, cell).map(|other| other.id());
    let seen: Vec<_> = near
        .chain(lake.neighbours(visitor, 3.0).map(|other| other.id()))
        .collect();
    for id in seen {
        note(visitor, id.number() + u64::from(height));
    }
}

fn plan(visitor: &mut Live<Visitor>) {
    let (time, tag) = (delay(visitor, 4), below(visitor, 100).into());
    let priority = [Priority::High, Priority::Default, Priority::Low][below(visitor, 3) as usize];
    if let Some(nudge) = visitor.nudge {
        note(visitor, nudge.status(visitor) as u64);
        if visitor.chance(0.5) {
            nudge.cancel(visitor);
        }
    }
    match below(visitor, 6) {
        0 => _ = visitor.schedule(every(1.0).count(2).priority(priority), Nudge(tag)),
        1 => visitor.detach(Recover),
        2 => visitor.attach(Recover),
        _ => visitor.nudge = Some(visitor.schedule(after(time).priority(priority), Nudge(tag))),
    }
}

fn mingle(visitor: &mut Live<Visitor>) {
    let Fair {
        crew,
        friends,
        follows,
        ..
    } = *visitor.model();
    let (own, other) = (visitor.id(), somebody(visitor).unwrap());
    match below(visitor, 10) {
        0 | 1 => crew.enlist(visitor),
        2 => crew.dismiss(visitor),
        3 => visitor.skill = below(visitor, 3),
        4 | 5 => {
            let now = visitor.now();
            friends.connect_with(visitor, own, other, now);
            follows.connect(visitor, own, other);
        }
        6 => _ = friends.disconnect(visitor, own, other) | follows.disconnect(visitor, other, own),
        7 => {
            visitor.admired = Some(other);
            visitor.attach(Lonely);
        }
        8 if visitor.mailbox.is_none() && own.number() < 20 => {
            visitor.mailbox = Some(visitor.add("mailbox", Store::new(2)));
        }
        _ => {
            let mailbox = visitor.get(other).unwrap().mailbox;
            let refused = mailbox.and_then(|mailbox| mailbox.try_put(visitor, own.number()).err());
            let letter = visitor
                .mailbox
                .and_then(|mailbox| mailbox.try_take(visitor));
            note(visitor, refused.or(letter).unwrap_or(0));
        }
    }
    let known = friends.neighbours(visitor).map(|friend| friend.id());
    let seen: Vec<_> = known
        .chain(follows.predecessors(visitor).map(|fan| fan.id()))
        .collect();
    for id in seen {
        note(visitor, id.number());
    }
}

/// Something that the fair's owner does, in an event or between runs.
pub fn meddle(context: &mut impl Context<Model = Fair>) {
    let Fair {
        booths,
        depot,
        bell,
        ..
    } = *context.model();
    match (below(context, 7), bell) {
        (0, _) => {
            let capacity = below(context, 4);
            booths[0].set_capacity(context, capacity);
        }
        (1, Some(bell)) => bell.pause(context),
        (2 | 3, Some(bell)) => bell.resume(context),
        (4, _) => _ = depot.cask.try_take(context, 1.1),
        (5, _) => context.for_each_shuffled::<Visitor>(anything),
        _ => upset_somebody(context),
    }
}
