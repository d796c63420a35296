//! Text to tokens and back, by a model's own tokeniser and chat template.

use crate::small_files::{self, MOST_BYTES};
use anyhow::{Context, Result, anyhow};
use hub::Source;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind};
use serde::Serialize;
use serde_json::{Value, json};
use tokenizers::{DecodeOptions, DecodeStream, EncodeOptions, Override, Tokenizer};

/// A template that takes more steps than this is taken to be endless.
const MOST_TEMPLATE_STEPS: u64 = 10_000_000;

/// One turn of a conversation.
#[derive(Debug, Clone, Serialize)]
pub struct Message {
    /// `user` or `assistant`.
    pub role: &'static str,
    /// What they said.
    pub content: String,
}

/// A model's tokeniser, and its chat template if it has one.
pub struct Text {
    tokenizer: Tokenizer,
    template: Option<String>,
    /// `tokenizer_config.json`, whose special tokens the template may name.
    settings: Value,
}

fn failed(error: tokenizers::Error) -> anyhow::Error {
    anyhow!("the tokeniser failed: {error}")
}

impl Text {
    /// Reads `tokenizer.json`, and the template in `tokenizer_config.json` or `chat_template.jinja`.
    pub fn open(source: &Source) -> Result<Self> {
        let path = source.file(&["tokenizer.json"], MOST_BYTES)?;
        let tokenizer = tokenizers::from_str(&small_files::text(&path)?)
            .map_err(|error| anyhow!("cannot use {}: {error}", path.display()))?;
        let settings: Value =
            small_files::optional_json(source, "tokenizer_config.json")?.unwrap_or_default();
        let mut template = match &settings["chat_template"] {
            Value::Array(named) => {
                named.iter().find(|one| one["name"] == "default").map(|one| &one["template"])
            }
            only => Some(only),
        }
        .and_then(Value::as_str)
        .map(String::from);
        // The file of its own comes first, but is not worth a request if there is another.
        if template.is_none() || source.is_here("chat_template.jinja") {
            let path = source.optional_file("chat_template.jinja", MOST_BYTES)?;
            template = path.as_deref().map(small_files::text).transpose()?;
        }
        Ok(Self { tokenizer, template, settings })
    }

    /// Whether the model was taught to hold a conversation.
    pub fn has_template(&self) -> bool {
        self.template.is_some()
    }

    fn tokens(&self, text: &str, add_special_tokens: bool) -> Result<Vec<u32>> {
        let mut options = EncodeOptions::default();
        options.add_special_tokens = add_special_tokens;
        (options.padding, options.truncation) = (Override::Off, Override::Off);
        let encodings = self.tokenizer.encode(text, &options).wait().map_err(failed)?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
    }

    /// The tokens of `text` as it stands, with any that the tokeniser puts round every text.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        self.tokens(text, true)
    }

    /// A conversation as the model was taught to see it, ending where its own turn begins.
    pub fn render(&self, messages: &[Message]) -> Result<String> {
        let template = self.template.as_deref().context("this model has no chat template")?;
        let mut environment = Environment::new();
        environment
            .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.set_fuel(Some(MOST_TEMPLATE_STEPS));
        environment.add_function(
            "raise_exception",
            |message: String| -> Result<(), minijinja::Error> {
                Err(minijinja::Error::new(ErrorKind::InvalidOperation, message))
            },
        );
        let mut context =
            json!({ "messages": messages, "add_generation_prompt": true, "tools": null });
        for name in ["bos_token", "eos_token", "pad_token", "unk_token"] {
            let token = &self.settings[name];
            if let Some(token) = token.as_str().or(token["content"].as_str()) {
                context[name] = token.into();
            }
        }
        environment
            .render_str(template, Serde(context))
            .context("the model's chat template failed; --raw leaves it out")
    }

    /// The tokens of that conversation.
    pub fn encode_chat(&self, messages: &[Message]) -> Result<Vec<u32>> {
        self.tokens(&self.render(messages)?, false)
    }

    /// One token's text, even if it is a special one. Part of a character comes out as `�`.
    pub fn piece(&self, token: u32) -> Result<String> {
        self.tokenizer.decode(&[token], &DecodeOptions::keep_specials()).map_err(failed)
    }

    /// For turning what follows `prompt` into text, a token at a time.
    pub fn stream(&self, prompt: &[u32]) -> TextStream<'_> {
        // The prompt only settles whether a space comes next. One that ends in `�` would be taken
        // for unfinished, and given out again.
        let is_clear =
            self.decode(prompt).is_ok_and(|text| !text.ends_with(char::REPLACEMENT_CHARACTER));
        let before = if is_clear { prompt.into() } else { Vec::new() };
        let stream = DecodeStream::new(self.tokenizer.clone(), before, DecodeOptions::default());
        TextStream { text: self, stream, held: Vec::new() }
    }

    fn decode(&self, tokens: &[u32]) -> Result<String> {
        self.tokenizer.decode(tokens, &DecodeOptions::default()).map_err(failed)
    }
}

/// Text that comes a token at a time. A character may be split between tokens.
pub struct TextStream<'t> {
    text: &'t Text,
    stream: DecodeStream,
    /// The tokens that have given no text yet.
    held: Vec<u32>,
}

impl TextStream<'_> {
    // ANCHOR: step
    /// The text that this token completes, which is empty if it ends within a character.
    pub fn step(&mut self, token: u32) -> Result<String> {
        self.held.push(token);
        match self.stream.step(&[token]) {
            Ok(None) => Ok(String::new()),
            Ok(Some(text)) => {
                self.held.clear();
                Ok(text)
            }
            // A stray byte has spoilt a character that was given out already, so start afresh.
            Err(_) => std::mem::replace(self, self.text.stream(&[token])).finish(),
        }
    }
    // ANCHOR_END: step

    /// Whatever is still held back, with `�` for a character that was never finished.
    pub fn finish(self) -> Result<String> {
        self.text.decode(&self.held)
    }
}
