use modelly::prelude::*;
use modelly::{ArrivalLog, LogFormat};
use serde::Deserialize;

#[model(agents(Guest))]
struct Inn;

#[agent]
struct Guest(f64, char);

#[derive(Deserialize)]
struct Booking {
    room: char,
}

fn replay(sim: &mut Simulation<Inn>, text: &str) -> ScheduleHandle {
    let log: ArrivalLog<Booking> = LogFormat::numbers("time", 0.0, 1.0).parse(text).unwrap();
    sim.arrivals_from(&log, |inn, booking| Guest(inn.now(), booking.room))
}

fn guests(sim: &Simulation<Inn>) -> Vec<(f64, char)> {
    let guests = sim.agents::<Guest>();
    guests.map(|guest| (guest.0, guest.1)).collect()
}

#[test]
fn rows_arrive_by_time_and_then_in_the_order_of_the_file() {
    let mut sim = Simulation::new(Inn, 1);
    replay(&mut sim, "time,room\n5,d\n2,c\n0,a\n2,b");
    sim.run().unwrap();
    assert_eq!(
        guests(&sim),
        [(0.0, 'a'), (2.0, 'c'), (2.0, 'b'), (5.0, 'd')]
    );
}

#[test]
fn rows_keep_their_times_after_a_pause() {
    let mut sim = Simulation::new(Inn, 1);
    let source = replay(&mut sim, "time,room\n1,a\n2,b\n3,c\n4,d\n4,e");
    sim.run_until(1.5).unwrap();
    source.pause(&mut sim);
    sim.run_until(3.5).unwrap();
    source.resume(&mut sim);
    sim.run().unwrap();
    assert_eq!(guests(&sim), [(1.0, 'a'), (4.0, 'd'), (4.0, 'e')]);
}

#[test]
fn a_log_without_rows_brings_nobody() {
    let mut sim = Simulation::new(Inn, 1);
    replay(&mut sim, "time,room\n");
    assert_eq!(sim.run().unwrap().events, 0);
}

#[test]
fn a_row_in_the_past_is_an_error() {
    let mut sim = Simulation::starting_at(2.0, Inn, 1);
    replay(&mut sim, "time,room\n1,a");
    assert!(sim.run().unwrap_err().to_string().contains("past"));
}
