//! Each chapter's `quiz.toml`: as part of a page, and checked against the kernels that it asks about.

use crate::charts::escape;
use crate::directives::{expand, read};
use anyhow::{Context, Result, bail, ensure};
use explorer::as_typed;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::Path;

const FEWEST_QUESTIONS: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Quiz {
    question: Vec<Question>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    id: String,
    ask: String,
    run: Option<String>,
    reads: Option<String>,
    right: String,
    wrong: Vec<String>,
    why: String,
}

fn load(root: &Path, chapter: &str) -> Result<Vec<Question>> {
    let path = format!("src/{chapter}/quiz.toml");
    let questions = toml::from_str::<Quiz>(&read(root, &path)?)
        .with_context(|| format!("cannot read {path}"))?
        .question;
    let ids: BTreeSet<_> = questions.iter().map(|question| &question.id).collect();
    ensure!(ids.len() == questions.len(), "two questions in {path} have one id");
    ensure!(ids.len() >= FEWEST_QUESTIONS, "{path} needs at least {FEWEST_QUESTIONS} questions");
    for Question { id, run, reads, wrong, right, .. } in &questions {
        ensure!(
            run.is_some() == reads.is_some(),
            "`{id}` in {path} needs both `run` and `reads`, or neither"
        );
        ensure!(
            !wrong.is_empty() && !wrong.contains(right),
            "`{id}` in {path} needs wrong choices"
        );
    }
    Ok(questions)
}

/// FNV-1a. It shuffles the choices, and names the one that a reader's browser remembers.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Without a script it is a list of choices, with the answer folded away.
pub fn render(root: &Path, chapter: &str) -> Result<String> {
    let mut page = String::new();
    for (Question { id, ask, run, right, wrong, why, .. }, number) in
        load(root, chapter)?.iter().zip(1..)
    {
        let (name, mut choices) =
            (escape(&format!("{chapter}/{id}")), wrong.iter().chain([right]).collect::<Vec<_>>());
        choices.sort_by_key(|choice| hash(&format!("{choice}{id}")).reverse_bits());
        let launch = run
            .as_ref()
            .map(|run| format!("```sh\n{}\n```\n\n", as_typed(run)))
            .unwrap_or_default();
        page += &format!(
            "<form class=\"question\" data-id=\"{name}\" data-right=\"{:x}\">\n<fieldset><legend>Question {number}</legend>\n\n{ask}\n\n{launch}",
            hash(right)
        );
        for choice in choices {
            page += &format!(
                "<label><input type=\"radio\" name=\"choice\" value=\"{:x}\" required> <span>{choice}</span></label>\n\n",
                hash(choice)
            );
        }
        page += &format!(
            "</fieldset>\n<details><summary>The answer</summary>\n\n**Answer:** {right}\n\n{why}\n\n</details>\n</form>\n\n"
        );
    }
    let (page, faults) = expand(root, &page);
    ensure!(faults.is_empty(), "in quiz.toml: {}", faults.join("; "));
    Ok(page)
}

pub fn check(root: &Path, only: Option<&str>) -> Result<()> {
    let chapters: BTreeSet<String> = lab::all()?.into_iter().map(|lab| lab.chapter).collect();
    ensure!(only.is_none_or(|only| chapters.contains(only)), "the chapters are {chapters:?}");
    let mut checked = 0;
    for chapter in chapters.iter().filter(|chapter| only.is_none_or(|only| only == *chapter)) {
        for question in load(root, chapter)? {
            let Some((run, reads)) = question.run.as_ref().zip(question.reads.as_ref()) else {
                continue;
            };
            let judge = || question.judge(&value(&lab::run::simulate(run)?, reads)?);
            judge().with_context(|| format!("`{}` in src/{chapter}/quiz.toml", question.id))?;
            checked += 1;
        }
    }
    println!("{checked} answer(s) agree with their kernels.");
    Ok(())
}

impl Question {
    fn judge(&self, value: &str) -> Result<()> {
        let quoted = format!("`{value}`");
        ensure!(
            self.right.contains(&quoted),
            "the kernel gives {quoted}, and the right choice is {}",
            self.right
        );
        ensure!(
            !self.wrong.iter().any(|choice| choice.contains(&quoted)),
            "a wrong choice has {quoted} too"
        );
        Ok(())
    }
}

/// `reads` is `findings`, a counter, a buffer, or one element of a buffer.
fn value(ran: &lab::run::Ran, reads: &str) -> Result<String> {
    let (name, index) = reads
        .trim_end_matches(']')
        .split_once('[')
        .map_or((reads, None), |(name, index)| (name, Some(index)));
    let counter =
        ran.counters.unwrap_or_default().named().into_iter().find(|counter| counter.0 == name);
    Ok(match (ran.buffers.iter().find(|buffer| buffer.0 == name), index, counter) {
        (Some((_, array)), None, _) => lab::run::preview(ran, name, array),
        (Some((_, array)), Some(index), _) => array
            .elements()
            .nth(index.parse()?)
            .context("there is no such element")?
            .unwrap_or("_".into()),
        (_, _, Some((_, count))) => count.to_string(),
        _ if name == "findings" && ran.findings.is_empty() => "none".into(),
        _ if name == "findings" => Vec::from_iter(
            ran.findings.iter().map(|finding| finding.kind.name()).collect::<BTreeSet<_>>(),
        )
        .join(", "),
        _ => bail!("`{reads}` is not a buffer, a counter or `findings`"),
    })
}

#[cfg(test)]
mod tests {
    use super::Question;

    #[test]
    fn only_the_right_choice_may_hold_the_kernels_value() {
        let text = "id = 'a'\nask = '?'\nright = '`4` or `8`'\nwrong = ['`8`', '`14`']\nwhy = ''";
        let question: Question = toml::from_str(text).unwrap();
        assert_eq!(
            ["4", "8", "14"].map(|value| question.judge(value).is_ok()),
            [true, false, false]
        );
    }
}
