//! `cargo book`: serves the book to this computer alone, and does what its pages ask.

mod api;
mod guard;
mod site;

use crate::jobs::Jobs;
use anyhow::{Result, anyhow};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use guard::Guard;
use site::Site;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Options {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 3000)]
    port: u16,
    /// Answer to this host name too, for a proxy that forwards the port
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Stop whatever a page has started, after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
}

pub fn serve(root: &Path, Options { port, allow_host, time_limit }: Options) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
    let listener = listener.map_err(|error| {
        anyhow!("cannot listen on port {port}: {error}. Choose another with --port")
    })?;
    let site = Arc::new(Site::build(root)?);
    let jobs = Arc::new(Jobs::new(Duration::from_secs(time_limit.into()))?);
    let guard = Arc::new(Guard::new(allow_host)?);
    let app = Router::new()
        .route("/api", post(api::answer).with_state(jobs))
        .fallback_service(get(site::file).with_state(site))
        .layer(DefaultBodyLimit::max(guard::MOST_BYTES))
        .layer(from_fn_with_state(guard.clone(), guard::admit));
    println!("The book is at http://{}/?token={}", listener.local_addr()?, guard.token());
    println!("That address lets its pages run code here, so keep it to yourself. Ctrl-C stops it.");
    Ok(runtime.block_on(async { axum::serve(listener, app).await })?)
}
