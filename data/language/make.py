"""Records what transformers makes of the published model, and of seeded ones, in float32.

With no arguments it rewrites this folder's answers.json and tiny/. Given a name in SHAPES and a
folder, it writes a seeded model of that shape there, with its logits.
"""

import json
import sys
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Whether each is raw, its text, and the most tokens in its answer.
PROMPTS = [
    (False, "What is a GPU?", 16),
    (True, "Ядро 🦀 日本語の", 8),
    (True, "Water boils at", 6),
    (False, "Write a haiku about the sea.", 48),
    (False, "What is the capital of France?", 48),
    (False, "", 24),
    (True, "def fibonacci(n):", 48),
]
SIZES = ["hidden_size", "intermediate_size", "num_hidden_layers"]
SIZES += ["num_attention_heads", "num_key_value_heads", "head_dim", "vocab_size"]
SHAPES = {
    "tiny": (64, 96, 2, 2, 1, 64, 259),
    "135M": (576, 1536, 30, 9, 3, 64, 49152),
    "1.7B": (2048, 8192, 24, 32, 32, 64, 49152),
}
LLAMA_3 = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 4.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
TEMPLATE = """{{ bos_token }}{% for message in messages %}
    {% if message.content.startswith('!') %}{{ raise_exception('no shouting') }}{% endif %}
{{ message.role[0] }}:{{ message.content.strip() }}{{ eos_token }}{% endfor %}a:"""


def published(here: Path) -> dict[str, Any]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    model = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
    answers = []
    for is_raw, prompt, most in PROMPTS:
        question = [{"role": "user", "content": prompt}]
        chat = tokenizer.apply_chat_template(question, add_generation_prompt=True, tokenize=False)
        prompt_ids = tokenizer(prompt if is_raw else chat).input_ids
        output = model.generate(
            torch.tensor([prompt_ids]),
            max_new_tokens=most,
            do_sample=False,
            output_logits=True,
            return_dict_in_generate=True,
        )
        ids = output.sequences[0, len(prompt_ids) :].tolist()
        best = torch.cat(output.logits).topk(2).values
        answers.append(
            {
                "raw": is_raw,
                "prompt": prompt,
                "prompt_ids": prompt_ids,
                "ids": ids,
                "text": tokenizer.decode(ids, skip_special_tokens=True),
                "least_lead": round(float((best[:, 0] - best[:, 1]).min()), 4),
            }
        )
    sample = torch.tensor([tokenizer((here / "sample.txt").read_text()).input_ids])
    perplexity = float(model(sample, labels=sample).loss.exp())
    return {"answers": answers, "perplexity": round(perplexity, 3)}


def seeded(shape: str, folder: Path) -> None:
    """The tiny one has all that the published one lacks: shards, scaling and an untied table."""
    is_tiny = shape == "tiny"
    sizes = dict(zip(SIZES, SHAPES[shape]))
    config = transformers.LlamaConfig(
        **sizes,
        max_position_embeddings=128 if is_tiny else 8192,
        rope_parameters=LLAMA_3 if is_tiny else {"rope_type": "default", "rope_theta": 1e5},
        initializer_range=sizes["hidden_size"] ** -0.5,
        tie_word_embeddings=not is_tiny,
        bos_token_id=256,
        eos_token_id=[257, 258],
    )
    torch.manual_seed(1)
    with torch.device("cpu" if is_tiny else "cuda"):
        model = transformers.LlamaForCausalLM(config).eval()
    for weights in model.parameters():
        if weights.dim() == 1:
            weights.uniform_(0.5, 1.5)
        weights.copy_(weights.bfloat16())

    ids = torch.randint(config.vocab_size, (70 if is_tiny else 600,))
    logits = model(ids[None].to(model.device)).logits[0, -1].tolist()
    model.bfloat16().save_pretrained(folder, max_shard_size="150KB" if is_tiny else "2GB")
    expected = {"ids": ids.tolist(), "logits": [round(logit, 6) for logit in logits]}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


def bytes_tokenizer(folder: Path) -> None:
    """A token for each byte, so that most characters are split between tokens."""
    letters = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {letter: number for number, letter in enumerate(letters)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.add_special_tokens(["<s>", "</s>", "<end>"])
    wrapped = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", chat_template=TEMPLATE
    )
    wrapped.save_pretrained(folder)


def main() -> None:
    torch.set_grad_enabled(False)
    if len(sys.argv) == 3:
        seeded(sys.argv[1], Path(sys.argv[2]))
        return
    here = Path(__file__).parent
    seeded("tiny", here / "tiny")
    bytes_tokenizer(here / "tiny")
    recorded = published(here)
    lines = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in recorded["answers"])
    text = f'{{"perplexity": {recorded["perplexity"]}, "answers": [\n{lines}\n]}}\n'
    (here / "answers.json").write_text(text)


if __name__ == "__main__":
    main()
