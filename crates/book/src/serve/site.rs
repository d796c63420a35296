//! The built book's files. It is built again when a page is loaded after a change.

use crate::transcripts::files;
use anyhow::Result;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

/// A reader's own answers are not among them, for no page shows those.
const WATCHED: [&str; 13] = [
    "book.toml",
    "src",
    "theme",
    "web/modules",
    "web/scripts",
    "exercises/labs.toml",
    "crates/lab/skeletons",
    "solutions",
    "data",
    "chapters",
    "libraries",
    "kernels",
    "crates/lab/template",
];
/// By this module, a page knows that it is not on a static host.
const HOST: (&str, &str) = ("/built/host.js", "export const IS_SERVED = true;\n");

pub struct Site {
    root: PathBuf,
    /// Locked while it is read or built.
    folder: Mutex<PathBuf>,
}

impl Site {
    pub fn build(root: &Path) -> Result<Self> {
        let folder = crate::folder(root)?;
        let first_page = fs::read_to_string(folder.join("index.html")).unwrap_or_default();
        let this_program = modified(&std::env::current_exe()?);
        let is_whole = !first_page.contains(crate::preprocess::UNBUILT);
        if !is_whole || is_stale(root, &folder) || built_at(&folder) < this_program {
            eprintln!("Building the book.");
            crate::build(root)?;
        }
        Ok(Self { root: root.into(), folder: Mutex::new(folder) })
    }

    fn respond(&self, url: &str) -> Response {
        let folder = self.folder.lock().unwrap_or_else(PoisonError::into_inner);
        let is_page = url.ends_with(".html") || url.ends_with('/');
        if is_page
            && is_stale(&self.root, &folder)
            && let Err(error) = crate::build(&self.root)
        {
            return (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response();
        }
        let found = locate(&folder, url).and_then(|path| {
            let kind = mime_guess::from_path(&path).first_or_octet_stream().to_string();
            let bytes = if url == HOST.0 { HOST.1.into() } else { fs::read(path).ok()? };
            Some(([(header::CONTENT_TYPE, kind)], bytes))
        });
        found.ok_or((StatusCode::NOT_FOUND, "There is no such page in the book.")).into_response()
    }
}

pub async fn file(State(site): State<Arc<Site>>, uri: Uri) -> Response {
    let response = tokio::task::spawn_blocking(move || site.respond(uri.path())).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn built_at(folder: &Path) -> Option<SystemTime> {
    modified(&folder.join("index.html"))
}

fn is_stale(root: &Path, folder: &Path) -> bool {
    let within = |path: PathBuf| files(&path).unwrap_or_else(|_| vec![path]);
    let sources = WATCHED.iter().flat_map(|path| within(root.join(path)));
    let (built, now) = (root.join("src/built"), SystemTime::now());
    let times = sources.filter(|path| !path.starts_with(&built)).filter_map(|path| modified(&path));
    // A file that is dated in the future would be newer than every build.
    times.filter(|time| *time <= now).max() > built_at(folder)
}

/// The file that `url` names, which is never outside `folder`.
fn locate(folder: &Path, url: &str) -> Option<PathBuf> {
    let path =
        percent_encoding::percent_decode_str(url.split(['?', '#']).next()?).decode_utf8().ok()?;
    let relative = Path::new(path.trim_start_matches('/'));
    let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let path = is_inside.then(|| folder.join(relative))?;
    Some(if path.is_dir() { path.join("index.html") } else { path })
}

#[cfg(test)]
mod tests {
    use super::locate;
    use std::path::Path;

    #[test]
    fn only_the_book_is_served() {
        let book = Path::new("built");
        assert_eq!(locate(book, "/a/b%20c.html?search=x"), Some(book.join("a/b c.html")));
        for url in ["/../Cargo.toml", "/a/%2e%2e/%2e%2e/Cargo.toml", "/..%2fCargo.toml"] {
            assert_eq!(locate(book, url), None, "{url}");
        }
    }
}
