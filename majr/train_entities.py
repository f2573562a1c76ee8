"""Makes the counts of usage that ship with majr: python -m majr.train_entities --help"""

from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from majr_annotate.entities.rodent_numbers import learn_rodent_numbers
from majr_annotate.entities.signatures import STARTER_SIGNATURES, collect_signatures, save_signatures
from majr_annotate.entities.training import count_meanings, count_words
from majr_annotate.entities.usage import STARTER_USAGE
from majr_catalog.home.files import atomically
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.formats import read_articles
from majr_ingest.readers.pubtator_corpus import read_corpus

_CREDIT = (
    "Counts from the annotations of BC5CDR (Li et al., Database 2016), BioRED (Luo et al., Briefings in "
    "Bioinformatics 2022), NLM-Gene (Islamaj et al., J Biomed Inform 2021), GNormPlus and tmVar 3 (Wei et al., BioMed "
    "Res Int 2015 and Bioinformatics 2022), and from PubMed abstracts, courtesy of the U.S. National Library of "
    "Medicine."
)


_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=_FILE)
@click.option("--genes", multiple=True, type=_FILE, help="A corpus of which only the genes are learned.")
@click.option("--hold-out", multiple=True, type=_FILE, help="A corpus whose articles must not be learned from.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=STARTER_USAGE)
def main(corpora: tuple[Path, ...], genes: tuple[Path, ...], hold_out: tuple[Path, ...], output: Path) -> None:
    """Count usage in annotated PubTator CORPORA and in the PubMed sample, with the vocabulary in use.

    The signatures of the vocabulary's diseases are written beside the output.
    """
    settings = load_settings()
    held_out = {example.article.source_id for path in hold_out for example in read_corpus(path)}
    examples = [one for path in corpora for one in read_corpus(path)]
    examples += (one.genes_only() for path in genes for one in read_corpus(path))
    examples = [one for one in examples if one.article.source_id not in held_out]
    sample = read_articles([fetch_sample(SAMPLE_OF_2021, settings.cache)], click.echo)
    words = count_words(article.abstract_text for article in sample)
    vocabulary = load_vocabulary(settings)
    save_signatures(collect_signatures(vocabulary), output.with_name(STARTER_SIGNATURES.name))
    usage = count_meanings(examples, vocabulary, words)
    numbers = learn_rodent_numbers(examples, vocabulary, load_vocabulary(settings, STARTER), usage)
    usage = replace(usage, in_ncbi=numbers, credit=_CREDIT)
    with atomically(output) as draft:
        draft.write_bytes(msgspec.json.encode(usage, order="deterministic") + b"\n")


if __name__ == "__main__":
    main()
