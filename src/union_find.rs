//! Disjoint sets of small numbers.

/// Each member's parent. A set is named by its root.
#[derive(Clone, Debug, Default)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// A quick test that `member` is in the set of `root`. It may give false where it is.
    #[inline]
    pub fn is_under(&self, member: u32, root: u32) -> bool {
        self.0[member as usize] == root
    }

    /// The lesser of the two roots stays one.
    #[inline]
    pub fn unite(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        self.attach(one.max(other), one.min(other));
    }

    /// Makes the set of one `root` part of that of another, `under`.
    #[inline]
    pub fn attach(&mut self, root: u32, under: u32) {
        self.0[root as usize] = under;
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
