//! A hash that ties an id to what it names.

use serde::{Deserialize, Serialize};

/// FNV-1a over a value's postcard bytes, which are the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u32);

impl Fingerprint {
    pub const NONE: Self = Self(0);

    pub fn of(value: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(value).expect("plain data always serializes");
        let mix = |hash: u32, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(bytes.iter().fold(0x811c_9dc5, mix))
    }
}
