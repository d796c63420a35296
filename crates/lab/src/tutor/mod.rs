//! Guiding the reader through the labs: where they are, and what they can do there.

pub mod commands;
mod input;
mod page;
mod text;
pub mod watch;

use crate::catalog::{Catalog, Lab};
use crate::progress::{Progress, Status};
use crate::{Verdict, checker, files};
use anyhow::{Context, Result};
use std::io::ErrorKind;
use std::path::Path;

pub struct Tutor {
    catalog: Catalog,
    progress: Progress,
}

impl Tutor {
    /// A `route` is remembered, until another is asked for.
    pub fn new(route: Option<&str>) -> Result<Self> {
        let mut tutor = Self { catalog: Catalog::load()?, progress: Progress::load()? };
        if let Some(name) = route.filter(|name| tutor.progress.route.as_deref() != Some(name)) {
            tutor.catalog.route(name)?;
            tutor.update(|progress| {
                (progress.route, progress.current) = (Some(name.into()), None)
            })?;
        }
        Ok(tutor)
    }

    fn update(&mut self, change: impl FnOnce(&mut Progress)) -> Result<()> {
        self.progress = Progress::update(change)?;
        Ok(())
    }

    fn route(&self) -> Vec<&Lab> {
        let chosen = self.progress.route.as_ref().and_then(|name| self.catalog.route(name).ok());
        chosen.unwrap_or_else(|| self.catalog.labs.iter().collect())
    }

    fn is_passed(&self, lab: &Lab) -> bool {
        self.progress.status(lab) == Status::Passed
    }

    /// The lab that the reader is on; none if they have finished the route.
    fn current(&self) -> Option<Lab> {
        let chosen = self.progress.current.as_ref().and_then(|name| self.catalog.find(name).ok());
        chosen.cloned().or_else(|| self.next_after(None))
    }

    fn named_or_current(&self, name: Option<&str>) -> Result<Lab> {
        match name {
            Some(name) => self.catalog.find(name).cloned(),
            None => self.current().context("every lab on your route is passed, so name one"),
        }
    }

    /// The route's next lab that is not passed, going round if need be. Skipped ones come last.
    fn next_after(&self, lab: Option<&Lab>) -> Option<Lab> {
        let place = |lab: &Lab| self.catalog.labs.iter().position(|other| other.name == lab.name);
        let order = |next: &&Lab| {
            let is_same = lab.is_some_and(|lab| lab.name == next.name);
            let is_skipped = self.progress.status(next) == Status::Skipped;
            (is_same, is_skipped, place(next) <= lab.and_then(place))
        };
        self.route().into_iter().filter(|next| !self.is_passed(next)).min_by_key(order).cloned()
    }

    fn go_to(&mut self, lab: Option<&Lab>) -> Result<()> {
        self.update(|progress| progress.current = lab.map(|lab| lab.name.clone()))
    }

    /// Moves on from `lab`, and marks it as skipped unless it is passed.
    fn leave(&mut self, lab: &Lab) -> Result<Option<Lab>> {
        let is_skipped = !self.is_passed(lab);
        self.update(|progress| progress.record(lab).skipped = is_skipped)?;
        if self.current().is_some_and(|current| current.name == lab.name)
            || self.progress.current.is_none()
        {
            self.go_to(self.next_after(Some(lab)).as_ref())?;
        }
        Ok(self.current())
    }

    /// Checks a lab and remembers the verdict. If it is saved meanwhile, it is checked again.
    fn check(&mut self, lab: &Lab) -> Result<Verdict> {
        self.check_saving(lab, None)
    }

    fn check_saving(&mut self, lab: &Lab, failed_case: Option<&Path>) -> Result<Verdict> {
        loop {
            // One that is left from an earlier round is of another text.
            let _ = failed_case.map(std::fs::remove_file);
            let text = lab.attempt().ok();
            let verdict = checker::check_saving(lab, failed_case);
            if lab.attempt().ok() == text {
                let verdict = verdict?;
                let passed = text.as_deref().filter(|_| verdict.is_pass());
                self.update(|progress| progress.note_pass(lab, passed))?;
                return Ok(verdict);
            }
        }
    }

    /// Reveals one more hint, and shows all those so far.
    fn hint(&mut self, lab: &Lab) -> Result<String> {
        self.update(|progress| {
            let shown = &mut progress.record(lab).hints;
            *shown = shown.saturating_add(1).min(lab.hints.len());
        })?;
        Ok(text::hints(lab, self.progress.hints(lab)))
    }

    /// Puts the skeleton back, once the attempt is safe elsewhere.
    fn reset(&mut self, lab: &Lab) -> Result<String> {
        let (file, path, skeleton) = (lab.exercise_file(), lab.exercise_path(), lab.skeleton()?);
        let kept = match std::fs::read(&file) {
            Ok(attempt) if attempt == skeleton.as_bytes() => {
                return Ok(format!("{path} is already as it was at the start."));
            }
            Ok(attempt) => Some(files::keep_copy(&format!("{}.rs", lab.name), &attempt)?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error).context(format!("cannot read {path}")),
        };
        files::replace(&file, &skeleton)?;
        self.update(|progress| progress.record(lab).skipped = false)?;
        let kept = kept.map(|copy| format!(" Your attempt is kept as {}", files::shown(&copy)));
        Ok(format!("{path} is as it was at the start.{}", kept.unwrap_or_default()))
    }
}
