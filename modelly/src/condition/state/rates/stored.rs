use super::bins::Bin;
use super::{BinPlace, RateBins, RateSampler};
use crate::checkpoint::format::{BinHints, Loaded, SamplerHints, Stored, StoredRng};

impl RateSampler {
    /// The name and the generator of its random stream.
    pub fn stream(&self) -> (u64, StoredRng) {
        (Self::STREAM.store(), self.rng.clone().store())
    }

    /// Takes its own generator out of a list of streams.
    pub fn take_stream(&mut self, streams: &mut Vec<(u64, StoredRng)>) -> Loaded {
        if let Some((_, state)) = streams
            .extract_if(.., |(name, _)| *name == Self::STREAM.store())
            .next()
        {
            self.rng = Stored::load(state)?;
        }
        Ok(())
    }

    pub fn hints(&self) -> SamplerHints {
        SamplerHints {
            reached: self.reached,
            next: self.next.map(|time| (time, self.rates.clone())),
        }
    }

    /// Restores the saved time of the next candidate, provided that the rates are still the same.
    pub fn follow(&mut self, hints: SamplerHints, now: f64) {
        if hints.reached < f64::INFINITY {
            self.reached = hints.reached;
        }
        let next = hints
            .next
            .filter(|(_, rates)| *rates == self.rates)
            .map(|(time, _)| time);
        self.next =
            next.filter(|&time| time >= now && (time == f64::INFINITY || !self.is_silent()));
        self.add_up(self.rates.len());
    }
}

impl RateBins {
    pub fn hints(&self) -> Vec<BinHints> {
        let hints = |bin: &Bin| BinHints {
            ceiling: bin.ceiling,
            slots: bin.members.clone(),
            ahead: bin.ahead.map(|mut ahead| {
                let first = bin.turn % ahead.len();
                ahead.rotate_left(first);
                ahead
            }),
        };
        self.bins.iter().map(hints).collect()
    }

    /// The same hosts and rates, arranged as the hints say. None if they do not fit.
    pub fn rearranged(&self, hints: Vec<BinHints>, slots: usize) -> Option<Self> {
        let mut rates = vec![None; slots];
        for (slot, place) in self.members() {
            rates[slot as usize] = Some(self.rate(place));
        }
        u16::try_from(hints.len()).ok()?;
        let bins = hints.into_iter().map(
            |BinHints {
                 ceiling,
                 slots,
                 ahead,
             }| {
                let exponent = Bin::exponent(ceiling);
                let own = slots.iter().map(|&slot| {
                    let rate = rates.get_mut(slot as usize)?.take()?;
                    (rate <= ceiling && Bin::exponent(rate) == exponent).then_some(rate)
                });
                let own: Vec<_> = own.collect::<Option<_>>()?;
                let is_bucket = own.iter().all(|&rate| rate == ceiling);
                (ceiling > 0.0 && ceiling.is_finite()).then_some(Bin {
                    members: slots,
                    rates: if is_bucket { Vec::new() } else { own },
                    ahead,
                    ..Bin::new(ceiling)
                })
            },
        );
        let bins = bins.collect::<Option<_>>()?;
        rates.iter().all(Option::is_none).then_some(Self {
            bins,
            ..Self::default()
        })
    }

    /// The slot and the place of each host.
    pub fn members(&self) -> impl Iterator<Item = (u32, BinPlace)> {
        self.bins.iter().zip(0..).flat_map(|(each, bin)| {
            let members = each.members.iter().zip(0..);
            members.map(move |(&slot, index)| (slot, BinPlace::new(bin, index)))
        })
    }
}
