//! Runs the examples in the README and under `docs/`.
//!
//! Each page gets a scratch folder with a copy of `rules/`, and its blocks are taken in order:
//!
//! - A `loot` block must compile. With `fails` after the language it must not, and with
//!   `fails=CODE` or `warns=CODE` it must raise that diagnostic.
//! - A block of any language with `file=PATH` is written to the folder. If it is `loot` and a
//!   command follows on the page, it need only parse, as it may be a patch or one file of several.
//! - In a `console` block each `$ lootc …` is run, and must print what is shown under it, where a
//!   line `...` stands for any lines. It must succeed unless an `error` is shown or `$ echo $?`
//!   follows. `> FILE`, `$ cd`, `$ cat` and `$ echo $?` work; other programs are not run.
//!
//! `UPDATE_DOCS=1` rewrites the outputs that differ, except those with a `...`. Setting it to
//! a page's name, such as `tutorial`, rewrites that page alone.

use std::io::Read;
use std::path::{Path, PathBuf};

use lootc::internals::FileId;
use lootc::internals::Severity;
use lootc::internals::{Goal, analyse};
use lootc::{Config, Sources};

use crate::support::{Scratch, entries, repository};

struct Block<'a> {
    /// The position of its first line in the page.
    start: usize,
    language: &'a str,
    options: Vec<&'a str>,
    lines: Vec<&'a str>,
}

impl Block<'_> {
    /// The value of `name=value`, which is empty for a bare `name`.
    fn option(&self, name: &str) -> Option<&str> {
        let mut pairs = self.options.iter().map(|option| option.split_once('=').unwrap_or((option, "")));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((position, line)) = lines.next() {
        let indent = line.len() - line.trim_start().len();
        let info = line[indent..].trim_start_matches('`');
        let fence = &line[indent..line.len() - info.len()];
        if fence.len() >= 3 && !info.contains('`') {
            let inside = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != fence);
            let lines = inside.map(|line| line.get(indent..).unwrap_or_default()).collect();
            let mut words = info.split_whitespace();
            let language = words.next().unwrap_or_default();
            blocks.push(Block { start: position + 1, language, options: words.collect(), lines });
        }
    }
    blocks
}

/// Something wrong with a page.
struct Fault {
    line: usize,
    message: String,
    /// How many lines after `line` are to be replaced, and by what.
    mend: Option<(usize, String)>,
}

fn check_rules(block: &Block, only_parse: bool) -> Result<(), String> {
    let (fails, warns) = (block.option("fails"), block.option("warns"));
    if only_parse {
        let mut mistakes = Vec::new();
        lootc::internals::parse(FileId(0), &block.text(), &mut mistakes);
        return mistakes.first().filter(|_| fails.is_none()).map_or(Ok(()), |mistake| Err(mistake.title.clone()));
    }
    let analysis = analyse(&Sources::single("example.loot", block.text()), &Config::default(), Goal::Everything);
    let code = fails.or(warns).filter(|code| !code.is_empty());
    let raised = code.is_none_or(|code| analysis.diagnostics.iter().any(|found| found.code.name == code));
    if raised && analysis.has_errors() == fails.is_some() {
        return Ok(());
    }
    Err(format!("expected {:?}, but the compiler said:\n{}", block.options, analysis.messages()))
}

/// Whether `printed` is what is `shown`.
fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => {
            printed.first().is_some_and(|first| first.trim_end() == line.trim_end()) && fits(rest, &printed[1..])
        }
    }
}

struct Terminal {
    scratch: Scratch,
    folder: PathBuf,
    status: Option<i32>,
}

impl Terminal {
    /// What the command prints. None if it is not one that is run.
    fn run(&mut self, command: &str) -> Option<String> {
        let command = command.split(" # ").next()?.trim();
        match command.split_once(' ').unwrap_or((command, "")) {
            ("lootc", arguments) => Some(self.lootc(arguments)),
            ("echo", "$?") => Some(format!("{}\n", self.status?)),
            ("cat", path) => Some(std::fs::read_to_string(self.folder.join(path)).unwrap_or_else(|it| it.to_string())),
            ("cd", path) if self.folder.join(path).is_dir() => {
                self.folder.push(path);
                Some(String::new())
            }
            _ => None,
        }
    }

    fn lootc(&mut self, line: &str) -> String {
        let redirect = line.rsplit_once(" > ").filter(|(_, path)| !path.contains(['\'', '"', ' ']));
        let arguments = redirect.map_or(line, |(arguments, _)| arguments);
        let arguments = if arguments.contains('\'') { arguments.to_string() } else { arguments.replace('"', "'") };
        // One pipe for both streams keeps them in the order that a reader sees.
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut command = self.scratch.command(&arguments);
        command.current_dir(&self.folder).stdin(std::process::Stdio::null()).stderr(writer.try_clone().unwrap());
        match redirect {
            Some((_, path)) => command.stdout(std::fs::File::create(self.folder.join(path)).unwrap()),
            None => command.stdout(writer.try_clone().unwrap()),
        };
        let mut child = command.spawn().unwrap();
        drop((command, writer));
        let mut printed = String::new();
        reader.read_to_string(&mut printed).unwrap();
        self.status = child.wait().unwrap().code();
        printed
    }

    fn check(&mut self, block: &Block, faults: &mut Vec<Fault>) {
        let prompts: Vec<_> = (0..block.lines.len()).filter(|line| block.lines[*line].starts_with("$ ")).collect();
        for (position, &prompt) in prompts.iter().enumerate() {
            let next = prompts.get(position + 1).copied().unwrap_or(block.lines.len());
            let (command, mut shown) = (&block.lines[prompt][2..], &block.lines[prompt + 1..next]);
            while let [before @ .., ""] = shown {
                shown = before;
            }
            let Some(printed) = self.run(command) else { continue };
            let (line, lines) = (block.start + prompt, printed.trim_end().lines().collect::<Vec<_>>());
            let may_fail =
                shown.iter().any(|line| line.contains("error")) || block.lines.get(next) == Some(&"$ echo $?");
            if !fits(shown, &lines) {
                let whole = shown.iter().all(|line| line.trim() != "...");
                let mend = whole.then(|| (shown.len(), printed.trim_end().to_string()));
                faults.push(Fault { line, message: format!("`{command}` printed:\n{printed}"), mend });
            } else if command.starts_with("lootc") && self.status != Some(0) && !may_fail {
                faults.push(Fault { line, message: format!("`{command}` failed:\n{printed}"), mend: None });
            }
        }
    }
}

fn faults(page: &str) -> Vec<Fault> {
    let scratch = Scratch::with(&[]);
    scratch.copy("rules", "rules");
    let mut terminal = Terminal { folder: scratch.path(""), scratch, status: None };
    let (blocks, mut faults) = (blocks(page), Vec::new());
    let runs_lootc = |block: &Block| block.language == "console" && block.text().contains("$ lootc");
    for (position, block) in blocks.iter().enumerate() {
        let file = block.option("file");
        if let Some(path) = file {
            terminal.scratch.write(terminal.folder.join(path).to_str().unwrap(), block.text());
        }
        match block.language {
            "console" => terminal.check(block, &mut faults),
            "loot" => {
                let result = check_rules(block, file.is_some() && blocks[position..].iter().any(runs_lootc));
                faults.extend(result.err().map(|message| Fault { line: block.start - 1, message, mend: None }));
            }
            _ => {}
        }
    }
    faults
}

fn check_page(path: &Path) -> Vec<String> {
    let page = std::fs::read_to_string(path).unwrap();
    let mut faults = faults(&page);
    if std::env::var("UPDATE_DOCS").is_ok_and(|which| which == "1" || path.file_stem().unwrap() == &*which) {
        let mut lines: Vec<_> = page.lines().map(str::to_string).collect();
        for fault in faults.iter().rev() {
            if let Some((old, new)) = &fault.mend {
                lines.splice(fault.line + 1..fault.line + 1 + old, new.lines().map(|line| line.trim_end().to_string()));
            }
        }
        std::fs::write(path, lines.join("\n") + "\n").unwrap();
        faults.retain(|fault| fault.mend.is_none());
    }
    faults.iter().map(|fault| format!("{}:{}: {}", path.display(), fault.line + 1, fault.message)).collect()
}

fn pages_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return entries(path).iter().flat_map(|entry| pages_under(entry)).collect();
    }
    let is_page = path.is_file() && path.extension().is_some_and(|extension| extension == "md");
    is_page.then(|| path.to_path_buf()).into_iter().collect()
}

fn pages() -> Vec<PathBuf> {
    ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs"]
        .iter()
        .flat_map(|path| pages_under(&repository(path)))
        .collect()
}

#[test]
fn examples_do_what_the_pages_show() {
    let pages = pages();
    let faults: Vec<_> = std::thread::scope(|scope| {
        let checks: Vec<_> = pages.iter().map(|page| scope.spawn(|| check_page(page))).collect();
        checks.into_iter().flat_map(|check| check.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    let lines_at_fault = |page: &str| faults(page).iter().map(|fault| fault.line).collect::<Vec<_>>();
    assert_eq!(lines_at_fault("text\n```loot\ntable t { gem }\n```\n```loot fails\nitem gem\n```\n"), [1, 4]);
    assert_eq!(lines_at_fault("```loot fails=cycle\ntable t { gem }\n```\n"), [0]);
    let session = "```console\n$ lootc check rules/rarity\nall wrong\n$ lootc check nowhere\n...\n$ lootc check rules/rarity\n...\n```\n";
    assert_eq!(lines_at_fault(session), [1, 3]);
}

#[test]
fn the_reference_lists_every_code_under_its_severity() {
    let page = std::fs::read_to_string(repository("docs/language.md")).unwrap();
    let sections = page.split_once("\n## Messages\n").unwrap().1.split("\n### ");
    let mut listed: Vec<_> = sections
        .flat_map(|section| {
            let codes = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
            codes.map(move |code| (code, section.starts_with("Warnings")))
        })
        .collect();
    let mut known: Vec<_> =
        lootc::internals::ALL_CODES.iter().map(|code| (code.name, code.severity == Severity::Warning)).collect();
    listed.sort_unstable();
    known.sort_unstable();
    let unlisted: Vec<_> = known.iter().filter(|code| !listed.contains(code)).collect();
    assert!(unlisted.is_empty(), "add {unlisted:?} to the end of docs/language.md");
    assert_eq!(listed, known);
}

#[test]
fn links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains(':'))
        {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.parent().unwrap().join(path) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|found| found == anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

/// The names by which a link can reach each heading of a page.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let text = std::fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).map(|line| anchor(line.trim_start_matches('#'))).collect()
}
