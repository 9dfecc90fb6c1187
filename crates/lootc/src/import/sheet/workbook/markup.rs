//! What a workbook's XML says and `calamine` does not tell: which rows are hidden, and whether
//! the formulas' results are only stand-ins.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

pub(super) struct Markup<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    names: Vec<String>,
    /// Each tab's file, as the workbook links to it.
    paths: HashMap<String, String>,
    /// The program that wrote it asks the next one to calculate every formula.
    pub awaits_calculation: bool,
}

#[derive(Default)]
pub(super) struct Tab {
    /// Counted from 1.
    pub hidden_rows: BTreeSet<usize>,
    pub has_formulas: bool,
    pub has_merges: bool,
}

impl<'a> Markup<'a> {
    /// None if the XML is broken.
    pub(super) fn read(zip: ZipArchive<Cursor<&'a [u8]>>, names: Vec<String>) -> Option<Self> {
        let mut markup = Self { zip, names, paths: HashMap::new(), awaits_calculation: false };
        let mut targets = HashMap::new();
        markup.each_element("workbook.xml.rels", |element| {
            targets.extend(attribute(element, "Id").zip(attribute(element, "Target")));
        })?;
        let (mut paths, mut awaits_calculation) = (HashMap::new(), false);
        markup.each_element("workbook.xml", |element| match element.local_name().as_ref() {
            "sheet" => {
                let path = attribute(element, "id").and_then(|id| targets.get(&id).cloned());
                paths.extend(attribute(element, "name").zip(path));
            }
            "calcPr" => awaits_calculation = is_set(element, "fullCalcOnLoad"),
            _ => {}
        })?;
        Some(Self { paths, awaits_calculation, ..markup })
    }

    pub(super) fn tab(&mut self, name: &str) -> Option<Tab> {
        let path = self.paths.get(name)?.clone();
        let (mut tab, mut number) = (Tab::default(), 0usize);
        self.each_element(&path, |element| match element.local_name().as_ref() {
            "row" => {
                number = attribute(element, "r").and_then(|r| r.parse().ok()).unwrap_or(number.saturating_add(1));
                tab.hidden_rows.extend(is_set(element, "hidden").then_some(number));
            }
            "f" => tab.has_formulas = true,
            "mergeCell" => tab.has_merges = true,
            _ => {}
        })?;
        Some(tab)
    }

    /// Visits the elements of the file whose path ends in `path`.
    fn each_element(&mut self, path: &str, mut visit: impl FnMut(&BytesStart)) -> Option<()> {
        let ending = format!("/{}", path.trim_start_matches(['.', '/'])).to_lowercase();
        let index = self.names.iter().position(|name| format!("/{}", name.to_lowercase()).ends_with(&ending))?;
        let mut reader = Reader::from_reader(BufReader::new(self.zip.by_index(index).ok()?));
        reader.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).ok()? {
                Event::Start(element) | Event::Empty(element) => visit(&element),
                Event::Eof => return Some(()),
                _ => {}
            }
            buffer.clear();
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(String::from)
}

fn is_set(element: &BytesStart, name: &str) -> bool {
    matches!(attribute(element, name).as_deref(), Some("1" | "true"))
}
