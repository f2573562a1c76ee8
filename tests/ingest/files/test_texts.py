def test_plain_text_gets_headings_and_entities(majr, tmp_path):
    (tmp_path / "draft.txt").write_text("Aspirin in stroke.\n\nAspirin\nhelped.\n")
    assert "draft\tAspirin\t" in majr("suggest", "--text", tmp_path / "draft.txt").stdout
    lines = majr("annotate", "--text", tmp_path / "draft.txt").stdout.splitlines()
    assert lines[:2] == ["draft|t|Aspirin in stroke.", "draft|a|Aspirin helped."]
