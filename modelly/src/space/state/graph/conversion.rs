//! Conversions to and from `petgraph`, for the graph algorithms that this crate lacks.

use petgraph::graph::{IndexType, NodeIndex};
use petgraph::visit::EdgeRef;
use petgraph::{EdgeType, Graph};

use super::EdgeList;

/// Nodes keep their indices, which are also their names.
impl<N, E: Clone, Ty: EdgeType, Ix: IndexType> From<&Graph<N, E, Ty, Ix>> for EdgeList<E> {
    fn from(graph: &Graph<N, E, Ty, Ix>) -> Self {
        let edges = graph.edge_references();
        let edges = edges.map(|edge| {
            (
                edge.source().index(),
                edge.target().index(),
                edge.weight().clone(),
            )
        });
        let names = (0..graph.node_count()).map(|node| node.to_string());
        Self::new(names.collect(), edges.collect())
    }
}

/// Nodes keep their numbers, and carry their names.
impl<E, Ty: EdgeType> From<EdgeList<E>> for Graph<String, E, Ty> {
    fn from(list: EdgeList<E>) -> Self {
        let mut graph = Self::with_capacity(list.names.len(), list.edges.len());
        for name in list.names {
            graph.add_node(name);
        }
        for (from, to, data) in list.edges {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), data);
        }
        graph
    }
}
