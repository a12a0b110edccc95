"""Finds a text's language, and reads the names that people give a language."""

import re
from functools import lru_cache

import pycld2

from nsum.errors import InputError

_SLICE = 120  # characters; three slices tell the language of an article, and the time grows with their length
_FEWEST_BYTES = 40  # of letters in the main language; below that the detector guesses
_LEAST_SHARE = 0.7  # of what is recognized; a text with less in its main language is mixed
_ENGLISH_WORD = re.compile(" (?:the|and|of|that|with|from|have|said) ")

# The three-letter codes of ISO 639-2 and -3, and retired codes, after the two-letter code that they stand for.
_OTHER_CODES = """
af afr, am amh, ar ara arb, az aze, be bel, bg bul, bn ben, bo bod tib, br bre, bs bos, ca cat, cs ces cze, cy cym wel,
da dan, de deu ger, el ell gre, en eng, eo epo, es spa, et est, eu eus baq, fa fas per pes, fi fin, fr fra fre, ga gle,
gl glg, gu guj, ha hau, he heb iw, hi hin, hr hrv, hu hun, hy hye arm, id ind in, is isl ice, it ita, ja jpn,
jv jav jw, ka kat geo, kk kaz, km khm, kn kan, ko kor, ku kur, la lat, lo lao, lt lit, lv lav, mk mkd mac, ml mal,
mn mon, mr mar, ms msa may, mt mlt, my mya bur, nb nob, ne nep, nl nld dut, nn nno, no nor, pa pan, pl pol, ps pus,
pt por, ro ron rum mo, ru rus, si sin, sk slk slo, sl slv, so som, sq sqi alb, sr srp, st sot, sv swe, sw swa, ta tam,
te tel, th tha, tl tgl fil, tr tur, uk ukr, ur urd, uz uzb, vi vie, yi yid ji, yo yor, zh zho chi cmn yue, zu zul
"""


def language_code(given: str) -> str:
    """Return the short code of a language given as "de", "de-AT", "deu" or "German"."""
    name = given.strip().lower().replace("_", "-") if isinstance(given, str) else ""
    codes = _codes()
    if code := codes.get(name) or codes.get(name.partition("-")[0]):
        return code
    raise InputError(f'language must be a known code such as "en" or "zh", got {given!r}')


def detect(text: str, default: str) -> str:
    """Return the code of the language of `text`, or `default` if the text is short or mixed."""
    slices = _slices(text)
    if default == "en" and _is_plainly_english(slices):
        return default
    sample = " ".join(slices).replace("\n", " ")
    if not sample.isprintable():  # the detector refuses control characters
        sample = "".join([character if character.isprintable() else " " for character in sample])
    _, letter_bytes, found = pycld2.detect(sample, isPlainText=True)
    # The detector leaves what it doubts to no language, in Russian often half of the sample.
    percents = {code: percent for _, code, percent, _ in found if code != "un"}
    code = next(iter(percents), "")
    percent = percents.get(code, 0)
    if letter_bytes * percent < _FEWEST_BYTES * 100 or percent < _LEAST_SHARE * sum(percents.values()):
        return default
    return _codes().get(code.partition("-")[0], default)


def _slices(text: str) -> list[str]:
    """Take slices from inside the text, since its two ends often hold boilerplate in another language."""
    if len(text) <= 4 * _SLICE:
        return [text]
    step = (len(text) - _SLICE) // 4
    return [text[start : start + _SLICE] for start in (step, 2 * step, 3 * step)]


def _is_plainly_english(slices: list[str]) -> bool:
    """With English words in every slice, a text is English or mixed. The detector would take 5% of a call to say so."""
    return len(slices) > 1 and all(map(_ENGLISH_WORD.search, slices)) and " the " in "".join(slices)


@lru_cache(maxsize=1)
def _codes() -> dict[str, str]:
    """Map each code and English name of a language to its short code."""
    codes = {name: names[0] for names in map(str.split, _OTHER_CODES.split(",")) for name in names}
    for name, tag in pycld2.LANGUAGES:
        code = tag.partition("-")[0]
        if code and code not in ("un", "xx", "xxx") and not name.startswith("X_"):  # unknown, or only a script
            codes.setdefault(name.lower().replace("_", " "), codes.setdefault(code, code))
    return codes
