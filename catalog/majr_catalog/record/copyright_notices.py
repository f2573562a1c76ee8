"""Finds the copyright notices that databases put into abstracts.

A notice is taken out sentence by sentence, since a trial's number or a translation may follow it.
"""

import re

_HINTS = ("©", "opyright", "(c) ", "(C) ", "ights reserved", "Published by", "Database Record", "[ABSTRACT FROM")
# Those of EBSCO and PsycInfo, which always read the same.
_FIXED = re.compile(
    r"\[ABSTRACT FROM (?:AUTHOR|PUBLISHER)\]"
    r"|Copyright of .{1,300}? is the property of .{1,900}?\(Copyright applies to all Abstracts\.\)"
    r"|\(Psyc(?:INFO|Info) Database Record(?: \(c\) \d{4} APA, all rights reserved\)\.?|$)"
    r"(?: ?\(Source: [\w ]{1,30}\))?"
)
_YEAR = r"(?:19|20)\d\d"
# A sign that follows a word marks a product's name, and `(c)` may number an item.
_START = re.compile(
    rf"""(?:^|(?<=[.?!)\]"”])|(?<=[.?!)\]"”]\ ))
    (?: (?:Crown\ )?Copyright:?\ ?(?:©|\([cC]\)|{_YEAR}|Published|This\ |[A-Z][\w ]{{0,60}}©)
      | © | \([cC]\)\ {_YEAR}[.,]?\ (?=[A-Z])
      | This\ article\ is\ protected\ by\ copyright | All\ rights\ reserved | Published\ by\ (?=[A-Z]) )
    | (?<=\ )(?:Copyright\ )?©\ ?{_YEAR}(?!,?\ (?!by\ |the\ )[a-z])""",
    re.VERBOSE,
)
# The point of an initial or of `Ltd.` ends a piece too, and the next piece is judged by itself.
_SENTENCE = re.compile(r".{1,600}?(?:\.(?: (?![a-z])|(?=[A-Z][a-z]|[A-Z]{4}))|$)")
_OF_LICENCES = re.compile(
    r"(?i)rights reserved|protected by copyright|creative ?commons|\bCC.BY\b|an open.access article"
    r"|exclusive (?:licen[cs]e|rights)|in the public domain|government (?:work|employee)\b"
    r"|originally published|for (?:any queries|permissions)"
)
# An abstract's own sentence may have these, so they count only among few other words.
_OF_RIGHTS = re.compile(r"(?i)©|copyright|\blicen[cs]|published by|\bpermissions?\b|commercial (?:re-?)?use")
_FEW_WORDS = 3
_OF_CONTENT = re.compile(r"(?i)\bregist|\bNCT\d|ISRCTN|\bCRD\d|level of evidence|key ?words|(?-i:\b[A-Z]{4,}:)")
_IN_NAMES = {"a", "al", "and", "by", "de", "del", "der", "des", "et", "for", "in", "la", "of", "on", "or", "part"}
_IN_NAMES |= {"the", "their", "und", "author", "authors", "employer"}
# Scopus puts a notice first, and often no point after it.
_OPENING = re.compile(
    rf"(?:Copyright )?© ?{_YEAR}(?:[,.]? (?:[A-Z&][^\s.]*|and|of|the|by)){{0,8}}?,? "
    r"(?:Ltd|Inc|LLC|GmbH|[aA]uthors?|Author\(s\)) (?=[A-Z])(?!Published)"
)


def without_notices(text: str) -> str:
    """Return an abstract's text without the notices of copyright in it."""
    if not any(hint in text for hint in _HINTS):
        return text
    text = " ".join(_FIXED.sub("", text).split())
    kept, at = [], 0
    for start in _START.finditer(text):
        if start.start() >= at and (end := _end_of_notice(text, start.start())) > start.start():
            kept.append(text[at : start.start()])
            at = end
    return " ".join(filter(None, (piece.strip() for piece in (*kept, text[at:]))))


def _end_of_notice(text: str, start: int) -> int:
    # One with no point after it would take the abstract's first sentence with it.
    if start == 0 and (opening := _OPENING.match(text)) and not _OF_LICENCES.search(text, 0, opening.end() + 30):
        return opening.end()
    end = start
    while (sentence := _SENTENCE.match(text, end)) and _is_notice(sentence[0]):
        end = sentence.end()
    return end


def _is_notice(sentence: str) -> bool:
    """Tell whether the sentence speaks of rights, or is nothing but names."""
    if _OF_CONTENT.search(sentence):
        return False
    words = re.findall(r"(?<![\w./@-])[^\W\d_]{2,}\b", sentence)
    ordinary = [word for word in words if not word[0].isupper() and word not in _IN_NAMES]
    is_short_notice = len(ordinary) <= _FEW_WORDS and _OF_RIGHTS.search(sentence)
    return bool(not ordinary or is_short_notice or _OF_LICENCES.search(sentence))
