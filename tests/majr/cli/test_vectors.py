from tests.support.records import record, write_xml


def test_trained_vectors_serve_the_rri_method(majr, tmp_path):
    titles = [f"{name} prescribed daily, swallowed reluctantly" for name in ("Aspirin", "Heparin")]
    titles += [f"{name} excised, sliced thinly, weighed" for name in ("Liver", "Heparin")]
    titles += ["Kidney donated, cooled, flown abroad", "Brain scanned awake, mapped twice", "Gout flared overnight"]
    corpus = write_xml(tmp_path / "corpus.xml", *(record(pmid, title) for pmid, title in enumerate(titles * 3, 1)))
    assert majr("vectors", corpus, "--output", tmp_path / "own.npz").exit_code == 0
    # Heparin's articles share their words with those of both others, so it is the hub, though it is named last.
    article = write_xml(tmp_path / "a.xml", record(9, "Liver, aspirin and heparin."))
    result = majr("suggest", article, "--method", "rri", "--model", tmp_path / "own.npz")
    weights = {row.split("\t")[1]: int(row.split("\t")[2]) for row in result.stdout.splitlines()[1:]}
    assert weights["Heparin"] == 1000
    assert max(weights["Aspirin"], weights["Liver"]) < 900
