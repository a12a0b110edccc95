"""The page in a real browser: Chromium on PATH, or the one that $CHROMIUM names."""

import os
import shutil
from pathlib import Path

import pytest

import nsum
from nsum.readers import read_bytes

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

CASES = Path(__file__).parents[1] / "cases"
TEXT = (CASES / "length-budget.txt").read_text()
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-sync", "--no-first-run"])


@pytest.fixture
def page(browser, server):
    """Every test also shows that the page raises no error, opens no dialog and loads nothing from outside."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: server.url in request.url or faults.append(request.url))
        page.goto(server.url)
        expect(page.locator("#method option").first).to_be_attached()
        yield page
        assert not faults


def paste(page, text):
    page.get_by_label("Text to summarize").fill(text)
    page.get_by_role("button", name="Summarize", exact=True).click()


def upload(page, name, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def expect_summary(page, text, **options):
    sentences = [sentence.text for sentence in nsum.summarize(text, **options).sentences]
    expect(page.locator("#prose .chosen")).to_have_text(sentences)
    expect(page.locator("#sentences li")).to_contain_text(sentences)
    expect(page.locator("#sentences li")).to_have_count(len(sentences))


def long_pdf(pages):
    """A PDF with thirty different sentences on each page."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {pages}/Kids[{kids}]>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for page in range(pages):
        boats = [f"{number:b}".replace("0", "la").replace("1", "mo") for number in range(page * 30, page * 30 + 30)]
        lines = " ".join(f"(The boat {boat} left the harbour before dawn.) '" for boat in boats)
        stream = f"BT /F 11 Tf 14 TL 72 700 Td {lines} ET"
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {5 + 2 * page} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def test_paste_slide_query_and_method_match_the_library(page):
    text = "The waves 🌊🌊 reached the quay. " + TEXT
    paste(page, text)
    expect_summary(page, text)
    page.get_by_role("slider").fill("3")
    expect_summary(page, text, sentences=3)
    kept = len(nsum.summarize(text, sentences=3).text.split())
    expect(page.locator("#kept")).to_contain_text(f"{kept} of {len(text.split())} words")
    page.get_by_role("slider").fill("1")
    page.get_by_label("Focus on").fill("towpath")
    expect_summary(page, text, sentences=1, query="towpath")
    page.get_by_label("Focus on").fill("qqxzzy")
    expect(page.get_by_text("Nothing matches the query")).to_be_visible()
    page.get_by_label("Method").select_option("lead")
    expect(page.locator("#sentences li")).to_have_text(["The waves 🌊🌊 reached the quay."])
    shades = page.locator("#prose span:not(.chosen)").evaluate_all(
        "all => all.map(s => getComputedStyle(s).background)"
    )
    assert len(set(shades)) > 1


def test_long_pdf_slides_without_a_request_and_a_click_scrolls(page):
    data = long_pdf(100)
    upload(page, "boats.pdf", data)
    expect(page.locator("#source")).to_contain_text("100 pages")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    document = read_bytes(data, "boats.pdf")
    page.get_by_role("slider").fill("100")
    expect_summary(page, document, sentences=100)
    assert not requests

    page.get_by_label("Focus on").fill("momola")
    expect_summary(page, document, sentences=100, query="momola")
    last = nsum.summarize(document, sentences=100, query="momola").sentences[-1]
    link = page.locator("#sentences a").last
    expect(link).to_contain_text(f"p. {last.source_page}")
    target = page.locator(link.get_attribute("href"))
    expect(target).not_to_be_in_viewport()
    link.click()
    expect(target).to_be_in_viewport()
    assert all(url.endswith("/api/rank") for url in requests)


def test_errors_are_shown_and_the_page_goes_on(page):
    paste(page, "  ")
    expect(page.get_by_role("alert")).to_contain_text("no text yet")
    upload(page, "<img src=x onerror=alert(1)>.pdf", (CASES / "pdf-no-text.pdf").read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("<img src=x onerror=alert(1)>.pdf: ")
    expect(page.get_by_role("alert")).to_contain_text("text layer")
    paste(page, TEXT)
    expect_summary(page, TEXT)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_dropped_file_with_markup_stays_text(page):
    name, text = "<script>alert(1)<.txt", "Tags like <script>alert(2)</script> or <img src=x onerror=alert(3)> stay."
    files = page.evaluate_handle(
        "([text, name]) => { const files = new DataTransfer(); files.items.add(new File([text], name)); return files }",
        [text, name],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#title")).to_have_text(name)
    expect(page.locator("#prose")).to_have_text(text)
    expect(page.locator("#sentences")).to_have_text(text)
    expect(page.locator("main script, main img")).to_have_count(0)


def test_copy_and_download_give_what_is_shown(page):
    paste(page, TEXT)
    page.get_by_role("slider").fill("2")
    expected = nsum.summarize(TEXT, sentences=2).text
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == expected
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Text", exact=True).click()
    assert download.value.path().read_text() == expected + "\n"


def test_example_works_by_keyboard_on_a_dark_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    page.get_by_label("Text to summarize").focus()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#title")).to_be_focused()
    for key in ["Tab", "Home", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("#sentences li")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 22, 25)")
