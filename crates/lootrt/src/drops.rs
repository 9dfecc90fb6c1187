//! The buffer that a roll fills.

/// Room for `N` drops, and for `P` rolled properties and parts among them.
pub type Drops<const N: usize, const P: usize = 128> = DropsIn<[Stack; N], [RolledProperty; P]>;

/// [`Drops`] in any storage.
#[derive(Clone)]
pub struct DropsIn<D, P> {
    pub(crate) stacks: D,
    pub(crate) properties: P,
    pub(crate) filled: Filled,
}

/// How much of a buffer is in use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filled {
    pub stacks: usize,
    pub properties: usize,
}

/// The top two bits of an entry's `drop` tell a part, whose id is its item and whose value is its
/// count, and a property of the part before it. A drop's own properties follow its parts.
pub(crate) const PART: u32 = 1 << 30;
pub(crate) const PART_PROPERTY: u32 = 2 << 30;

/// The room for one drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Stack {
    pub(crate) item: u32,
    pub(crate) count: u32,
}

impl Stack {
    #[doc(hidden)]
    #[inline(always)]
    pub const fn new(item: u32, count: u32) -> Self {
        Self { item, count }
    }
}

/// A property that `with` set on a drop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct RolledProperty {
    /// The position of its drop. Properties lie in the order of their drops.
    pub(crate) drop: u32,
    pub(crate) id: u32,
    pub(crate) value: i64,
}

impl RolledProperty {
    #[inline]
    pub(crate) fn position(self) -> usize {
        (self.drop % PART) as usize
    }

    #[inline]
    pub(crate) fn kind(self) -> u32 {
        self.drop & !(PART - 1)
    }

    #[inline]
    pub(crate) fn is_own(self) -> bool {
        self.kind() == 0
    }

    /// Which property it is, as [`Rules::property`](crate::Rules::property) gives it.
    pub fn id(self) -> u32 {
        self.id
    }

    /// A number, 0 or 1 for a `bool`, or a variant's id.
    pub fn value(self) -> i64 {
        self.value
    }
}

/// One drop.
#[derive(Clone, Copy)]
pub struct Dropped<'a> {
    stack: Stack,
    position: usize,
    all_properties: &'a [RolledProperty],
}

impl<'a> Dropped<'a> {
    /// The item's id.
    #[inline]
    pub fn item(self) -> u32 {
        self.stack.item
    }

    /// How many: never 0.
    #[inline]
    pub fn count(self) -> u32 {
        self.stack.count
    }

    /// Its parts and its properties.
    pub(crate) fn entries(self) -> &'a [RolledProperty] {
        let all = self.all_properties;
        let (_, from_here) = all.split_at(all.partition_point(|entry| entry.position() < self.position));
        from_here.split_at(from_here.partition_point(|entry| entry.position() == self.position)).0
    }

    /// The properties that were rolled for it, each once, in order of name.
    pub fn properties(self) -> impl ExactSizeIterator<Item = RolledProperty> + 'a {
        let entries = self.entries();
        entries.split_at(entries.partition_point(|entry| !entry.is_own())).1.iter().copied()
    }

    /// The value of one property, if it was rolled.
    pub fn property(self, id: u32) -> Option<i64> {
        self.properties().find(|property| property.id == id).map(RolledProperty::value)
    }
}

impl<const N: usize, const P: usize> Drops<N, P> {
    /// An empty buffer. Keep it from roll to roll.
    pub const fn new() -> Self {
        Self::with_storage([Stack { item: 0, count: 0 }; N], [RolledProperty { drop: 0, id: 0, value: 0 }; P])
    }
}

impl<const N: usize, const P: usize> Default for Drops<N, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D, P> DropsIn<D, P> {
    /// An empty buffer with as much room as the two slices are long.
    pub const fn with_storage(stacks: D, properties: P) -> Self {
        Self { stacks, properties, filled: Filled { stacks: 0, properties: 0 } }
    }

    /// For `lootrt-ffi`, whose callers keep the two lengths themselves.
    #[doc(hidden)]
    pub fn holding(self, stacks: usize, properties: usize) -> Self {
        Self { filled: Filled { stacks, properties }, ..self }
    }

    /// How many properties it holds, over all its drops.
    #[doc(hidden)]
    pub fn properties_len(&self) -> usize {
        self.filled.properties
    }

    /// How many drops it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.filled.stacks
    }

    /// Whether nothing dropped.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.filled = Filled::default();
    }
}

impl<D: AsRef<[Stack]>, P: AsRef<[RolledProperty]>> DropsIn<D, P> {
    /// The drops, in the order of their lines. Two of one item are not merged.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Dropped<'_>> {
        let all_properties = self.properties.as_ref().get(..self.filled.properties).unwrap_or_default();
        let stacks = self.stacks.as_ref().get(..self.filled.stacks).unwrap_or_default();
        stacks.iter().enumerate().map(move |(position, &stack)| Dropped { stack, position, all_properties })
    }
}

impl PartialEq for Dropped<'_> {
    fn eq(&self, other: &Self) -> bool {
        let entries = |drop: &Self| drop.entries().iter().map(|entry| (entry.kind(), entry.id, entry.value));
        self.stack == other.stack && entries(self).eq(entries(other))
    }
}

impl<D: AsRef<[Stack]>, P: AsRef<[RolledProperty]>> PartialEq for DropsIn<D, P> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl core::fmt::Debug for Dropped<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "{} x {} ", self.item(), self.count())?;
        out.debug_map().entries(self.properties().map(|property| (property.id, property.value))).finish()?;
        self.parts().try_for_each(|part| write!(out, " + {part:?}"))
    }
}

impl<D: AsRef<[Stack]>, P: AsRef<[RolledProperty]>> core::fmt::Debug for DropsIn<D, P> {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
