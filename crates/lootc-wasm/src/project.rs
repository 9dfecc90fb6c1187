//! The files that the studio has open, and what has been worked out about them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::error::Error;

use lootc::Folder;
use lootc::import::{self, SheetOptions};
use lootc::lsp::Session;
use lootc::query::Rules;
use lootc::report::{self, Live};
use serde::Deserialize;
use serde_json::{Value, json};

type Answer<T = Value> = Result<T, Box<dyn Error>>;

/// Texts by path.
type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Request {
    /// Files that have changed, or with no text gone; and the optional patches that apply.
    Update {
        files: BTreeMap<String, Option<String>>,
        patches: Vec<String>,
    },
    /// The files that are not part of the rules.
    LeftOut {},
    TokenTypes {},
    Diagnostics {
        thorough: bool,
    },
    Editor {
        method: String,
        params: Value,
    },
    Views(Value),
    Changes {
        files: Files,
        name: String,
    },
    Build {},
    Report {
        title: String,
        public: bool,
    },
    /// Each setting is a flag of `lootc import sheet`, with its value.
    Import {
        name: String,
        bytes: Vec<u8>,
        settings: Vec<(String, String)>,
    },
}

#[derive(Default)]
pub(crate) struct Project {
    files: Files,
    patches: Vec<String>,
    session: OnceCell<Session>,
    live: OnceCell<Result<Live, String>>,
}

fn arrange(files: &Files, patches: &[String]) -> Answer<Folder> {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())).collect();
    Ok(Folder::new(&files, &Vec::from_iter(patches.iter().map(String::as_str)))?)
}

impl Project {
    pub(crate) fn answer(&mut self, request: Request) -> Answer {
        Ok(match request {
            Request::Update { files, patches } => {
                *self = Self { files: std::mem::take(&mut self.files), patches, ..Self::default() };
                for (path, text) in files {
                    match text {
                        Some(text) => self.files.insert(path, text),
                        None => self.files.remove(&path),
                    };
                }
                Value::Null
            }
            Request::LeftOut {} => json!(self.folder()?.left_out),
            Request::TokenTypes {} => json!(Session::TOKEN_TYPES),
            Request::Diagnostics { thorough } => self.session()?.diagnostics(thorough),
            Request::Editor { method, params } => self.session()?.request(&method, &params)?,
            Request::Views(question) => self.live()?.ask(&question)?,
            Request::Changes { files, name } => {
                let Folder { sources, config, .. } = arrange(&files, &[])?;
                let old = Rules::new(&sources, &config).map_err(|_| "The rules had mistakes when they were opened.")?;
                self.live()?.changes(&old, &name)
            }
            Request::Build {} => {
                let Folder { sources, config, .. } = self.folder()?;
                json!(lootc::compile(&sources, &config)?.bytes())
            }
            Request::Report { title, public } => {
                let mut options = report::Options::default();
                (options.title, options.public) = (title, public);
                report::page(self.live()?.rules(), &options).into()
            }
            Request::Import { name, bytes, settings } => {
                let mut options = SheetOptions::default();
                settings.iter().try_for_each(|(option, value)| options.set(option, value))?;
                match import::sheets(&[import::Source { name: &name, bytes: &bytes }], &options) {
                    Ok(imported) => json!(imported.tables),                 // SHIM json!(imported),
                    Err(error) => json!({ "problems": error.to_string() }), // SHIM error.problems()
                }
            }
        })
    }

    fn folder(&self) -> Answer<Folder> {
        arrange(&self.files, &self.patches)
    }

    fn session(&self) -> Answer<&Session> {
        if let Some(session) = self.session.get() {
            return Ok(session);
        }
        let Folder { sources, config, .. } = self.folder()?;
        Ok(self.session.get_or_init(|| Session::new(&sources, &config)))
    }

    fn live(&self) -> Answer<&Live> {
        let open = || -> Answer<Live> {
            let Folder { sources, config, .. } = self.folder()?;
            Ok(Live::new(&sources, &config).map_err(|_| "The rules have mistakes.")?)
        };
        Ok(self.live.get_or_init(|| open().map_err(|error| error.to_string())).as_ref().map_err(String::as_str)?)
    }
}
