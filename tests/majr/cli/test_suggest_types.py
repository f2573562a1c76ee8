from tests.support.records import record, write_xml


def test_types_are_printed_from_the_text_alone_with_no_vocabulary_or_model_of_headings(majr, tmp_path, monkeypatch):
    monkeypatch.setattr("majr_ingest.files.texts.load_method", None)
    monkeypatch.setattr("majr_catalog.vocabulary.store.load_vocabulary", None)
    records = record(1, "Zinc for colds: a randomised controlled trial."), record(2, "Zinc.", types=["Review"])
    result = majr("suggest", "--types", write_xml(tmp_path / "a.xml", *records))
    header, (pmid, name, weight) = (line.split("\t") for line in result.stdout.splitlines())
    assert (header, pmid, name, 500 < int(weight) <= 1000) == (
        ["id", "type", "weight"],
        "1",
        "Randomized Controlled Trial",
        True,
    )


def test_an_option_for_headings_is_refused(majr, tmp_path):
    result = majr("suggest", "--types", "--method", "window", write_xml(tmp_path / "a.xml", record(1, "Zinc.")))
    assert (result.exit_code, "not for --types" in result.stderr) == (2, True)
