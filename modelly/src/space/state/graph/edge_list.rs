//! A graph as a plain list of edges, for moving it into and out of a simulation.

/// A graph apart from any simulation: named nodes, numbered from 0, and the edges between them.
///
/// [`Network::load`](crate::Network::load) lays one over agents, and
/// [`Network::edge_list`](crate::Network::edge_list) takes one off. The `csv` feature reads one from
/// text, and the `petgraph` feature adds `From` in both directions for `petgraph::Graph`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeList<E = ()> {
    pub(crate) names: Vec<String>,
    pub(crate) edges: Vec<(usize, usize, E)>,
}

impl<E> EdgeList<E> {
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
