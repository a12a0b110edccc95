"""Web pages: trafilatura finds the article among menus, advertisements and comments."""

import re
import warnings

from lxml.html import HtmlElement as Element

from nsum.document import Document
from nsum.errors import InputError
from nsum.readers.blocks import assemble, tidy
from nsum.readers.markup import collect, parse_html

with warnings.catch_warnings(action="ignore"):  # it warns of a proxy library that only its downloader uses
    import trafilatura

_SHORT_PAGE = 500  # characters; trafilatura gives up on less and returns every word on the page, menus too
_FURNITURE_TAGS = {"script", "style", "template", "nav", "aside", "footer", "button", "dialog", "figcaption"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "doc-endnotes", "doc-bibliography"}
_FURNITURE_NAMES = {
    "comments",
    "comment",
    "comment-list",
    "menu",
    "nav",
    "navbar",
    "toc",
    "headerlink",
    "mw-editsection",
}
_HIDDEN = re.compile(r"display:\s*none")
_NOTE_MARK = re.compile(r"\s*(?:\[[\w ]{1,20}\]|\d{1,3}|[*†‡])\s*")
_SITE_SEPARATOR = re.compile(r" [|–—·»-] ")


def parse_document(text: str) -> Document:
    tree = parse_html(text)
    body = None if tree is None else tree.find("body")
    if tree is None or body is None:
        return Document("")
    has_scripts = tree.find(".//script") is not None
    title = _title(tree)
    _prune(body)
    parts = collect(_article(tree, body))
    document = assemble(parts, title)
    if not document.text and has_scripts:
        raise InputError("the page has no text until its scripts run; save it from a browser, or print it to PDF")
    return document


def _article(tree: Element, body: Element) -> Element:
    if len(tidy(body.text_content())) > _SHORT_PAGE:
        found = trafilatura.bare_extraction(tree, include_comments=False)
        if isinstance(found, trafilatura.settings.Document):
            return found.body
    return next(body.iter("article", "main"), body)


def _title(tree: Element) -> str | None:
    """The headline as the page shows it. <title> tends to add the site's name, and the first <h1> may be a logo."""
    declared = tidy(tree.findtext("head/title") or "")
    headings = [tidy(heading.text_content()).rstrip("¶# ") for heading in tree.iter("h1")]
    confirmed = [heading for heading in headings if heading and heading.casefold() in declared.casefold()]
    return max(confirmed, key=len, default=None) or next(filter(None, headings), None)


def _prune(body: Element) -> None:
    """Remove what the page itself marks as no part of its text, unless that is nearly all of it."""
    whole = sum([len(paragraph.text_content()) for paragraph in body.iter("p")])
    for element in [element for element in body.iterdescendants() if _is_furniture(element)]:
        if not whole or sum([len(paragraph.text_content()) for paragraph in element.iter("p")]) < 0.95 * whole:
            element.clear(keep_tail=True)
            element.tag = "span"


def _is_furniture(element: Element) -> bool:
    if element.tag in _FURNITURE_TAGS:
        return True
    if element.tag == "sup":  # a footnote's mark, unlike a power
        linked = element.find(".//a") is not None or element.getparent().tag == "a"
        return linked and bool(_NOTE_MARK.fullmatch(element.text_content()))
    if not element.attrib:
        return False
    return (
        element.get("hidden") in ("", "hidden")
        or element.get("role") in _FURNITURE_ROLES
        or bool(_HIDDEN.search(element.get("style", "")))
        or (
            element.tag != "span"
            and not _FURNITURE_NAMES.isdisjoint([element.get("id"), *element.get("class", "").split()])
        )
    )
