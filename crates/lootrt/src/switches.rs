//! Items that the engine has switched off.

use crate::error::{Error, size};

/// Up to `N` items that are switched off. It holds ids, so it outlasts a reload of the rules.
pub type Switches<const N: usize> = SwitchesIn<[u32; N]>;

/// [`Switches`] in any storage. Zeroed memory is an empty one.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct SwitchesIn<S: ?Sized> {
    len: usize,
    ids: S,
}

impl<const N: usize> Switches<N> {
    /// With every item on.
    pub const fn new() -> Self {
        Self::with_storage([0; N])
    }
}

impl<const N: usize> Default for Switches<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> SwitchesIn<S> {
    /// With every item on, and room for as many as `ids` is long.
    pub const fn with_storage(ids: S) -> Self {
        Self { len: 0, ids }
    }
}

impl<S: AsRef<[u32]> + ?Sized> SwitchesIn<S> {
    /// The ids that are off, ascending.
    pub fn off(&self) -> &[u32] {
        self.ids.as_ref().get(..self.len).unwrap_or_default()
    }
}

impl<S: AsRef<[u32]> + AsMut<[u32]> + ?Sized> SwitchesIn<S> {
    /// From now on the item is rolled as before, then vanishes: no other item's odds move.
    pub fn switch_off(&mut self, item: u32) -> Result<(), Error> {
        let Err(position) = self.off().binary_search(&item) else { return Ok(()) };
        let room = size(self.ids.as_ref().len());
        let moved = self.ids.as_mut().get_mut(position..=self.len).ok_or(Error::NoRoomForSwitches { room })?;
        moved.rotate_right(1);
        moved[0] = item;
        self.len += 1;
        Ok(())
    }

    /// Switches every item on again.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Undoes [`SwitchesIn::switch_off`]. An item that the rules make inactive stays so.
    pub fn switch_on(&mut self, item: u32) {
        if let Ok(position) = self.off().binary_search(&item) {
            self.ids.as_mut().copy_within(position + 1..self.len, position);
            self.len -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_sorted_and_refuses_one_too_many() {
        let mut switches = Switches::<3>::new();
        for item in [9, 2, 9, 5] {
            switches.switch_off(item).unwrap();
        }
        assert_eq!(switches.switch_off(7), Err(Error::NoRoomForSwitches { room: 3 }));
        assert_eq!(switches.off(), [2, 5, 9]);
        switches.switch_on(5);
        switches.switch_on(6);
        assert_eq!(switches.off(), [2, 9]);
    }
}
