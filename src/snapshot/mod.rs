//! The envelope round saved state, and digests of that state.
//!
//! A snapshot is a magic word, the format version, the kind, the body's length, the body, and a
//! checksum of all that. The body is MessagePack, with every field and variant stored by name.
//! Older bodies are migrated, from [format 1](v1) to [format 2](v2) and from that to the present.
//!
//! A new field goes on the type that holds it, with a `#[serde(default)]` that means what its lack
//! meant. Unknown fields are denied, so a lost name fails the tests of the files in `tests/data`.

mod decoder;
mod grid;
mod plane;
mod terrain;
mod v1;
pub(crate) mod v2;

use std::borrow::Cow;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

pub(crate) use self::grid::Stored as StoredGrid;
use crate::error::SnapshotError;
use crate::limits::SNAPSHOT_VERSION;

/// No stored count of ticks, edits or work is above this, so none overflows later.
pub(crate) const MAX_COUNT: u64 = 1 << 60;

const MAGIC: [u8; 8] = *b"GRIDSWRM";
const LENGTH_AT: usize = MAGIC.len() + 2 + 1;
const BODY_AT: usize = LENGTH_AT + 8;

const UNDECODABLE: SnapshotError = SnapshotError::Malformed("its body cannot be decoded");

/// What a snapshot holds. The numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Grid = 0,
    Queue = 1,
    Agents = 2,
    Graph = 3,
    Chunk = 4,
    EditedChunks = 5,
    FlowField = 6,
    Simulation = 7,
}

/// What a stored form is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Snapshot,
    /// Hashes that edits keep up stand for all that is large.
    Digest,
}

impl Kind {
    fn name(number: u8) -> &'static str {
        let known = [
            (Self::Grid, "a grid"),
            (Self::Queue, "a queue"),
            (Self::Agents, "agents"),
            (Self::Graph, "a graph"),
            (Self::Chunk, "a chunk"),
            (Self::EditedChunks, "edited chunks"),
            (Self::FlowField, "a flow field"),
            (Self::Simulation, "a simulation"),
        ];
        known.iter().find(|(kind, _)| *kind as u8 == number).map_or("something new", |kind| kind.1)
    }
}

/// Bytes that are stored in one piece.
#[derive(Serialize, Deserialize)]
pub(crate) struct Bytes<'a>(#[serde(borrow, serialize_with = "whole")] pub Cow<'a, [u8]>);

fn whole<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Puts `body` in an envelope.
pub(crate) fn seal(kind: Kind, body: &impl Serialize) -> Vec<u8> {
    let header = [&MAGIC[..], &SNAPSHOT_VERSION.to_le_bytes(), &[kind as u8], &[0; 8]].concat();
    let mut bytes = encode(body, header);
    let length = (bytes.len() - BODY_AT) as u64;
    bytes[LENGTH_AT..BODY_AT].copy_from_slice(&length.to_le_bytes());
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

/// Appends `body` to `bytes` in the present format.
pub(crate) fn encode(body: &impl Serialize, mut bytes: Vec<u8>) -> Vec<u8> {
    rmp_serde::encode::write_named(&mut bytes, body).expect("plain data always serializes");
    bytes
}

/// What was in an envelope.
pub(crate) struct Body<'a> {
    kind: Kind,
    /// The format that `bytes` are in, which is at least 2.
    pub version: u16,
    pub bytes: Cow<'a, [u8]>,
}

impl Body<'_> {
    /// The stored value, migrated if need be.
    pub fn decode<'a, T: Deserialize<'a>>(&'a mut self) -> Result<T, SnapshotError> {
        if self.version == 2 {
            (self.version, self.bytes) = (3, v2::migrate(self.kind, &self.bytes)?.into());
        }
        decode(&self.bytes)
    }
}

/// The value is as yet unchecked, but no list in it is longer than the bytes that hold it.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, SnapshotError> {
    T::deserialize(&mut decoder::Decoder(bytes)).map_err(|_| UNDECODABLE)
}

/// Takes a body out of its envelope.
pub(crate) fn open(kind: Kind, bytes: &[u8]) -> Result<Body<'_>, SnapshotError> {
    let mut rest = bytes.strip_prefix(&MAGIC).ok_or(SnapshotError::NotSnapshot)?;
    let version = u16::from_le_bytes(take(&mut rest)?);
    if version > SNAPSHOT_VERSION {
        return Err(SnapshotError::Newer(version));
    }
    let ([found], length) = (take(&mut rest)?, u64::from_le_bytes(take(&mut rest)?));
    let body = usize::try_from(length).ok().and_then(|length| rest.split_off(..length));
    let (body, checksum) = (body.ok_or(SnapshotError::Truncated)?, take(&mut rest)?);
    if u64::from_le_bytes(checksum) != XxHash3_64::oneshot(&bytes[..BODY_AT + body.len()]) {
        return Err(SnapshotError::Checksum);
    }
    if !rest.is_empty() {
        return Err(SnapshotError::Trailing(rest.len() as u64));
    }
    if found != kind as u8 {
        let (found, wanted) = (Kind::name(found), Kind::name(kind as u8));
        return Err(SnapshotError::WrongKind { found, wanted });
    }
    let bytes = if version < 2 { v1::migrate(kind, body)?.into() } else { body.into() };
    Ok(Body { kind, version: version.max(2), bytes })
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], SnapshotError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(SnapshotError::Truncated)?;
    *bytes = rest;
    Ok(*first)
}

/// Refuses a body of which `fault` is true unless it is `sound`.
pub(crate) fn ensure(sound: bool, fault: &'static str) -> Result<(), SnapshotError> {
    if sound { Ok(()) } else { Err(SnapshotError::Malformed(fault)) }
}

/// A hash of the values in the stored form of `state`. Peers whose algorithms differ are bound to
/// drift apart, so their digests differ from the start.
pub(crate) fn digest(state: &impl Serialize) -> u64 {
    let hashing = Hashing { so_far: crate::ALGORITHM_VERSION.into(), block: [0; _], length: 0 };
    postcard::serialize_with_flavor(state, hashing).expect("plain data always serializes")
}

/// A quicker hash of a few numbers, as a part of a [`digest`].
#[inline]
pub(crate) fn digest_of_words<const N: usize>(words: [u64; N]) -> u64 {
    XxHash3_64::oneshot(words.map(u64::to_le_bytes).as_flattened())
}

/// Values come a few bytes at a time, so they are gathered in blocks. Each seeds the next one's hash.
struct Hashing {
    so_far: u64,
    block: [u8; 240],
    length: usize,
}

impl Hashing {
    #[inline(never)]
    fn absorb(&mut self, more: &[u8]) {
        let block = &self.block[..std::mem::take(&mut self.length)];
        self.so_far = [block, more].into_iter().fold(self.so_far, XxHash3_64::oneshot_with_seed);
    }
}

impl Flavor for Hashing {
    type Output = u64;

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match self.block.get_mut(self.length..self.length + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.length += bytes.len();
            }
            None => self.absorb(bytes),
        }
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(mut self) -> postcard::Result<u64> {
        self.absorb(&[]);
        Ok(self.so_far)
    }
}
