//! The values that items declare for their properties.

use crate::format::extensions::{Extension, ValueRecord};
use crate::{Dropped, Error, Part, Rules};

impl<B: AsRef<[u8]>> Rules<B> {
    /// What an item declares for a property, or else the property's default, if there is one.
    /// `property` is as [`Rules::property`] gives it.
    pub fn item_value(&self, item: u32, property: u32) -> Result<Option<i64>, Error> {
        let view = self.view();
        let values = view.extension::<ValueRecord>(Extension::Values);
        if let Some((_, found)) = values.search(|value| (value.item, value.property).cmp(&(item, property))) {
            return Ok(Some(found.value));
        }
        let declared = self.properties().find(|declared| declared.id() == property).ok_or(Error::UnknownProperty)?;
        view.items().search(|known| known.id.cmp(&item)).ok_or(Error::UnknownItem)?;
        // The default would pass for the value of an item that declares another.
        if view.has(Extension::Values) { Ok(declared.default()) } else { Err(Error::NoCatalogue) }
    }
}

impl Dropped<'_> {
    /// Its value of a property: as rolled, or else as [`Rules::item_value`] gives it.
    pub fn value(self, rules: &Rules<impl AsRef<[u8]>>, property: u32) -> Result<Option<i64>, Error> {
        self.property(property).map_or_else(|| rules.item_value(self.item(), property), |rolled| Ok(Some(rolled)))
    }
}

impl Part<'_> {
    /// As [`Dropped::value`].
    pub fn value(self, rules: &Rules<impl AsRef<[u8]>>, property: u32) -> Result<Option<i64>, Error> {
        self.property(property).map_or_else(|| rules.item_value(self.item(), property), |rolled| Ok(Some(rolled)))
    }
}
