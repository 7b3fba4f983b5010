//! Paying for a round's slices from several threads, as if they ran one after another.
//!
//! In order, each member gets its allowance or what is left of the limit, until no work or no slot
//! to suspend a search is left. A member starts before those ahead of it have ended only if it
//! would get its whole allowance even at their worst. So who runs, and with how much, does not
//! depend on timing.
//!
//! That alone would leave the end of every round to one thread. So a short slice that leaves no
//! trace may also start on a guess that the limit will reach it. A review at the end keeps it if it
//! did just what it would have done in its turn, and otherwise it is undone.

/// No slice starts on a guess while this many are running, which bounds the work that is undone.
const MOST_RUNNING_TO_GUESS: usize = 4;

/// What one member of a round may spend.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub allowance: u64,
    /// The most that its slice is charged: the allowance and its overshoot.
    pub worst: u64,
    /// Whether its slice is short, and can be thrown away and made again.
    pub can_undo: bool,
}

/// Permission to spend this much of the round's budget on one request.
#[derive(Debug)]
pub(super) struct Grant {
    pub index: usize,
    pub allowance: u64,
}

/// How a slice went.
#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    allowance: u64,
    work: u64,
    suspended: bool,
}

pub(super) struct RoundBudget {
    quotas: Vec<Quota>,
    /// One for each member that has had a grant.
    spent: Vec<Spent>,
    running: usize,
    /// What is left if the running slices do their worst, and how much of it that is.
    left: i128,
    reserved: i128,
    /// How many more slices may end suspended, the running ones included.
    suspend_slots: usize,
    /// The first member that started on a guess, since the last review.
    first_guess: Option<usize>,
    may_guess: bool,
}

impl RoundBudget {
    /// Without a `limit`, there is no limit.
    pub fn new(quotas: Vec<Quota>, limit: Option<u64>, suspend_slots: usize) -> Self {
        Self {
            spent: Vec::with_capacity(quotas.len()),
            quotas,
            suspend_slots,
            running: 0,
            left: limit.map_or(i128::MAX, i128::from),
            reserved: 0,
            first_guess: None,
            may_guess: true,
        }
    }

    /// How many slices can run side by side at first.
    pub fn width(&self) -> usize {
        let mut left = self.left;
        let covered = self.quotas[self.spent.len()..].iter().take_while(|quota| {
            let is_covered = left >= quota.allowance.into();
            left -= i128::from(quota.worst);
            is_covered
        });
        covered.take(self.suspend_slots).count().max(1)
    }

    /// The next slice, if it can start now. A worker that gets none may leave, since the last one
    /// to settle is never refused for the sake of another.
    pub fn grant(&mut self) -> Option<Grant> {
        let (index, quota) = (self.spent.len(), *self.quotas.get(self.spent.len())?);
        if self.running == self.suspend_slots || self.left + self.reserved <= 0 {
            return None;
        }
        let allowance = match self.running {
            0 => self.left.min(quota.allowance.into()) as u64,
            _ if self.left >= quota.allowance.into() => quota.allowance,
            ..MOST_RUNNING_TO_GUESS if quota.can_undo && self.may_guess => {
                self.first_guess.get_or_insert(index);
                quota.allowance
            }
            _ => return None,
        };
        self.spent.push(Spent { allowance, ..Spent::default() });
        self.running += 1;
        self.left -= i128::from(quota.worst);
        self.reserved += i128::from(quota.worst);
        Some(Grant { index, allowance })
    }

    /// Takes back what a slice did not spend. What it spent beyond its worst is left to the tick's
    /// account, because others may have started on the strength of that figure.
    pub fn settle(&mut self, Grant { index, allowance }: Grant, work: u64, suspended: bool) {
        debug_assert!(self.running > 0, "the grant was given");
        let worst = self.quotas[index].worst;
        self.spent[index] = Spent { allowance, work, suspended };
        self.running -= 1;
        self.suspend_slots -= usize::from(suspended);
        self.left += i128::from(worst.saturating_sub(work));
        self.reserved -= i128::from(worst);
    }

    /// Once all are settled: the first member that guessed wrong, if any. Its slice and all later
    /// ones must be undone, and grants go on from it, with no more guesses.
    pub fn review(&mut self) -> Option<usize> {
        self.may_guess = false;
        let (first_guess, mut wrong) = (self.first_guess.take()?, None);
        // Backwards, for as long as the limit had run out.
        for index in (first_guess..self.spent.len()).rev() {
            let Spent { allowance, work, suspended } = self.spent[index];
            let quota = self.quotas[index];
            let before = self.left + i128::from(work.min(quota.worst));
            let due = before.min(quota.allowance.into());
            if due == allowance.into() || (!suspended && i128::from(work) < due) {
                break;
            }
            debug_assert!(quota.can_undo);
            self.spent.pop();
            (self.left, wrong) = (before, Some(index));
            self.suspend_slots += usize::from(suspended);
        }
        wrong
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn any_timing_grants_what_one_thread_would() {
        // The allowance, the overshoot, the work needed and whether it can be undone.
        let members = vec((1..40u64, 0..30u64, 0..90u64, proptest::bool::weighted(0.8)), 0..20);
        let config = Config { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Config::default() };
        let cases = (members, 1..400u64, 1..12usize, vec(0..8usize, 0..60));
        let undone = std::cell::Cell::new(0);
        let outcome = TestRunner::new(config).run(&cases, |(members, limit, slots, timing)| {
            let slice = |index: usize, allowance: u64| {
                let (_, overshoot, needed, _) = members[index];
                (needed.min(allowance + overshoot + 2), needed >= allowance)
            };
            let (mut expected, mut spent, mut suspended) = (Vec::new(), 0, 0);
            for (index, &(allowance, overshoot, ..)) in members.iter().enumerate() {
                if spent < limit && suspended < slots {
                    let (work, suspends) =
                        *expected.push_mut(slice(index, allowance.min(limit - spent)));
                    spent += work.min(allowance + overshoot);
                    suspended += usize::from(suspends);
                }
            }
            let quotas = members.iter().map(|&(allowance, overshoot, _, can_undo)| Quota {
                allowance,
                worst: allowance + overshoot,
                can_undo,
            });
            let mut round_budget = RoundBudget::new(quotas.collect(), Some(limit), slots);
            let (mut slices, mut running, mut timing) =
                (Vec::new(), Vec::new(), timing.into_iter());
            loop {
                let turn = timing.next().unwrap_or(0);
                if turn < running.len() {
                    let grant: Grant = running.swap_remove(turn);
                    let (work, suspends) = slices[grant.index];
                    round_budget.settle(grant, work, suspends);
                } else if let Some(grant) = round_budget.grant() {
                    slices.push(slice(grant.index, grant.allowance));
                    running.push(grant);
                } else if running.is_empty() {
                    let Some(wrong) = round_budget.review() else { break };
                    assert!(members[wrong..slices.len()].iter().all(|member| member.3));
                    slices.truncate(wrong);
                    undone.set(undone.get() + 1);
                }
            }
            assert_eq!(slices, expected);
            Ok(())
        });
        outcome.unwrap();
        assert!(undone.get() > 100);
    }
}
