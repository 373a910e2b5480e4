/// Things in the order in which their names first came up.
#[derive(Default)]
pub(super) struct Named<T>(pub Vec<(String, T)>);

impl<T: Default> Named<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        find(&self.0, 0, name).map(|position| &self.0[position].1)
    }

    #[inline]
    pub fn entry(&mut self, likely: usize, name: &str) -> &mut T {
        let position = find(&self.0, likely, name).unwrap_or_else(|| {
            self.0.push((name.to_owned(), T::default()));
            self.0.len() - 1
        });
        &mut self.0[position].1
    }
}

/// Runs nearly always give the same names in the same order, so the `likely` position is tried first.
#[inline]
pub(super) fn find<T>(all: &[(impl AsRef<str>, T)], likely: usize, name: &str) -> Option<usize> {
    let is_at = |&position: &usize| all.get(position).is_some_and(|(at, _)| at.as_ref() == name);
    std::iter::once(likely).chain(0..all.len()).find(is_at)
}

/// The names that any of them has, in order of appearance.
pub(super) fn names<'a, T: 'a>(all: impl Iterator<Item = &'a Named<T>>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for named in all {
        for (likely, (name, _)) in named.0.iter().enumerate() {
            if find(&names, likely, name).is_none() {
                names.push((&**name, ()));
            }
        }
    }
    names.into_iter().map(|(name, ())| name).collect()
}
