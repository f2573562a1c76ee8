"""Makes the starter model of headings, with new word vectors: python -m majr.train_headings --help"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.headings.learned.distillation import distil_lexicon
from majr_annotate.headings.learned.model import save_model
from majr_annotate.headings.learned.training import train_model
from majr_catalog.batches import batches
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.readers.formats import read_articles

# An 8-bit ONNX export of sentence-transformers/all-MiniLM-L6-v2, which is under the Apache License 2.0.
_SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
_AT_ONCE = 96


def embed(texts: Sequence[str]) -> Array:
    """Return the sentence model's vector for each text: the mean over its tokens."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(_SENTENCE_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = SessionOptions()
    options.intra_op_num_threads = 1
    session = InferenceSession(hf_hub_download(_SENTENCE_MODEL, "onnx/model_quantized.onnx"), options)
    tokens = [tokenizer.encode(text).ids for text in texts]
    vectors: dict[int, Array] = {}
    for places in _of_equal_length(tokens):
        ids = np.array([tokens[at] for at in places])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.update(zip(places, session.run(None, inputs)[0].mean(axis=1), strict=True))
    return np.array([vectors[at] for at in range(len(texts))])


def _of_equal_length(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    lengths = np.array(list(map(len, tokens)))
    for length in np.unique(lengths):
        yield from batches(np.flatnonzero(lengths == length).tolist(), _AT_ONCE)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
def main(files: tuple[Path, ...], output: Path) -> None:
    """Train on FILES and the two PubMed samples, with the vocabulary in use. It needs the extra `starter`."""
    settings = load_settings()
    vocabulary = load_vocabulary(settings)
    samples = [fetch_sample(name, settings.cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
    articles = list(read_articles([*files, *samples], click.echo))
    lexicon = distil_lexicon((article.text for article in articles), vocabulary, embed)
    save_model(train_model(lambda: articles, vocabulary, lexicon=lexicon), output)


if __name__ == "__main__":
    main()
