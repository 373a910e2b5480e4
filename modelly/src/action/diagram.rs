//! Draws the declared successors of an agent type's actions as a Mermaid diagram.

use std::fmt::Write;

use crate::declare::{ActionSet, Agent, Trigger};

/// The actions of an agent type and the successors that they declare, as a Mermaid state diagram.
///
/// What a hook starts is not declared, and so is not drawn.
#[must_use]
pub fn state_diagram<A: Agent>() -> String {
    let state = |written: &str| match written {
        "leave" => Some("[*]".to_owned()),
        "idle" | "resume" => Some(written.to_owned()),
        _ => A::Actions::LISTED
            .iter()
            .position(|listed| *listed == written)
            .map(|kind| format!("a{kind}")),
    };
    let steps = A::Actions::OUTLINES
        .iter()
        .enumerate()
        .map(|(kind, outline)| (format!("a{kind}"), outline.successors));

    let mut diagram = "stateDiagram-v2\n".to_owned();
    for (kind, name) in A::Actions::NAMES.iter().enumerate() {
        _ = writeln!(diagram, "    state \"{}\" as a{kind}", escape(name));
    }
    for (from, successors) in std::iter::once(("[*]".to_owned(), A::FIRST_STEPS)).chain(steps) {
        for &(trigger, weight, written) in successors {
            let to = if (trigger == Trigger::Interrupted) && written == "resume" {
                Some(from.clone())
            } else {
                state(written)
            };
            let label = format!("{} {}", cause(trigger), escape(weight));
            let colon = if label.trim().is_empty() { "" } else { ": " };
            _ = writeln!(
                diagram,
                "    {from} --> {}{colon}{}",
                to.as_deref().unwrap_or("other"),
                label.trim()
            );
        }
    }
    diagram
}

pub(crate) fn cause(trigger: Trigger) -> &'static str {
    match trigger {
        Trigger::Spawned | Trigger::Completed => "",
        Trigger::Interrupted => "interrupted",
        Trigger::Reneged => "reneged",
        Trigger::Balked => "balked",
        Trigger::Failed => "failed",
    }
}

/// Writes punctuation as character codes such as `#35;`, since Mermaid would read most of it as syntax.
fn escape(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " .".contains(character);
    let escaped = |character| {
        if is_plain(character) {
            String::from(character)
        } else {
            format!("#{};", u32::from(character))
        }
    };
    text.chars().map(escaped).collect()
}
