"""Web pages: trafilatura finds the article among menus, advertisements and comments."""

import re
import warnings

from lxml import etree
from lxml.html import HtmlElement as Element

from nsum.document import Document
from nsum.errors import InputError
from nsum.readers.blocks import assemble, tidy
from nsum.readers.markup import collect, parse_html

with warnings.catch_warnings(action="ignore"):  # it warns of a proxy library that only its downloader uses
    import trafilatura

_SHORT_PAGE = 500  # characters; trafilatura gives up on less and returns every word on the page, menus too
_SHORT_TITLE = 20  # characters; "Document" and "Home" say nothing
_FURNITURE_TAGS = {"script", "style", "template", "nav", "aside", "footer", "button", "dialog", "figcaption"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "doc-endnotes", "doc-bibliography"}
_FURNITURE_NAMES = {
    *("comments", "comment", "comment-list", "menu", "nav", "navbar", "toc", "mw-editsection"),
    *("references", "reflist", "footnotes", "wp-caption-text"),
}
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_NOTE_MARK = re.compile(r"\s*(?:\[[\w ]{1,20}\]|\d{1,3}|[*†‡])\s*")
_SITE_SEPARATOR = re.compile(r" (?:[|–—·»-]|::) ")


def parse_document(text: str) -> Document:
    tree = parse_html(text)
    body = None if tree is None else tree.find("body")
    if tree is None or body is None:
        return Document("")
    has_scripts = tree.find(".//script") is not None
    title = _title(tree)
    _prune(body)
    document = assemble(collect(_article(tree, body)), title)
    if not document.text and has_scripts:
        raise InputError("the page has no text until its scripts run; save it from a browser, or print it to PDF")
    return document


def _article(tree: Element, body: Element) -> Element:
    length = _length(body)
    found = trafilatura.bare_extraction(tree, include_comments=False) if length > _SHORT_PAGE else None
    if not isinstance(found, trafilatura.settings.Document):
        return max(body.iter("article", "main"), key=_length, default=body)
    # A manual's page is all article. trafilatura then finds no container, and keeps only the bare paragraphs.
    lost_headings = found.body.find(".//head") is None and body.find(".//h2") is not None
    return body if lost_headings and _length(found.body) > 0.95 * length else found.body


def _length(element: Element) -> int:
    return sum([len(piece.strip()) for piece in element.itertext()])


def _title(tree: Element) -> str | None:
    """The headline as the page shows it. <title> tends to add the site's name, and the first <h1> may be a logo."""
    declared = tidy(tree.findtext("head/title") or "")
    *others, headline = sorted(_SITE_SEPARATOR.split(declared), key=len)
    headings = [(heading.tag, tidy(heading.text_content()).rstrip("¶# ")) for heading in tree.iter("h1", "h2", "h3")]
    for _, text in headings:
        if text and headline.casefold() in text.casefold() and text.casefold() in declared.casefold():
            return text
    first = next((text for tag, text in headings if tag == "h1" and text), None)
    if first and not (first in others and len(headline) > _SHORT_TITLE):
        return first
    return headline if len(headline) > _SHORT_TITLE else None


def _prune(body: Element) -> None:
    """Remove what the page itself marks as no part of its text, unless that is nearly all of it."""
    whole = sum([len(paragraph.text_content()) for paragraph in body.iter("p")])
    for listing in body.iter("pre"):  # where a "comment" is a colour
        etree.strip_attributes(listing, "class")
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
    names = [element.get("id"), *element.get("class", "").split()]
    return (
        element.get("hidden") in ("", "hidden")
        or element.get("role") in _FURNITURE_ROLES
        or bool(_HIDDEN.search(element.get("style", "")))
        or (element.tag == "a" and element.text in ("¶", "#"))  # a heading's link to itself
        or not _FURNITURE_NAMES.isdisjoint(names)
    )
