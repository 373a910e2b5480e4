//! The fingerprint of a model: its declarations in words, so that a refusal can say which differs.

use super::Saveable;
use super::format::{Loaded, Names};
use super::hosts::{Saves, savers};
use crate::declare::{ActionSet, Catalogue, EventSet, Host, Timing};

pub(super) fn of<M: Saveable>() -> Vec<String> {
    let mut lines: Vec<_> = savers::<M>().flat_map(Saves::outline).collect();
    let fields = Catalogue::of::<M>().fields.into_iter();
    lines.extend(fields.map(|(owner, name)| format!("the field `{owner}.{name}`")));
    lines
}

pub(super) fn of_host<H: Host>() -> Vec<String> {
    let (name, sort) = (H::NAME, if H::KIND == 0 { "model" } else { "agent" });
    let streams = if H::OWN_STREAMS {
        " with its own streams"
    } else {
        ""
    };
    let mut lines = vec![format!("the {sort} `{name}`{streams}")];
    for action in H::Actions::OUTLINES.iter().map(|outline| outline.listed) {
        lines.push(format!("the action `{action}` of `{name}`"));
    }
    for (event, rule) in H::Events::NAMES.iter().zip(H::Events::RULES) {
        let sort = match rule.as_ref().map(|rule| &rule.timing) {
            None => "scheduled",
            Some(Timing::After { .. }) => "delayed",
            Some(Timing::Rate { .. }) => "rate",
        };
        lines.push(format!("the {sort} event `{event}` of `{name}`"));
    }
    lines
}

pub(super) fn check<M: Saveable>(stored: &[String]) -> Loaded {
    let own = of::<M>();
    let same = own
        .iter()
        .zip(stored)
        .take_while(|(own, stored)| own == stored)
        .count();
    let nothing = "nothing more".to_owned();
    match [stored.get(same), own.get(same)] {
        [None, None] => Ok(()),
        lines => {
            let [stored, own] = lines.map(|line| line.unwrap_or(&nothing));
            Err(format!(
                "is of another model: it has {stored} where this one has {own}"
            ))
        }
    }
}

pub(super) fn names<M: Saveable>() -> Names {
    Names(savers::<M>().flat_map(Saves::names).collect())
}
