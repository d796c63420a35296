//! Answering a prompt, and holding a conversation.

use anyhow::{Context, Result, ensure};
use gpu::Device;
use hub::Source;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::time::Instant;
use transformer::{Bits, Config, Files, Message, Model, Sampling, Sequence, Text, Way};

/// The longest line that a conversation takes.
const MOST_LINE_BYTES: u64 = 1 << 20;

/// How answers are made and shown.
#[derive(Debug, Clone, Copy)]
pub struct Manner {
    pub is_raw: bool,
    pub is_json: bool,
    pub most_tokens: usize,
    pub sampling: Sampling,
}

/// Finds or fetches a model's weights, and puts them on the device.
pub fn load(device: &Device, source: &Source, config: &Config, bits: Bits) -> Result<Model> {
    let files = Files::open(source, config)?;
    if files.are_rounded(config) {
        eprintln!("note: {source} has weights in f32 or f16, which are rounded to bf16");
    }
    Model::load(device, config, &files, bits).with_context(|| format!("cannot load {source}"))
}

/// Answers the `prompt`; or with none, each line of standard input.
pub fn run(
    device: &Device,
    source: &Source,
    bits: Bits,
    way: Way,
    mut manner: Manner,
    prompt: Option<&str>,
) -> Result<()> {
    // Refuse what cannot work before fetching any weights.
    let config = &Config::open(source)?;
    config.check_fits(device, bits, 0)?;
    let text = &Text::open(source)?;
    if !manner.is_raw && !text.has_template() {
        eprintln!("note: {source} has no chat template, so it continues your text, as with --raw");
        manner.is_raw = true;
    }
    let mut conversation = Conversation { config, text, manner, messages: Vec::new() };
    let prompt = prompt.map(|prompt| conversation.ask(prompt)).transpose()?;
    config.check_fits(device, bits, prompt.as_ref().map_or(0, Vec::len))?;

    let model = load(device, source, config, bits)?;
    let mut speaker = Speaker { sequence: Sequence::new(&model, way)?, config, text, manner };
    match prompt {
        Some(prompt) => speaker.answer(&prompt).map(drop),
        None => converse(&mut conversation, &mut speaker, device),
    }
}

fn converse(conversation: &mut Conversation, speaker: &mut Speaker, device: &Device) -> Result<()> {
    let is_at_terminal = io::stdin().is_terminal();
    if is_at_terminal {
        let warning = if device.is_simulator() {
            "\nThe simulator takes a while over each word."
        } else {
            ""
        };
        eprintln!("Type a line, and press Enter. Ctrl-C ends the conversation.{warning}");
    }
    loop {
        if is_at_terminal {
            eprint!("\n> ");
        }
        let mut line = Vec::new();
        if io::stdin().lock().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        ensure!(line.len() < MOST_LINE_BYTES as usize, "a line is longer than the limit of 1 MiB");
        let line = plain_text::lossy(&line);
        if line.trim().is_empty() {
            continue;
        }
        match conversation.ask(line.trim_end_matches('\n')) {
            Ok(prompt) => conversation.hear(speaker.answer(&prompt)?),
            Err(error) if is_at_terminal => eprintln!("error: {error:#}"),
            Err(error) => return Err(error),
        }
    }
}

/// What has been said.
struct Conversation<'a> {
    config: &'a Config,
    text: &'a Text,
    /// If it is raw, each line stands by itself.
    manner: Manner,
    messages: Vec<Message>,
}

impl Conversation<'_> {
    /// The tokens after which the model is to answer `line`. If it is refused, nothing is forgotten.
    fn ask(&mut self, line: &str) -> Result<Vec<u32>> {
        if self.manner.is_raw {
            let mut tokens = self.text.encode(line)?;
            if tokens.is_empty() {
                let first = self.config.first_token;
                tokens.push(first.context(
                    "the prompt is empty, and the model has no token with which to start a text",
                )?);
            }
            return self.config.check_prompt(tokens.len()).map(|()| tokens);
        }
        let mut messages = self.messages.clone();
        messages.push(Message { role: "user", content: line.into() });
        let mut tokens = self.text.encode_chat(&messages)?;
        // Forget the oldest turns until there is some room to answer in.
        let room = self.manner.most_tokens.min(self.config.context / 4).max(1);
        while tokens.len() + room > self.config.context && messages.len() > 1 {
            messages.drain(..2);
            tokens = self.text.encode_chat(&messages)?;
        }
        ensure!(
            !tokens.is_empty(),
            "the model's chat template gave no tokens; --raw leaves it out"
        );
        self.config.check_prompt(tokens.len())?;
        if messages.len() <= self.messages.len() {
            eprintln!(
                "note: the context is full, so the model has forgotten the start of the conversation"
            );
        }
        self.messages = messages;
        Ok(tokens)
    }

    fn hear(&mut self, answer: String) {
        if !self.manner.is_raw {
            self.messages.push(Message { role: "assistant", content: answer });
        }
    }
}

struct Speaker<'a> {
    sequence: Sequence<'a>,
    config: &'a Config,
    text: &'a Text,
    manner: Manner,
}

impl Speaker<'_> {
    // ANCHOR: read
    /// Reads as much of the `prompt` as the cache does not hold already, and says how much that was.
    fn read(&mut self, prompt: &[u32]) -> Result<usize> {
        let known = self.sequence.tokens().iter().zip(prompt).take_while(|(a, b)| a == b).count();
        // The last token is read in any case, since the logits come from it.
        let known = known.min(prompt.len() - 1);
        self.sequence.rewind(known);
        let new = &prompt[known..];
        self.sequence.read(new, |done| {
            show_progress(&format!("reading token {} of {}", done + 1, new.len()))
        })?;
        // ANCHOR_END: read
        show_progress("");
        Ok(new.len())
    }

    /// Prints the answer as it comes, and returns it.
    fn answer(&mut self, prompt: &[u32]) -> Result<String> {
        let start = Instant::now();
        let read = self.read(prompt)?;
        let reading = start.elapsed();

        let Manner { is_json, most_tokens, sampling, .. } = self.manner;
        let room = self.config.context - prompt.len();
        let (mut tokens, mut answer) = (Vec::new(), String::new());
        let mut text_stream = self.text.stream(prompt);
        let mut say = |piece: String| {
            answer += &piece;
            if is_json { Ok(()) } else { print_now(&piece) }
        };
        let mut has_ended = false;
        // ANCHOR: write
        while !has_ended && tokens.len() < most_tokens.min(room) {
            if let Some(&last) = tokens.last() {
                self.sequence.push(last)?;
            }
            let token = self.sequence.choose(sampling)?;
            tokens.push(token);
            has_ended = self.config.last_tokens.contains(&token);
            say(text_stream.step(token)?)?;
        }
        // ANCHOR_END: write
        say(text_stream.finish()?)?;
        let writing = start.elapsed() - reading;

        if is_json {
            print_now(
                &serde_json::json!({ "prompt_ids": prompt, "ids": tokens, "text": answer })
                    .to_string(),
            )?;
        }
        print_now("\n")?;
        let ending = match (has_ended, tokens.len() == room) {
            (true, _) if answer.is_empty() => "; the model took the text to be finished",
            (true, _) => "",
            (false, true) => "; the context is full",
            (false, false) => "; --tokens allows more",
        };
        let [reading, writing] = [reading, writing].map(course::timing::show);
        eprintln!(
            "({} read in {reading}, and {} written in {writing}{ending})",
            counted(read),
            tokens.len()
        );
        Ok(answer)
    }
}

fn counted(tokens: usize) -> String {
    format!("{tokens} token{}", if tokens == 1 { "" } else { "s" })
}

/// A model can write any character, and a terminal would obey some of them.
fn print_now(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let is_obeyed = |letter: char| letter.is_control() && !"\n\t".contains(letter);
    let shown = if out.is_terminal() { &text.replace(is_obeyed, "\u{fffd}") } else { text };
    let written = out.write_all(shown.as_bytes()).and_then(|()| out.flush());
    course::output::stop_if_closed(written)
}

/// Overwrites the terminal's current line.
pub(crate) fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        eprint!("\r{text:<40}\r");
    }
}
