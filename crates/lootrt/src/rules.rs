//! A loaded table file.

use crate::Error;
use crate::format::{Layout, Section, View};

/// Compiled rules, over any bytes that the engine holds: a static slice, a `Vec`, an `Arc<[u8]>`.
#[derive(Clone)]
pub struct Rules<B> {
    pub(crate) bytes: B,
    pub(crate) layout: Layout,
}

/// The room that an engine needs to roll every table of some rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacities {
    /// For [`Inputs`](crate::Inputs).
    pub inputs: usize,
    /// For [`State`](crate::State): one for each variable, and one for each 64 items that a set can hold.
    pub state: usize,
    /// For the first size of [`Drops`](crate::Drops).
    pub drops: usize,
    /// For the second size of [`Drops`](crate::Drops): properties and parts.
    pub properties: usize,
    /// For [`Totals`](crate::Totals), whichever tables are rolled into them.
    pub totals: usize,
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Validates the bytes, which may have any alignment, and keeps them without copying.
    pub fn from_bytes(bytes: B) -> Result<Self, Error> {
        let layout = validate(bytes.as_ref())?;
        Ok(Self { bytes, layout })
    }

    /// Tells these rules from others. Equal bytes have equal fingerprints, and share handles.
    pub fn fingerprint(&self) -> u64 {
        self.layout.fingerprint
    }

    /// The room that these rules need.
    pub fn capacities(&self) -> Capacities {
        let view = self.view();
        let mut room = Capacities {
            inputs: view.variables(Section::Inputs).count(),
            state: crate::sets::state_words(view),
            totals: view.items().count(),
            ..Capacities::default()
        };
        for facts in view.tables().iter().filter_map(|table| view.facts(table)) {
            room.drops = room.drops.max(facts.most_drops as usize);
            room.properties = room.properties.max(facts.most_properties as usize);
        }
        room
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { bytes: self.bytes.as_ref(), layout: &self.layout }
    }
}

fn validate(bytes: &[u8]) -> Result<Layout, Error> {
    let layout = Layout::read(bytes)?;
    View { bytes, layout: &layout }.validate()?;
    Ok(layout)
}

impl<B> core::fmt::Debug for Rules<B> {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "Rules({:016x})", self.layout.fingerprint)
    }
}
