//! Times the reading of large files: `cargo bench --bench input -- rows|edges [COUNT]`.
//!
//! The files go to the temporary directory, which `TMPDIR` can move.

mod common;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use cpu_time::ProcessTime;
use modelly::prelude::*;
use modelly::rand::RngExt;
use modelly::{read_edges, read_table};
use serde::Deserialize;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[model(agents(Person, Junction))]
struct City {
    roads: Network<Junction, f64>,
}

#[agent]
#[derive(Clone, Deserialize)]
struct Person {
    id: u64,
    age: u8,
    sex: Sex,
    district: String,
    income: Option<f64>,
    frailty: f64,
    smokes: bool,
}

#[derive(Clone, Deserialize)]
enum Sex {
    Female,
    Male,
}

#[agent]
struct Junction;

fn city() -> Simulation<City> {
    Simulation::new(
        City {
            roads: Network::undirected(),
        },
        1,
    )
}

/// The CPU time of some work, without that of dropping its result.
fn seconds<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(f64, T)> {
    let start = ProcessTime::now();
    let result = work()?;
    Ok((start.elapsed().as_secs_f64(), result))
}

fn rows(path: &Path, count: usize) -> Outcome {
    let (mut file, mut draws) = (BufWriter::new(File::create(path)?), city());
    writeln!(file, "id,age,sex,district,income,frailty,smokes")?;
    for id in 0..count {
        let (age, district) = (
            draws.rng().random_range(0..100),
            draws.rng().random_range(0..400),
        );
        let income = Some(draws.draw(lognormal(3e4, 2e4))).filter(|_| age > 17);
        let income = income.map_or(String::new(), |income| format!("{income:.2}"));
        let (sex, frailty) = (["Female", "Male"][id % 2], draws.draw(uniform(0.5, 4.0)));
        writeln!(
            file,
            "{id},{age},{sex},Ward {district},{income},{frailty:.3},{}",
            draws.chance(0.2)
        )?;
    }
    file.flush()?;

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let (time, sim) = seconds(|| {
            let mut sim = city();
            for person in read_table::<Person>(path)? {
                sim.spawn(person);
            }
            Ok(sim)
        })?;
        assert_eq!(sim.count::<Person>(), count);
        ours.push(time);
        drop(sim);
        let (time, people) = seconds(|| {
            Ok(csv::Reader::from_path(path)?
                .deserialize()
                .collect::<Result<Vec<Person>, _>>()?)
        })?;
        assert_eq!(people.len(), count);
        theirs.push(time);
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[2]
    });
    println!(
        "{count} rows: {ours:.3} s to become agents, {theirs:.3} s for csv and serde alone, {:.2} times as long",
        ours / theirs
    );
    Ok(())
}

/// Ten edges for each node, between random ones, in random order.
fn edges(path: &Path, count: usize) -> Outcome {
    let (mut file, mut draws, nodes) = (BufWriter::new(File::create(path)?), city(), count / 10);
    writeln!(file, "source,target,km")?;
    for _ in 0..count {
        let [from, to] = [(); 2].map(|()| draws.rng().random_range(0..nodes));
        writeln!(file, "{from},{to},{:.2}", draws.draw(uniform(0.1, 20.0)))?;
    }
    file.flush()?;

    let (reading, list) = seconds(|| Ok(read_edges(path)?.combining(f64::min)))?;
    let mut sim = city();
    let roads = sim.model().roads;
    let (joining, _) = seconds(|| Ok(roads.populate(&mut sim, &list, |_| Junction)))?;
    sim.run()?;
    assert!((count * 99 / 100..=count).contains(&roads.edge_count(&sim)));
    let each = 1e9 / count as f64;
    println!(
        "{count} edges in {} MB: {:.0} ns each to read and {:.0} to join{}",
        fs::metadata(path)?.len() / 1_000_000,
        reading * each,
        joining * each,
        common::peak_memory()
    );
    Ok(())
}

fn main() -> Outcome {
    let Some(words) = common::arguments().map(Vec::from_iter) else {
        return Ok(());
    };
    let count = words.iter().find_map(|word| word.parse().ok());
    let directory = tempfile::tempdir()?;
    let path = directory.path().join("table.csv");
    if words.iter().any(|word| word == "edges") {
        edges(&path, count.unwrap_or(10_000_000))
    } else {
        rows(&path, count.unwrap_or(1_000_000))
    }
}
