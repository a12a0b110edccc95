"""Plain text, folders, URLs, limits and errors."""

import gzip
import os
import random
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from test_readers_samples import ARTICLE, CASES, FORMATS, PARAGRAPHS, ROOT, TITLE, as_html, as_pdf, lines_of, sentences

from nsum import Document, InputError, summarize
from nsum.document import Kind
from nsum.readers import limits, read, read_all, read_bytes, read_pasted

CAFE = [
    "The café’s new menu lists crêpes at €4 each.",
    "Its owner calls the façade “a work in progress”.",
    "The café opens at seven – even on Sundays.",
]
RUSSIAN = "Городская библиотека откроет новый читальный зал в следующем месяце. Читателям нужно записаться заранее."
JAPANESE = "市立図書館は来月、新しい閲覧室を開きます。利用者は前もって席を予約する必要があります。"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


@pytest.mark.parametrize("name", ["encoding-cp1252.txt", "encoding-utf8-bom.txt"])
def test_the_encoding_cases(name):
    assert sentences(read(CASES / name)) == CAFE


@pytest.mark.parametrize(
    ("name", "count", "part"),
    [
        ("article-part-lost.html", 6, "The board will borrow two million pounds"),
        ("cookie-banner.html", 1, "The harbour board voted on Tuesday"),
        ("docx-refused.docx", 2, "The museum will lend the map to Oslo."),
        ("json-array.json", 4, "The library opens on Monday."),
        ("markup-in-rows.csv", 4, "The lid broke & the handle melted."),
        ("superscript.html", 3, "about 10⁶ bacteria"),
        ("word-dropdown.docx", 1, "shall not be renewed"),
    ],
)
def test_the_format_cases(name, count, part):
    found = [sentence for document in read_all(CASES / "formats" / name) for sentence in sentences(document)]
    assert len(found) == count and any(part in sentence for sentence in found)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ARTICLE, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")]
    + [(RUSSIAN, "cp1251"), (RUSSIAN, "koi8-r"), (JAPANESE, "shift_jis"), (JAPANESE, "iso2022_jp")],
    ids=lambda value: value[:10],
)
def test_an_encoding_needs_no_flag(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt").text == text.strip()


def test_a_long_row_of_signs_does_not_change_the_encoding():
    text = ARTICLE + "\\" * 100_000 + "\n" + CAFE[0]
    assert read_bytes(text.encode("cp1252"), "a.txt").text.endswith(CAFE[0])


def test_an_accent_far_into_the_file_is_decoded():
    text = "The mill is open again. " * 20_000 + " ".join(CAFE)
    assert read_bytes(text.encode("cp1252"), "a.txt").text.endswith(CAFE[-1])


@pytest.mark.parametrize("stray", [b"\xe9", b"\xff\xfe", b"\0", b"\xe2\x80", b"\x1b[0m\x92"])
def test_a_stray_byte_garbles_nothing_else(stray):
    data = CAFE[0].encode() + b" The mill" + stray + b" is open. " + CAFE[1].encode()
    assert sentences(read_bytes(data, "a.txt"))[::2] == CAFE[:2]


MAIL = (
    "Message-ID: <1@mill.test>\nFrom: Ann <ann@mill.test>\nSubject: Wheel\nContent-Type: text/plain; charset=utf-8\n"
    "Content-Transfer-Encoding: quoted-printable\n\nThe new wheel costs =E2=82=AC900 in all.\n"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", FORMATS["article.md"]().decode()),
        ("a.md", "The **wheel** turns again."),
        ("a.md", "Ask [the miller](https://mill.test) about it."),
        ("a.html", as_html().decode()),
        ("a.html", "<h2>Mill</h2><p>The wheel turns &amp; creaks.</p>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:03,000\n<i>The wheel turns.</i>\n"),
        ("a.sbv", "0:00:01.000,0:00:03.000\nThe wheel turns.\n"),
        ("a.eml", MAIL),
        ("a.txt", ARTICLE),
        ("a.txt", "Here 2**3 and 4**2 are powers, and f[0](x) is a call."),
        ("a.txt", '{"text": "This is JSON."}'),
    ],
    ids=lambda value: value[:12],
)
def test_pasted_text_is_read_as_its_file_would_be(name, text):
    assert read_pasted(text) == replace(read_bytes(text.encode(), name), name=None)


def test_blank_pasted_text_is_refused():
    with pytest.raises(InputError, match="blank"):
        read_pasted(" \n")


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "-"])
def test_mail_is_known_by_its_content(name):
    assert sentences(read_bytes(MAIL.encode(), name)) == ["The new wheel costs €900 in all."]


def test_utf8_text_loads_no_library():
    program = "import sys, nsum; nsum.read('examples/article.txt'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"chardet", "lxml", "pypdfium2", "pyromark", "numpy", "ssl"} & set(loaded.stdout.split())


def test_a_compressed_document_is_unpacked():
    assert lines_of(read_bytes(gzip.compress(as_pdf()), "paper.PDF.gz"), "text") == PARAGRAPHS


def test_a_duc_document_is_known_by_its_content():
    sgml = b"<DOC>\n<DOCNO> AP1-1 </DOCNO>\n<HEAD>Mill Reopens</HEAD>\n<TEXT>\n   The mill is\nopen.\n</TEXT>\n</DOC>"
    document = read_bytes(sgml, "AP1-1.S")
    assert (document.title, sentences(document)) == ("Mill Reopens", ["The mill is open."])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.pdf", b"", "blank"),
        ("blank.txt", b" \r\n\t\xe2\x80\x8b\n", "blank"),
        ("blank.html", b"<html><body> </body></html>", "blank"),
        ("picture.txt", PNG, r"an image \(image/png\).*OCR"),
        ("old.doc", OLD_OFFICE, "old Office format"),
        ("locked.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("letter.doc", rb"{\rtf1\ansi{\fonttbl{\f0 Tim", "RTF is damaged"),
        ("flat.fodt", b'<?xml version="1.0"?>\n<office:document>', r"plain XML.*\.odt"),
        ("old.xls", OLD_OFFICE, "spreadsheet; save it as CSV"),
        ("error.pdf", b"<html><body>Not found.</body></html>", "not a PDF"),
        ("cut.txt.gz", gzip.compress(ARTICLE.encode())[:200], "cut short"),
        ("plain.txt.xz", b"This was never compressed at all.", "damaged"),
        ("rows.csv", b"text\nOne.\nTwo.\n", "rows, not one document"),
        ("-", b'{"text": "One."}\n{"text": "Two."}\n', "rows, not one document"),
        ("app.html", b"<html><body><div id=root></div><script src=app.js></script>", "scripts"),
        ("deep.html", b"<html><body>" + b"<div>" * 5000 + b"Lost.", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_one_line_with_its_name_and_the_cause(name, data, cause):
    with pytest.raises(InputError, match=rf"\A{name}: .*{cause}.*\Z"):
        read_bytes(data, name)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file"):
        read(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="directory"):
        read(tmp_path)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.txt: .*limit of 200 MB"):
        read(tmp_path / "huge.txt")


def test_the_limits_hold_after_unpacking(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2_000_000)
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1_000_000)
    for size, limit in [(3_000_000, 2), (1_500_000, 1)]:
        with pytest.raises(InputError, match=f"limit of {limit} MB"):
            read_bytes(gzip.compress(b"a" * size), "a.txt.gz")


@pytest.mark.parametrize(
    ("name", "opening", "piece"),
    [
        ("a.txt", b"", b"a\n"),
        ("a.md", b"", b"*a* "),
        ("a.html", b"", b"<p>a"),
        ("a.rtf", b"{\\rtf1 ", b"a\\par "),
        ("a.eml", b"Subject: A\n\n", b"a\n\n"),
    ],
)
def test_too_many_small_pieces_are_refused(name, opening, piece):
    with pytest.raises(InputError, match=r"limit (of|is) [24],000,000"):
        read_bytes(opening + piece * 2_100_000, name)


def test_a_folder_is_read_in_order_and_past_bad_files(tmp_path):
    files = {"b.txt": b"Second.", "a/z.md": b"First.", "c.png": PNG, "d.jsonl": b'{"text": "Third."}', ".git/x": b"No."}
    for name, data in {**files, "~$lock.docx": b"No."}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    first, second, error, third = read_all(tmp_path)
    assert [first.text, second.text, third.text] == ["First.", "Second.", "Third."]
    assert first.name == str(tmp_path / "a" / "z.md")
    assert isinstance(error, InputError) and "c.png" in str(error)


def test_an_empty_folder_is_an_error(tmp_path):
    assert [str(error) for error in read_all(tmp_path)] == [f"{tmp_path}: it holds no documents"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_gives_a_sound_document_or_an_input_error(name):
    whole = FORMATS[name]()
    chance = random.Random(name)
    for _ in range(25):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(len(whole))])])
        for _ in range(chance.randrange(20)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            document = read_bytes(bytes(data), name)
        except InputError as error:
            assert str(error).startswith(name) and "\n" not in str(error)
        else:
            assert_sound(document)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.vtt"])
def test_arbitrary_unicode_gives_a_sound_document(name):
    pieces = [
        *"\n\n\r\t \x1b\x1e\x85\u2028\u200b\u0301\ufffe😀語ש#*|`<>&[",
        "<br>",
        "<p>",
        "<pre>",
        "<td>",
        "&#27;",
        "Aa. ",
    ]
    chance = random.Random(name)
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randrange(60)))
        opening = "WEBVTT\n\n00:01.000 --> 00:02.000\n" if name == "a.vtt" else ""
        assert_sound(read_bytes(f"{opening}Café opens. {text}".encode(), name))


def assert_sound(document):
    lines = document.text.split("\n")
    assert document.kinds is None or len(document.kinds) == len(lines)
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for line in lines for character in line)
    assert list(document.page_starts) == sorted(document.page_starts)
    document.text.encode()


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = {
            "/caf%C3%A9%20news": (200, {"Content-Type": "text/html; charset=utf-8"}, as_html()),
            "/packed": (200, {"Content-Type": "text/html", "Content-Encoding": "gzip"}, gzip.compress(as_html())),
            "/get?id=1": (200, {"Content-Type": "application/octet-stream"}, as_pdf()),
            "/moved": (302, {"Location": "/get?id=1"}, b""),
            "/to-file": (302, {"Location": (ROOT / "examples" / "article.txt").as_uri()}, b""),
            "/cut": (200, {"Content-Length": "9999"}, b"The mill is"),
            "/huge": (200, {"Content-Length": str(10**10)}, b""),
        }.get(self.path, (404, {}, b"Nothing here."))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/café news#top", "/packed", "/get?id=1", "/moved"])
def test_a_url_is_downloaded(site, path):
    (document,) = read_all(site + path)
    assert (document.name, document.text.split("\n")[0]) == (site + path, TITLE)
    assert lines_of(document, "text") == PARAGRAPHS


@pytest.mark.parametrize(
    ("path", "cause"), [("/gone", "404 Not Found"), ("/to-file", "302"), ("/cut", "cut short"), ("/huge", "limit")]
)
def test_a_failed_download_names_the_cause(site, path, cause):
    with pytest.raises(InputError, match=f"{path}: .*{cause}"):
        read(site + path)


def test_read_bytes_takes_a_name_only_as_a_label(site):
    name = f"{site}/moved"
    assert read_bytes(b"Only this.", name) == Document("Only this.", name=name, kinds=(Kind.TEXT,))


def test_a_text_file_is_cleaned_only_once(monkeypatch):
    document = read_bytes(b"The mill\xc2\xa0turns.\r\nIt grinds rye.", "mill.txt")
    monkeypatch.delattr("nsum.text.given.plain_document")
    assert summarize(document, sentences=2).text == "The mill turns.\nIt grinds rye."
