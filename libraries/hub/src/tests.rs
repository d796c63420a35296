//! Downloads from a small server of the test's own, on this computer.

use super::*;
use hf_hub::HFClientBuilder;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use tempfile::TempDir;

const BODY: &[u8] = b"0123456789";

/// It has the file `weights`, of which it sends only the first `sends` bytes.
struct Server {
    address: String,
    sends: Arc<AtomicUsize>,
    cache: TempDir,
}

impl Server {
    fn start(states_length: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let sends = Arc::new(AtomicUsize::new(BODY.len()));
        let limit = sends.clone();
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let lines = BufReader::new(&socket).lines().map_while(Result::ok);
                let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                socket.write_all(&reply(&request, limit.load(SeqCst), states_length)).ok();
            }
        });
        Self { address, sends, cache: tempfile::tempdir().unwrap() }
    }

    fn fetch(&self, files: &[&str], most_bytes: u64, is_offline: bool) -> Result<Vec<u8>> {
        let builder =
            HFClientBuilder::new().endpoint(&self.address).token("none").retry_max_attempts(1);
        let client = builder.cache_dir(self.cache.path()).build_sync()?;
        let hub = Hub {
            client,
            name: "owner/model".into(),
            is_offline,
            patience: Duration::from_secs(60),
        };
        Ok(std::fs::read(hub.file(files, most_bytes)?)?)
    }
}

fn reply(request: &[String], limit: usize, states_length: bool) -> Vec<u8> {
    let head = |status: &str, more: &str| {
        format!(
            "HTTP/1.1 {status}\r\nConnection: close\r\nETag: e\r\nX-Repo-Commit: c\r\n{more}\r\n"
        )
        .into_bytes()
    };
    const LENGTH: &str = "Content-Length: 10\r\n";
    if !request[0].contains("/weights ") {
        head("404 Not Found", "Content-Length: 0\r\n")
    } else if request[0].starts_with("HEAD") {
        head("200 OK", LENGTH)
    } else {
        [&head("200 OK", if states_length { LENGTH } else { "" }), &BODY[..limit]].concat()
    }
}

#[test]
fn a_file_is_fetched_once() {
    let server = Server::start(true);
    assert!(server.fetch(&["weights"], 10, true).unwrap_err().is::<Unreachable>());
    assert_eq!(server.fetch(&["other", "weights"], 10, false).unwrap(), BODY);
    assert_eq!(server.fetch(&["other", "weights"], 10, true).unwrap(), BODY);
}

#[test]
fn a_cut_off_download_is_never_used() {
    for (states_length, words) in [(true, "failed"), (false, "4 bytes of 10")] {
        let server = Server::start(states_length);
        server.sends.store(4, SeqCst);
        let error = server.fetch(&["weights"], 10, false).unwrap_err();
        assert!(error.is::<Unreachable>() && error.to_string().contains(words), "{error}");
        assert!(server.fetch(&["weights"], 10, true).is_err());
        server.sends.store(BODY.len(), SeqCst);
        assert_eq!(server.fetch(&["weights"], 10, false).unwrap(), BODY);
    }
}

#[test]
fn a_missing_or_oversized_file_is_not_blamed_on_the_network() {
    let server = Server::start(true);
    for (file, words) in [("other", "has no such file"), ("weights", "the limit is 9 B")] {
        let error = server.fetch(&[file], 9, false).unwrap_err();
        assert!(!error.is::<Unreachable>() && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn only_an_owner_and_a_model_make_a_name() {
    let source = |given: &str| Source::new(Path::new(given)).ok();
    assert_eq!(source("timm/resnet18.a1_in1k"), Some(Source::Name("timm/resnet18.a1_in1k".into())));
    assert_eq!(source("."), Some(Source::Folder(".".into())));
    for given in ["", "model", "a/b/c", "../nothing", "/nothing", "a/b?c", "a/..x"] {
        assert_eq!(source(given), None, "{given}");
    }
}
