//! Messages to and from the editor.

use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::framing;

/// Why a request has no answer. Editors show the message.
pub(super) struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

pub(super) type Answer<T = Value> = Result<T, Refusal>;

impl Refusal {
    pub(super) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(super) fn because(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::RequestFailed, message)
    }
}

/// The next message, or nothing once the editor has gone. One that is not JSON-RPC is passed over.
pub(super) fn receive() -> Option<Message> {
    loop {
        let parsed =
            |body: Vec<u8>| serde_json::from_slice(&body).map_err(|it| io::Error::new(ErrorKind::InvalidData, it));
        match framing::read(&mut io::stdin().lock()).and_then(|body| body.map(parsed).transpose()) {
            Err(error) if error.kind() == ErrorKind::InvalidData => log(&format!("a message was ignored: {error}")),
            read => return read.ok().flatten(),
        }
    }
}

/// Any thread may send. If the editor has gone, `receive` is about to say so.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

pub(super) fn log(message: &str) {
    notify("window/logMessage", serde_json::json!({ "type": 2, "message": message }));
}

/// A fault in `work` fails this one request, and the server goes on.
pub(super) fn respond(id: RequestId, work: impl FnOnce() -> Answer) {
    let fault =
        |_| Err(Refusal::new(ErrorCode::InternalError, "lootc has a fault; its output in the editor's log says where"));
    send(match catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault) {
        Ok(result) => Response::new_ok(id, result),
        Err(refusal) => Response::new_err(id, refusal.code as i32, refusal.message),
    });
}

pub(super) fn read<T: DeserializeOwned>(params: &Value) -> Answer<T> {
    T::deserialize(params).map_err(|error| Refusal::new(ErrorCode::InvalidParams, error.to_string()))
}

pub(super) fn json(result: impl Serialize) -> Answer {
    serde_json::to_value(result).map_err(|error| Refusal::new(ErrorCode::InternalError, error.to_string()))
}
