"""What is read from each kind of label file. The files are written after the exporting programs' own code."""

import gzip
import io
import zipfile
from datetime import datetime

import pytest

from majr_catalog.errors import InputError
from majr_topics.labels.files.columns import ColumnChoices, WhichColumnError
from majr_topics.labels.files.notes import updated_note
from majr_topics.labels.files.reading import read_label_file
from tests.support.workbooks import workbook


@pytest.fixture
def read(tmp_path):
    def read(content, column=None, notes=()):
        (path := tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_label_file(path, "Me", ColumnChoices(column, notes), "file")

    return read


def said(file):
    assert file.problems == []
    return [
        (one.record.pmid or one.record.doi or one.record.title, label.reviewer, label.verdict, label.note)
        for one in file.judgements
        for label in one.labels
    ]


def unused(file):
    return [one.name for one in file.columns if one.role == "unused"]


def ris(*records):
    return "".join(
        "".join(["TY  - JOUR\n", f"TI  - {title}\n", *(f"N1  - {note}\n" for note in notes), "ER  - \n\n"])
        for title, *notes in records
    )


RAYYAN = [
    ("Moss", 'Cited By: 3 | RAYYAN-INCLUSION: {"Ann Lee"=>"Included", "Bø"=>"Maybe"} | RAYYAN-LABELS: rct,age &gt; 9'),
    (
        "Lichen",
        'RAYYAN-INCLUSION: {"Ann Lee"=>"Excluded", "Bø"=>"Included"} | RAYYAN-EXCLUSION-REASONS: wrong drug,mice'
        r' | USER-NOTES: {"Bø"=>["See \"table\" \#{2} | RAYYAN-LABELS: x", "a\nb"], "Cy"=>["Dose?"]}',
    ),
    ("Fern", 'RAYYAN-INCLUSION: {"Ann Lee" => false}'),
    ("Alga", "RAYYAN-LABELS: later"),
    ("Kelp", ""),
]
RAYYAN_CSV = "key,title,year,notes,doi,pubmed_id\n" + "".join(
    f'rayyan-{at},{title},2020,"{note.replace(chr(34), chr(34) * 2)}",,\n' for at, (title, note) in enumerate(RAYYAN)
)


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [RAYYAN_CSV, ris(*RAYYAN), ris(*RAYYAN).encode("utf-16"), zipped(customizations_log="a,b", articles=RAYYAN_CSV)],
    ids=["csv", "ris", "ris in utf-16", "zip"],
)
def test_rayyans_export_gives_each_reviewers_decision_with_notes_reasons_and_labels(read, content):
    file = read(content)
    assert said(file) == [
        ("Moss", "Ann Lee", "relevant", "Tags: rct; age > 9"),
        ("Moss", "Bø", "maybe", "Tags: rct; age > 9"),
        ("Lichen", "Ann Lee", "irrelevant", "Cy: Dose?\nExclusion reasons: wrong drug; mice"),
        ("Lichen", "Bø", "relevant", 'See "table" #{2} | RAYYAN-LABELS: x\na\nb\nCy: Dose?'),
        ("Fern", "Ann Lee", "irrelevant", ""),
    ]
    assert file.unlabelled == 2
    assert ["those in 1 row are left out" in one for one in file.warnings] == [True]


def test_rayyans_decisions_that_are_cut_short_are_reported(read):
    file = read(ris(("Moss", 'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excl')))
    assert (file.judgements, ["cut short" in one for one in file.problems]) == ([], [True])


ASREVIEW = [
    [
        *("", "title", "notes", "label_included", "asreview_label", "asreview_time", "asreview_note"),
        *("asreview_tag_design_rct", "asreview_tag_design_mice", "asreview_user_email", "asreview_user_name"),
    ],
    [0, "Moss", "Cited By: 3", 0, 1, datetime(2025, 3, 4, 5, 6, 7), "Good", 1, 0, "ann@example.org", "Ann"],
    [1, "Fern", "", 1, "", "", "", "", "", "", ""],
    [2, "Kelp", "", 1, 0, datetime(2025, 3, 4, 5, 6, 8), "", 0, 0, "bo@example.org", ""],
]
ASREVIEW_RIS = ris(
    (
        *("Moss", "ASReview_relevant", "Cited By: 3", 'asreview_time: "2025-03-04 05:06:07"', 'asreview_note: "Good"'),
        *("asreview_tag_design_rct: 1", "asreview_tag_design_mice: 0", 'asreview_user_name: "Ann"'),
    ),
    ("Fern", "ASReview_not_seen"),
    ("Kelp", "ASReview_irrelevant", 'asreview_user_email: "bo@example.org"'),
)


def joined(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [joined(ASREVIEW, ","), joined(ASREVIEW, "\t"), workbook(Sheet1=ASREVIEW), ASREVIEW_RIS],
    ids=["csv", "tsv", "xlsx", "ris"],
)
def test_the_export_of_asreview_2_and_3_gives_its_own_label_with_note_tags_and_time(read, content):
    file = read(content)
    assert said(file) == [
        ("Moss", "Ann", "relevant", "Good\nTags: design_rct"),
        ("Kelp", "bo@example.org", "irrelevant", ""),
    ]
    assert file.judgements[0].labels[0].created == "2025-03-04T05:06:07+00:00"


def test_the_export_of_asreview_1_gives_the_notes_of_each_round(read):
    file = read(
        "record_id,title,notes,included,asreview_prior,exported_notes_1,exported_notes_2,asreview_ranking\n"
        "0,Moss,Cited By: 3,1,1,First,Second,1\n1,Fern,,-1,,,,2\n2,Kelp,,0,0,,,3\n"
    )
    assert said(file) == [("Moss", "Me", "relevant", "First\nSecond"), ("Kelp", "Me", "irrelevant", "")]
    assert (unused(file), file.warnings) == (["notes", "asreview_prior", "asreview_ranking"], [])
    noted = ris(("Moss", "ASReview_validate_irrelevant", "ASReview_prior", "ASReview_relevant"))
    assert said(read(noted)) == [("Moss", "Me", "relevant", "")]


def test_in_abstrackrs_export_each_reviewer_has_a_column_and_0_is_maybe(read):
    file = read(
        "(internal) id,(source) id,pubmed id,title,tags,consensus,ann,bo,general notes (ann),general notes (bo)\n"
        '1,7,none,Moss,"rct,adults",1,1,1,Good,\n2,8,0,Fern,,x,0,-1,,Mice\n3,9,12,Kelp,,-1,1,o,,\n'
        "citations that are not yet labeled by anyone\n4,10,0,Alga\n"
    )
    assert said(file) == [
        *(("Moss", "ann", "relevant", "Good\nTags: rct; adults"), ("Moss", "bo", "relevant", "Tags: rct; adults")),
        *(("Fern", "ann", "maybe", ""), ("Fern", "bo", "irrelevant", "Mice")),
        *(("12", "ann", "relevant", ""), ("12", "Me", "irrelevant", "")),
    ]
    assert (file.judgements[2].labels[1].source, file.unlabelled) == ("settlement", 1)


OWN = (
    "PMID;Included;Notes;exclusion_reason;Year\r\n"
    '1;WAHR;"Größe für Søby\r\nzweite Zeile";;2020\r\n2;FALSCH;N/A;Mäuse;2021\r\n3;vielleicht;;;N/A\r\n'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
def test_a_table_of_ones_own_keeps_its_notes_and_reasons_in_any_encoding(read, encoding):
    for content in (OWN.encode(encoding), gzip.compress(OWN.encode(encoding))):
        file = read(content)
        assert said(file) == [
            ("1", "Me", "relevant", "Größe für Søby\nzweite Zeile"),
            ("2", "Me", "irrelevant", "N/A\nExclusion reasons: Mäuse"),
            ("3", "Me", "maybe", ""),
        ]
        assert unused(file) == ["Year"]


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("VRAI", "FAUX"),
        ("VERDADERO", "FALSO"),
        ("Sí", "No"),
        ("PRAWDA", "FAŁSZ"),
        ("ИСТИНА", "ЛОЖЬ"),
        ("DOĞRU", "YANLIŞ"),
    ],
)
def test_excels_booleans_are_read_in_its_other_languages(read, yes, no):
    assert [one[2] for one in said(read(f"pmid,label\n1,{yes}\n2,{no}\n"))] == ["relevant", "irrelevant"]


def test_the_word_that_r_writes_into_empty_cells_is_no_note(read):
    assert said(read("pmid,doi,label,note\n1,NA,1,NA\n")) == [("1", "Me", "relevant", "")]
    assert said(read("pmid,label,note\n1,1,NA\n")) == [("1", "Me", "relevant", "NA")]


def test_a_workbook_is_read_sheet_by_sheet(read):
    sheets = {"Ann": [["PMID", "Include?"], [1, True], [2.0, False]], "Read me": [["Title", "Notes"], ["A", "B"]]}
    file = read(workbook(**sheets))
    assert said(file) == [("1", "Me", "relevant", ""), ("2", "Me", "irrelevant", "")]
    assert ["'Read me'" in one and "passed over" in one for one in file.warnings] == [True]


@pytest.mark.parametrize(
    ("header", "row", "choices"),
    [
        ("Included,Final included", "1,0", ["Included", "Final included"]),
        ("Label,Decision", ",no", ["Label", "Decision"]),
        ("Included,Included", "1,0", ["Included", "Included (2)"]),
        ("Decision,Full-text decision", "yes,no", ["Decision", "Full-text decision"]),
        ("asreview_label,Final included", "1,0", ["asreview_label", "Final included"]),
        ("Year,Ann,Bo", "2020,1,0", ["Ann", "Bo"]),
        ("Screened,Not included", "yes,no", ["Screened", "Not included"]),
    ],
)
def test_where_the_column_of_labels_is_not_clear_the_choices_are_named(read, header, row, choices):
    text = f"pmid,{header}\n7,{row}\n"
    with pytest.raises(WhichColumnError, match="--label-column") as raised:
        read(text)
    assert [one.name for one in raised.value.choices] == choices
    assert said(read(text, choices[1])) == [("7", "Me", "irrelevant", "")]


@pytest.mark.parametrize("columns", ["Included,Label\n7,1,yes", "Label,Decision\n7,Smith 2020,include"])
def test_no_question_is_asked_where_the_answer_is_plain(read, columns):
    assert said(read(f"pmid,{columns}\n")) == [("7", "Me", "relevant", "")]


def test_any_column_can_be_kept_in_the_note(read):
    assert said(read("pmid,label,Design\n7,1,Cohort\n", notes=["design"])) == [("7", "Me", "relevant", "Cohort")]
    with pytest.raises(InputError, match="has no column 'Dose'"):
        read("pmid,label\n7,1\n", notes=["Dose"])


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("pmid,label\n1,1\n2,-1\n", None, "-1 is read as not judged"),
        ("pmid,Excluded\n1,1\n", "Excluded", "opposite"),
        ("pmid,label,labeled_at\n1,1,01/02/2024\n", None, "'01/02/2024' is not read"),
    ],
)
def test_a_code_that_may_mean_something_else_gets_a_warning(read, text, column, words):
    assert [words in one for one in read(text, column).warnings] == [True]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("Study,Label\nA,1\n", "'Study', 'Label'"),
        ("pmid,label\n", "no rows"),
    ],
)
def test_a_file_with_nothing_to_import_is_refused(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


@pytest.mark.parametrize(
    ("held", "imported", "note"),
    [
        ("Mine", "", "Mine"),
        ("Mine", "Tags: a", "Mine\nTags: a"),
        ("Mine\nTags: a", "Tags: b", "Mine\nTags: b"),
        ("Mine\nExclusion reasons: mice", "Theirs", "Theirs\nExclusion reasons: mice"),
        ("Tags: a\nMine", "Mine", "Tags: a\nMine"),
    ],
)
def test_a_note_keeps_the_parts_that_the_file_does_not_have(held, imported, note):
    assert updated_note(held, imported) == note
