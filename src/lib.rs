//! Runs the examples in the manual as doctests.

#[cfg(doctest)]
#[doc = include_str!("../docs/actions.md")]
mod actions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/randomness.md")]
mod randomness {}

#[cfg(doctest)]
#[doc = include_str!("../docs/time.md")]
mod time {}

#[cfg(doctest)]
#[doc = include_str!("../docs/conditions.md")]
mod conditions {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/joint-work.md")]
mod joint_work {}

#[cfg(doctest)]
#[doc = include_str!("../docs/resources.md")]
mod resources {}

#[cfg(doctest)]
#[doc = include_str!("../docs/statistics.md")]
mod statistics {}

#[cfg(doctest)]
#[doc = include_str!("../docs/spaces.md")]
mod spaces {}

#[cfg(doctest)]
#[doc = include_str!("../docs/experiments.md")]
mod experiments {}

#[cfg(doctest)]
#[doc = include_str!("../docs/checkpoints.md")]
mod checkpoints {}
