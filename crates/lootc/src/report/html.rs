//! Puts the page together from its parts.

use super::Report;

/// Each after those that it imports.
const MODULES: [&str; 12] = [
    include_str!("page/dom.js"),
    include_str!("page/site.js"),
    include_str!("page/charts.js"),
    include_str!("page/controls.js"),
    include_str!("page/drops.js"),
    include_str!("page/sweeps.js"),
    include_str!("page/table.js"),
    include_str!("page/pages.js"),
    include_str!("page/finder.js"),
    include_str!("page/held.js"),
    include_str!("page/overview.js"),
    include_str!("page/main.js"),
];

pub(super) fn page(report: &Report) -> String {
    // The modules become one, so they need not import from one another.
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect();
    // With no `<` in it, nothing in the rules can end the element that holds it.
    let data = serde_json::to_string(report).expect("its keys are all strings").replace('<', "\\u003c");
    // The data goes in last, so that no text of the rules is taken for a slot.
    include_str!("page/page.html")
        .replacen("{{style}}", concat!(include_str!("page/style.css"), include_str!("page/frame.css")), 1)
        .replacen("{{script}}", &script, 1)
        .replacen("{{data}}", &data, 1)
}
