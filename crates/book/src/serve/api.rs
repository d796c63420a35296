//! `POST /api`: all that a page can ask. `docs/workbench.md` lists the requests.

use crate::jobs::{Job, Jobs};
use crate::{charts, documents, measure};
use anyhow::Result;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use lab::tutor::Tutor;
use serde::Deserialize;
use serde_json::{Value, json, to_value};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
enum Request {
    Hello {},
    Open { document: String },
    Save { document: String, text: String, base: String },
    Overwrite { document: String, text: String },
    SetAside { document: String, text: String },
    Reset { document: String },
    Standings {},
    Standing { lab: String },
    NoteHints { lab: String, count: usize },
    Chart { directive: String },
    Start { job: Job },
}

pub async fn answer(State(jobs): State<Arc<Jobs>>, body: Bytes) -> Response {
    let answered = match serde_json::from_slice(&body) {
        Err(error) => Err(anyhow::Error::new(error).context("the request cannot be read")),
        Ok(Request::Start { job }) => match jobs.run(&job).await {
            Some(answered) => answered,
            None => return (StatusCode::TOO_MANY_REQUESTS, Jobs::busy()).into_response(),
        },
        Ok(request) => {
            let done = tokio::task::spawn_blocking(|| at_once(request)).await;
            done.unwrap_or_else(|error| Err(error.into())).map(|value| value.to_string())
        }
    };
    match answered {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(error) => (StatusCode::BAD_REQUEST, format!("{error:#}")).into_response(),
    }
}

/// Answers what needs nothing compiled or run.
fn at_once(request: Request) -> Result<Value> {
    let find = documents::find;
    Ok(match request {
        Request::Hello {} | Request::Start { .. } => json!({}),
        Request::Open { document } => to_value(find(&document)?.open()?)?,
        Request::Save { document, text, base } => to_value(find(&document)?.save(&text, &base)?)?,
        Request::Overwrite { document, text } => to_value(find(&document)?.overwrite(&text)?)?,
        Request::SetAside { document, text } => to_value(find(&document)?.set_aside(&text)?)?,
        Request::Reset { document } => to_value(find(&document)?.reset()?)?,
        Request::Standings {} => to_value(Tutor::new(None)?.standings())?,
        Request::Standing { lab } => to_value(Tutor::new(None)?.standing(&documents::lab(&lab)?))?,
        Request::NoteHints { lab, count } => {
            to_value(Tutor::new(None)?.note_hints(&documents::lab(&lab)?, count)?)?
        }
        Request::Chart { directive } => {
            let draw = |own| charts::of_directive(&lab::root(), &directive, Some(&own));
            to_value(measure::load()?.map(draw).transpose()?)?
        }
    })
}
