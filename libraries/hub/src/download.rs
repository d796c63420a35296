//! Fetching a file into the cache, with its size said first and a progress bar.

use crate::Unreachable;
use anyhow::{Context, Result, bail, ensure};
use gpu::format_bytes;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientBuilder, HFClientSync, HFError, HFRepositorySync, HFResult, RepoTypeModel};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, fs, thread};

/// One model on the hub.
pub struct Hub {
    pub client: HFClientSync,
    pub name: String,
    pub is_offline: bool,
    /// How long a download may be silent.
    pub patience: Duration,
}

/// What the thread that downloads tells the one that waits.
enum News {
    Size(u64),
    Bytes(u64),
    Done(HFResult<PathBuf>),
}

struct Reporter(Sender<News>);

impl ProgressHandler for Reporter {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let news = match event {
            DownloadEvent::Start { total_bytes, .. } => News::Size(*total_bytes),
            DownloadEvent::Progress { files } => {
                News::Bytes(files.iter().map(|file| file.bytes_completed).sum())
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => {
                News::Bytes(*bytes_completed)
            }
            DownloadEvent::Complete => return,
        };
        // The client has no way to cancel a download, so one that nobody waits for just stands still.
        if self.0.send(news).is_err() {
            loop {
                thread::park();
            }
        }
    }
}

impl Hub {
    pub fn from_env(name: &str) -> Result<Self> {
        let seconds = env::var("HF_HUB_DOWNLOAD_TIMEOUT").ok().and_then(|text| text.parse().ok());
        Ok(Self {
            client: HFClientBuilder::new().retry_max_attempts(2).build_sync()?,
            name: name.into(),
            is_offline: env::var("HF_HUB_OFFLINE").is_ok_and(|set| !["", "0"].contains(&&*set)),
            patience: Duration::from_secs(seconds.unwrap_or(60)),
        })
    }

    fn repository(&self) -> HFRepositorySync<RepoTypeModel> {
        let (owner, model) = hf_hub::split_id(&self.name);
        self.client.model(owner, model)
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        self.repository().download_file().filename(file).local_files_only(true).send().ok()
    }

    pub fn file(&self, files: &[&str], most_bytes: u64) -> Result<PathBuf> {
        self.first_of(files, most_bytes)?
            .context("huggingface.co has no such file, or the model is private; check its name")
    }

    /// `None` if the model has none of them.
    pub fn first_of(&self, files: &[&str], most_bytes: u64) -> Result<Option<PathBuf>> {
        if let Some(path) = files.iter().find_map(|file| self.cached(file)) {
            return Ok(Some(path));
        }
        ensure!(
            !self.is_offline,
            Unreachable("it has not been downloaded, and HF_HUB_OFFLINE is set".into())
        );
        for file in files {
            if let Some(path) = self.download(file, most_bytes)? {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    /// `None` if there is no such file. The client keeps a file under another name until it has ended.
    fn download(&self, file: &str, most_bytes: u64) -> Result<Option<PathBuf>> {
        let (sender, receiver) = mpsc::channel();
        let (repository, wanted) = (self.repository(), file.to_owned());
        thread::spawn(move || {
            let request = repository.download_file().filename(wanted);
            sender.send(News::Done(request.progress(Reporter(sender.clone())).send())).ok();
        });
        let mut bar = ProgressBar::hidden();
        loop {
            let Ok(news) = receiver.recv_timeout(self.patience) else {
                bail!(Unreachable(format!("huggingface.co sent nothing for {:?}", self.patience)))
            };
            match news {
                News::Size(size) => {
                    let shown = format_bytes(size);
                    ensure!(
                        size <= most_bytes,
                        "it has {shown}, and the limit is {}",
                        format_bytes(most_bytes)
                    );
                    let cache = hf_hub::resolve_cache_dir();
                    eprintln!(
                        "Downloading {file} of {}, {shown}, to {}.",
                        self.name,
                        cache.display()
                    );
                    let style =
                        ProgressStyle::with_template("{wide_bar} {decimal_bytes}, {eta} left")?;
                    bar = ProgressBar::new(size).with_style(style);
                }
                News::Bytes(bytes) => bar.set_position(bytes),
                News::Done(Ok(path)) => return whole(path, bar.length()).map(Some),
                News::Done(Err(error)) if is_absent(&error) => return Ok(None),
                News::Done(Err(error)) => return Err(explain(error)),
            }
        }
    }
}

/// The client cannot tell that a reply with no stated length was cut off.
fn whole(path: PathBuf, size: Option<u64>) -> Result<PathBuf> {
    let found = path.metadata()?.len();
    let Some(size) = size.filter(|size| found < *size) else { return Ok(path) };
    let blob = path.canonicalize()?;
    fs::remove_file(&path)?;
    fs::remove_file(blob).ok();
    bail!(Unreachable(format!("the download gave {found} bytes of {size}, and was thrown away")))
}

/// The hub says "unauthorised" of a model that does not exist, so as not to give private ones away.
fn is_absent(error: &HFError) -> bool {
    use HFError::{AuthRequired, EntryNotFound, Forbidden, RepoNotFound};
    matches!(
        error,
        AuthRequired { .. } | EntryNotFound { .. } | Forbidden { .. } | RepoNotFound { .. }
    )
}

fn explain(error: HFError) -> anyhow::Error {
    let is_this_computers = matches!(error, HFError::Io(_));
    let error = anyhow::Error::from(error);
    if is_this_computers {
        return error
            .context(format!("cannot save it in {}", hf_hub::resolve_cache_dir().display()));
    }
    Unreachable(format!("the download from huggingface.co failed ({})", error.root_cause())).into()
}
