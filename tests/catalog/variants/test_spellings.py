import pytest
from Bio.SeqUtils import seq3
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.variants.spellings import find_spellings, spellings_in

AMINO_ACIDS = st.lists(st.sampled_from("ACDEFGHIKLMNPQRSTVWY"), min_size=2, max_size=2, unique=True)
BASES = st.lists(st.sampled_from("ACGT"), min_size=2, max_size=2, unique=True)
PLACES = st.integers(10, 9999)
SENTENCES = st.sampled_from(["{}", "We found {} in 12 of 40 tumors.", "Both (n = 3; {}), and more.", "β " * 99 + "{}."])

# Each value, with its spellings.
VALUES = {
    "V600E": "valine to glutamic acid at codon 600|Val-to-Glu substitution at position 600|valine 600 to glutamate"
    "|glutamic acid for valine at residue 600|codon 600, valine to glutamic acid|GTG→GAG at codon 600|p. V600E",
    "R213X": "R213*|p.Arg213Ter|p.(Arg213*)|Arg213Stop|R213X",
    "M326M": "p.Met326=|Met326Met",
    "R97fs": "p.Arg97ProfsTer23|p.(Arg97Profs*23)|R97fs|p.R97PfsX23",
    "F508del": "ΔF508|∆F508|deltaF508|p.Phe508del|F508del|deletion of phenylalanine at position 508",
    "E746_A750del": "p.Glu746_Ala750del|E746-A750del|delE746-A750|E746_A750delELREA",
    "D770_N771insNPG": "p.Asp770_Asn771insAsnProGly|D770_N771insNPG",
    "L747_P753delinsS": "p.Leu747_Pro753delinsSer",
    "A767_V769dup": "p.Ala767_Val769dup|A767_V769dupASV",
    "c.-308G>A": "-308G>A|−308 G/A|G-308A|G(-308)A|c.-308G>A|guanine to adenine at position -308",
    "c.2380+1G>A": "c.2380+1G>A|c.2380 + 1G > A|2380+1G-->A",
    "c.*97G>A": "c.*97G>A",
    "IVS2+1G>A": "IVS2+1G>A|IVS-II+1 (G→A)|IVS2 + 1g>a",
    "m.3243A>G": "m.3243A>G|m.A3243G|mt3243A>G",
    "g.13910C>T": "g.13,910C>T",
    "c.35del": "c.35delG|c.35del|35delG|deletion of G at nucleotide 35",
    "c.185delAG": "185delAG",
    "c.68_69del": "c.68_69delAG|c.68-69delAG",
    "c.123-2del": "c.123-2delA",
    "c.5266dup": "c.5266dupC|5266dupC",
    "c.3020insC": "3020insC|cytosine insertion at position 3020",
    "c.112_117delinsTG": "c.112_117delinsTG|c.112_117delAGGTCAinsTG",
    "rs1801133": "rs1801133|rs 1801133|Rs1801133",
    "32-bp deletion": "32-bp deletion|32 base pair deletion|deletion of 32 nucleotides",
    "exon 19 deletion": "exon 19 deletions|ex19del|deletion in exon 19",
}


def only_spelling(words, sentence="{}"):
    """The readings of the one spelling in the sentence, which must be just these words."""
    text = sentence.format(words)
    (found,) = find_spellings(text)
    assert text[found.start : found.end] == words
    assert spellings_in(words)[0].readings == found.readings
    return found.readings


@pytest.mark.parametrize("value", VALUES)
def test_the_spellings_of_a_change_give_one_value_which_reads_as_itself(value):
    spellings = [value, *VALUES[value].split("|")]
    assert {one: only_spelling(one)[0] for one in spellings} == dict.fromkeys(spellings, value)


@given(AMINO_ACIDS, PLACES, SENTENCES)
def test_any_substitution_of_an_amino_acid_has_one_value(pair, place, sentence):
    for old, new in (pair, map(seq3, pair)):
        for form in ("{}{}{}", "p.{}{}{}", "p.({}{}{})"):
            assert only_spelling(form.format(old, place, new), sentence)[0] == f"{pair[0]}{place}{pair[1]}"
    for form in ("{0} {1} {2}", "{0}({1}){2}", "{0}-{1}→{2}", "{1}{0}/{2}", "{0} to {2} at codon {1}"):
        assert only_spelling(form.format(old, place, new), sentence) == (f"{pair[0]}{place}{pair[1]}",)


@given(BASES, PLACES, SENTENCES)
def test_any_substitution_of_a_base_can_be_read_as_its_coding_value(pair, place, sentence):
    forms = ("c.{1}{0}>{2}", "{1}{0}>{2}", "{1} {0} > {2}", "{1}{0}-->{2}", "{1}{0}/{2}", "{0}{1}{2}", "c.{0}{1}{2}")
    for form in (*forms, "{0}-to-{2} transition at nucleotide {1}"):
        assert f"c.{place}{pair[0]}>{pair[1]}" in only_spelling(form.format(pair[0], place, pair[1]), sentence)


@pytest.mark.parametrize(
    "text",
    [
        "H1N1, H5N1, C57BL/6, A549, H2O2, CYP2D6, H3K27me3, B16F10 and T2D",
        "Ser473/Thr308 and the peptide from Ala2 to Leu5, or Tyr1-Gly-Gly and des-1-Asp-2-Arg",
        "It cost Rs 500, and rs = 0.45",
        "a four-basepair deletion in exon 3",
        "G to A at codon 12",
        "We inserted 12 inserts in 5 deliveries of 30 duplicates",
    ],
)
def test_these_are_not_spelled_like_changes(text):
    assert find_spellings(text) == []


@given(st.lists(st.sampled_from([*"VEGAX19*-+_/>() .Δİ", "p.", "c.", "del", "ins", "fs", "Val", "IVS", "rs", " to "])))
def test_spellings_never_overlap_or_leave_the_text(pieces):
    text = "".join(pieces)
    offsets = [0, *(at for one in find_spellings(text) for at in (one.start, one.end)), len(text)]
    assert offsets == sorted(offsets)
