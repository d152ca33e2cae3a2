"""The term lists and patterns of the folder `rules`, ready for use."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, product

from publisher.documents.vocabulary import COUNT_BANDS, SHARE_BANDS
from publisher.policy import COUNT_EDGES, band_limits
from publisher.screening.configuration import rules, term_lists
from publisher.screening.text.phrases import PhraseSet, respelled
from publisher.screening.text.views import Span, skeleton

_BREAK = r"[-\n\xad]{0,2}"
_LOOK_BACK = 60


@cache
def terms(name: str) -> frozenset[str]:
    """Every form of every entry of a list, folded."""
    forms: list[str] = []
    for entry in term_lists()[name].replace("*", "(|e|er|es|en|em)").split(","):
        choices = (piece.split("|") for piece in re.split(r"[()]", entry.strip()))
        forms += map("".join, product(*choices))
    return frozenset(skeleton("\n".join(forms + respelled(forms))).split("\n"))


@cache
def phrases(name: str) -> PhraseSet:
    return PhraseSet(terms(name))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_expression(name), re.VERBOSE)


def matches(name: str, text: str) -> Iterator[Span]:
    for found in pattern(name).finditer(text):
        yield found.span("hide") if found.groupdict().get("hide") else found.span()


def just_before(name: str, text: str, offset: int) -> re.Match[str] | None:
    """A match of a pattern that is anchored at its end, in the few words before the offset."""
    return pattern(name).search(text, max(0, offset - _LOOK_BACK), offset)


@cache
def _expression(name: str) -> str:
    if name == "bands":
        return _bands()
    if name == "count_edges":
        return "|".join(map(_grouped, COUNT_EDGES))
    if name in term_lists():
        return _any_of(terms(name))
    return re.sub(r"(?<!\?P)<([a-z_]+)>", lambda used: f"(?:{_expression(used[1])})", rules()["patterns"][name])


def _any_of(words: Iterable[str]) -> str:
    """Words that share a beginning share a branch, longest first, and each may be broken between any two letters."""
    branches = []
    for first, group in groupby(sorted(words), lambda word: word[0]):
        rests = [word[1:] for word in group]
        longer = [rest for rest in rests if rest]
        branch = r"\s?" if first == " " else re.escape(first)
        if longer:  # with no group that is not needed, since compiling these takes longer than using them
            tail = _BREAK + (f"(?:{_any_of(longer)})" if longer[0][0] != longer[-1][0] else _any_of(longer))
            branch += f"(?:{tail})?" if "" in rests else tail
        branches.append(branch)
    return "|".join(branches)


def _grouped(number: int) -> str:
    return f"{number:,}".replace(",", r"[,.\s]?")


def _bands() -> str:
    """Each published band, as an id, as the site writes it, and in German. No other range is a band."""
    percent = r"(?:\s?%|[\s_](?:percent|per\scent|prozent))"
    limits = [(_grouped(low), _grouped(high)) for low, high in map(band_limits, COUNT_BANDS)]
    limits += [(f"{low}{percent}?", f"{high}{percent}") for low, high in map(band_limits, SHARE_BANDS)]
    ranges = "|".join(rf"{low}\s?(?:-|to|bis)\s?{high}" for low, high in limits)
    betweens = "|".join(rf"{low}\s(?:and|und)\s{high}" for low, high in limits)
    return rf"(?:{ranges}|(?:between|zwischen)\s(?:{betweens}))(?:\speople)?"
