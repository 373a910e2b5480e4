//! Random graphs, each in time proportional to its nodes and edges.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::MOST_EDGES;
use crate::random::{BadParameter, Check, Rng, below, shuffle};

/// A kind of random graph, for [`Network::generate`](crate::Network::generate). None has a loop or
/// a double edge, and one of more than 2^28 edges is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RandomGraph {
    /// Each pair is joined independently.
    ErdosRenyi {
        /// That a pair is joined.
        probability: f64,
    },
    /// A small world: a ring, some of whose edges have one end moved at random.
    WattsStrogatz {
        /// How many of the nearest on the ring a node starts with. It must be even.
        degree: u32,
        /// The probability that an edge is moved.
        rewiring: f64,
    },
    /// Scale-free: from a star, each new node links to others in proportion to their degrees.
    BarabasiAlbert {
        /// How many edges a new node brings.
        links: u32,
    },
    /// Every node has the same number of neighbours. Large graphs are close to uniform among such.
    Regular {
        /// That number. With an odd number of nodes it must be even.
        degree: u32,
    },
}

type Pair = [u32; 2];

impl RandomGraph {
    /// Draws the edges. In a directed graph, Erdős-Rényi draws each direction independently, and the
    /// others join each pair both ways.
    pub(crate) fn draw(
        self,
        nodes: u32,
        directed: bool,
        rng: &mut Rng,
    ) -> Result<Vec<Pair>, BadParameter> {
        self.check(nodes, directed)?;
        let mut draw = || match self {
            Self::ErdosRenyi { probability } => erdos_renyi(nodes, probability, rng),
            Self::WattsStrogatz { degree, rewiring } => {
                watts_strogatz(nodes, degree, rewiring, rng)
            }
            Self::BarabasiAlbert { links } => barabasi_albert(nodes, links, rng),
            Self::Regular { degree } => regular(nodes, degree, rng),
        };
        let mut pairs = draw();
        if directed {
            let back = match self {
                Self::ErdosRenyi { .. } => draw(),
                _ => pairs.clone(),
            };
            pairs.extend(back.into_iter().map(|[a, b]| [b, a]));
        }
        Ok(pairs)
    }

    fn check(self, nodes: u32, directed: bool) -> Result<(), BadParameter> {
        let check = Check("RandomGraph");
        let share =
            |name, value| check.that(name, value, (0.0..=1.0).contains(&value), "from 0 to 1");
        let fewer = |name, value: u32| {
            check.that(
                name,
                value.into(),
                value < nodes,
                "less than the number of agents",
            )
        };
        let mean_degree = match self {
            Self::ErdosRenyi { probability } => {
                share("probability", probability)?;
                probability * (f64::from(nodes) - 1.0)
            }
            Self::WattsStrogatz { degree, rewiring } => {
                share("rewiring", rewiring)?;
                fewer("degree", degree)?;
                check.that("degree", degree.into(), degree.is_multiple_of(2), "even")?;
                degree.into()
            }
            Self::BarabasiAlbert { links } => {
                fewer("links", links)?;
                check.positive("links", links.into())?;
                2.0 * f64::from(links)
            }
            Self::Regular { degree } => {
                fewer("degree", degree)?;
                let pairs_up = degree.is_multiple_of(2) || nodes.is_multiple_of(2);
                check.that(
                    "degree",
                    degree.into(),
                    pairs_up,
                    "even, for an odd number of agents",
                )?;
                degree.into()
            }
        };
        let edges = mean_degree * f64::from(nodes) * if directed { 1.0 } else { 0.5 };
        check.that("edges", edges, edges <= MOST_EDGES.into(), "at most 2^28")
    }
}

/// Skips from one edge to the next by a geometric draw (Batagelj and Brandes).
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "a skip is rounded down and may saturate, and what is left of it is below a node"
)]
fn erdos_renyi(nodes: u32, probability: f64, rng: &mut Rng) -> Vec<Pair> {
    let mut pairs = Vec::new();
    if probability == 0.0 {
        return pairs;
    }
    let per_pair = libm::log1p(-probability);
    let mut skip = || (libm::log1p(-rng.random::<f64>()) / per_pair) as u64;
    let mut other = skip();
    for node in 1..nodes {
        while other < node.into() {
            pairs.push([other as u32, node]);
            other = (other + 1).saturating_add(skip());
        }
        other -= u64::from(node);
    }
    pairs
}

fn watts_strogatz(nodes: u32, degree: u32, rewiring: f64, rng: &mut Rng) -> Vec<Pair> {
    let chords = |step| (0..nodes).map(move |node| [node, (node + step) % nodes]);
    let mut pairs: Vec<Pair> = (1..=degree / 2).flat_map(chords).collect();
    let mut taken = Taken(pairs.iter().copied().map(sorted).collect());
    let mut degrees = vec![degree; nodes as usize];
    for [node, end] in &mut pairs {
        if rng.random::<f64>() < rewiring && degrees[*node as usize] < nodes - 1 {
            let other = loop {
                let other = below(rng, nodes);
                if taken.claim([*node, other]) {
                    break other;
                }
            };
            taken.release([*node, *end]);
            degrees[*end as usize] -= 1;
            degrees[other as usize] += 1;
            *end = other;
        }
    }
    pairs
}

fn barabasi_albert(nodes: u32, links: u32, rng: &mut Rng) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = (1..=links).map(|leaf| [0, leaf]).collect();
    let mut last_chosen_by = vec![0; nodes as usize];
    for node in links + 1..nodes {
        // An end of a random edge is a node drawn in proportion to its degree.
        let (ends, complete) = (2 * links * (node - links), pairs.len() + links as usize);
        while pairs.len() < complete {
            let other = pairs.as_flattened()[below(rng, ends) as usize];
            if std::mem::replace(&mut last_chosen_by[other as usize], node) != node {
                pairs.push([other, node]);
            }
        }
    }
    pairs
}

fn regular(nodes: u32, degree: u32, rng: &mut Rng) -> Vec<Pair> {
    // Pairing stalls in a dense graph, so its sparse complement is drawn instead.
    let sparse = degree.min(nodes - 1 - degree);
    let (pairs, mut taken) = loop {
        if let Some(paired) = pair_stubs(nodes, sparse, rng) {
            break paired;
        }
    };
    if sparse == degree {
        return pairs;
    }
    let all = (0..nodes).flat_map(|node| (0..node).map(move |other| [other, node]));
    all.filter(|&pair| taken.claim(pair)).collect()
}

/// Joins half-edges at random, and mends each loop or double edge by swapping ends with a sound
/// edge. None if that stalls, as it can in a tiny graph.
fn pair_stubs(nodes: u32, degree: u32, rng: &mut Rng) -> Option<(Vec<Pair>, Taken)> {
    const ATTEMPTS: usize = 200;

    let mut stubs: Vec<u32> = (0..degree).flat_map(|_| 0..nodes).collect();
    shuffle(rng, &mut stubs);
    let mut taken = Taken::default();
    let (mut pairs, faulty): (Vec<Pair>, Vec<Pair>) = stubs
        .as_chunks()
        .0
        .iter()
        .partition(|&&pair| taken.claim(pair));
    for [a, b] in faulty {
        let ends = u32::try_from(2 * pairs.len())
            .ok()
            .filter(|&ends| ends > 0)?;
        let (edge, c, d) = (0..ATTEMPTS).find_map(|_| {
            let end = below(rng, ends) as usize;
            let [c, d] = [end, end ^ 1].map(|end| pairs.as_flattened()[end]);
            (taken.is_free([a, c]) && taken.is_free([b, d])).then_some((end / 2, c, d))
        })?;
        taken.release([c, d]);
        taken.claim([a, c]);
        taken.claim([b, d]);
        pairs[edge] = [a, c];
        pairs.push([b, d]);
    }
    Some((pairs, taken))
}

/// The pairs that are joined. It is never iterated, so its order cannot affect a result.
#[derive(Default)]
struct Taken(FxHashSet<Pair>);

impl Taken {
    fn is_free(&self, [a, b]: Pair) -> bool {
        a != b && !self.0.contains(&sorted([a, b]))
    }

    /// True if the pair was free.
    fn claim(&mut self, [a, b]: Pair) -> bool {
        a != b && self.0.insert(sorted([a, b]))
    }

    fn release(&mut self, pair: Pair) {
        self.0.remove(&sorted(pair));
    }
}

fn sorted([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}
