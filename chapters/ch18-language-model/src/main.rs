//! Chapter 18: a language model.

use anyhow::Result;
use ch18_language_model::talk::{self, Manner};
use ch18_language_model::{by_hand, perplexity, published, speed, yours};
use clap::Parser;
use course::{Chapter, section};
use gpu::Device;
use hub::Source;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use transformer::{Bits, Sampling, Way};

/// Has a published language model answer you, on the course's kernels or on your own.
///
/// With no --prompt it holds a conversation, a line at a time. With no terminal either, and none of
/// the model's options, it gives the tour.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Run the chapter's sections, whose output the pages show
    #[arg(long)]
    tour: bool,
    #[command(flatten)]
    speech: Speech,
}

#[derive(clap::Args, Default, PartialEq)]
#[group(conflicts_with_all = ["tour", "size"])]
struct Speech {
    /// A name on huggingface.co, or a folder of config.json, tokenizer.json and safetensors
    /// [default: HuggingFaceTB/SmolLM2-135M-Instruct]
    #[arg(long, value_name = "FOLDER|HUB_NAME")]
    model: Option<PathBuf>,
    /// Answer this, and stop
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Leave out the chat template, and simply continue the text
    #[arg(long)]
    raw: bool,
    /// The most tokens in an answer [default: 256]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    tokens: Option<usize>,
    /// 0 always takes the likeliest token; 1 takes each as often as the model expects it [default: 0]
    #[arg(long, value_name = "T", value_parser = parse_temperature, allow_hyphen_values = true)]
    temperature: Option<f32>,
    /// The same seed gives the same answer [default: 0]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<u64>,
    /// How many bits each weight of a layer keeps [default: 16]
    #[arg(long, value_name = "16|8|4", value_parser = parse_bits)]
    bits: Option<Bits>,
    /// Use your own kernel from each of the chapter's labs that you have passed
    #[arg(long)]
    yours: bool,
    /// Print the prompt's tokens, the answer's, and its text, as one line of JSON
    #[arg(long)]
    json: bool,
    /// Say how well the model predicts the text in this file, and write nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["prompt", "raw", "tokens", "temperature", "seed", "json"])]
    perplexity: Option<PathBuf>,
}

fn parse_temperature(text: &str) -> Result<f32, String> {
    let temperature = text.parse().ok().filter(|temperature| (0.0..=1000.0).contains(temperature));
    temperature.ok_or("a temperature is a number from 0 to 1000, such as 0.7".into())
}

fn parse_bits(text: &str) -> Result<Bits, String> {
    Bits::ALL.into_iter().find(|bits| bits.to_string() == text).ok_or("choose 16, 8 or 4".into())
}

fn main() -> ExitCode {
    course::output::stop_when_closed();
    let args = Args::parse();
    let is_bare = args.speech == Speech::default();
    let is_tour = args.tour || args.common.size.is_some() || is_bare && !io::stdin().is_terminal();
    let result = if is_tour { tour(&args.common) } else { speak(&args.common, args.speech) };
    course::exit_code(result)
}

fn tour(args: &course::Args) -> Result<()> {
    let chapter = Chapter::start(args)?;
    by_hand::rotation(&chapter.stream)?;
    by_hand::sampling(&chapter.stream)?;
    by_hand::rounding();
    section("Reading a prompt");
    speed::READING.show(&chapter)?;
    speed::launches()?;
    section("Writing a token");
    speed::WRITING.show(&chapter)?;
    section("Where the time goes");
    speed::TIMELINE.show(&chapter)?;
    published::sections(&chapter.device)
}

/// Only the answers go to standard output.
fn speak(args: &course::Args, speech: Speech) -> Result<()> {
    let source = Source::new(&speech.model.unwrap_or(transformer::NAME.into()))?;
    let bits = speech.bits.unwrap_or(Bits::Sixteen);
    let (device, reason) = Device::choose(args.device)?;
    eprintln!("Running on {device}, because {reason}.");
    let way = if speech.yours { Way::Plain(yours::kernels(&device, bits)?) } else { Way::Graph };
    if let Some(file) = &speech.perplexity {
        return perplexity::of_file(&device, &source, bits, way, file);
    }
    let manner = Manner {
        is_raw: speech.raw,
        is_json: speech.json,
        most_tokens: speech.tokens.unwrap_or(256),
        sampling: Sampling {
            temperature: speech.temperature.unwrap_or(0.0),
            seed: speech.seed.unwrap_or(0),
        },
    };
    talk::run(&device, &source, bits, way, manner, speech.prompt.as_deref())
}
