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
    ("if_evicted", "if_evicted = resume"),
    ("wears", "wears = false"),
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
pub const SUCCESSORS: [(&str, &str); 5] = [
    ("then", "Completed"),
    ("if_reneged", "Reneged"),
    ("if_balked", "Balked"),
    ("if_failed", "Failed"),
    ("if_interrupted", "Interrupted"),
];

/// What a step has that an action does not.
pub struct StepContext {
    /// The names that its options can read.
    pub locals: Vec<Ident>,
    pub has_block: bool,
}

pub enum Agents {
    Any,
    /// The one that lists the action.
    Listing,
    Named(Vec<Path>),
}

pub struct Action {
    pub runtime: TokenStream,
    pub agents: Agents,
    /// A closure gives the name at run time.
    pub name: Option<Formula>,
    pub wears: Option<Expr>,
    /// Statements that begin each option's function.
    pub prelude: TokenStream,
    /// For an action that travels, the speed.
    pub duration: Option<Formula>,
    pub priority: Option<Formula>,
    pub interruptible: Option<Formula>,
    pub requires: Option<Formula>,
    pub completes_if: Option<Formula>,
    pub routing: Routing,
}

/// The options that need the agent's type.
pub struct Routing {
    pub if_evicted: Option<Successor>,
    /// Whether `if_evicted` is `never`.
    pub is_never_evicted: bool,
    /// Whether `waits_for` is sure to give every agent the same answer.
    pub has_shared_condition: bool,
    pub travel: Option<Travel>,
    pub needs: Vec<Need>,
    pub releases: Option<Need>,
    pub waits_for: Option<Formula>,
    pub patience: Option<Formula>,
    pub preempts: Option<Formula>,
    pub successors: Vec<Successor>,
}

impl Action {
    pub fn parse(tokens: TokenStream, step: Option<&StepContext>, mistakes: &mut Mistakes) -> Self {
        let options = &mut Options::parse(tokens, Style::Equals, OPTIONS, mistakes);
        options.locals = step.map(|step| step.locals.clone()).unwrap_or_default();
        let travels = Travel::check(options);
        if !travels && step.is_none() && options.is_missing("duration") {
            let advice = "add `duration = ..` with a number, a distribution or a closure";
            options
                .mistakes
                .at_macro(format!("an action needs a duration; {advice}"));
        }
        check_waiting(options);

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
            name: Formula::parse(options, "name"),
            wears: options.value("wears"),
            prelude: TokenStream::new(),
            duration: Formula::parse_not_negative(
                options,
                if travels { "speed" } else { "duration" },
            ),
            priority: Formula::parse(options, "priority"),
            interruptible: Formula::parse(options, "interruptible"),
            requires: Formula::parse(options, "requires"),
            completes_if: Formula::parse(options, "completes_if"),
            routing: Routing::parse(options),
            agents: agents.map_or(Agents::Any, Agents::Named),
        };
        if matches!(action.agents, Agents::Any)
            && (needs_agent.is_some() || action.reads_the_agent())
        {
            action.agents = Agents::Listing;
        }
        let uses = (action.routing.needs.iter_mut()).find(|need| need.option == "Uses");
        if let Some(uses) = uses.filter(|_| step.is_some_and(|step| step.has_block)) {
            (uses.option, uses.is_for_block) = ("Keeps", true);
        }
        action
    }

    fn reads_the_agent(&self) -> bool {
        let formulas = [
            &self.name,
            &self.duration,
            &self.priority,
            &self.interruptible,
            &self.requires,
            &self.completes_if,
        ];
        let reads = |formula: &Formula| !matches!(formula.parameter, None | Some(Pat::Wild(_)));
        formulas.into_iter().flatten().any(reads)
    }
}

impl Routing {
    fn parse(options: &mut Options) -> Self {
        let is_never_evicted = matches!(options.peek("if_evicted"), Some(syn::Expr::Path(word)) if word.path.is_ident("never"));
        let has_shared_condition = options.peek("waits_for").is_some_and(|condition| {
            super::claims::reads_only_the_model(condition, &options.locals)
        });
        Self {
            has_shared_condition,
            if_evicted: Successor::parse(options, "if_evicted", "Evicted")
                .filter(|_| !is_never_evicted),
            is_never_evicted,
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
    if options.is_missing("keeps")
        && let Some(option) = options.written("if_evicted")
    {
        options.mistakes.at(option, "`if_evicted` is for what an action `keeps`; for what it `uses`, write `if_interrupted`");
    }
}

fn first_written<'a>(options: &Options, names: impl IntoIterator<Item = &'a str>) -> Option<Ident> {
    names.into_iter().find_map(|name| options.written(name))
}
