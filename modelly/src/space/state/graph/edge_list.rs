//! A graph as a plain list of edges, for moving it into and out of a simulation.

/// A graph apart from any simulation: named nodes, numbered from 0, and the edges between them.
///
/// [`Network::populate`](crate::Network::populate) makes agents of one, [`Network::load`](crate::Network::load)
/// lays one over agents, and [`Network::edge_list`](crate::Network::edge_list) takes one off. The `csv`
/// feature reads one from a file, and the `petgraph` feature adds `From` in both directions for `petgraph::Graph`.
#[derive(Clone, Debug)]
pub struct EdgeList<E = ()> {
    pub(crate) names: Vec<String>,
    pub(crate) edges: Vec<(usize, usize, E)>,
    /// Whether its file says that each edge leads both ways.
    pub(crate) is_symmetric: bool,
    pub(crate) combine: Option<fn(E, E) -> E>,
}

/// Lists are equal if their names and edges are.
impl<E: PartialEq> PartialEq for EdgeList<E> {
    fn eq(&self, other: &Self) -> bool {
        (&self.names, &self.edges) == (&other.names, &other.edges)
    }
}

impl<E: Eq> Eq for EdgeList<E> {}

impl<E> EdgeList<E> {
    pub(crate) fn new(names: Vec<String>, edges: Vec<(usize, usize, E)>) -> Self {
        Self {
            names,
            edges,
            is_symmetric: false,
            combine: None,
        }
    }

    /// Says what becomes of weighted edges that join the same two nodes, which are otherwise an error
    /// when the list is put into a network: `f64::min` for roads, or `|a, b| a + b` for contacts.
    /// In a network without direction, that includes the edge that is listed the other way round.
    #[must_use]
    pub fn combining(mut self, combine: fn(E, E) -> E) -> Self {
        self.combine = Some(combine);
        self
    }
    /// The name of each node.
    #[must_use]
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each edge as its source, its target and its data.
    #[must_use]
    pub fn edges(&self) -> &[(usize, usize, E)] {
        &self.edges
    }
}

impl<E: Clone + PartialEq> EdgeList<E> {
    /// The edges that a network is to have, in order, with each pair of nodes once. The error is the
    /// position of an edge that conflicts with an earlier one.
    pub(crate) fn distinct_edges(&self, is_directed: bool) -> Result<Vec<([u32; 2], E)>, usize> {
        #[expect(
            clippy::cast_possible_truncation,
            reason = "nodes are agents, whose slots fit a u32"
        )]
        let ends = |&(from, to, _): &(usize, usize, E)| [from as u32, to as u32];
        let is_ordered = is_directed && !self.is_symmetric;
        let pair = |edge| match ends(edge) {
            [from, to] if is_ordered => [from, to],
            [from, to] => [from.min(to), from.max(to)],
        };
        let firsts = first_occurrences(self.names.len(), self.edges.iter().map(pair));
        let mut edges: Vec<_> = self
            .edges
            .iter()
            .map(|edge| (ends(edge), edge.2.clone()))
            .collect();
        let mut has_mirror = vec![false; edges.len()];
        for (later, &first) in firsts
            .iter()
            .enumerate()
            .filter(|&(later, &first)| later != first as usize)
        {
            let (first, (later_ends, later_data)) = (first as usize, edges[later].clone());
            let (first_ends, data) = &mut edges[first];
            // Many files list an edge without direction once each way.
            let is_mirror = *first_ends != later_ends
                && *data == later_data
                && !std::mem::replace(&mut has_mirror[first], true);
            match self.combine {
                Some(combine) => *data = combine(data.clone(), later_data),
                None if is_mirror || size_of::<E>() == 0 => {}
                None => return Err(later),
            }
        }
        let mut is_first = firsts
            .iter()
            .zip(0..)
            .map(|(&first, position)| first == position);
        edges.retain(|_| is_first.next() == Some(true));
        if is_directed && self.is_symmetric {
            let back = edges.iter().filter(|([from, to], _)| from != to);
            let back: Vec<_> = back
                .map(|&([from, to], ref data)| ([to, from], data.clone()))
                .collect();
            edges.extend(back);
        }
        Ok(edges)
    }
}

/// For each pair, the position of the first that equals it. A counting sort by the first node makes
/// the time linear, whatever the degrees.
fn first_occurrences(nodes: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) -> Vec<u32> {
    let mut ends = vec![0_u32; nodes + 1];
    pairs
        .clone()
        .for_each(|[from, _]| ends[from as usize + 1] += 1);
    (0..nodes).for_each(|node| ends[node + 1] += ends[node]);
    let mut sorted = vec![(0, 0); ends[nodes] as usize];
    for ([from, to], position) in pairs.zip(0_u32..) {
        sorted[ends[from as usize] as usize] = (to, position);
        ends[from as usize] += 1;
    }
    let mut firsts: Vec<_> = (0..).take(sorted.len()).collect();
    // For each node, the latest node that was seen to lead to it, and the first edge between them.
    let (mut seen, mut start) = (vec![(u32::MAX, 0); nodes], 0);
    for (from, &end) in (0..).zip(&ends[..nodes]) {
        for &(to, position) in &sorted[start..end as usize] {
            match &mut seen[to as usize] {
                (source, first) if *source == from => firsts[position as usize] = *first,
                other => *other = (from, position),
            }
        }
        start = end as usize;
    }
    firsts
}
