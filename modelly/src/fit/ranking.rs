//! The fits in order of merit, and their table.

use std::fmt;

use super::candidate::CandidateFamily;
use super::observation::{FitError, Observation, Tie, ties};
use super::staircase::Staircase;
use crate::random::Distribution;

/// Fits the exponential, gamma, Weibull, lognormal and normal distributions by maximum likelihood, and
/// ranks them by AIC. It takes plain numbers, or [`Observation`]s where some are censored.
///
/// ```
/// use modelly::Observation::{Above, Exact};
///
/// let stays = [Exact(2.0), Exact(3.5), Exact(4.0), Exact(9.0), Above(6.0), Exact(21.0)];
/// let fits = modelly::fit(stays)?;
/// println!("{fits}");
/// assert_eq!(fits.best(), modelly::exponential_mean(9.1));
/// # Ok::<(), modelly::FitError>(())
/// ```
///
/// # Errors
/// If an observation is NaN or infinite, or no family can be fitted: there is only one distinct value,
/// say, or every observation is right-censored.
pub fn fit(observations: impl IntoIterator<Item: Into<Observation>>) -> Result<Fits, FitError> {
    Fits::of(&ties(observations.into_iter().map(Into::into))?)
}

/// One family, fitted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The family's name, such as `weibull`.
    pub family: &'static str,
    /// What a model draws from. Unless the data have a negative value, a normal is truncated at zero,
    /// so that it can be a duration. The other fields are of the normal itself.
    pub distribution: Distribution,
    /// The estimates, named and ordered as in the family's function.
    pub parameters: Vec<(&'static str, f64)>,
    /// The natural logarithm of the likelihood.
    pub log_likelihood: f64,
    /// Akaike's information criterion. Lower is better, and a difference under 2 means little.
    pub aic: f64,
    /// The Kolmogorov–Smirnov distance, from 0 to 1: the greatest gap between the fitted distribution
    /// function and the data's own. Under censoring that is the Kaplan–Meier or Turnbull estimate.
    ///
    /// The usual tables of p-values do not apply, since the parameters came from the same data.
    pub ks: f64,
}

/// What [`fit`] found. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Fits {
    ranked: Vec<Fit>,
    unfitted: Vec<(&'static str, &'static str)>,
    count: f64,
    censored: f64,
    /// The share of the normal that was cut off, if it was truncated.
    cut_off: Option<f64>,
}

impl Fits {
    fn of(ties: &[Tie]) -> Result<Self, FitError> {
        let censored = ties.iter().filter(|tie| !tie.is_exact());
        let mut fits = Self {
            ranked: Vec::new(),
            unfitted: Vec::new(),
            count: ties.iter().map(|tie| tie.count).sum(),
            censored: censored.fold(0.0, |sum, tie| sum + tie.count),
            cut_off: None,
        };
        let staircase = Staircase::of(ties);
        let has_negatives = (ties.iter()).any(|tie| tie.high <= 0.0 && tie.low < 0.0);
        for family in CandidateFamily::ALL {
            let summit = match family.estimate(ties) {
                Ok(summit) => summit,
                Err(why) => {
                    fits.unfitted.push((family.name(), why));
                    continue;
                }
            };
            let mut distribution = summit.distribution;
            if family == CandidateFamily::Normal && !has_negatives {
                distribution = distribution.truncated(0.0, f64::INFINITY);
                fits.cut_off = Some(summit.share_up_to(0.0));
            }
            fits.ranked.push(Fit {
                family: family.name(),
                distribution,
                log_likelihood: summit.log_likelihood,
                aic: 2.0 * (summit.parameters.len() as f64 - summit.log_likelihood),
                ks: staircase.distance_from(|value| summit.share_up_to(value)),
                parameters: summit.parameters,
            });
        }
        if fits.ranked.is_empty() {
            let reasons = fits.reasons().join("; ");
            return Err(FitError(format!("no family can be fitted; {reasons}")));
        }
        fits.ranked
            .sort_by(|one, other| one.aic.total_cmp(&other.aic));
        Ok(fits)
    }

    /// The distribution with the lowest AIC. That it is the best does not make it good: see its
    /// [`ks`](Fit::ks), and what went [`unfitted`](Self::unfitted).
    pub fn best(&self) -> Distribution {
        self.ranked[0].distribution
    }

    /// The families that were fitted, from the lowest AIC up. There is at least one.
    #[must_use]
    pub fn ranked(&self) -> &[Fit] {
        &self.ranked
    }

    /// The name of each family that could not be fitted, and why.
    #[must_use]
    pub fn unfitted(&self) -> &[(&'static str, &'static str)] {
        &self.unfitted
    }

    /// Each reason once, after the families that it holds for.
    fn reasons(&self) -> Vec<String> {
        let alike = self.unfitted.chunk_by(|one, other| one.1 == other.1);
        let reasons = alike.map(|alike| {
            let names: Vec<_> = alike.iter().map(|&(name, _)| name).collect();
            format!("{}: {}", names.join(", "), alike[0].1)
        });
        reasons.collect()
    }
}

impl fmt::Display for Fits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("{} observations, {} censored", self.count, self.censored);
        let mut rows = vec![[title, "log-likelihood".into(), "AIC".into(), "KS".into()]];
        rows.extend(self.ranked.iter().map(|fit| {
            [
                format!("{:.4}", fit.distribution),
                format!("{:.2}", fit.log_likelihood),
                format!("{:.2}", fit.aic),
                format!("{:.4}", fit.ks),
            ]
        }));
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
        let [first, second, third, fourth] = [0, 1, 2, 3].map(width);
        let table = rows.iter().map(|[name, likelihood, aic, ks]| {
            format!("{name:first$}  {likelihood:>second$}  {aic:>third$}  {ks:>fourth$}")
        });
        // Below this share, truncation changes nothing that the table shows.
        let cut_off = self.cut_off.filter(|&share| share >= 5e-4).map(|share| {
            let percent = 100.0 * share;
            format!(
                "The normal's figures are before truncation, which cuts off {percent:.1}% of it."
            )
        });
        let reasons = self.reasons().into_iter();
        let notes = reasons.map(|reason| format!("Not fitted: {reason}."));
        f.write_str(
            &table
                .chain(cut_off)
                .chain(notes)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
