//! Just enough of an editor to drive `lootc lsp` over its stdin and stdout.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::support::Scratch;

pub struct Editor {
    pub folder: Scratch,
    server: Child,
    messages: Receiver<Message>,
    /// Counts requests and versions.
    clock: i32,
    texts: BTreeMap<String, (i32, String)>,
    /// The latest `publishDiagnostics` for each address.
    published: BTreeMap<String, Value>,
}

impl Editor {
    /// Opens a folder of these files, and the first of them.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Scratch::with(files);
        let mut server = folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it).ok())
        });
        let mut editor =
            Self { folder, server, messages, clock: 0, texts: BTreeMap::new(), published: BTreeMap::new() };
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        editor.open(files[0].0, files[0].1);
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        let path = if file.contains(':') { return file.to_owned() } else { self.folder.path(file) };
        format!("file://{}", path.display()).replace(' ', "%20")
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(Duration::from_secs(60));
        let message = message.unwrap_or_else(|_| panic!("the server fell silent after {:#?}", self.published));
        if let Message::Notification(Notification { method, params }) = &message
            && method == "textDocument/publishDiagnostics"
        {
            self.published.insert(params["uri"].as_str().unwrap().to_owned(), params.clone());
        }
        message
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.clock += 1;
        let request = Request::new(self.clock.into(), method.into(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    pub fn open(&mut self, file: &str, text: &str) {
        self.texts.insert(file.to_owned(), (0, text.to_owned()));
        let document = json!({ "uri": self.uri(file), "languageId": "loot", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// As typed, or else as saved.
    pub fn text(&self, file: &str) -> String {
        self.texts.get(file).map_or_else(|| self.folder.text(file), |(_, text)| text.clone())
    }

    /// Of the first `needle` in the file.
    pub fn range(&self, file: &str, needle: &str) -> Value {
        let text = self.text(file);
        let start = text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in {text}"));
        let position = |before: &str| {
            let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
            json!({ "line": before.matches('\n').count(), "character": column })
        };
        json!({ "start": position(&text[..start]), "end": position(&text[..start + needle.len()]) })
    }

    /// Types `new` over the first `old`, without saving.
    pub fn edit(&mut self, file: &str, old: &str, new: &str) {
        self.clock += 1;
        let change = json!({ "range": self.range(file, old), "text": new });
        self.texts.insert(file.to_owned(), (self.clock, self.text(file).replacen(old, new, 1)));
        let document = json!({ "uri": self.uri(file), "version": self.clock });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// With `needle` selected and the cursor at its end.
    pub fn try_ask(
        &mut self,
        method: &str,
        file: &str,
        needle: &str,
        mut params: Value,
    ) -> Result<Value, ResponseError> {
        let range = self.range(file, needle);
        (params["textDocument"], params["position"], params["range"]) =
            (json!({ "uri": self.uri(file) }), range["end"].clone(), range);
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn ask(&mut self, method: &str, file: &str, needle: &str) -> Value {
        self.try_ask(method, file, needle, json!({})).unwrap()
    }

    /// Waits until the file, as last typed, has diagnostics with exactly these codes.
    pub fn shows(&mut self, file: &str, codes: &[&str]) -> Vec<Value> {
        let version = self.texts.get(file).map(|(version, _)| *version);
        loop {
            if let Some(latest) =
                self.published.get(&self.uri(file)).filter(|latest| latest["version"] == json!(version))
                && let Some(found) = latest["diagnostics"].as_array()
                && found.iter().map(|diagnostic| &diagnostic["code"]).eq(codes)
            {
                return found.clone();
            }
            self.receive();
        }
    }

    /// The file's text after these edits.
    pub fn applied(&self, file: &str, edits: &Value) -> String {
        let mut units: Vec<u16> = self.text(file).encode_utf16().collect();
        let line_starts: Vec<usize> =
            (0..=units.len()).filter(|&at| at == 0 || units[at - 1] == u16::from(b'\n')).collect();
        let offset = |at: &Value| {
            line_starts[at["line"].as_u64().unwrap() as usize] + at["character"].as_u64().unwrap() as usize
        };
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    pub fn exit_status(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
