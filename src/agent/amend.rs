//! Changes to a stored request, made on the request that it stands for.

use crate::queue::StoredRequest;
use crate::request::{Goal, Request};

impl StoredRequest {
    /// `change` must add no closure.
    pub(super) fn amend(&mut self, change: impl FnOnce(Request<'static>) -> Request<'static>) {
        *self = Self::new(&change(self.unbound())).expect("plain data can be stored");
    }

    pub(super) fn retarget(&mut self, goal: Goal<'static>) {
        self.amend(|request| Request { goal, ..request });
    }
}
