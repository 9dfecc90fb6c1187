//! `file:` addresses, and the paths that they stand for.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b':');

/// An address that is not a file's, such as an unsaved buffer's, stands for itself as a relative path.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.0.strip_prefix("file:") else { return uri.0.clone().into() };
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    path[usize::from(has_drive)..].into()
}

pub fn from_path(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let slashes = match path.bytes().take_while(|&byte| byte == b'/').count() {
        0 => "///",
        1 => "//",
        _ => "",
    };
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED)).into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn spaces_and_accents_are_escaped() {
        let (path, uri) =
            (Path::new("/meu jogo/poção#1.loot"), Uri::from("file:///meu%20jogo/po%C3%A7%C3%A3o%231.loot"));
        assert_eq!((from_path(path), to_path(&uri).as_path()), (uri.clone(), path));
        assert_eq!(to_path(&"file://localhost/a.loot".into()), Path::new("/a.loot"));
        assert_eq!(to_path(&"file:/a.loot".into()), Path::new("/a.loot"));
    }
}
