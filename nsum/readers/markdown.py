"""Markdown, with GitHub's tables, front matter, footnotes and displayed formulas."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from nsum.document import Document, Kind
from nsum.readers.blocks import Block, Row, assemble
from nsum.readers.markup import collect, parse_html

_FRONT_MATTER = re.compile(
    r"\s*(?:---|\+\+\+) *\n((?:#.*\n)*[\w-]+ ?[:=].*\n(?:.*\n){0,200}?)(?:---|\.\.\.|\+\+\+) *\n"
)
_TITLE = re.compile(r"""^title ?[:=] *["']?(\w.*?)["']? ?$""", re.MULTILINE | re.IGNORECASE)
_NOT_PROSE = re.compile(r"\s*(?:\[\^[^]\s]+\]:|\$\$|:::|\{[%{])")  # a footnote, a formula or a site generator's tag
_MARKS = re.compile(r"\[\^[^]\s]{1,40}\]|\[![A-Z]{3,9}\]|(?<=^• )\[[ xX]\]|\{#[\w-]{1,80}\}$")


def _inline_tag(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Drop a tag inside a paragraph: a stray <script> or <title> would swallow the rest of the document."""
    return "<br>" if tokens[index].content.lower().startswith("<br") else ""


def parse_document(text: str) -> Document:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    title = None
    if front := _FRONT_MATTER.match(text):
        title = found[1] if (found := _TITLE.search(front[1])) else None
        text = text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    tree = parse_html("<body>" + parser.render(text))
    return assemble([] if tree is None else [_without_marks(part) for part in collect(tree)], title)


def _without_marks(part: Block | Row) -> Block | Row:
    if isinstance(part, Row) or part.kind is Kind.ASIDE:
        return part
    if _NOT_PROSE.match(part.text):
        return Block(Kind.ASIDE, part.text)
    return Block(part.kind, _MARKS.sub("", part.text))
