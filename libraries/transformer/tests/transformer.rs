use anyhow::{Result, bail, ensure};
use attention::reference::{mismatch, widened};
use gpu::{Device, bf16};
use hub::Source;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::Command;
use testing::{Ignored, expect_text};
use transformer::quantise::Quantised;
use transformer::{
    Bits, Config, Files, Kernels, Message, Model, Sampling, Seeded, Sequence, Text, Way, reference,
};

fn main() -> std::process::ExitCode {
    let mut suite = testing::Suite::default();
    // The simulator's checks are left to the shorter sequences below.
    suite.test("sim::the_tiny_model_gives_transformers_logits", || {
        as_transformers(&Device::simulator(), &tiny())
    });
    suite.on_gpu("the_tiny_model_gives_transformers_logits", |device| {
        as_transformers(device, &tiny())
    });
    suite.on_gpu("real_shapes_give_transformers_logits", real_shapes);
    suite.on_both("every_way_agrees_with_the_cpu", every_way);
    suite.on_both("a_long_cache_is_cut_into_parts", long_cache);
    suite.on_sim("a_sequence_refuses_what_it_cannot_do", refusals);
    suite.test("rounding_loses_at_most_a_step", rounding);
    suite.test("split_characters_come_out_whole", split_characters);
    suite.test("a_stray_byte_does_not_end_the_text", stray_byte);
    suite.run()
}

fn tiny() -> PathBuf {
    let root = std::env::var_os("COURSE_ROOT").map(PathBuf::from);
    root.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).join("data/language/tiny")
}

fn expect(what: &str, expected: &[f32], found: &[f32], tolerance: f64) -> Result<()> {
    mismatch(&widened(expected), found, tolerance)
        .map_or(Ok(()), |mismatch| bail!("{what}: {mismatch}"))
}

fn has_tensor_cores(device: &Device) -> bool {
    device.is_simulator() || device.properties().compute_capability >= (8, 0)
}

fn as_transformers(device: &Device, folder: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Expected {
        ids: Vec<u32>,
        logits: Vec<f32>,
    }
    let Expected { ids, logits } =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json"))?)?;
    let source = Source::new(folder)?;
    let config = Config::open(&source)?;
    let model = Model::load(device, &config, &Files::open(&source, &config)?, Bits::Sixteen)?;
    for way in [Way::Plain(Kernels::default()), Way::Graph] {
        let mut sequence = Sequence::new(&model, way)?;
        ids.iter().try_for_each(|token| sequence.push(*token))?;
        expect("a token at a time", &logits, &sequence.logits()?, 1e-4)?;
        if has_tensor_cores(device) {
            sequence.rewind(5);
            sequence.push_together(&ids[5..])?;
            expect("together", &logits, &sequence.logits()?, 3e-2)?;
        }
    }
    Ok(())
}

fn real_shapes(device: &Device) -> Result<()> {
    let python = || Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    let has_them = python()
        .args(["-c", "import torch, transformers; assert torch.cuda.is_available()"])
        .output();
    ensure!(
        has_them.is_ok_and(|output| output.status.success()),
        Ignored("needs PyTorch and transformers".into())
    );
    ensure!(device.free_memory()? > 12 << 30, Ignored("needs 12 GiB on the GPU".into()));
    for shape in ["135M", "1.7B"] {
        let folder = tempfile::tempdir()?;
        let written = python()
            .args(["-c", include_str!("../../../data/language/make.py"), shape])
            .arg(folder.path())
            .output()?;
        ensure!(written.status.success(), "{}", String::from_utf8_lossy(&written.stderr));
        as_transformers(device, folder.path())?;
    }
    Ok(())
}

fn every_way(device: &Device) -> Result<()> {
    let small = Config { vocabulary: 101, inner: 96, ..Config::of_width(64) };
    let wide_heads = Config { heads: 2, head_size: 128, layers: 1, ..small.clone() };
    let odd_heads =
        Config { heads: 4, key_heads: 2, head_size: 24, is_tied: false, ..small.clone() };
    for (config, bits) in
        [(small, Bits::Eight), (wide_heads, Bits::Sixteen), (odd_heads, Bits::Four)]
    {
        let tokens = [100, 0, 7];
        let expected = reference::logits(&config, &Seeded, bits, &tokens)?;
        let model = Model::load(device, &config, &Seeded, bits)?;
        // Weights of 8 bits are rounded again when they are written out as `bf16`s. Those of 4 are not.
        let plain_tolerance = if bits == Bits::Eight { 1e-2 } else { 1e-5 };
        for (way, tolerance) in [
            (Way::Plain(Kernels::default()), plain_tolerance),
            (Way::Fused, 1e-5),
            (Way::Graph, 1e-5),
        ] {
            let mut sequence = Sequence::new(&model, way)?;
            for (token, expected) in tokens.iter().zip(&expected) {
                sequence.push(*token)?;
                let found = sequence.logits()?;
                expect(&format!("{bits} bits"), expected, &found, tolerance)?;
                let best = found[sequence.choose(Sampling::default())? as usize];
                ensure!(
                    found.iter().all(|logit| *logit <= best),
                    "the greedy token is not the likeliest"
                );
            }
        }
        if config.head_size >= 64 && has_tensor_cores(device) {
            let mut sequence = Sequence::new(&model, Way::Fused)?;
            sequence.push_together(&tokens)?;
            expect("together", &expected[2], &sequence.logits()?, 3e-2)?;
        }
    }
    Ok(())
}

/// The plain way never cuts a cache up, so the two must agree on whatever is in it.
fn long_cache(device: &Device) -> Result<()> {
    let config =
        Config { vocabulary: 50, width: 8, inner: 8, layers: 1, heads: 2, ..Config::of_width(64) };
    let model = Model::load(device, &config, &Seeded, Bits::Sixteen)?;
    let tokens: Vec<u32> =
        (0..if device.is_simulator() { 260 } else { 4500 }).map(|i| i * i % 47).collect();
    let mut logits = Vec::new();
    for way in [Way::Plain(Kernels::default()), Way::Graph] {
        let mut sequence = Sequence::new(&model, way)?;
        let (earlier, last) = tokens.split_at(tokens.len() - 2);
        if has_tensor_cores(device) {
            sequence.push_together(earlier)?
        } else {
            sequence.read(earlier, |_| {})?
        }
        sequence.read(last, |_| {})?;
        logits.push(sequence.logits()?);
    }
    expect("the graph", &logits[0], &logits[1], 1e-5)
}

fn refusals(device: &Device) -> Result<()> {
    let config = Config { context: 2, layers: 1, vocabulary: 9, ..Config::of_width(64) };
    let model = Model::load(device, &config, &Seeded, Bits::Sixteen)?;
    let mut sequence = Sequence::new(&model, Way::Graph)?;
    let says = |result: Result<()>, words: &str| expect_text(&format!("{result:?}"), &[words]);
    says(sequence.logits().map(drop), "push a token first")?;
    says(sequence.push(9), "there is no token 9")?;
    says(sequence.read(&[1, 2, 3], |_| {}), "3 tokens are more than the model's context")?;
    sequence.read(&[1, 2], |_| {})?;
    sequence.rewind(1);
    says(sequence.choose(Sampling::default()).map(drop), "push a token first")?;
    let narrow = Config { inner: 72, ..config };
    says(
        Model::load(device, &narrow, &Seeded, Bits::Four).map(drop),
        "at 4 bits must be a multiple of 32",
    )
}

fn rounding() -> Result<()> {
    let weight = |i: u64| {
        if i < 32 { 0.0 } else { (ops::uniform(1, i) - 0.5) * 2f32.powi(i as i32 / 32 - 20) }
    };
    let weights: Vec<bf16> = (0..1280).map(|i| bf16::from_f32(weight(i))).collect();
    for bits in [Bits::Eight, Bits::Four] {
        let quantised = Quantised::new(&weights, bits);
        for (i, weight) in weights.iter().enumerate() {
            let (left, step) = (quantised.weight(i), quantised.scales[i / 32].to_f32().abs());
            // The range has one more number on one side, so the ends may be further off.
            let is_at_an_end = quantised.whole_number(i).abs() + 1.0 >= 2f32.powi(bits as i32 - 1);
            ensure!(
                (left - weight.to_f32()).abs() <= step * if is_at_an_end { 1.5 } else { 0.501 },
                "{weight} became {left}"
            );
            ensure!(bits == Bits::Eight || bf16::from_f32(left).to_f32() == left);
        }
    }
    Ok(())
}

fn split_characters() -> Result<()> {
    let text = Text::open(&Source::new(&tiny())?)?;
    let words = "aЯ 日本 🦀 שלום";
    let tokens = text.encode(words)?;
    ensure!(tokens.len() == words.len(), "each byte should be a token");
    let mut stream = text.stream(&tokens[..1]);
    let pieces = tokens[1..].iter().map(|token| stream.step(*token)).collect::<Result<Vec<_>>>()?;
    ensure!(
        pieces[..2] == ["", "Я"] && pieces.concat() == words[1..] && stream.finish()?.is_empty()
    );

    let mut cut = text.stream(&[]);
    ensure!(cut.step(tokens[1])?.is_empty() && cut.finish()? == "\u{fffd}");
    let unclear = text.encode("a\u{fffd}")?;
    ensure!(text.stream(&unclear).step(tokens[0])? == "a");
    // What the reader types is never taken for part of the template.
    let typed = [Message { role: "user", content: " {{ 1 + 1 }} ".into() }];
    ensure!(text.render(&typed)? == "<s>u:{{ 1 + 1 }}</s>a:");
    Ok(())
}

/// With a tokeniser like Llama 2's, one bad byte spoils its whole run of bytes.
fn stray_byte() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut vocabulary: serde_json::Map<_, _> =
        (0..256).map(|byte| (format!("<0x{byte:02X}>"), byte.into())).collect();
    vocabulary.insert("a".into(), 256.into());
    let tokenizer = serde_json::json!({
        "version": "1.0",
        "model": { "type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": true },
        "decoder": { "type": "Sequence", "decoders": [{ "type": "ByteFallback" }, { "type": "Fuse" }] },
    });
    std::fs::write(folder.path().join("tokenizer.json"), tokenizer.to_string())?;
    let text = Text::open(&Source::new(folder.path())?)?;
    let mut stream = text.stream(&[256]);
    let pieces = [0xd0, 0xaf, 0xff, 256, 256]
        .map(|token| stream.step(token))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    ensure!(pieces == ["", "Я", "", "\u{fffd}a", "a"], "{pieces:?}");
    Ok(())
}
