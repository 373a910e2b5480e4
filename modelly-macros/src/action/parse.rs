use proc_macro2::TokenStream;
use syn::{Expr, Ident, Pat, Path};

use super::claims::Need;
use super::travel::Travel;
use crate::syntax::{Formula, Mistakes, Options, Style, Successor};

const OPTIONS: &[(&str, &str)] = &[
    ("duration", "duration = 5.0"),
    ("priority", "priority = 1"),
    ("interruptible", "interruptible = false"),
    ("requires", "requires = |agent| agent.energy > 0.0"),
    ("completes_if", "completes_if = |agent| agent.energy > 0.0"),
    ("name", "name = \"grazing\""),
    ("agent", "agent = Sheep"),
    ("travels", "travels = floor"),
    ("to", "to = self.shelf"),
    ("speed", "speed = 1.5"),
    ("uses", "uses = nurses"),
    ("keeps", "keeps = beds"),
    ("releases", "releases = beds"),
    ("takes", "takes = buffer"),
    ("puts", "puts = tank.amount(5.0)"),
    ("with", "with = self.partner"),
    ("waits_for", "waits_for = |ship| ship.model().high_tide()"),
    ("patience", "patience = 10.0"),
    ("preempts", "preempts = true"),
    ("then", "then = leave"),
    ("if_reneged", "if_reneged = leave"),
    ("if_balked", "if_balked = leave"),
    ("if_failed", "if_failed = leave"),
    ("if_interrupted", "if_interrupted = resume"),
    ("crate", "crate = ::renamed"),
];

/// Each option that adds to a claim, and the runtime's trait for its value.
const NEEDS: [(&str, &str); 5] = [
    ("uses", "Uses"),
    ("keeps", "Keeps"),
    ("takes", "Takes"),
    ("puts", "Puts"),
    ("with", "With"),
];

/// Each option that names a successor, and the `Trigger` that it follows.
const SUCCESSORS: [(&str, &str); 5] = [
    ("then", "Completed"),
    ("if_reneged", "Reneged"),
    ("if_balked", "Balked"),
    ("if_failed", "Failed"),
    ("if_interrupted", "Interrupted"),
];

pub struct Action {
    pub runtime: TokenStream,
    /// None if the action serves any agent.
    pub agents: Option<Vec<Path>>,
    pub name: Option<Expr>,
    /// For an action that travels, the speed.
    pub duration: Option<Formula>,
    pub priority: Option<Formula>,
    pub interruptible: Option<Formula>,
    pub requires: Option<Formula>,
    pub completes_if: Option<Formula>,
    pub pathway: Pathway,
}

/// The options that only an action of named agents can have.
#[derive(Default)]
pub struct Pathway {
    pub travel: Option<Travel>,
    pub needs: Vec<Need>,
    pub releases: Option<Need>,
    pub waits_for: Option<Formula>,
    pub patience: Option<Formula>,
    pub preempts: Option<Formula>,
    pub successors: Vec<Successor>,
}

impl Action {
    pub fn parse(tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let options = &mut Options::parse(tokens, Style::Equals, OPTIONS, mistakes);
        let travels = Travel::check(options);
        if !travels && options.is_missing("duration") {
            let advice = "add `duration = ..` with a number, a distribution or a closure";
            options
                .mistakes
                .at_macro(format!("an action needs a duration; {advice}"));
        }
        check_waiting(options);
        let agent_is_missing = options.is_missing("agent");
        let needs_agent = first_written(
            options,
            NEEDS
                .iter()
                .chain(&SUCCESSORS)
                .map(|(name, _)| *name)
                .chain(["releases", "waits_for", "travels"]),
        );
        let agents = options
            .alternatives("agent")
            .filter(|agents| !agents.is_empty());
        let mut action = Self {
            runtime: options.runtime.clone(),
            name: options.value("name"),
            duration: Formula::parse_not_negative(
                options,
                if travels { "speed" } else { "duration" },
            ),
            priority: Formula::parse(options, "priority"),
            interruptible: Formula::parse(options, "interruptible"),
            requires: Formula::parse(options, "requires"),
            completes_if: Formula::parse(options, "completes_if"),
            pathway: if agents.is_some() {
                Pathway::parse(options)
            } else {
                Pathway::default()
            },
            agents,
        };
        let reader = action
            .agents
            .is_none()
            .then(|| action.drop_formulas_that_read_the_agent())
            .flatten();
        let advice = "add `agent = ..` to the options";
        match (needs_agent, reader) {
            _ if !agent_is_missing => {}
            (Some(option), _) => options.mistakes.at(
                &option,
                format!("`{option}` needs the agent's type; {advice}"),
            ),
            (_, Some(parameter)) => options.mistakes.at(
                parameter,
                format!("this closure reads the agent, so name its type: {advice}"),
            ),
            _ => {}
        }
        action
    }

    /// Returns the parameter of the first.
    fn drop_formulas_that_read_the_agent(&mut self) -> Option<Pat> {
        let formulas = [
            &mut self.duration,
            &mut self.priority,
            &mut self.interruptible,
            &mut self.requires,
            &mut self.completes_if,
        ];
        let reads = |formula: &mut Formula| !matches!(formula.parameter, None | Some(Pat::Wild(_)));
        let dropped = formulas.map(|formula| formula.take_if(reads));
        dropped.into_iter().flatten().next()?.parameter
    }
}

impl Pathway {
    fn parse(options: &mut Options) -> Self {
        Self {
            travel: Travel::parse(options),
            needs: NEEDS
                .iter()
                .filter_map(|(name, option)| Need::parse(options, name, option))
                .collect(),
            releases: Need::parse(options, "releases", "Releases"),
            waits_for: Formula::parse_closure(options, "waits_for")
                .and_then(|condition| condition.read_only("waits_for", options.mistakes)),
            patience: Formula::parse_not_negative(options, "patience"),
            preempts: Formula::parse(options, "preempts"),
            successors: SUCCESSORS
                .iter()
                .filter_map(|(name, trigger)| Successor::parse(options, name, trigger))
                .collect(),
        }
    }
}

/// Options that would silently do nothing.
fn check_waiting(options: &mut Options) {
    let waits =
        NEEDS.iter().any(|(name, _)| !options.is_missing(name)) || !options.is_missing("waits_for");
    let about_waiting = ["patience", "preempts", "if_reneged", "if_balked"];
    if !waits && let Some(option) = first_written(options, about_waiting) {
        let advice = "add `uses`, `keeps`, `takes`, `puts`, `with` or `waits_for`";
        options.mistakes.at(
            &option,
            format!("`{option}` is for an action that waits; {advice}"),
        );
    } else if options.is_missing("patience")
        && let Some(option) = options.written("if_reneged")
    {
        options
            .mistakes
            .at(option, "this action never reneges; add `patience = ..`");
    }
}

fn first_written<'a>(options: &Options, names: impl IntoIterator<Item = &'a str>) -> Option<Ident> {
    names.into_iter().find_map(|name| options.written(name))
}
