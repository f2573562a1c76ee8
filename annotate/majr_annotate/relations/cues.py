"""Classes of words that signal a relation. What the model learns of one word carries over to its whole class."""

from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache

import numpy as np

from majr_annotate.arrays import Array
from majr_catalog.vocabulary.spelling import fold, word_code


class Cue(IntEnum):
    """A word's class. The first three stand for mentions, and those from `DOWN` to `BENEFIT` name an effect."""

    COMPOUND = 0
    GENE = auto()
    DISEASE = auto()
    PLAIN = auto()
    EDGE = auto()
    DOWN = auto()
    RELIEVE = auto()
    RESTORE = auto()
    UP = auto()
    INDUCE = auto()
    WORSEN = auto()
    TREAT = auto()
    BIND = auto()
    ASSOCIATE = auto()
    REGULATE = auto()
    OCCUR = auto()
    RESIST = auto()
    HARM = auto()
    BENEFIT = auto()
    GIVE = auto()
    RISK = auto()
    AMOUNT = auto()
    LOSS = auto()
    GAIN = auto()
    MUTATION = auto()
    PATHWAY = auto()
    SUBJECTS = auto()
    NOT = auto()
    AIM = auto()
    WHETHER = auto()
    UNKNOWN = auto()
    METHOD = auto()
    HEDGE = auto()
    SHOW = auto()
    COMPARE = auto()
    BUT = auto()
    AND = auto()
    STOP = auto()
    BE = auto()
    DO = auto()
    IMAGING = auto()
    GRAMMAR = auto()
    FILLER = auto()


class Form(IntEnum):
    """A word's form: inhibits, inhibited, inhibiting, inhibition, inhibitor, inhibitory."""

    BASE = 0
    PAST = auto()
    GERUND = auto()
    NOUN = auto()
    AGENT = auto()
    ADJECTIVE = auto()


# Bars part a class's verbs, its nouns, its names of agents and its other words. Verbs are inflected here.
_WORDS = {
    Cue.DOWN: """inhibit suppress block reduce decrease downregulate repress diminish lower abolish abrogate antagonize
        inactivate impair blunt dampen degrade destabilize restrain impede hinder limit neutralize curb retard slow
        delay disrupt decline weaken eliminate kill counteract restrict hamper halt deactivate
        counter eradicate lessen halve minimize cut |
        inhibition suppression blockade blockage reduction downregulation repression antagonism inactivation
        degradation neutralization | inhibitor antagonist blocker suppressor repressor inactivator degrader tki |
        inhibitory suppressive antagonistic down low less fewer negative negatively inverse inversely""",
    Cue.RELIEVE: """attenuate ameliorate alleviate prevent reverse mitigate relieve cure resolve heal combat abate
        palliate ease soothe calm avert | attenuation amelioration alleviation prevention reversal relief
        resolution remission prophylaxis regression | antidote | preventive prophylactic cleared""",
    Cue.RESTORE: """protect improve rescue restore normalize recover | protection improvement recovery neuroprotection
        | | protective neuroprotective cardioprotective hepatoprotective renoprotective""",
    Cue.UP: """increase activate stimulate enhance upregulate promote elevate augment potentiate raise boost facilitate
        accelerate transactivate stabilize amplify phosphorylate | activation stimulation enhancement upregulation
        promotion elevation potentiation transactivation rise agonism | activator agonist stimulator enhancer inducer |
        stimulatory agonistic up high higher greater positive positively""",
    Cue.INDUCE: """induce cause trigger evoke provoke produce elicit precipitate lead result contribute drive |
        induction | | due led driven secondary attributable attributed responsible causative""",
    Cue.WORSEN: "aggravate exacerbate worsen predispose | aggravation exacerbation",
    Cue.TREAT: """treat manage approve prescribe pretreat recommend | treatment therapy management pretreatment
        monotherapy chemotherapy immunotherapy pharmacotherapy regimen | drug agent medication remedy option |
        therapeutic adjuvant neoadjuvant adjunctive maintenance""",
    Cue.BIND: """bind interact dock recruit coimmunoprecipitate sponge | interaction affinity complex
        heterodimer | ligand partner | bound""",
    Cue.ASSOCIATE: """associate correlate relate link implicate involve predict | association correlation relationship
        relation involvement role susceptibility pathogenesis prognosis | marker biomarker predictor | prognostic""",
    Cue.REGULATE: """regulate modulate mediate affect alter influence target change require | regulation modulation
        effect impact alteration action | regulator modulator mediator substrate | dependent downstream upstream""",
    Cue.OCCUR: """develop occur experience emerge suffer complicate | development occurrence onset episode progression
        | | after following""",
    Cue.RESIST: """| resistance intolerance | | resistant refractory unresponsive intolerant insensitive naive
        ineligible despite failure""",
    Cue.HARM: """| toxicity poisoning overdose intoxication neurotoxicity hepatotoxicity
        nephrotoxicity cardiotoxicity complication abuse reaction event | | adverse side toxic""",
    Cue.BENEFIT: """benefit respond help | efficacy effectiveness response survival success | | effective efficacious
        beneficial useful successful successfully promising superior noninferior safe tolerated antitumor
        anticancer favorable standard""",
    Cue.GIVE: """administer receive inject infuse expose ingest use take supplement feed start initiate challenge |
        administration injection infusion exposure ingestion intake supplementation dose consumption application |
        user | given fed took intravenous oral topical intraperitoneal subcutaneous""",
    Cue.RISK: "| risk incidence odds rate frequency prevalence severity likelihood mortality",
    Cue.AMOUNT: """express | expression level activity production secretion release concentration content mrna protein
        transcription phosphorylation synthesis gene function accumulation | | serum plasma circulating""",
    Cue.LOSS: """silence deplete delete ablate knock lack discontinue | knockdown knockout depletion deletion ablation
        loss deficiency absence sirna shrna rnai ko kd haploinsufficiency insufficiency deprivation withdrawal
        discontinuation cessation disruption interference | | deficient null anti si sh antisense""",
    Cue.GAIN: "overexpress transfect | overexpression transfection | | ectopic exogenous recombinant forced",
    Cue.MUTATION: """mutate | mutation variant polymorphism allele genotype snp haplotype rearrangement fusion
        amplification | | mutant""",
    Cue.PATHWAY: "| pathway signaling signalling axis cascade receptor kinase channel inflammasome",
    Cue.SUBJECTS: """| patient mice mouse rat children child women woman men man adult subject animal infant case model
        cell participant individual people volunteer""",
    Cue.NOT: """fail | | | not no neither nor never none cannot unable unaffected unchanged unaltered unrelated
        ineffective insufficient insignificant insignificantly unlikely
        nonsignificant nonsignificantly little didn doesn wasn weren isn aren couldn""",
    Cue.AIM: """aim investigate examine evaluate assess explore determine test study hypothesize elucidate clarify seek
        speculate postulate ask | hypothesis objective purpose goal | |
        sought""",
    Cue.WHETHER: "| | | whether if how",
    Cue.UNKNOWN: "| | | unknown unclear uncertain controversial elusive poorly unexplored undetermined debated",
    Cue.METHOD: """measure analyze analyse detect randomize enroll include perform conduct collect assign divide review
        search calculate record establish | analysis assay trial measurement
        method investigation
        evaluation assessment protocol""",
    Cue.HEDGE: "| | | may might could would potential potentially possible possibly putative will",
    Cue.SHOW: """show demonstrate reveal indicate suggest confirm conclude observe report identify exhibit | | |
        shown found find known""",
    Cue.COMPARE: "compare differ | comparison difference | | than versus vs similar comparable placebo unlike",
    Cue.BUT: "| | | but whereas while although though however yet",
    Cue.AND: "| | | and or plus",
    Cue.STOP: "| | | ,",
    Cue.BE: "| | | is are was were be been being has have had",
    Cue.DO: "| | | did does do can",
    Cue.IMAGING: """| imaging pet ct mri angiography scintigraphy tomography tracer probe sensor biosensor staining
        detection diagnosis | | diagnostic labeled labelled""",
    Cue.GRAMMAR: """| | | of by in with to for on against via through from between as a an that which who we without
        during among including such its their non at into because when""",
    Cue.FILLER: """| | | the significantly markedly also both strongly dramatically substantially greatly remarkably
        further furthermore moreover mg kg ml mm nm respectively either statistically significant""",
}


def _inflected(verb: str) -> Iterator[tuple[str, Form]]:
    stem = verb.removesuffix("e")
    yield from ((verb, Form.BASE), (f"{verb}s", Form.BASE), (f"{stem}ing", Form.GERUND))
    if verb.endswith(("sh", "ch")):
        yield f"{verb}es", Form.BASE
    yield f"{verb[:-1]}ied" if verb.endswith(("dy", "fy")) else f"{stem}ed", Form.PAST
    # A form that is no word, such as "inhibitted", does no harm.
    yield from ((f"{verb}{verb[-1]}ed", Form.PAST), (f"{verb}{verb[-1]}ing", Form.GERUND))


def _entries() -> Iterator[tuple[str, Cue, Form]]:
    for cue, text in _WORDS.items():
        verbs, *others = (part.split() for part in text.split("|"))
        yield from ((word, cue, form) for verb in verbs for word, form in _inflected(verb))
        for words, form in zip(others, (Form.NOUN, Form.AGENT, Form.ADJECTIVE), strict=False):
            yield from ((word, cue, form) for word in words)


@cache
def code_of(word: str) -> int:
    return word_code(fold(word))


@cache
def _table() -> tuple[Array, Array, Array]:
    """Return the words' codes in order, and their classes and forms, with a last row for any other word."""
    rows = sorted({code_of(word): (cue, form) for word, cue, form in _entries()}.items())
    cues, forms = np.array([*(row for _, row in rows), (Cue.PLAIN, Form.BASE)]).T
    return np.array([*(code for code, _ in rows), np.iinfo(np.int64).max]), cues, forms


def classify(codes: Array) -> tuple[Array, Array]:
    """Return the `Cue` and the `Form` of each word."""
    known, cues, forms = _table()
    places = known.searchsorted(codes)
    places[known[places] != codes] = -1
    return cues[places], forms[places]


def is_any(cues: Array, *wanted: Cue) -> Array:
    """Say which of the cues are among those wanted."""
    table = np.zeros(len(Cue), bool)
    table[list(wanted)] = True
    found: Array = table[cues]
    return found


def is_word(words: Array, wanted: str) -> Array:
    """Say which of the codes are those of the words wanted."""
    found: Array = np.logical_or.reduce([words == code_of(word) for word in wanted.split()])
    return found


def is_effect(cues: Array) -> Array:
    found: Array = (cues >= Cue.DOWN) & (cues <= Cue.BENEFIT)
    return found
