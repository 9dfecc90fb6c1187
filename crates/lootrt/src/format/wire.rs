//! Little-endian fields at any alignment.

/// Something of a fixed size in the file.
pub trait Field: Sized {
    const SIZE: usize;

    /// Reads from the start of `bytes`.
    fn read(bytes: &[u8]) -> Option<Self>;

    fn write(&self, out: &mut impl Extend<u8>);
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Option<Self> {
                bytes.first_chunk().copied().map(Self::from_le_bytes)
            }

            fn write(&self, out: &mut impl Extend<u8>) {
                out.extend(self.to_le_bytes());
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64);

#[inline(always)]
pub fn read_at<T: Field>(bytes: &[u8], at: usize) -> Option<T> {
    T::read(bytes.get(at..at.checked_add(T::SIZE)?)?)
}

/// Reads from the start of `bytes`, and moves past what it read.
#[inline(always)]
pub fn take<T: Field>(bytes: &mut &[u8]) -> Option<T> {
    T::read(bytes.split_off(..T::SIZE)?)
}

/// Unsigned LEB128, in at most five bytes.
#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut value = 0u64;
    for shift in [0, 7, 14, 21, 28] {
        let byte: u8 = take(bytes)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return u32::try_from(value).ok();
        }
    }
    None
}

pub fn write_varint(mut value: u32, out: &mut impl Extend<u8>) {
    while value >= 0x80 {
        out.extend([value as u8 | 0x80]);
        value >>= 7;
    }
    out.extend([value as u8]);
}

/// Declares structs whose fields follow one another in the file, with no padding.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[allow(unreachable_pub, reason = "only some of what it declares is exported")]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $ty,)*
        }

        impl $crate::format::wire::Field for $name {
            const SIZE: usize = 0 $(+ <$ty as $crate::format::wire::Field>::SIZE)*;

            #[inline(always)]
            fn read(bytes: &[u8]) -> Option<Self> {
                let mut bytes = bytes.get(..Self::SIZE)?;
                Some(Self { $($field: $crate::format::wire::take(&mut bytes)?,)* })
            }

            fn write(&self, out: &mut impl Extend<u8>) {
                $($crate::format::wire::Field::write(&self.$field, out);)*
            }
        }
    )*};
}
pub(crate) use records;

/// A section of records of one kind.
#[derive(Debug)]
pub struct List<'a, T> {
    bytes: &'a [u8],
    kind: core::marker::PhantomData<T>,
}

impl<T> Clone for List<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<'_, T> {}

impl<'a, T: Field> List<'a, T> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, kind: core::marker::PhantomData }
    }

    #[inline]
    pub fn count(self) -> usize {
        self.bytes.len() / T::SIZE
    }

    pub fn has_leftovers(self) -> bool {
        !self.bytes.len().is_multiple_of(T::SIZE)
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<T> {
        read_at(self.bytes, index.checked_mul(T::SIZE)?)
    }

    #[inline]
    pub fn part(self, first: u32, count: u32) -> Option<Self> {
        let after = self.bytes.get((first as usize).checked_mul(T::SIZE)?..)?;
        after.get(..(count as usize).checked_mul(T::SIZE)?).map(Self::new)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = T> + use<'a, T> {
        self.bytes.chunks_exact(T::SIZE).filter_map(T::read)
    }

    /// Binary search, where `order` says how a record compares with the one wanted.
    pub fn search(self, order: impl Fn(&T) -> core::cmp::Ordering) -> Option<(usize, T)> {
        let (mut low, mut high) = (0, self.count());
        while low < high {
            let middle = low + (high - low) / 2;
            let record = self.get(middle)?;
            match order(&record) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Greater => high = middle,
                core::cmp::Ordering::Equal => return Some((middle, record)),
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;

    #[test]
    fn varints_are_leb128() {
        let cases: [(u32, &[u8]); 4] =
            [(0, &[0]), (127, &[0x7f]), (624_485, &[0xe5, 0x8e, 0x26]), (u32::MAX, &[0xff, 0xff, 0xff, 0xff, 0x0f])];
        for (value, mut bytes) in cases {
            let mut written = std::vec::Vec::new();
            write_varint(value, &mut written);
            assert_eq!(written, bytes);
            assert_eq!(take_varint(&mut bytes), Some(value));
        }
        assert_eq!(take_varint(&mut &[0xff, 0xff, 0xff, 0xff, 0x1f][..]), None);
        assert_eq!(take_varint(&mut &[0x80][..]), None);
    }
}
