"""Takes each page's lines from pdfium, with their places and type sizes.

A call into pdfium costs as much as extracting several characters, so a line is measured at its ends,
and word by word only where it may be a table row or run across columns.
"""

import ctypes
import math
import re
import threading
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from nsum.errors import InputError
from nsum.readers import limits

BROKEN_WORD = "\ufffe"  # pdfium's stand-in for a hyphen at the end of a line
_FILLER = "\0"  # keeps each character at the index that pdfium knows it by

_LOCK = threading.Lock()  # pdfium is not thread-safe, even on different documents
_LINE = re.compile(rf"[^\s{_FILLER}{BROKEN_WORD}][^\r\n{BROKEN_WORD}]*{BROKEN_WORD}?")
_BLANKS = f" \t\xa0\u3000{_FILLER}"
_TYPEWRITER = re.compile(
    rb"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|code|(?:cm|sf|tx|ec|sl|i)tt|NimbusMon"
)
_SPACED_OUT = 0.56  # a line's width a character, in ems; prose has less
_WIDE_GAP = 0.9  # ems between two words
_STAMP_LENGTH = 100  # characters that a scanner may print on a picture of a page


class Style(NamedTuple):
    size: float
    is_code: bool
    turn: int  # quarter turns to the left; -1 for a slant


class Cell(NamedTuple):
    text: str
    left: float
    right: float


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    y: float  # the baseline, rising up the page
    size: float
    is_code: bool
    cells: list[Cell] | None = None  # the line's parts, if wide gaps divide it


class Page(NamedTuple):
    lines: list[Line]  # in the order drawn
    bottom: float
    top: float
    is_scan: bool


def read_pages(data: bytes) -> list[Page]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise InputError("it is encrypted; save a copy without the password") from error
            raise InputError("the PDF is damaged or cut short") from error
        count = len(document)
    try:
        if count > limits.MAX_PDF_PAGES:
            raise InputError(f"its {count:,} pages are over the limit of {limits.MAX_PDF_PAGES:,}; split it into parts")
        reader = _PageReader()
        pages = []
        for index in range(count):
            with _LOCK:  # a page at a time, so that a book does not hold up other threads
                pages.append(reader.read(document, index))
        return pages
    finally:
        with _LOCK:
            document.close()


def _unchecked(function: Any) -> Any:
    """The same C function without ctypes' argument checks, which cost more than the call."""
    return ctypes.CFUNCTYPE(function.restype)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_get_font = _unchecked(pdfium.FPDFText_GetFontInfo)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)


class _PageReader:
    def __init__(self) -> None:
        self._box = pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(256)
        self._font_room = ctypes.c_ulong(len(self._font))
        self._box_out, self._x_out, self._y_out = map(ctypes.byref, (self._box, self._x, self._y))
        self._styles: dict[tuple[bytes, float], Style] = {}
        self._characters = 0
        self._handle: Any = None

    def read(self, document: pypdfium2.PdfDocument, index: int) -> Page:
        page = pdfium.FPDF_LoadPage(document, index)
        self._handle = pdfium.FPDFText_LoadPage(page)
        try:
            if not self._handle:
                raise InputError(f"the PDF is damaged at page {index + 1}")
            text = self._text()
            lines, turn = self._lines(text)
            for line in lines:
                line.text = line.text.replace(_FILLER, "")
            box = self._box
            pdfium.FPDF_GetPageBoundingBox(page, box)
            edges = [(box.bottom, box.top), (-box.right, -box.left), (-box.top, -box.bottom), (box.left, box.right)]
            area = (box.right - box.left) * (box.top - box.bottom)
            return Page(lines, *edges[turn], is_scan=len(text) < _STAMP_LENGTH and _is_picture(page, area))
        finally:
            pdfium.FPDFText_ClosePage(self._handle)
            pdfium.FPDF_ClosePage(page)

    def _text(self) -> str:
        """Return the page's text, with each character at the index that pdfium knows it by."""
        count = max(0, pdfium.FPDFText_CountChars(self._handle))
        self._characters += count
        limits.check_size(self._characters, limits.MAX_TEXT_BYTES, "its text")
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = pdfium.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(0, length)].decode("utf-16-le", "replace")
        return text if len(text) == count else self._aligned(list(buffer[:length]), count)

    def _aligned(self, units: list[int], count: int) -> str:
        """Put a filler where pdfium counts a character that the text lacks, or counts two for one."""
        characters = [_FILLER] * count
        spans = [(0, len(units) - 1)] if units else []
        while spans:
            first, last = spans.pop()
            start, end = (pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, place) for place in (first, last))
            if end - start == last - first and start >= 0:
                characters[start : end + 1] = map(chr, units[first : last + 1])
            elif first < last:
                spans += [(first, (first + last) // 2), ((first + last) // 2 + 1, last)]
        return re.sub("[\ud800-\udbff][\udc00-\udfff]", _joined_pair, "".join(characters))

    def _lines(self, text: str) -> tuple[list[Line], int]:
        """Return the lines that run in the page's main direction, and that direction."""
        lines, turns, spans = [], [], []
        usual = None
        handle, box, box_out = self._handle, self._box, self._box_out
        for match in _LINE.finditer(text):
            words = match[0].rstrip(_BLANKS)
            first = probe = match.start()
            last = first + len(words) - 1
            style = self._style(first)
            left, y = box.left, 0.0
            if style is not usual or style.is_code:  # a first letter may be a bullet, a note's mark or a name in code
                style, probe = self._main_style(text, style, first, last)
                usual = style
            if style.turn:
                left, y = self._turned(first, style.turn)[0], self._turned(probe, style.turn)[2]
                right = self._turned(last, style.turn)[1]
            else:
                _get_origin(handle, probe, self._x_out, self._y_out)
                _get_box(handle, last, box_out)
                right, y = box.right, self._y.value
            if right < left:  # Arabic or Hebrew
                left, right = box.left, left + style.size / 2
            line = Line(words, left, right, y, style.size, style.is_code)
            if lines and abs(y - lines[-1].y) < lines[-1].size + 3 and _extends(lines[-1], line, first - spans[-1]):
                continue
            lines.append(line)
            turns.append(style.turn)
            spans.append(first)
        if any(turns):
            lengths: Counter[int] = Counter()
            for line, turn in zip(lines, turns, strict=True):
                lengths[turn] += len(line.text)
            main = lengths.most_common(1)[0][0]
            return [line for line, turn in zip(lines, turns, strict=True) if turn == main], max(main, 0)
        self._divide(lines, spans)
        return lines, 0

    def _style(self, index: int) -> Style:
        """Return a character's style, and leave its box in `_box`."""
        box = self._box
        _get_font(self._handle, index, self._font, self._font_room, None)
        _get_box(self._handle, index, self._box_out)
        key = self._font.value, (box.top - box.bottom + 0.0013) // 0.01
        return self._styles.get(key) or self._new_style(index, key)

    def _new_style(self, index: int, key: tuple[bytes, float]) -> Style:
        matrix, flags = pdfium.FS_MATRIX(), ctypes.c_int()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        pdfium.FPDFText_GetFontInfo(self._handle, index, None, 0, flags)
        stretch = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size = round(abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * stretch, 1)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        turn = round(turns) % 4 if abs(turns - round(turns)) < 0.1 else -1
        is_latin = pdfium.FPDFText_GetUnicode(self._handle, index) < 0x2E80  # every Chinese font has a fixed pitch
        style = Style(max(size, 1), bool(_TYPEWRITER.search(key[0]) or (flags.value & 1 and is_latin)), turn)
        if not turn:  # a turned box's height is the letter's width
            self._styles[key] = style
        return style

    def _main_style(self, text: str, opening: Style, first: int, last: int) -> tuple[Style, int]:
        """Return the style that most of a line has, and a character that has it."""
        middle = (first + last + 1) // 2
        middle += text[middle] == " "
        inner = self._style(middle)
        if inner is opening and not inner.is_code:
            return inner, middle
        probes = [(opening, first), (inner, middle), (self._style(last), last)]
        probes = sorted([probe for probe in probes if not probe[0].is_code] or probes)
        return probes[len(probes) // 2]

    def _turned(self, index: int, turn: int) -> tuple[float, float, float]:
        """Return a character's left, right and baseline as a reader who turns the page sees them."""
        box = self._box
        _get_box(self._handle, index, self._box_out)
        _get_origin(self._handle, index, self._x_out, self._y_out)
        if turn == 1:
            return box.bottom, box.top, -self._x.value
        if turn == 2:
            return -box.right, -box.left, -self._y.value
        return -box.top, -box.bottom, self._x.value

    def _divide(self, lines: list[Line], starts: list[int]) -> None:
        """Find the cells of lines that look spaced out, and of all lines if a sample runs across columns."""
        long = [index for index, line in enumerate(lines) if len(line.text) > 50 and not line.is_code]
        samples = long[len(long) // 4 :: len(long) // 2 + 1] if len(long) > 2 else []
        across = any(self._has_gutter(lines[index], starts[index]) for index in samples)
        for line, start in zip(lines, starts, strict=True):
            room = (line.right - line.left) / (line.size * _SPACED_OUT)
            if (
                across or (room > len(line.text) and room * 1.5 > len(line.text.encode(errors="ignore")))
            ) and not line.is_code:
                line.cells = self._cells(line, start)

    def _has_gutter(self, line: Line, start: int) -> bool:
        # Columns are drawn as separate runs of text, and most lines are a single run.
        return pdfium.FPDFText_CountRects(self._handle, start, len(line.text)) > 1 and bool(self._cells(line, start))

    def _cells(self, line: Line, start: int) -> list[Cell] | None:
        handle, box, box_out, text = self._handle, self._box, self._box_out, line.text
        cells = []
        begin, left, gap = 0, line.left, _WIDE_GAP * line.size
        space = text.find(" ")
        while space > 0:
            _get_box(handle, start + space - (2 if text[space - 1] == _FILLER else 1), box_out)
            right = box.right
            _get_box(handle, start + space + 1, box_out)
            if box.left - right > gap:
                cells.append(Cell(text[begin:space].replace(_FILLER, ""), left, right))
                begin, left = space + 1, box.left
            space = text.find(" ", space + 1)
        return [*cells, Cell(text[begin:].replace(_FILLER, ""), left, line.right)] if cells else None


def _extends(line: Line, piece: Line, distance: int) -> bool:
    """Add `piece` to `line` if it goes on where that stops. pdfium breaks a line at raised and lowered letters."""
    size = max(line.size, piece.size)
    if abs(line.y - piece.y) > 0.85 * size or not -1.5 * size < piece.left - line.right < 0.8 * size:
        return False
    if line.text[-1] == BROKEN_WORD or piece.left < line.left:
        return False
    if len(piece.text) > len(line.text):
        line.y, line.size, line.is_code = piece.y, piece.size, piece.is_code
    space = " " if piece.left - line.right > 0.15 * size else ""
    line.text += space.rjust(distance - len(line.text), _FILLER) + piece.text
    line.right = max(line.right, piece.right)
    return True


def _joined_pair(pair: re.Match[str]) -> str:
    return pair[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le") + _FILLER


def _is_picture(page: Any, area: float) -> bool:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(pdfium.FPDFPage_CountObjects(page)):
        drawn = pdfium.FPDFPage_GetObject(page, index)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_IMAGE:
            pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            if (right.value - left.value) * (top.value - bottom.value) > 0.6 * area:
                return True
    return False
