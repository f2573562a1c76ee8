from majr_annotate.text.passage import read_passages
from majr_catalog.record.article import Article, Section


def passage(vocabulary, title, *sections):
    return read_passages([Article(title=title, abstract=tuple(map(Section, sections)))], vocabulary)[0]


def test_sentences_start_at_each_part_and_not_after_a_latin_abbreviation(vocabulary):
    read = passage(vocabulary, "Title", "A vs. B. p53 fell", "E. coli grew.")
    assert read.sentence_starts == (0, 6, 15, 24)


def test_no_match_runs_from_the_title_into_the_abstract(vocabulary):
    read = passage(vocabulary, "The heart", "Failure is seen.")
    assert [read.text[match.start : match.end] for match in read.matches] == ["heart"]


def test_no_match_runs_from_one_article_into_the_next(vocabulary):
    articles = [Article(title="Notes", abstract=(Section("On the heart"),)), Article(title="Failure of a heart")]
    found = [
        [(match.start, match.end) for match in one.matches if match.spelling == "heart" or " " in match.spelling]
        for one in read_passages(articles, vocabulary)
    ]
    assert found == [[(13, 18)], [(13, 18)]]


def test_a_short_form_takes_the_meaning_of_its_long_form(vocabulary):
    read = passage(vocabulary, "MS in twins", "They had multiple sclerosis (MS).")
    assert (read.matches[0].start, read.matches[0].end, read.matches[0].spelling) == (0, 2, "multiple sclerosis")
