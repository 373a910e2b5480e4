//! State diagrams, laid out in columns from left to right.

use maud::{Markup, html};

use super::chart::px;
use crate::experiment::results::{Arrow, Diagram};

const ROW: f64 = 76.0;
const GAP: f64 = 84.0;
const HEIGHT: f64 = 32.0;
/// Room above and below for the arrows that curve round.
const MARGIN: f64 = 36.0;

#[derive(Clone, Copy)]
struct Node {
    column: usize,
    x: f64,
    y: f64,
    half_width: f64,
}

pub fn diagrams(diagrams: &[Diagram]) -> Markup {
    html! {
        @for diagram in diagrams.iter().filter(|diagram| diagram.states.len() > Diagram::END + 1) {
            (figure(diagram))
        }
    }
}

fn figure(diagram: &Diagram) -> Markup {
    let (nodes, [width, height]) = lay_out(diagram);
    let node = |state: usize| nodes.get(state).copied().flatten();
    html! {
        figure.diagram {
            figcaption { (diagram.agent) }
            svg viewBox={ "0 0 " (width) " " (height) } width=(width) role="img" aria-label=(diagram.agent) {
                marker #head viewBox="0 0 8 8" refX="8" refY="4"
                    markerWidth="6" markerHeight="6" orient="auto" {
                    path d="M0 0L8 4L0 8z" {}
                }
                @for arrow in &diagram.arrows {
                    @if let Some(ends) = node(arrow.from).zip(node(arrow.to)) { (curve(arrow, ends, &nodes)) }
                }
                @for (state, name) in diagram.states.iter().enumerate() {
                    @if let Some(Node { x, y, half_width, .. }) = node(state) {
                        g.state.terminal[state <= Diagram::END] {
                            rect x=(x - half_width) y=(y - HEIGHT / 2.0)
                                width=(2.0 * half_width) height=(HEIGHT) {}
                            text x=(x) y=(y + 4.5) { (name) }
                        }
                    }
                }
            }
        }
    }
}

/// The length of the longest path to each state that has no loop in it.
fn columns(diagram: &Diagram) -> Vec<usize> {
    fn visit(diagram: &Diagram, state: usize, seen: &mut [bool], finished: &mut Vec<usize>) {
        if seen
            .get_mut(state)
            .is_some_and(|seen| !std::mem::replace(seen, true))
        {
            for arrow in diagram.arrows.iter().filter(|arrow| arrow.from == state) {
                visit(diagram, arrow.to, seen, finished);
            }
            finished.push(state);
        }
    }
    let count = diagram.states.len();
    let (mut seen, mut finished) = (vec![false; count], Vec::new());
    (0..count).for_each(|state| visit(diagram, state, &mut seen, &mut finished));

    let mut columns = vec![1; count];
    columns[Diagram::START] = 0;
    // An arrow that closes a loop goes to a state that finished later.
    for (position, &state) in finished.iter().enumerate().rev() {
        for arrow in diagram.arrows.iter().filter(|arrow| arrow.from == state) {
            if finished[..position].contains(&arrow.to) {
                columns[arrow.to] = columns[arrow.to].max(columns[state] + 1);
            }
        }
    }
    columns[Diagram::END] = columns[Diagram::END + 1..]
        .iter()
        .max()
        .map_or(1, |last| last + 1);
    columns
}

/// The place of each state that is drawn, and the size of the whole.
fn lay_out(diagram: &Diagram) -> (Vec<Option<Node>>, [f64; 2]) {
    let columns = columns(diagram);
    let is_drawn = |&state: &usize| {
        let mut arrows = diagram.arrows.iter();
        state > Diagram::END || arrows.any(|arrow| arrow.from == state || arrow.to == state)
    };
    let half_width = |state: usize| 14.0 + 4.0 * diagram.states[state].chars().count() as f64;
    let members = |column| {
        let states = (0..columns.len()).filter(|&state| columns[state] == column);
        states.filter(is_drawn).collect::<Vec<_>>()
    };
    let members: Vec<_> = (0..=columns[Diagram::END]).map(members).collect();
    let rows = members.iter().map(Vec::len).max().unwrap_or(1) as f64;

    let (mut nodes, mut left) = (vec![None; columns.len()], 2.0);
    for (column, states) in members
        .iter()
        .enumerate()
        .filter(|(_, states)| !states.is_empty())
    {
        let half_width = states.iter().copied().map(half_width).fold(0.0, f64::max);
        for (row, &state) in states.iter().enumerate() {
            let y = MARGIN + ROW * (row as f64 + 0.5 + (rows - states.len() as f64) / 2.0);
            let x = left + half_width;
            nodes[state] = Some(Node {
                column,
                x,
                y,
                half_width,
            });
        }
        left += 2.0 * half_width + GAP;
    }
    (nodes, [left - GAP + 2.0, rows * ROW + 2.0 * MARGIN])
}

fn curve(arrow: &Arrow, (from, to): (Node, Node), nodes: &[Option<Node>]) -> Markup {
    let arc = |side: f64, inset: f64, rise: f64| {
        let (start, end) = (from.y + side * HEIGHT / 2.0, to.y + side * HEIGHT / 2.0);
        let peak = side * ((side * start).max(side * end) + rise);
        let (left, right) = (from.x + inset, to.x - inset);
        [[left, start], [left, peak], [right, peak], [right, end]]
    };
    let (start, end) = (from.x + from.half_width, to.x - to.half_width);
    let is_in_the_way = |node: &Node| {
        let passes_at = from.y + (to.y - from.y) * (node.x - start) / (end - start);
        (from.column + 1..to.column).contains(&node.column) && (node.y - passes_at).abs() < HEIGHT
    };
    let points = if arrow.from == arrow.to {
        arc(-1.0, -12.0, 28.0)
    } else if to.column <= from.column {
        arc(1.0, -16.0, 36.0)
    } else if nodes.iter().flatten().any(is_in_the_way) {
        arc(if from.y > to.y { 1.0 } else { -1.0 }, 22.0, 56.0)
    } else {
        let middle = f64::midpoint(start, end);
        [
            [start, from.y],
            [middle, from.y],
            [middle, to.y],
            [end, to.y],
        ]
    };
    let [first, rest @ ..] = points.map(|[x, y]| format!("{} {}", px(x), px(y)));
    let halfway = |axis: usize| {
        px((points[0][axis] + 3.0 * (points[1][axis] + points[2][axis]) + points[3][axis]) / 8.0)
    };
    html! {
        path.arrow.seen[!arrow.declared] d={ "M" (first) "C" (rest.join(" ")) } {}
        text.label x=(halfway(0)) y=(px(halfway(1) - 5.0)) { (arrow.label) }
    }
}
