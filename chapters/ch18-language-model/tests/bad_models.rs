//! The tiny model, spoilt in one way at a time.

use crate::{answer, tiny};
use anyhow::Result;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use testing::expect_text;

const SHARD: &str = "model-00002-of-00002.safetensors";

fn refused(words: &str, spoil: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for file in fs::read_dir(tiny())? {
        let file = file?;
        fs::write(folder.path().join(file.file_name()), fs::read(file.path())?)?;
    }
    spoil(folder.path())?;
    let error = answer(folder.path(), &["--prompt", "a", "--tokens", "1"]).err();
    expect_text(&format!("{error:?}"), &["error: ", words])
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
    let mut bytes = fs::read(path)?;
    change(&mut bytes);
    Ok(fs::write(path, bytes)?)
}

pub fn all() -> Result<()> {
    for (key, value, words) in [
        ("model_type", json!("gpt2"), "its architecture is \"gpt2\""),
        ("rope_scaling", json!({ "type": "yarn" }), "its rotary scaling is \"yarn\""),
        ("rope_parameters", json!({ "rope_type": "linear" }), "`factor` must be a number above 0"),
        ("hidden_act", json!("gelu"), "its activation is \"gelu\""),
        ("attention_bias", json!(true), "biases"),
        ("quantization_config", json!({}), "quantised already"),
        ("num_key_value_heads", json!(0), "cannot share 0 heads"),
        ("num_attention_heads", json!(0), "`num_attention_heads` is 0"),
        ("hidden_size", json!("64"), "`hidden_size`"),
        ("head_dim", json!(256), "`head_dim` is 256"),
        ("num_hidden_layers", json!(3), "`model.layers.2.input_layernorm.weight` is missing"),
        ("num_hidden_layers", json!(1), "more layers than the 1"),
        (
            "intermediate_size",
            json!(104),
            "has the shape [96, 64], where config.json says [104, 64]",
        ),
        ("intermediate_size", json!(100_000), "too wide for this device"),
        ("vocab_size", json!(1 << 20), "has the shape"),
    ] {
        refused(words, |folder| {
            let path = folder.join("config.json");
            let mut config: Value = serde_json::from_slice(&fs::read(&path)?)?;
            config[key] = value;
            Ok(fs::write(path, config.to_string())?)
        })?;
    }
    refused("too large for this device", |folder| {
        let sizes = json!({ "model_type": "llama", "vocab_size": 32_000, "hidden_size": 4096,
            "intermediate_size": 11_008, "num_hidden_layers": 32, "num_attention_heads": 32 });
        Ok(fs::write(folder.join("config.json"), sizes.to_string())?)
    })?;
    for file in ["config.json", "tokenizer.json", "model.safetensors.index.json", SHARD] {
        refused(file, |folder| Ok(fs::remove_file(folder.join(file))?))?;
        refused(file, |folder| edit(&folder.join(file), |bytes| bytes.truncate(bytes.len() - 9)))?;
        refused(file, |folder| edit(&folder.join(file), Vec::clear))?;
    }
    refused("git lfs pull", |folder| {
        Ok(fs::write(folder.join(SHARD), "version https://git-lfs.github.com/spec/v1")?)
    })?;
    refused("holds a NaN", |folder| {
        edit(&folder.join(SHARD), |bytes| {
            bytes.rchunks_mut(2).take(1).for_each(|last| last.fill(0xff))
        })
    })?;
    refused("not a safetensors file beside it", |folder| {
        let index = json!({ "weight_map": { "a": "../other.safetensors" } });
        Ok(fs::write(folder.join("model.safetensors.index.json"), index.to_string())?)
    })?;
    refused("chat template failed", |folder| {
        let endless =
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
        Ok(fs::write(folder.join("chat_template.jinja"), endless)?)
    })?;
    refused("no tokens", |folder| Ok(fs::write(folder.join("chat_template.jinja"), "")?))
}
