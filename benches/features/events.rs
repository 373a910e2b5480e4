//! Timers, schedules, random streams, arrivals and the trace.

use std::fmt::Write;

use modelly::prelude::*;
use modelly::{LogFormat, Stream};

use crate::{Cost, Feature, SEED, UNITS, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("timer-reset", "agents", 10_000, "reset", reset_timers),
    ("timer-one-host", "timers", 10_000, "timer", one_host),
    ("timer-removed-hosts", "agents", 10_000, "agent", removed_hosts),
    ("timer-recurring", "schedules", 10_000, "tick", recurring),
    ("run-in-slices", "agents", 10_000, "call", slices),
    ("run-next-upcoming", "agents", 10_000, "call", next_upcoming),
    ("random-named-streams", "streams", 10_000, "stream", named_streams),
    ("random-empirical", "values", 10_000, "draw", empirical_draws),
    ("arrivals-sources", "sources", 1_000, "arrival", sources),
    ("arrivals-rate-table", "rows", 10_000, "arrival", rate_table),
    ("arrivals-log", "rows", 10_000, "row", log),
    ("trace-all", "agents", 10_000, "entry", trace_all),
    ("trace-one-agent", "agents", 10_000, "completion", trace_one),
];

#[model(agents(Link, Order))]
#[derive(Default)]
struct Exchange {
    fired: u32,
}

#[agent(actions(Transmit), events(Timeout))]
struct Link {
    timer: Option<EventHandle>,
}

#[agent]
#[derive(Clone, serde::Deserialize)]
struct Order {
    items: u32,
}

struct Timeout;

impl Event<Link> for Timeout {
    fn fire(&mut self, link: &mut Live<Link>) {
        link.model_mut().fired += 1;
    }
}

#[action(agent = Link, duration = exponential_mean(1.0), then = Transmit)]
struct Transmit;

impl Action<Link> for Transmit {
    fn on_complete(&mut self, link: &mut Live<Link>) {
        if let Some(timer) = link.timer {
            assert!(timer.cancel(link));
            link.timer = Some(link.schedule(after(1e3), Timeout));
        }
    }
}

fn exchange(links: u32, mut start: impl FnMut(&mut Live<Link>)) -> Simulation<Exchange> {
    let mut sim = Simulation::new(Exchange::default(), SEED);
    (0..links).for_each(|_| start(&mut sim.spawn(Link { timer: None })));
    sim
}

fn transmitting(links: u32) -> Simulation<Exchange> {
    exchange(links, |link| _ = link.start_action(Transmit))
}

/// Runs until each of so many links has done its share of the units.
fn run(sim: &mut Simulation<Exchange>, links: u32) -> f64 {
    about(
        sim.run_for((UNITS / links).into()).unwrap().events as f64,
        UNITS,
    )
}

fn reset_timers(links: u32) -> Cost {
    let mut sim = transmitting(links);
    sim.for_each::<Link>(|link| link.timer = Some(link.schedule(after(1e3), Timeout)));
    timed(|| run(&mut sim, links))
}

fn one_host(timers: u32) -> Cost {
    let mut sim = exchange(0, |_| {});
    timed(|| {
        let mut link = sim.spawn(Link { timer: None });
        let set = |_| link.schedule(after(uniform(0.0, 1.0)), Timeout);
        for timer in (0..timers).map(set).collect::<Vec<_>>().iter().step_by(2) {
            timer.cancel(&mut sim);
        }
        sim.run().unwrap();
        2.0 * about(sim.model().fired, timers / 2)
    })
}

fn removed_hosts(links: u32) -> Cost {
    let mut sim = exchange(links, |link| {
        link.schedule(after(1e3), Timeout);
        link.schedule_fn(after(uniform(0.0, 1.0)), |link| link.remove());
    });
    timed(|| about(sim.run().unwrap().events as f64, links))
}

fn recurring(links: u32) -> Cost {
    let mut sim = exchange(links, |link| _ = link.schedule(every(1.0), Timeout));
    timed(|| run(&mut sim, links))
}

fn slices(links: u32) -> Cost {
    let mut sim = transmitting(links);
    timed(|| {
        let events = (0..UNITS).map(|_| sim.run_for(1.0 / f64::from(links)).unwrap().events);
        about(events.sum::<u64>() as f64, UNITS)
    })
}

fn next_upcoming(links: u32) -> Cost {
    let mut sim = transmitting(links);
    timed(|| {
        for _ in 0..100 {
            let next = sim.upcoming().next().unwrap().time;
            assert!(sim.step().unwrap() && sim.now() == next);
        }
        100
    })
}

fn named_streams(count: u32) -> Cost {
    let mut sim = exchange(0, |_| {});
    let name = |number| Stream::named(&format!("source {number}"));
    let streams: Vec<_> = (0..count).map(name).collect();
    timed(|| {
        let draws = (streams.iter()).map(|&stream| sim.stream(stream).draw(uniform(0.0, 2.0)));
        about(draws.sum::<f64>(), count)
    })
}

fn empirical_draws(values: u32) -> Cost {
    let mut sim = exchange(0, |_| {});
    let weights = weighted((0..values).map(|value| (f64::from(value % 3), f64::from(value))));
    timed(|| about((0..UNITS).map(|_| sim.draw(&weights)).sum::<f64>(), UNITS))
}

fn sources(sources: u32) -> Cost {
    let mut sim = exchange(0, |_| {});
    timed(|| {
        for items in 0..sources {
            sim.arrivals(every(exponential_mean(1.0)), move |_| Order { items });
        }
        run(&mut sim, sources)
    })
}

fn rate_table(rows: u32) -> Cost {
    let mut sim = exchange(0, |_| {});
    let rates = RateTable::stepped(1.0, (0..rows).map(|row| f64::from(row % 3)));
    sim.arrivals(poisson(rates.repeating(rows.into())), |_| Order {
        items: 1,
    });
    timed(|| run(&mut sim, 1))
}

fn log(rows: u32) -> Cost {
    let mut text = "placed,items\n".to_owned();
    (0..rows).for_each(|row| _ = writeln!(text, "{}.5,{}", row * 7_919 % rows, row % 3));
    let mut sim = exchange(0, |_| {});
    timed(|| {
        let log = LogFormat::numbers("placed", 0.0, 1.0).parse::<Order>(&text);
        sim.arrivals_from(&log.unwrap(), |_, order| order.clone());
        sim.run().unwrap();
        about(
            sim.agents::<Order>().map(|order| order.items).sum::<u32>(),
            rows,
        )
    })
}

fn trace_all(links: u32) -> Cost {
    let mut sim = transmitting(links);
    sim.start_trace(Trace::all());
    timed(|| {
        run(&mut sim, links);
        about(sim.trace().unwrap().entries.len() as f64, 2 * UNITS)
    })
}

fn trace_one(links: u32) -> Cost {
    let mut sim = transmitting(links);
    sim.start_trace(Trace::all().agents(Some("Link"), 7..=7));
    let cost = timed(|| run(&mut sim, links));
    assert!(sim.trace().unwrap().entries.len() < 100);
    cost
}
