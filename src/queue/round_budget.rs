//! Paying for a round's slices from several threads, as if they ran one after another.
//!
//! In order, each member gets its allowance or what is left of the limit, until no work or no place
//! to suspend a search is left. A member starts before those ahead of it have ended only if it
//! would get its whole allowance even at their worst. So who runs, and with how much, does not
//! depend on timing.

/// What one member of a round may spend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub allowance: u64,
    /// The most that its slice is charged: the allowance and its overshoot.
    pub worst: u64,
}

/// Permission to spend this much of the round's budget on one request.
#[derive(Debug)]
pub(super) struct Grant {
    pub index: usize,
    pub allowance: u64,
}

pub(super) struct RoundBudget {
    claims: Vec<Claim>,
    /// The first member that has had no grant.
    next: usize,
    running: usize,
    /// What is left if the running slices do their worst.
    left: i128,
    /// How many more slices may end suspended, the running ones included.
    suspend_slots: usize,
}

impl RoundBudget {
    /// Without a `limit`, there is no limit.
    pub fn new(claims: Vec<Claim>, limit: Option<u64>, suspend_slots: usize) -> Self {
        Self {
            claims,
            suspend_slots,
            next: 0,
            running: 0,
            left: limit.map_or(i128::MAX, i128::from),
        }
    }

    /// How many slices can run side by side at first.
    pub fn width(&self) -> usize {
        let mut left = self.left;
        let covered = self.claims.iter().take_while(|claim| {
            left -= i128::from(claim.worst);
            left >= 0
        });
        covered.take(self.suspend_slots).count().max(1)
    }

    /// The next slice, if it can start now. A worker that gets none may leave, since the last one
    /// to settle is never refused for the sake of another.
    pub fn grant(&mut self) -> Option<Grant> {
        let (index, claim) = (self.next, self.claims.get(self.next)?);
        let needed = if self.running == 0 { 1 } else { claim.worst.into() };
        if self.left < needed || self.running == self.suspend_slots {
            return None;
        }
        let allowance = self.left.min(claim.allowance.into()) as u64;
        (self.next, self.running) = (index + 1, self.running + 1);
        self.left -= i128::from(claim.worst);
        Some(Grant { index, allowance })
    }

    /// Takes back what a slice did not spend. What it spent beyond its worst is left to the tick's
    /// account, because others may have started on the strength of that figure.
    pub fn settle(&mut self, grant: Grant, work: u64, suspended: bool) {
        debug_assert!(self.running > 0 && grant.index < self.next, "the grant was given");
        self.running -= 1;
        self.suspend_slots -= usize::from(suspended);
        self.left += i128::from(self.claims[grant.index].worst.saturating_sub(work));
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn any_timing_grants_what_one_thread_would() {
        let members = vec((1..40u64, 0..30u64, 0..90u64), 0..20);
        let config = Config { rng_seed: RngSeed::Fixed(1), ..Config::default() };
        let cases = (members, 1..400u64, 1..12usize, vec(0..8usize, 0..60));
        let outcome =
            TestRunner::new(config).run(&cases, |(members, limit, suspend_slots, timing)| {
                let (mut expected, mut spent, mut suspended) = (Vec::new(), 0, 0);
                for &(allowance, overshoot, work) in &members {
                    expected.extend(
                        (spent < limit && suspended < suspend_slots)
                            .then(|| allowance.min(limit - spent)),
                    );
                    spent += work.min(allowance + overshoot);
                    suspended += usize::from(work >= allowance);
                }
                let claims = (members.iter()).map(|&(allowance, overshoot, _)| Claim {
                    allowance,
                    worst: allowance + overshoot,
                });
                let mut round_budget =
                    RoundBudget::new(claims.collect(), Some(limit), suspend_slots);
                let (mut granted, mut running, mut timing) =
                    (Vec::new(), Vec::new(), timing.into_iter());
                loop {
                    let turn = timing.next().unwrap_or(0);
                    if turn < running.len() {
                        let grant: Grant = running.swap_remove(turn);
                        let (allowance, _, work) = members[grant.index];
                        round_budget.settle(grant, work, work >= allowance);
                    } else if let Some(grant) = round_budget.grant() {
                        granted.push(grant.allowance);
                        running.push(grant);
                    } else if running.is_empty() {
                        break;
                    }
                }
                assert_eq!(granted, expected);
                Ok(())
            });
        outcome.unwrap();
    }
}
