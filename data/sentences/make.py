"""Writes three sentences as the token numbers that MiniLM takes, padded to one length."""

from pathlib import Path

import numpy
from tokenizers import Tokenizer

HERE = Path(__file__).parent
SENTENCES = [
    "A kernel runs on many threads at once.",
    "Thousands of threads share one function.",
    "The cat is asleep.",
]


def main() -> None:
    tokenizer = Tokenizer.from_pretrained("Xenova/all-MiniLM-L6-v2")
    tokenizer.enable_padding()
    # Token 0 is padding, which the mask leaves out.
    ids = numpy.array([one.ids for one in tokenizer.encode_batch(SENTENCES)], dtype=numpy.int64)
    numpy.save(HERE / "ids.npy", ids)
    numpy.save(HERE / "mask.npy", (ids != 0).astype(numpy.int64))
    numpy.save(HERE / "types.npy", numpy.zeros_like(ids))


if __name__ == "__main__":
    main()
