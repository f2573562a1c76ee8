"""Tags, entities and copyright notices in titles and abstracts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Section
from majr_catalog.record.copyright_notices import without_notices
from majr_catalog.record.markup import plain_text, without_markup


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("<jats:p>In <jats:italic>E. coli</jats:italic>.</jats:p><jats:p>And mice.</jats:p>", "In E. coli. And mice."),
        ("CO<sub>2</sub> and <I>P</I><br/>values", "CO2 and P values"),
        ("<span class=\"x\">Gout</span> <a href='https://example.org/a'>hurts</a>", "Gout hurts"),
        ("Crohn&apos;s &#946;-cells &#x3b1; &bgr; &amp;amp; R&amp;D", "Crohn's β-cells α β & R&D"),
        ("&lt;p&gt;Escaped twice, p &amp;lt; 0.05&lt;/p&gt;", "Escaped twice, p < 0.05"),
        ("<p>Cut in <i>the", "Cut in the"),
        ("One.<P>Two<br>three", "One. Two three"),
        ("<mml:math><mml:mi>x</mml:mi><mml:annotation>\\x</mml:annotation></mml:math><!-- note -->", "x"),
        ("<i>P</i><0.05 and <i>n</i>>3", "P<0.05 and n>3"),
    ],
)
def test_markup_becomes_plain_text(written, meant):
    assert plain_text(written) == meant


@pytest.mark.parametrize(
    "text",
    [
        "p<0.05 and n>3",
        "a<b and c>d",
        "x<p and q>y",
        "if a<b>c",
        "<5 mg or >10 mg",
        "R&D; Q&A;",
        "a&copy=1",
        "c.5G>A <LOQ>",
        "Na<K<Li>Rb and Cl<Br>I",
        "The <i> element, and <title> and <table> tags",
    ],
)
def test_comparisons_and_ampersands_stay(text):
    assert plain_text(text) == text


def test_code_that_a_text_quotes_stays():
    text = 'On <script>alert("1")</script> & <img src="x" onerror="alert(2)"> in health records'
    assert plain_text(text) == text


@pytest.mark.parametrize(
    "written",
    [
        "<h4>Aim</h4>To see.<h4>Results:</h4>We saw.",
        "<jats:title>Abstract</jats:title><jats:sec><jats:title>Aim</jats:title><jats:p>To see.</jats:p></jats:sec>"
        "<jats:sec><jats:title>Results</jats:title><jats:p>We saw. © 2020 Tern Press.</jats:p></jats:sec>",
        '<AbstractText Label="Aim">To see.</AbstractText><AbstractText Label="Results">We saw.</AbstractText>',
    ],
)
def test_headings_become_labels(written):
    article = without_markup(Article(abstract=(Section(written),)))
    assert article.abstract == (Section("To see.", "Aim"), Section("We saw.", "Results"))


@pytest.mark.parametrize(
    "notice",
    [
        " © 2020 Tern Press Ltd. All rights reserved.",
        " (C) 2015 Tern B.V. All rights reserved.",
        " (c) 2010 Tern Periodicals, Inc.",
        "Copyright © 2019 The Author(s). Published by Tern on behalf of the Gout Society.",
        " Crown Copyright (C) 2011 Published by Tern Inc. All rights reserved.",
        " Copyright 2001 Tern Press.",
        " ©The Gout Society, 2019.",
        " Published by Tern Inc.",
        " This article is protected by copyright. All rights reserved.",
        " © Author(s) (or their employer(s)) 2023. No commercial re-use. See rights and permissions.",
        " © 2024 Osk et al. This is an open access article that anyone may copy under a Creative Commons licence.",
        " (PsycINFO Database Record (c) 2016 APA, all rights reserved)",
        " [ABSTRACT FROM AUTHOR]",
    ],
)
def test_a_notice_is_removed_and_what_follows_it_stays(notice):
    assert without_notices(f"Tea helped.{notice}") == "Tea helped."
    for rest in ("Trial registration: NCT00000001.", "El té ayudó a todos.", "茶有帮助。"):
        assert without_notices(f"Tea helped.{notice} {rest}") == f"Tea helped. {rest}"


@pytest.mark.parametrize("notice", ["© 2016 Tern Press Ltd", "© 2016, The Author(s).", "© 2016 Osk et al."])
def test_a_notice_may_stand_first(notice):
    text = "The vaccine was licensed in 2006 and has since been given to most girls. It works."
    assert without_notices(f"{notice} {text}") == text


@pytest.mark.parametrize(
    "text",
    [
        "We used Quizzo© and Quizzo © Plus in class.",
        "Copyright law limits what a library may lend.",
        "We saw (a) 10 nurses, (b) 20 doctors. (c) 2000 Danes were asked by post.",
        "Gout is common. Published by NICE in 2010, the guideline advises rest and ice for it.",
    ],
)
def test_what_only_looks_like_a_notice_stays(text):
    assert without_notices(text) == text


PIECES = ["<i>", "</i>", "<h4>", "</h4>", "<p>", "&amp;", "&lt;", "<", ">", " ", ". ", "gout", "AIM: "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_word_of_the_text_is_lost_to_markup(text):
    article = without_markup(Article(title=text, abstract=(Section(text),)))
    assert article.title.count("gout") == text.count("gout")
    assert sum(f"{one.label} {one.text}".count("gout") for one in article.abstract) == text.count("gout")


@pytest.mark.parametrize(
    ("notice", "text"),
    [
        ("© 2020 Tern Press. ", "Open access articles are cited more often."),
        ("© 2020 Tern Press. ", "Government workers sleep less."),
        ("© 2020 Tern Society.", "BACKGROUND Gout is common."),
        ("", "Scores on the TernScale © 2001 were lower."),
    ],
)
def test_a_sentence_beside_a_notice_stays(notice, text):
    assert without_notices(notice + text) == text
