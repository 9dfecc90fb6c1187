//! How long the language server takes over an edit to one table of many.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

const EDITS: usize = 10;

/// Mobs of five lines each over 2,000 items, a shared table and an assertion on them all, in one file.
fn rules(tables: usize) -> String {
    let mut text = String::from("tag #mob\ntable bonus(k) { k / 100: i0 }\nassert max of i0 from #mob <= 100\n");
    text.extend((0..2_000).map(|item| format!("item i{item} {{ id = {item} }}\n")));
    for mob in 0..tables {
        text += &format!("table mob{mob} #mob {{\n  i0 x 1\n  roll bonus({})\n", 1 + mob % 50);
        text.extend(
            (1..4).map(|row| format!("  {}%: i{} x 1..{row}\n", 1 + (mob * row) % 23, (mob * 7 + row * 401) % 2_000)),
        );
        text += "}\n";
    }
    text
}

struct Server {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    id: u32,
}

impl Server {
    fn send(&mut self, fields: &str) {
        let body = format!(r#"{{"jsonrpc":"2.0",{fields}}}"#);
        self.input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
    }

    /// Reads on until a message holds all of these.
    fn wait_for(&mut self, words: &[&str]) {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
            let mut body = vec![0; header.trim().rsplit(' ').next().unwrap().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let body = String::from_utf8(body).unwrap();
            if words.iter().all(|word| body.contains(word)) {
                return;
            }
        }
    }

    /// Replaces the count in the first line of a table.
    fn edit(&mut self, line: usize, version: usize, count: &str) {
        let range = format!(r#"{{"start":{{"line":{line},"character":7}},"end":{{"line":{line},"character":99}}}}"#);
        let document = format!(r#"{{"uri":"untitled:rules","version":{version}}}"#);
        self.send(&format!(
            r#""method":"textDocument/didChange","params":{{"textDocument":{document},"contentChanges":[{{"range":{range},"text":"{count}"}}]}}"#
        ));
    }

    /// The processor time of all its threads once that has stopped growing, where the system says.
    fn work_when_idle(&self) -> Option<Duration> {
        let work = || -> Option<u64> {
            let threads = std::fs::read_dir(format!("/proc/{}/task", self.id)).ok()?;
            let spent =
                |path: std::path::PathBuf| std::fs::read_to_string(path).ok()?.split(' ').next()?.parse::<u64>().ok();
            threads.map(|thread| spent(thread.ok()?.path().join("schedstat"))).sum()
        };
        loop {
            let before = work();
            std::thread::sleep(Duration::from_millis(300));
            if work() == before {
                return before.map(Duration::from_nanos);
            }
        }
    }
}

fn measure(tables: usize) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lootc"));
    let mut child = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut server = Server { input, output, id: child.id() };
    let text = rules(tables);
    let line = text.lines().position(|line| line.starts_with(&format!("table mob{} ", tables / 2))).unwrap() + 1;
    server.send(r#""id":1,"method":"initialize","params":{"capabilities":{}}"#);
    let document = format!(r#"{{"uri":"untitled:rules","languageId":"loot","version":0,"text":{text:?}}}"#);
    server.send(&format!(r#""method":"textDocument/didOpen","params":{{"textDocument":{document}}}"#));
    server.wait_for(&["publishDiagnostics"]);
    let first = server.work_when_idle();
    let mut each = Vec::new();
    // Only the last stage can tell that the assertion has been broken. Each edit changes the text's length.
    for edit in 1..=EDITS {
        server.edit(line, 2 * edit - 1, "1");
        server.wait_for(&[&format!(r#""version":{}"#, 2 * edit - 1)]);
        let (before, start) = (server.work_when_idle(), Instant::now());
        server.edit(line, 2 * edit, "500");
        server.wait_for(&[&format!(r#""version":{}"#, 2 * edit), "assertion-failed"]);
        let shown = start.elapsed();
        each.push((server.work_when_idle().zip(before).map(|(after, before)| after - before), shown));
    }
    each.sort();
    let (work, shown) = each[EDITS / 2];
    println!("  {tables} tables: an edit's last message after {shown:.0?}");
    if let Some((work, first)) = work.zip(first) {
        println!(
            "    idle after {work:.0?} of work, {:.2} of the first check's {first:.0?}",
            work.div_duration_f64(first)
        );
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

fn main() {
    [1_000, 10_000].into_iter().for_each(measure);
}
