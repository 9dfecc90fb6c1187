//! Sections that a later `lootc` may add.

use lootrt::format::layout::seal;
use lootrt::{Error, Rules};

use super::bytes;

/// A table with texts, followed by these bytes.
fn followed_by(more: &[u8]) -> Result<Rules<Vec<u8>>, Error> {
    let mut bytes = [&bytes("property icon: text\nitem a { id = 1, icon = \"x\" }\ntable t { a }"), more].concat();
    let length = bytes.len() as u32;
    bytes[72..76].copy_from_slice(&length.to_le_bytes());
    seal(&mut bytes);
    Rules::from_bytes(bytes)
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let rules = followed_by(&[0, 1, 0, 0, 3, 0, 0, 0, 7, 7, 7, 1, 1, 2, 0, 0, 0, 0, 0]).unwrap();
    assert_eq!(rules.item_text(1, rules.text_property("icon").unwrap()), Some("x"));
    assert_eq!(followed_by(&[0, 1, 1, 0, 1, 0, 0, 0, 7]).err(), Some(Error::UnknownSection { kind: 256 }));
}

#[test]
fn sections_must_be_whole_and_in_order() {
    for more in [&[0, 1, 0][..], &[0, 1, 0, 0, 2, 0, 0, 0, 7], &[2, 0, 0, 0, 0, 0, 0, 0]] {
        assert_eq!(followed_by(more).err(), Some(Error::Malformed { field: "section header" }), "{more:?}");
    }
}
