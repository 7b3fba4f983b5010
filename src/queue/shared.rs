//! Values that never change while a queue holds them.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A request or a result, which clones of a queue share and which is hashed at most once.
#[derive(Clone, Debug)]
pub(super) struct Shared<T>(Arc<(T, OnceLock<u64>)>);

impl<T: Clone + Serialize> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new((value, OnceLock::new())))
    }

    pub fn into_inner(self) -> T {
        Arc::unwrap_or_clone(self.0).0
    }

    pub fn digest(&self) -> u64 {
        *self.0.1.get_or_init(|| crate::snapshot::digest(&**self))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'a, T: Clone + Serialize + Deserialize<'a>> Deserialize<'a> for Shared<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
