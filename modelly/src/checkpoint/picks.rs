//! The filters and preferences of waiting actions. They are code, so the action is asked again.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::format::{Loaded, Unsaved, unfit};
use crate::action::state::Task;
use crate::declare::{ActionSet, Host};
use crate::resource::state::{ClaimId, Matcher, Request};
use crate::world::Live;

fn is_code(matcher: &Arc<dyn Matcher>) -> bool {
    matcher.filters() || matcher.prefers()
}

fn matchers(request: &Request) -> impl Iterator<Item = &Arc<dyn Matcher>> {
    let needs = request.needs().iter();
    needs.filter_map(|need| need.matcher.as_ref().filter(|matcher| is_code(matcher)))
}

/// The matchers that a waiting agent would make now, if they are as many as its own. They may be for
/// other stocks, as when it joins the shortest queue.
fn asked_again<H: Host>(agent: &Live<'_, H>, own: &Request) -> Option<Vec<Arc<dyn Matcher>>> {
    let (activity, mut again) = (agent.activity(), Request::default());
    if let Task::Waiting(data) = &activity.task {
        // The option may count on something that held when the wait began, and no longer does.
        let ask = || agent.write_request(data, activity.record, &mut again);
        panic::catch_unwind(AssertUnwindSafe(ask)).ok()?;
    }
    let again: Vec<_> = matchers(&again).cloned().collect();
    (again.len() == matchers(own).count()).then_some(again)
}

/// Makes sure that [`restore`] would give a waiting agent the matchers that it has.
pub(super) fn check<H: Host>(agent: &Live<'_, H>) -> Result<(), Unsaved> {
    let (Some(id), Task::Waiting(data)) = (agent.claim(), &agent.activity().task) else {
        return Ok(());
    };
    let own = &agent.world.parts.ledger.claims[id].request;
    let are_same = |again: Vec<Arc<dyn Matcher>>| {
        matchers(own)
            .zip(again)
            .all(|(own, again)| own.equals(&*again))
    };
    if matchers(own).next().is_none() || asked_again(agent, own).is_some_and(are_same) {
        return Ok(());
    }
    let (agent, action) = (
        agent.population().id(agent.slot),
        H::Actions::NAMES[usize::from(data.kind())],
    );
    let why = format!(
        "{agent} waits in `{action}` with a `matching` or `preferring` that it would now write \
         differently; copy what that depends on into a field of the action"
    );
    Err(Unsaved(why, Some(data.outline().location)))
}

pub(super) fn restore<H: Host>(agent: &mut Live<'_, H>, id: ClaimId) -> Loaded {
    let claim = &agent.world.parts.ledger.claims[id];
    if !claim.is_waiting() || matchers(&claim.request).next().is_none() {
        return Ok(());
    }
    let again = asked_again(agent, &claim.request);
    let again = again.ok_or_else(|| unfit("a waiting action picks in another way"))?;
    let needs = agent.world.parts.ledger.claims[id]
        .request
        .details_mut()
        .needs
        .iter_mut();
    let own = needs.filter_map(|need| need.matcher.as_mut().filter(|own| is_code(own)));
    for (own, matcher) in own.zip(again) {
        *own = matcher;
    }
    Ok(())
}
