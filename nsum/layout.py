"""Reads the layout of plain text: where lines only wrap, and which lines are not prose."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate

from nsum.document import Document, Kind

SENTENCE_ENDS = frozenset(".!?…。！？｡؟۔।॥։።။។\"'”’»“」』")
LIST_MARKER = re.compile(r"\s*(?:[•◦▪‣●■·]\s*|(?:[-*+–>]|\d{1,2}[.)])\s+)")

_STATEMENT_ENDS = frozenset('."”')
_LONGEST_HEADING = 200
_WRAP_WIDTHS = range(20, 161)
_CONTINUING_ENDS = frozenset(",;—–-，；、")
_PLAIN_BYTES = bytes([ord("\n"), *range(ord(" "), ord("~") + 1)])
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and Indic scripts
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_ASIDE = re.compile(
    r"\s*(?:(?:Supplementary )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)|Table|TABLE|Listing|Algorithm)"
    r" ?S?\d+(?:[.-]\d+)*[A-Za-z]?"
    r"(?: ?[:|—–]|\.(?!\d)| - | [A-Z][a-z]|$)"  # a caption, unlike "Figure 2 shows"
    r"|(?:Photo|Image|Caption|PHOTO)(?: credit)?:|\||\+[-=]{2}|>>> |\$ \w|https?://\S+$|©|Copyright (?:©|\([cC]\)|\d))"
)
_ASIDE_OPENINGS = frozenset(("Sup", "Fig", "FIG", "Tab", "TAB", "Lis", "Alg", "Pho", "PHO", "Ima", "Cap", "htt", "Cop"))
_CONTENTS_END = re.compile(r"(?:\. ?){4}\s*[\divxlc]+$")
_NUMBERS_OR_CODE = re.compile(
    r"[\W\d_]*$|(?i:page) \d+(?: of \d+)?$|[\w.\[\]]+ [-+:]?= |(?:def|class|fn|if|for|while) .*[(=].*:$"
)
_COLUMNS = re.compile(r"\S {3,}\S.* {3,}\S")
_NUMBERED_HEADING = re.compile(r"(?:#+|\d+(?:\.\d+)+\.?) +\D[^.]{0,70}\.?$")
_REFERENCES = re.compile(
    r"(?i)[\W\d]*(?:references?(?: and \w+)?|bibliograph(?:y|ie)|works cited|literature cited|further reading"
    r"|literatur(?:verzeichnis)?|références|referencias|bibliografía|(?:список )?литератур[аы]|参考文献)\W*$"
)
_CITATION = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b|https?:|doi|^\W*\d+[].]|\b[A-Z]\.,| pp?\. ")
_INNER_END = re.compile(r"[.!?。！？](?:(?<=[a-z)]{3}.) +[A-Z]|(?<=[。！？]).)")


def clean(text: str) -> str:
    """Return `text` with one paragraph a line and no control or invisible characters. Clean text is unchanged."""
    unusual = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_BYTES).decode("utf-8", "surrogatepass")
    if (
        unusual.isprintable()
        and unicodedata.is_normalized("NFC", unusual)
        and not any(map(unicodedata.combining, set(unusual)))
    ):
        lines = text.removesuffix("\n").split("\n")
    else:
        lines = [
            unicodedata.normalize("NFC", line if line.isprintable() else scrub(line)) for line in text.splitlines()
        ]
    return "\n".join(_unwrap(lines))


def scrub(line: str) -> str:
    """Turn each kind of white space into a plain space, and drop control and invisible characters."""
    line = _COLOUR_CODE.sub("", line)
    odd = [character for character in set(line) if not character.isprintable() and character not in _JOINERS]
    odd = [character for character in odd if unicodedata.category(character) != "Cn"]  # newer than this Python
    return line.translate({ord(character): " " if character.isspace() else None for character in odd})


def _unwrap(lines: list[str]) -> list[str]:
    # The first test only passes over most lines quickly.
    broken = {
        index
        for index, line in enumerate(lines[1:])
        if not "A" <= line < "[" and _breaks_mid_sentence(lines[index], line)
    }
    if not broken:
        return lines
    width = _wrap_width(lines, broken)
    paragraphs = [[lines[0]]]
    for index, following in enumerate(lines[1:]):
        line = lines[index].rstrip()
        if width:
            wraps = len(line) * 2 > width if index in broken else _fills_width(line, following, width)
        else:
            wraps = index in broken and len(line) > 60 and following.lstrip()[0].islower()
        if wraps:
            unspaced = line[-1] > "\u2fff" and not "\uac00" <= line[-1] <= "\ud7af"  # Korean has spaces
            hyphenated = line[-1] in "-—" and line[-2].isalpha()
            paragraphs[-1][-1] = paragraphs[-1][-1].rstrip()
            paragraphs[-1].append(("" if unspaced or hyphenated else " ") + following.lstrip())
        else:
            paragraphs.append([following])
    return ["".join(parts) for parts in paragraphs]


def _breaks_mid_sentence(line: str, following: str) -> bool:
    if line[-1:] in SENTENCE_ENDS:
        return False
    line, opening = line.rstrip(), following.lstrip()[:1]
    continues = opening.isalpha() and not opening.isupper()
    return continues and len(line) >= _WRAP_WIDTHS.start and line[-1] not in SENTENCE_ENDS and line[-1] != ":"


def _wrap_width(lines: list[str], broken: set[int]) -> int:
    """Return the column at which the text was wrapped, or 0 if it was not."""
    lengths = sorted([len(lines[index].rstrip()) for index in broken])
    width = lengths[len(lengths) * 3 // 4]
    filled = [length for length in map(len, map(str.rstrip, lines)) if length]
    regular = lengths[len(lengths) // 3] > 0.7 * width and sum(n > 1.4 * width for n in filled) <= len(filled) // 8
    return width if regular and width in _WRAP_WIDTHS and len(broken) * 8 >= len(filled) else 0


def _fills_width(line: str, following: str, width: int) -> bool:
    """Tell whether `line` ends only because the next word did not fit."""
    start = following.lstrip()
    if not start or not 0.6 * width < len(line) < 1.4 * width or LIST_MARKER.match(start) or _ASIDE.match(start):
        return False
    if line[-1] in SENTENCE_ENDS and len(following) - len(start) > len(line) - len(line.lstrip()):
        return False  # an indented paragraph
    return len(line) + len(start[:20].partition(" ")[0]) >= 0.9 * width and not _is_contents_line(line)


def line_kinds(document: Document, lines: list[str] | None = None) -> list[Kind]:
    """Return what each line is, deciding by its look where the document does not say. Some prose always remains.

    `lines` spares splitting the text again.
    """
    lines = document.text.split("\n") if lines is None else lines
    kinds = list(document.kinds or [Kind.TEXT] * len(lines))
    text, heading, aside = Kind.TEXT, Kind.HEADING, Kind.ASIDE
    guessed = []
    fenced = in_references = False
    for index, line in enumerate(lines):
        kind = kinds[index]
        if kind is text:
            opening = line[:3]
            ordinary = "A" <= opening < "_" or "a" <= opening < "{" or opening[:1] == '"'
            if ordinary and line[-1] in _STATEMENT_ENDS and not (fenced or in_references or opening in _ASIDE_OPENINGS):
                continue
            line = line.strip()
            if not line or fenced or line.startswith("```"):
                fenced ^= line.startswith("```")
                kind = aside
            elif ((not ordinary or opening in _ASIDE_OPENINGS) and _ASIDE.match(line)) or (
                in_references and _CITATION.search(line)
            ):
                kind = aside
            elif len(line) <= (60 if line[-1] in SENTENCE_ENDS else _LONGEST_HEADING):
                kind = _short_line_kind(line)
                if kind is heading:
                    guessed.append(index)
            else:
                in_references = False
            kinds[index] = kind
        if kind is heading:
            in_references = len(line) < 30 and _REFERENCES.match(line) is not None
    _keep_prose(lines, kinds, guessed)
    return kinds


def _short_line_kind(line: str) -> Kind:
    last = line[-1]
    if last in SENTENCE_ENDS:
        titled = last == "?" and line.istitle() and line.count(" ") > 1 and ":" not in line
        return Kind.HEADING if titled or (line[0] < "A" and _NUMBERED_HEADING.match(line)) else Kind.TEXT
    if last in _CONTINUING_ENDS and not line.endswith((");", "--")):
        return Kind.TEXT
    if (
        last in "{};"
        or _NUMBERS_OR_CODE.match(line)
        or _is_contents_line(line)
        or ("   " in line and _COLUMNS.search(line))
    ):
        return Kind.ASIDE
    if last in _CONTINUING_ENDS or _INNER_END.search(line) or (last in ")]" and "." in line[-6:]):
        return Kind.TEXT
    if last == ":" or (not line[0].isalnum() and LIST_MARKER.match(line)):
        return Kind.TEXT if line.count(" ") > 3 or last > "\u2fff" else Kind.HEADING
    return Kind.HEADING


def _is_contents_line(line: str) -> bool:
    return "." in line and line.count(".", -20) > 3 and _CONTENTS_END.search(line[-20:]) is not None


def _keep_prose(lines: list[str], kinds: list[Kind], guessed: list[int]) -> None:
    """Take back guesses that would hide a transcript's turns, unpunctuated notes or the whole text."""
    if guessed:
        hidden = sum([len(lines[index]) for index in guessed])
        prose = accumulate(
            len(line)
            for line, kind in zip(lines, kinds, strict=True)
            if kind is not Kind.ASIDE and kind is not Kind.HEADING
        )
        unpunctuated = not any(2 * length >= hidden for length in prose)
        speakers = {
            index: lines[index][: colon + 2] for index in guessed if (colon := lines[index].find(": ", 0, 40)) > 0
        }
        turns = Counter(speakers.values())
        for index in guessed if unpunctuated else [index for index, speaker in speakers.items() if turns[speaker] > 1]:
            kinds[index] = Kind.TEXT
    if Kind.TEXT not in kinds and Kind.SENTENCE not in kinds:
        kinds[:] = [Kind.TEXT if line.strip() else Kind.ASIDE for line in lines]
