"""The text of a BibTeX value.

Databases write `50%`, `$5` and `~3 mm` without escapes, and LaTeX's rules would lose text there. So only commands,
braces and clear formulas are taken for LaTeX.
"""

import re
from functools import lru_cache

_FORMULA = re.compile(r"(?<!\\)\$(?!\s)((?:[^$\\]|\\.){1,200})(?<!\s)\$(?!\d{2})")
_TOKEN = re.compile(
    r"""
    \\(?P<sign>[#$%&_{}])
    | (?P<accent>\\(?:["'`^~=.]|[cdbkruvH](?![A-Za-z]))\ ?(?:\{\\?[A-Za-z]\ ?\}|\\[ij]\b\ ?|[A-Za-z]))
    | \\(?P<command>[A-Za-z]+)(?P<after>\ |(?=(?P<brace>\{(?!\})))|)
    | (?P<space>\\[\\ ,;]|(?<=[A-Za-z.])~(?=[A-Za-z]))
    | \\[-/]|[{}]
    """,
    re.VERBOSE,
)
_KNOWN = {"textbraceleft": "{", "textbraceright": "}", "textless": "<", "textgreater": ">", "textbar": "|"}
_KNOWN |= {"textbackslash": "\\", "textasciitilde": "~", "textasciicircum": "^"}
_KNOWN |= dict.fromkeys(("it", "em", "bf", "rm", "sc", "sl", "tt", "itshape", "bfseries", "relax"), "")


def latex_text(value: str) -> str:
    return _TOKEN.sub(_replacement, _FORMULA.sub(_formula, " ".join(value.split())))


def _formula(found: re.Match[str]) -> str:
    """Return a formula without its signs of mathematics. `$_{2}$` is `2`, but `$5-$8` is money."""
    if found[1][0].isdigit() and not re.search(r"[\\^_]", found[1]):
        return found[0]
    return re.sub(r"(?<!\\)[_^]", "{}", found[1]) + "{}"


def _replacement(found: re.Match[str]) -> str:
    if found["accent"]:
        return _converted(found["accent"].rstrip().replace(r"\i", "i").replace(r"\j", "j"))
    if not (command := found["command"]):
        return found["sign"] or (" " if found["space"] else "")
    if command in _KNOWN:
        return _KNOWN[command]
    # `\textbeta` and `\upbeta` are upright forms of `\beta`.
    if text := _converted(f"\\{command}{{}}") or _greek(command):
        # LaTeX swallows the space after a command. People mean it, except after a letter such as `\\o`.
        return text + ("" if len(command) <= 2 and not "α" <= text <= "ω" else found["after"])
    # A command that is not known stays, unless it only styles its argument.
    return "" if found["brace"] else found[0]


def _greek(command: str) -> str:
    letter = _converted(re.sub(r"^(?:text|up)?", r"\\", command))
    return letter if "Α" <= letter <= "ω" else ""


@lru_cache(maxsize=4096)
def _converted(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        return str(LatexNodes2Text().latex_to_text(latex)).strip()
    except (LookupError, AttributeError, TypeError, ValueError):
        # It wanted more arguments.
        return ""
