"""Finds where sentences begin inside the lines of a text.

Each closing mark with text after it is a candidate. Most are plain ends, which one pattern settles. The others are
judged by the words around them. No rule looks further than a fixed distance, so the time is linear.
"""

import re
from bisect import bisect_right
from functools import cache

from nsum.text import word_lists
from nsum.text.characters import unusual_characters
from nsum.text.enclosures import drop_enclosed
from nsum.text.periods import could_be_abbreviation, period_ends
from nsum.text.scripts import THAI_AND_LAO, is_unspaced

_CONTEXT = 40  # characters beside a mark in which its words are sought
_SHORTEST_THAI = 25  # characters; a shorter stretch between spaces is a name or a phrase
_LONGEST_ABBREVIATION = 7  # letters; a longer word is taken for an ordinary one in any language

_ASCII_MARKS = ".?!"
_NEEDS_NO_SPACE = "。！？｡।॥؟۔։።፧။។"
_MARKS = f"{_ASCII_MARKS}…．{_NEEDS_NO_SPACE}"
_OWN_MARKS = {"el": ";", "hy": ":", "my": "၏"}  # marks that end a sentence in one language only
_CANDIDATE = re.compile(
    rf"(?<![{_MARKS}])(?<![{_MARKS}] )(?P<marks>.(?:[{_MARKS}]| \.(?!\w)| [!?])*+)"
    r"""(?P<closers>(?:["'”’)\]」』）]|[»“«‘](?!\w)| [»”"'](?!\S))*+)"""
    r"(?:\[\d[\d,–-]*+\]|(?<=[a-z]{3}\.)\d\d?(?= [A-Z]))*+"  # note marks
    r"(?P<space>[^\S\n]*+)(?=\S)(?=(?P<opening>[^\w\s]{0,4}+ ?)(?P<following>\w{0,30})(?P<after>.?))"
)
_LAST_WORDS = re.compile(r"((?:[^\s\"'“‘„«(\[{/—–-]|'\w)*)\S*\s*(\S*)")  # for text that is read backward
_CONTINUING_MARKS = frozenset(",;:)]}，、；：》〉】%+=")
_CONTINUING_PARTICLES = frozenset("とっ的")  # after a quotation in Japanese or Chinese
_ITEM_NUMBER = re.compile(r"[\W\d]*|\W*(?:[A-Za-z]|[ivx]+|[IVX]+)")
_THAI_SPACE = re.compile(f" (?<=[{THAI_AND_LAO}] ) *+(?=[{THAI_AND_LAO}])")


def sentence_starts(text: str, language: str) -> list[int]:
    """Return, in order, where each sentence begins that is not the first of its line."""
    starts: list[int] = []
    doubtful: list[int] = []
    unusual = "" if text.isascii() else unusual_characters(text)
    # A search for each mark alone is several times as fast as one for all of them.
    for mark in _MARKS + _OWN_MARKS.get(language, "") if unusual else _ASCII_MARKS:
        if mark in (text if mark <= "~" else unusual):
            for found in _search(mark, language == "en").finditer(text):
                if found.lastindex:
                    starts.append(found.end())
                else:
                    doubtful.append(found.start())
    starts.sort()
    if doubtful:
        starts = sorted({*starts, *_judged(text, sorted(doubtful), starts, language)})
    if unusual and (language in ("th", "lo") or "า" in unusual):  # the commonest Thai letter
        starts = sorted({*starts, *_thai_starts(text)})
    return drop_enclosed(text, starts, unusual)


@cache
def _search(mark: str, is_english: bool) -> re.Pattern[str]:
    """Compile the search for `mark`. Its one group matches at a plain end, and it skips what plainly is no end."""
    no_end = r"[\"”]?\n"
    if mark == ".":
        # Inside an address, a number or "U.S.", before a comma, and between a capital and a small letter.
        no_end += r"|[a-z,]|(?<=\d\.)\d|[A-Z]\.|(?<=\.[A-Z]\.) [a-z]{2}"
        word = _no_english_abbreviation() if is_english else rf"(?<=[^\W\d]{{{_LONGEST_ABBREVIATION + 1}}}\.)"
        space_bracket_or_year = r"(?<=\w \.)|(?<=[^\s(]{2}[])\"”]\.)|(?<=\d{4}\.)"
        plain = rf"(?:{word}|{space_bracket_or_year})[\"”]? (?=[\"“]?[A-Z])"
    elif mark == "?":
        plain = r"(?<=[\w ].) (?=[A-Z])"
    elif mark in _NEEDS_NO_SPACE:
        plain = r"(?<=\w.) ?(?=\w)"
    else:
        return re.compile(f"{re.escape(mark)}(?!{no_end})")
    return re.compile(f"{re.escape(mark)}(?!{no_end})(?:{plain}())?")


def _no_english_abbreviation() -> str:
    """Return a pattern that follows a period after four small letters or a short word, unless it may abbreviate."""
    abbreviations = word_lists.LEADING_ABBREVIATIONS | word_lists.OPEN_ABBREVIATIONS
    endings = {f" {word}"[-4:] for word in abbreviations if len(word) > 2 and word[-4:].islower()}
    return rf"(?<=[a-z ][a-z]{{3}}\.)(?<!(?:{'|'.join(map(re.escape, sorted(endings)))})\.)"


def _judged(text: str, places: list[int], plain_starts: list[int], language: str) -> list[int]:
    """Return the sentence starts that follow from the marks at `places`."""
    starts = []
    start = searched = 0
    for place in places:
        if candidate := _CANDIDATE.match(text, place):
            earlier = bisect_right(plain_starts, place)
            line_start, searched = text.rfind("\n", searched, place) + 1, place
            start = max(start, line_start, plain_starts[earlier - 1] if earlier else 0)
            if place > start and _ends_sentence(candidate, start, language):
                start = candidate.end()
                starts.append(start)
    return starts


def _ends_sentence(candidate: re.Match[str], start: int, language: str) -> bool:
    """Judge a candidate in the sentence that begins at `start`."""
    marks, closers, space, opening, following, after = candidate.groups()
    text, place = candidate.string, candidate.start()
    if opening[:1] in _CONTINUING_MARKS or text[place - 1] in "([":
        return False
    if marks[-1] in _NEEDS_NO_SPACE or (marks[-1] in "!?．" and is_unspaced(following[:1])):
        return not closers or not (following[:1] in _CONTINUING_PARTICLES or closers[-1] in ")）")
    behind = text[max(start, place - _CONTEXT) : place]
    if not space:
        return not opening and _lost_its_space(behind, closers, following + after)
    before, word = _last_words(behind)
    if following[:1].islower() and not following[1:2].isupper() and after != ")":  # but not "iPhone" or "b)"
        writes_no_capitals = text[start].islower()
        if closers or not (writes_no_capitals or (marks == "." and not could_be_abbreviation(word))):
            return False
    if marks != ".":
        names_speaker = closers and not opening and _names_speaker(text[candidate.end() : candidate.end() + _CONTEXT])
        return not names_speaker and _other_marks_end(word, marks, closers, following)
    if _numbers_an_item(behind, before, word):
        return False
    if opening[:1] in ("§", "¶", "&") and word.istitle():  # a citation goes on
        return False
    if closers and (closers[-1] not in ")]" or following[:1].isupper()):
        return True
    return period_ends(before, word, following + "." if len(following) == 1 and after == "." else following, language)


def _last_words(text: str) -> tuple[str, str]:
    """Return the last two words of `text`. The last is without what stands before a quote, bracket or dash in it."""
    backward = _LAST_WORDS.match(text[::-1])
    return (backward[2][::-1], backward[1][::-1]) if backward else ("", "")


def _numbers_an_item(behind: str, before: str, word: str) -> bool:
    """Tell whether `word` is a list's number: all of the sentence so far, or as in "three steps: 1. Close it"."""
    follows_colon = word.isdigit() and before.endswith((":", ";"))
    return follows_colon or _ITEM_NUMBER.fullmatch(behind) is not None


def _other_marks_end(word: str, marks: str, closers: str, following: str) -> bool:
    """Judge an ellipsis, a question mark or an exclamation mark."""
    opens = following in word_lists.OPENERS and following != "I"
    if marks == "…" or marks.replace(" ", "") == "...":
        return opens or (bool(closers) and closers[-1] not in ")]" and not following.isdigit())
    if marks[-1] in ".…":
        return bool(following)
    return opens or word + marks not in word_lists.NAMES_WITH_MARKS


def _lost_its_space(behind: str, closers: str, ahead: str) -> bool:
    """Tell "It sank.The crew swam" from a dotted name."""
    if behind.endswith("다"):  # the ending of a Korean statement
        return not closers
    return behind[-2:].islower() and ahead.endswith(" ") and ahead[:-1] in word_lists.OPENERS_AFTER_NO_SPACE


def _names_speaker(ahead: str) -> bool:
    """Tell whether `ahead` opens as the end of this sentence does: "Who?" Ann asked."""
    return any(word.rstrip(".,") in word_lists.SPEECH_VERBS for word in ahead.split()[1:3])


def _thai_starts(text: str) -> list[int]:
    """Thai and Lao have no full stop. A space ends a sentence, but also sets off names and some clauses."""
    starts = [0]
    for space in _THAI_SPACE.finditer(text):
        place, end = space.span()
        ahead = text[end : end + _SHORTEST_THAI].partition("\n")[0]
        if (
            place - starts[-1] >= _SHORTEST_THAI == len(ahead)
            and "\n" not in text[place - _SHORTEST_THAI : place]
            and not _THAI_SPACE.search(ahead[: _SHORTEST_THAI // 2])  # a surname
            and not ahead.startswith(word_lists.THAI_JOINS_BEFORE)
            and not text.endswith(word_lists.THAI_JOINS_AFTER, 0, place)
        ):
            starts.append(end)
    return starts[1:]
