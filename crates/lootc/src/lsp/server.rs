//! The main thread: takes messages, and decides when to check and when to publish.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crate::pipeline::Goal;
use gen_lsp_types::{DidOpenTextDocumentParams, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use super::diagnostics::Published;
use super::project::Project;
use super::revision::Revision;
use super::wire::{self, Answer, Refusal};
use super::worker::Worker;
use super::workspace::Workspace;
use super::{requests, uri};

/// How long the whole check may take before its early stages are shown alone. Showing them at
/// once would make every failed proof blink at each keystroke.
const PATIENCE: Duration = Duration::from_millis(100);

pub(crate) enum Ending {
    Orderly,
    Abrupt,
}

enum Event {
    Message(Message),
    Disconnected,
    Analysed(Project, Arc<Revision>, Goal),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Check {
    revision: Arc<Revision>,
    /// When to show what there is. None once something has been shown.
    deadline: Option<Instant>,
}

pub(crate) struct Server {
    phase: Phase,
    can_watch: bool,
    workspace: Workspace,
    checks: BTreeMap<Project, Check>,
    published: Published,
    events: (Sender<Event>, Receiver<Event>),
    proofs: Worker,
    assertions: Worker,
    odds: Worker,
}

impl Server {
    pub(crate) fn start() -> Self {
        // On shared threads, a slow assertion would hold up the parsing that typing waits for.
        #[cfg(feature = "parallel")]
        crate::parallel::use_threads(Some(1));
        let events = channel();
        let sender = events.0.clone();
        std::thread::spawn(move || {
            let mut all = std::iter::from_fn(wire::receive).map(Event::Message).chain([Event::Disconnected]);
            all.try_for_each(|event| sender.send(event).ok())
        });
        Self {
            phase: Phase::Starting,
            can_watch: false,
            workspace: Workspace::default(),
            checks: BTreeMap::new(),
            published: Published::default(),
            events,
            proofs: Worker::start(),
            assertions: Worker::start(),
            odds: Worker::start(),
        }
    }

    pub(crate) fn serve(mut self) -> Ending {
        loop {
            match self.next_event() {
                Event::Message(Message::Request(request)) => self.request(request),
                Event::Message(Message::Notification(note)) if note.method != "exit" => {
                    self.notification(&note).unwrap_or_else(|refusal| wire::log(&refusal.message));
                }
                Event::Message(Message::Response(_)) => {}
                Event::Analysed(project, revision, goal) => self.analysed(&project, &revision, goal),
                _ if self.phase == Phase::ShutDown => return Ending::Orderly,
                _ => return Ending::Abrupt,
            }
        }
    }

    /// Checks start only when no message waits, so that a burst of keystrokes is checked once.
    fn next_event(&mut self) -> Event {
        loop {
            if let Ok(event) = self.events.1.try_recv() {
                return event;
            }
            self.start_checks();
            let soonest = self.checks.iter().filter_map(|(project, check)| Some((check.deadline?, project))).min();
            let Some((deadline, project)) = soonest else {
                return self.events.1.recv().unwrap_or(Event::Disconnected);
            };
            match self.events.1.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(event) => return event,
                Err(_) => self.publish(&project.clone()),
            }
        }
    }

    fn start_checks(&mut self) {
        let projects = self.workspace.projects();
        for (closed, _) in self.checks.extract_if(.., |project, _| !projects.contains(project)) {
            self.published.withdraw(&closed, &self.workspace);
        }
        for project in projects {
            if self.checks.get(&project).is_none_or(|check| check.revision.is_superseded()) {
                let deadline = Some(Instant::now() + PATIENCE);
                let revision = self.workspace.revision(&project);
                self.check(project.clone(), revision.clone());
                self.checks.insert(project, Check { revision, deadline });
            }
        }
    }

    fn check(&self, project: Project, revision: Arc<Revision>) {
        let (events, assertions) = (self.events.0.clone(), self.assertions.clone());
        let analyse = move |goal| {
            if !revision.is_superseded() {
                revision.analysis(goal);
                let _ = events.send(Event::Analysed(project.clone(), revision.clone(), goal));
            }
        };
        self.proofs.run(move || {
            analyse(Goal::Proofs);
            assertions.run(move || analyse(Goal::Everything));
        });
    }

    fn analysed(&mut self, project: &Project, revision: &Revision, goal: Goal) {
        let is_awaited = self.checks.get(project).is_some_and(|check| check.deadline.is_none());
        if !revision.is_superseded() && (is_awaited || goal == Goal::Everything || revision.analysis(goal).has_errors())
        {
            self.publish(project);
        }
    }

    fn publish(&mut self, project: &Project) {
        if let Some(check) = self.checks.get_mut(project) {
            check.deadline = None;
            // A fault on half-written text has printed why, and the next keystroke may well be fine.
            let _ = catch_unwind(AssertUnwindSafe(|| self.published.update(project, &check.revision, &self.workspace)));
        }
    }

    fn request(&mut self, request: Request) {
        let refuse = |code, message| wire::respond(request.id.clone(), || Err(Refusal::new(code, message)));
        match (self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => wire::respond(request.id, || self.initialize(&request.params)),
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                wire::respond(request.id, || Ok(Value::Null));
            }
            (Phase::Serving, _) => requests::answer(request, &mut self.workspace, &self.odds),
        }
    }

    fn initialize(&mut self, params: &Value) -> Answer {
        let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders = listed.chain([&params["rootUri"]]).filter_map(Value::as_str);
        self.workspace.folders = folders.map(|folder| uri::to_path(&folder.into())).collect();
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Serving;
        let about = json!({ "name": "lootc", "version": env!("CARGO_PKG_VERSION") });
        Ok(json!({ "capabilities": requests::capabilities(), "serverInfo": about }))
    }

    fn notification(&mut self, Notification { method, params }: &Notification) -> Answer<()> {
        match method.as_str() {
            _ if self.phase != Phase::Serving => {}
            "initialized" if self.can_watch => watch_files(),
            "textDocument/didOpen" => {
                self.workspace.open(wire::read::<DidOpenTextDocumentParams>(params)?.text_document)
            }
            "textDocument/didChange" => self.workspace.change(wire::read(params)?),
            "textDocument/didClose" => self.workspace.close(&wire::read::<Uri>(&params["textDocument"]["uri"])?),
            "textDocument/didSave" => self.workspace.rescan(false),
            "workspace/didChangeWatchedFiles" => {
                let mut changes = params["changes"].as_array().into_iter().flatten();
                let only_edits_rules = |change: &Value| {
                    change["type"] == 2 && change["uri"].as_str().is_some_and(|uri| uri.ends_with(".loot"))
                };
                self.workspace.rescan(!changes.all(only_edits_rules));
            }
            _ => {}
        }
        Ok(())
    }
}

fn watch_files() {
    let watchers = json!([{ "globPattern": "**/*.loot" }, { "globPattern": "**/loot.toml" }]);
    let registration = json!({ "id": "rules", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": watchers } });
    wire::send(Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [registration] })));
}
