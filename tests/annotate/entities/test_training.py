from majr_annotate.entities.training import count_meanings, count_words
from majr_annotate.entities.usage import CorpusUsage, MeaningCount
from majr_catalog.record.annotation import Kind
from majr_ingest.readers.pubtator_corpus import read_corpus


def test_words_verbs_and_usual_long_forms_are_counted_by_article():
    texts = ["we lead and are leading with Myc"] * 4 + ["a heart rate (HR)"] * 3 + ["a hazard ratio (HR)"]
    usage = count_words(texts)
    assert usage.words == {"we", "lead", "and", "are", "leading", "with"}
    assert usage.verbs == {"lead"}
    assert usage.long_forms == {"HR": ("heart rate", 75)}


def test_meanings_are_counted_where_they_hold_and_where_they_fail(tmp_path, vocabulary):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(
        "1|t|A sore head.\n1|a|\n1\t2\t11\tsore head\tDisease\tD006261\n\n"
        "2|t|A sore head.\n2|a|\n2\t2\t11\tsore head\tDisease\tD006261\n\n"
        "3|t|No sore head.\n3|a|\n\n"
    )
    usage = count_meanings(read_corpus(corpus), vocabulary, CorpusUsage())
    assert usage.entities == {"sore head": MeaningCount(Kind.DISEASE, "D006261", meant=2, seen=3)}
