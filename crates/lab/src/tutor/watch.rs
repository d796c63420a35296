//! `cargo lab` by itself: shows the task, checks each save, and moves on.

use super::Tutor;
use super::input::{Heard, Input};
use super::text::{self, BOLD, GOOD};
use crate::catalog::Lab;
use crate::{Pass, Verdict, checker};
use anstream::{eprintln, println};
use anyhow::Result;

const KEYS: &str = "h hint  n next  g go to  l list  r reset  c check  q quit";

struct Session<'t> {
    tutor: &'t mut Tutor,
    input: Input,
    /// The lab whose solution is on offer.
    just_passed: Option<Lab>,
    /// Its counters and its grade, for the next screen.
    par: Option<String>,
    /// Something to say on the next screen.
    news: Option<String>,
    /// The lab whose check has been built.
    ready_for: Option<String>,
}

/// What to do when the reader has finished with one screen.
enum Then {
    Show { is_saved: bool },
    Quit,
}

pub fn watch(tutor: &mut Tutor, start: Option<&str>) -> Result<bool> {
    if start.is_some() {
        tutor.go_to(Some(&tutor.named_or_current(start)?))?;
    }
    let mut session = Session {
        tutor,
        input: Input::open()?,
        just_passed: None,
        par: None,
        news: None,
        ready_for: None,
    };
    let mut then = Then::Show { is_saved: false };
    while let Then::Show { is_saved } = then {
        then = match session.tutor.current() {
            Some(lab) => session.visit(&lab, is_saved)?,
            None => session.finish(),
        };
    }
    Ok(true)
}

impl Session<'_> {
    fn visit(&mut self, lab: &Lab, is_saved: bool) -> Result<Then> {
        self.tutor.go_to(Some(lab))?;
        if self.ready_for.replace(lab.name.clone()).as_ref() != Some(&lab.name) {
            let name = &lab.name;
            eprintln!(
                "Getting the checker ready for {name}. The first time, this can take a minute."
            );
            // If this fails so will the check, which then says why.
            let _ = checker::prepare(lab);
        }
        let (had_passed, attempt) = (self.tutor.is_passed(lab), lab.attempt().ok());
        if lab.is_started().unwrap_or(false) {
            println!("\nChecking {}...", lab.name);
        }
        // Trouble with the tools is no reason to stop: the reader can mend it and check again.
        let verdict = (self.tutor.check(lab))
            .unwrap_or_else(|error| Verdict::Failed(format!("error: {error:#}")));
        if let Verdict::Passed(Pass { grades, summary, .. }) = &verdict {
            self.just_passed = Some(lab.clone());
            // A reader who came back to look at a passed lab is left there, and so is one who may
            // want to try for a higher grade.
            if *grades < lab.grades.len() {
                self.news =
                    Some("Save again to try for the next grade, or press n to go on.".into());
            } else if is_saved || !had_passed {
                self.par = Some(format!("{BOLD}How {} did{BOLD:#}\n{summary}", lab.name));
                self.tutor.leave(lab)?;
                return Ok(Then::Show { is_saved: false });
            }
        } else if is_saved {
            self.just_passed = None;
        }
        self.input.new_screen()?;
        self.par.take().iter().for_each(|par| println!("{par}\n"));
        println!("{}\n\n{}", text::task(lab)?, text::verdict(lab, &verdict));
        let hints = self.tutor.progress.hints(lab);
        if !hints.is_empty() && !verdict.is_pass() {
            println!("\n{}", text::hints(lab, hints));
        }
        self.news.take().iter().for_each(|news| println!("\n{news}"));
        loop {
            self.footer();
            if let Some(then) = self.listen(lab, &attempt)? {
                return Ok(then);
            }
        }
    }

    fn footer(&self) {
        println!();
        if let Some(Lab { name, .. }) = &self.just_passed {
            println!(
                "{GOOD}{name} passed.{GOOD:#} Press {BOLD}s{BOLD:#} for our solution, and why it works."
            );
        }
        println!("{}", text::progress(self.tutor));
        match self.input {
            Input::Keys => println!("Save the file to check it, or press:  {KEYS}"),
            Input::Lines(_) => println!("Save the file to check it, or enter:  {KEYS}"),
        }
    }

    /// Does what the reader asks. `None` means that the screen stays.
    fn listen(&mut self, lab: &Lab, attempt: &Option<String>) -> Result<Option<Then>> {
        const AGAIN: Option<Then> = Some(Then::Show { is_saved: false });
        let said = match self.input.wait(|| lab.attempt().ok() != *attempt)? {
            Heard::Said(said) => said,
            Heard::Saved => return Ok(Some(Then::Show { is_saved: true })),
            Heard::Ended => return Ok(Some(Then::Quit)),
        };
        let (command, name) = said.split_once(' ').unwrap_or((&said, ""));
        let reply = match command.to_lowercase().as_str() {
            "q" | "quit" => return Ok(Some(Then::Quit)),
            "c" | "check" => return Ok(AGAIN),
            "h" | "hint" => return self.tutor.hint(lab).map(|_| AGAIN),
            "n" | "next" | "skip" => {
                self.just_passed = None;
                return self.tutor.leave(lab).map(|_| AGAIN);
            }
            "l" | "list" => text::list(self.tutor),
            "s" | "solution" => match &self.just_passed {
                Some(passed) => {
                    text::solution(passed)? + &format!("\n\nPress c to see {} again.", lab.name)
                }
                None => {
                    format!("To see it before you pass, run `cargo lab solution {}`.", lab.name)
                }
            },
            "g" | "go" => {
                let name = if name.is_empty() {
                    self.input.ask("\nGo to which lab?")?
                } else {
                    name.into()
                };
                match self.tutor.named_or_current(Some(name.trim())) {
                    _ if name.is_empty() => return Ok(AGAIN),
                    Ok(other) => return self.tutor.go_to(Some(&other)).map(|()| AGAIN),
                    Err(error) => error.to_string(),
                }
            }
            "r" | "reset" => {
                let question =
                    format!("\nStart {} again? A copy of your attempt is kept. [y/n]", lab.name);
                println!("{question}");
                if matches!(self.input.wait(|| false)?, Heard::Said(reply) if reply.starts_with(['y', 'Y']))
                {
                    self.news =
                        Some(self.tutor.reset(lab).unwrap_or_else(|error| format!("{error:#}")));
                }
                return Ok(AGAIN);
            }
            _ => format!("`{said}` does nothing here."),
        };
        println!("\n{reply}");
        Ok(None)
    }

    fn finish(&self) -> Then {
        self.par.iter().for_each(|par| println!("\n{par}"));
        self.just_passed.iter().for_each(|lab| println!("\n{}", text::passed(lab)));
        println!("{}\n{GOOD}That is every lab on this route.{GOOD:#}", text::progress(self.tutor));
        if self.tutor.route().len() < self.tutor.catalog.labs.len() {
            println!("`cargo lab --route whole` has the rest.");
        }
        Then::Quit
    }
}
