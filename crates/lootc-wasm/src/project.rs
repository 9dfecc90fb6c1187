//! The files that the studio has open, and what has been worked out about them.

use std::collections::BTreeMap;
use std::error::Error;

use lootc::import::{self, SheetOptions};
use lootc::lsp::Session;
use lootc::query::Rules;
use lootc::report::{self, Live};
use lootc::{Config, Folder, Sources};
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
    session: Latest<Session>,
    live: Latest<Live>,
    /// The rules that changes were last told from.
    opened: Option<(Files, Rules)>,
}

/// What is made of the rules. After an edit it is kept until it is next needed, for its successor to start from.
struct Latest<T> {
    made: Option<T>,
    is_current: bool,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { made: None, is_current: false }
    }
}

impl<T> Latest<T> {
    fn get(&mut self, files: &Files, patches: &[String], make: fn(&Sources, &Config, Option<T>) -> T) -> Answer<&T> {
        let made = match self.made.take_if(|_| self.is_current) {
            Some(current) => current,
            None => {
                let Folder { sources, config, .. } = arrange(files, patches)?;
                make(&sources, &config, self.made.take())
            }
        };
        self.is_current = true;
        Ok(self.made.insert(made))
    }
}

fn arrange(files: &Files, patches: &[String]) -> Answer<Folder> {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())).collect();
    Ok(Folder::new(&files, &Vec::from_iter(patches.iter().map(String::as_str)))?)
}

impl Project {
    pub(crate) fn answer(&mut self, request: Request) -> Answer {
        Ok(match request {
            Request::Update { files, patches } => {
                (self.patches, self.session.is_current, self.live.is_current) = (patches, false, false);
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
                let old = match &self.opened {
                    Some((known, rules)) if *known == files => rules.clone(),
                    _ => {
                        let Folder { sources, config, .. } = arrange(&files, &[])?;
                        Rules::new(&sources, &config).map_err(|_| "The rules had mistakes when they were opened.")?
                    }
                };
                self.opened = Some((files, old.clone()));
                self.live()?.changes(&old, &name)?
            }
            Request::Build {} => {
                let Folder { sources, config, .. } = self.folder()?;
                json!(lootc::compile(&sources, &config)?.bytes())
            }
            Request::Report { title, public } => {
                let mut options = report::Options::default();
                (options.title, options.public) = (title, public);
                report::page(self.live()?.rules()?, &options).into()
            }
            Request::Import { name, bytes, settings } => {
                let mut options = SheetOptions::default();
                settings.iter().try_for_each(|(option, value)| options.set(option, value))?;
                match import::sheets(&[import::Source { name: &name, bytes: &bytes }], &options) {
                    Ok(imported) => json!(imported),
                    Err(error) => json!({ "problems": error.problems() }),
                }
            }
        })
    }

    fn folder(&self) -> Answer<Folder> {
        arrange(&self.files, &self.patches)
    }

    fn session(&mut self) -> Answer<&Session> {
        self.session.get(&self.files, &self.patches, Session::new)
    }

    fn live(&mut self) -> Answer<&Live> {
        self.live.get(&self.files, &self.patches, Live::new)
    }
}
