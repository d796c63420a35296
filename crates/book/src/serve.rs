//! Serves the built book to this computer alone, and rebuilds it when a page has changed.

use crate::transcripts::files;
use anyhow::{Result, anyhow};
use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;
use tiny_http::{Header, Request, Response, Server};

const WATCHED: [&str; 9] = [
    "src",
    "theme",
    "web/modules",
    "exercises",
    "solutions",
    "data",
    "chapters",
    "libraries",
    "kernels",
];

pub fn serve(root: &Path, port: u16) -> Result<()> {
    let (mut built_from, folder) = (last_change(root), crate::build(root)?);
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        anyhow!("cannot listen on port {port}: {error}. Choose another with --port")
    })?;
    println!("The book is at http://{}/ (Ctrl-C stops it)", server.server_addr());
    for request in server.incoming_requests() {
        let is_page = request.url().ends_with(".html") || request.url().ends_with('/');
        if let Some(latest) =
            is_page.then(|| last_change(root)).filter(|latest| *latest != built_from)
        {
            match crate::build(root) {
                Ok(_) => built_from = latest,
                Err(error) => {
                    let _ = request
                        .respond(Response::from_string(format!("{error:#}")).with_status_code(500));
                    continue;
                }
            }
        }
        respond(&folder, request);
    }
    Ok(())
}

fn last_change(root: &Path) -> Option<SystemTime> {
    let all = WATCHED.iter().flat_map(|folder| files(&root.join(folder)).unwrap_or_default());
    all.filter_map(|path| path.metadata().ok()?.modified().ok()).max()
}

/// A browser that has gone away is no error.
fn respond(folder: &Path, request: Request) {
    let found = locate(folder, request.url()).and_then(|path| {
        let kind = Header::from_bytes(
            "Content-Type",
            mime_guess::from_path(&path).first_or_octet_stream().as_ref(),
        )
        .ok()?;
        Some(Response::from_file(File::open(path).ok()?).with_header(kind))
    });
    let _ = match found {
        Some(response) => request.respond(response),
        None => request.respond(
            Response::from_string("There is no such page in the book.").with_status_code(404),
        ),
    };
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
