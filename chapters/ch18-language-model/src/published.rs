//! A look inside the published model.

use anyhow::Result;
use attention::reference::{softmax, widened};
use course::{Table, grouped, section};
use gpu::{Device, format_bytes};
use hub::{Source, Unreachable};
use transformer::{
    Bits, Config, Files, Message, Model, NAME, Sampling, Sequence, Text, Way, Weights,
};

/// These sections need the model. With no network they are left out.
pub fn sections(device: &Device) -> Result<()> {
    match all(device, &Source::Name(NAME.into())) {
        Err(error) if error.is::<Unreachable>() => {
            println!("\nThe sections on {NAME} are left out: {error:#}.")
        }
        result => result?,
    }
    Ok(())
}

fn all(device: &Device, source: &Source) -> Result<()> {
    let (config, text) = (&Config::open(source)?, &Text::open(source)?);
    let files = Files::open(source, config)?;
    tokens(text)?;
    shape(config);
    neighbours(config, text, &files)?;
    next_token(device, &files, config, text)?;
    real_heads(device, &files, config, text)
}

fn tokens(text: &Text) -> Result<()> {
    section("Tokens");
    for words in ["Kernels run on multiprocessors.", "Ядро 🦀"] {
        let tokens = text.encode(words)?;
        let pieces = tokens.iter().map(|token| text.piece(*token)).collect::<Result<Vec<_>>>()?;
        println!("{words}\n  tokens: {tokens:?}\n  pieces: {pieces:?}");
    }
    section("The chat template");
    let question = [Message { role: "user", content: "What is a GPU?".into() }];
    println!("{}\nThat is {} tokens.", text.render(&question)?, text.encode_chat(&question)?.len());
    Ok(())
}

fn shape(config: &Config) {
    section("The model's shape");
    let Config { layers, heads, key_heads, head_size, .. } = config;
    let [vocabulary, width, inner, context] =
        [config.vocabulary, config.width, config.inner, config.context]
            .map(|size| grouped(size as u64));
    println!(
        "It knows {vocabulary} tokens, has a width of {width} and {layers} layers, and a context of {context}."
    );
    println!(
        "{heads} heads of queries share {key_heads} of keys, each of {head_size}. A gated layer widens to {inner}."
    );
    let mut table = Table::new(&["tensor", "shape"]);
    for tensor in config.tensors().iter().take_while(|tensor| !tensor.name.contains(".1.")) {
        let sides: Vec<String> = tensor.shape.iter().map(|side| grouped(*side as u64)).collect();
        table.row(&[&tensor.name, &sides.join("×")]);
    }
    println!("{table}");
    let [in_layers, in_table] = [config.layer_weights(), config.table_weights()].map(grouped);
    println!("The layers' matrices have {in_layers} weights, and the table {in_table}.");
    let [weights, cache] =
        [config.bytes_a_token(Bits::Sixteen), config.cache_bytes()].map(format_bytes);
    println!("Each token reads {weights} of weights, and adds {cache} to the cache.");
}

/// The tokens whose embeddings point most nearly the same way.
fn neighbours(config: &Config, text: &Text, files: &Files) -> Result<()> {
    section("Embeddings");
    let table: Vec<f32> = files.read(&config.tensors()[0])?.into_iter().map(f32::from).collect();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for word in [" Paris", " seven"] {
        let token = text.encode(word)?[0] as usize;
        let own = &table[token * config.width..][..config.width];
        let cosines: Vec<f32> =
            table.chunks(config.width).map(|row| dot(own, row) / dot(row, row).sqrt()).collect();
        let nearest = greatest(&cosines, 6)[1..]
            .iter()
            .map(|token| text.piece(*token))
            .collect::<Result<Vec<_>>>()?;
        println!("{word:?} is row {token}, which starts {:.3?}\n  nearest: {nearest:?}", &own[..4]);
    }
    Ok(())
}

/// The tokens with the greatest scores.
fn greatest(scores: &[f32], count: usize) -> Vec<u32> {
    let mut tokens: Vec<u32> = (0..scores.len() as u32).collect();
    tokens.sort_by(|a, b| scores[*b as usize].total_cmp(&scores[*a as usize]));
    tokens[..count].into()
}

fn next_token(device: &Device, files: &Files, config: &Config, text: &Text) -> Result<()> {
    section("The next token");
    const PROMPT: &str = "Water boils at";
    let model = Model::load(device, config, files, Bits::Sixteen)?;
    // ANCHOR: next_token
    let prompt = text.encode(PROMPT)?;
    let mut sequence = Sequence::new(&model, Way::Graph)?;
    sequence.read(&prompt, |_| {})?;
    let logits = sequence.logits()?;
    // ANCHOR_END: next_token
    let probabilities = softmax(&widened(&logits));
    let mut table = Table::new(&["token", "logit", "probability"]);
    for token in greatest(&logits, 5) {
        let (logit, probability) = (logits[token as usize], probabilities[token as usize]);
        table.row(&[
            &format!("{:?}", text.piece(token)?),
            &format!("{logit:.1}"),
            &format!("{probability:.2}"),
        ]);
    }
    println!("After {PROMPT:?}:\n{table}");

    let mut text_stream = text.stream(&prompt);
    let mut answer = String::new();
    // ANCHOR: greedy
    for _ in 0..6 {
        let token = sequence.choose(Sampling::default())?;
        answer += &text_stream.step(token)?;
        sequence.push(token)?;
    }
    // ANCHOR_END: greedy
    println!("Taking the likeliest six times over gives {answer:?}.");
    Ok(())
}

/// Each is a layer, and one of its heads. They were picked from all 270 for being easy to read.
const HEADS: [(usize, usize); 2] = [(1, 2), (13, 8)];
const SENTENCE: &str = "The cat slept because it was tired";

fn real_heads(device: &Device, files: &Files, config: &Config, text: &Text) -> Result<()> {
    section("Real heads");
    let tokens = text.encode(SENTENCE)?;
    let words = tokens
        .iter()
        .map(|token| Ok(text.piece(*token)?.trim().to_owned()))
        .collect::<Result<Vec<_>>>()?;
    for (layer, head) in HEADS {
        // What comes after that layer does not matter here.
        let model = Model::load(
            device,
            &Config { layers: layer + 1, ..config.clone() },
            files,
            Bits::Sixteen,
        )?;
        let mut sequence = Sequence::new(&model, Way::Fused)?;
        let headings: Vec<&str> =
            [""].into_iter().chain(words.iter().map(String::as_str)).collect();
        let mut table = Table::new(&headings);
        for (position, token) in tokens.iter().enumerate() {
            sequence.push(*token)?;
            let probabilities = sequence.last_attention()?;
            let own = &probabilities[head * (position + 1)..][..position + 1];
            let cell = |key: usize| {
                own.get(key).map_or(String::new(), |probability| format!("{probability:.2}"))
            };
            table.text_row(
                [words[position].clone()].into_iter().chain((0..tokens.len()).map(cell)).collect(),
            );
        }
        println!("Head {head} of layer {layer}, with a row for each query:\n{table}\n");
    }
    Ok(())
}
