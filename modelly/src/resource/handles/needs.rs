//! What each option of `#[action]` that names a resource accepts.

use crate::declare::Agent;
use crate::resource::state::Request;
use crate::world::Id;

macro_rules! options {
    ($($(#[$meta:meta])* $option:ident;)*) => {$(
        $(#[$meta])*
        ///
        /// A tuple, array, `Vec` or `Option` of such things will do as well.
        pub trait $option {
            #[doc(hidden)]
            #[track_caller]
            fn add_to(self, request: &mut Request);
        }

        options!(@tuples $option: (A, B) (A, B, C) (A, B, C, D) (A, B, C, D, E) (A, B, C, D, E, F));
        options!(@lists $option: [T] Vec<T>, [T] Option<T>, [T, const N: usize] [T; N]);

        #[diagnostic::do_not_recommend]
        impl<T: $option + Copy> $option for &[T] {
            fn add_to(self, request: &mut Request) {
                for one in self {
                    one.add_to(request);
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: $option + Copy> $option for &Vec<T> {
            fn add_to(self, request: &mut Request) {
                $option::add_to(&self[..], request);
            }
        }
    )*};
    (@tuples $option:ident: $(($($part:ident),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($part: $option),*> $option for ($($part,)*) {
            #[inline]
            #[expect(non_snake_case)]
            fn add_to(self, request: &mut Request) {
                let ($($part,)*) = self;
                $($part.add_to(request);)*
            }
        }
    )*};
    (@lists $option:ident: $([$($generics:tt)*] $list:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $option for $list where T: $option {
            #[allow(for_loops_over_fallibles)]
            fn add_to(self, request: &mut Request) {
                for one in self {
                    one.add_to(request);
                }
            }
        }
    )*};
}

options! {
    /// What an action `uses` while it lasts: a resource or its `units`, or a pool or team or a
    /// pick from one.
    #[diagnostic::on_unimplemented(
        message = "an action cannot use `{Self}`",
        label = "expected a `Resource`, `Pool` or `Team`",
        note = "for a store or container, write `takes` or `puts`; for a particular agent, `with`"
    )]
    Uses;

    /// What an action `keeps` for the agent beyond its end: a resource or its `units`, or a pool or
    /// a pick from one.
    #[diagnostic::on_unimplemented(
        message = "an agent cannot keep `{Self}`",
        label = "expected a `Resource` or `Pool`",
        note = "a team's member is had for one action, with `uses`, whose `on_complete` can hand it a longer job; a store's item with `takes`"
    )]
    Keeps;

    /// What an action `releases` when its time is up: a resource or its `units`, or a pool or a pick from
    /// one.
    #[diagnostic::on_unimplemented(
        message = "an action cannot release `{Self}`",
        label = "expected a `Resource` or `Pool`",
        note = "name it alone to give back all that the agent keeps of it, or add `units(..)` for some"
    )]
    Releases;

    /// What an action `takes` at its start: a store or a pick from one, or a container's `amount`.
    #[diagnostic::on_unimplemented(
        message = "an action cannot take `{Self}`",
        label = "expected a `Store`, or a container's `amount(..)`",
        note = "for a resource, pool or team, write `uses`"
    )]
    Takes;

    /// What an action `puts` at its start: a store's `item`, or a container's `amount`.
    #[diagnostic::on_unimplemented(
        message = "an action cannot put `{Self}`",
        label = "expected `store.item(..)` or `container.amount(..)`"
    )]
    Puts;

    /// Whom an action is done `with`: an agent's id.
    #[diagnostic::on_unimplemented(
        message = "an action cannot be done with `{Self}`",
        label = "expected an `Id`",
        note = "for any member of a team, write `uses`"
    )]
    With;
}

#[diagnostic::do_not_recommend]
impl<A: Agent> With for Id<A> {
    fn add_to(self, request: &mut Request) {
        request.details_mut().partners.push(self.untyped());
    }
}

/// Implements the trait of an option for a type, with code that adds to the request.
macro_rules! needs {
    ([$($generics:tt)*] $need:ty: $option:ident => |$this:ident, $request:ident| $add:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::resource::$option for $need {
            #[inline(always)]
            fn add_to(self, $request: &mut $crate::resource::state::Request) {
                let $this = self;
                $add;
            }
        }
    };
}

pub(super) use needs;
