import pytest

from nsum import InputError
from nsum.document import Kind
from nsum.readers.duc import parse_abstracts, parse_articles, parse_document, parse_extracts

FIRST, SECOND = "The Smith & Sons ferry left the harbor at dawn.", "Fog covered the bay."
STYLES = {
    "AP": """<DOC>\n<DOCNO> AP000000-0001 </DOCNO>\n<HEAD>With PM-Ferry, Bjt</HEAD>\n<HEAD>Ferry\nSails</HEAD>
<HEAD>LaserPhoto NY1</HEAD><BYLINE>By A Writer</BYLINE>
<TEXT>\n   The Smith & Sons ferry left\nthe harbor at dawn.\n</TEXT>
<TEXT>\n   Fog covered the bay.\n</TEXT>\n</DOC>""",
    "WSJ": """<DOC>\n<DOCNO>\nWSJ000000-0001\n</DOCNO>\n<HL>\n   Ferry\n   Sails\n   ----\n   By A Writer\n</HL>
<LP>\n   The Smith &amp; Sons ferry left\nthe harbor at dawn.\n</LP>\n<TEXT>\n   Fog covered the bay.\n</TEXT></DOC>""",
    "SJMN": """<DOC><DOCNO> SJMN00-0001 </DOCNO><CAPTION> Photo; Ferry </CAPTION>
<LEADPARA>  The Smith & Sons ferry left\nthe harbor at dawn.;   Fog covered the bay.  </LEADPARA>
<HEADLINE>  Ferry Sails  </HEADLINE><TEXT>  </TEXT></DOC>""",
    "LA": """<DOC><DOCNO> LA000000-0001 </DOCNO><DATE>\n<P>\nMonday \n</P>\n</DATE>
<HEADLINE>\n<P>\nFerry Sails \n</P>\n</HEADLINE>\n<TEXT>\n<P>\nThe Smith & Sons ferry left \nthe harbor at dawn. \n</P>
<TABLE NCOLS="1"><TABLEROW><TABLECELL>\n1967\n</TABLECELL></TABLEROW></TABLE>
<P>\nFog covered the bay. \n</P>\n</TEXT><GRAPHIC><P>Photo</P></GRAPHIC></DOC>""",
    "FT": """<DOC><DOCNO>FT000-1</DOCNO><HEADLINE>\nFT  23 OCT 92 / Ferry Sails\n</HEADLINE>
<TEXT>\nThe Smith & Sons ferry left\nthe harbor at dawn.\nFog covered the bay.\n</TEXT></DOC>""",
    "FBIS": """<DOC><DOCNO> FBIS0-1 </DOCNO><F P=100> NOWHERE </F><H3> <TI> Ferry Sails </TI></H3>
<TEXT>\nLanguage: <F P=105> German </F>\nArticle Type:BFN \n\n<F P=106> [Report by a writer] </F>
  [Text] The Smith & Sons ferry left \nthe harbor at dawn. \n  Fog covered the bay. \n\n</TEXT></DOC>""",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("style", STYLES)
def test_every_source_gives_its_title_and_unwrapped_paragraphs(style, line_end):
    document = parse_document(STYLES[style].replace("\n", line_end))
    assert document.text == f"Ferry Sails\n{FIRST}\n{SECOND}"
    assert document.title == "Ferry Sails"
    assert document.kinds == (Kind.HEADING, Kind.TEXT, Kind.TEXT)


def test_a_file_with_sentence_breaks_gives_only_the_body():
    text = """<DOC><DOCNO>\n\n<s docid="AP1" num="1"> AP1</s>\n</DOCNO><HEAD>\n\n<s num="2"> Ferry Sails</s>\n</HEAD>
<TEXT>\n\n<s num="3"> The ferry left.</s>\n\n<s num="4"> Fog came.</s>\n</TEXT></DOC>"""
    [article] = parse_articles(text)
    assert (article.id, article.title, article.paragraphs) == ("AP1", "Ferry Sails", ("The ferry left. Fog came.",))


def test_a_file_may_hold_several_articles():
    assert [article.id for article in parse_articles(STYLES["AP"] + STYLES["FT"])] == ["AP000000-0001", "FT000-1"]


def test_a_document_without_text_is_refused():
    with pytest.raises(InputError, match="nothing in <TEXT>"):
        parse_document("<DOC><DOCNO>A</DOCNO></DOC>")


def test_entities_are_never_loaded(tmp_path):
    (tmp_path / "secret").write_text("hidden words")
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert parse_document(f"{declaration}<DOC><TEXT>See &e; now.</TEXT></DOC>").text == "See &e; now."


def test_abstracts_survive_loose_markup():
    text = """<SUM\r\nDOCREF=" A1"\r\nTYPE="PERDOC">\r\nFish &\r\nchips < 3.</SUM\r
<SUM TYPE=PERDOC DOCREF=A2>Never closed.
<SUM TYPE="PERDOC" DOCREF="A3">Third.</SUM><SUM TYPE="MULTI" DOCREF="A1 A2">A whole set.</SUM>"""
    assert [found[1:] for found in parse_abstracts(text)] == [
        ("A1", "Fish & chips < 3."),
        ("A2", "Never closed."),
        ("A3", "Third."),
    ]


def test_extracts_are_grouped_by_document_in_its_order():
    text = """<SUM TYPE="MULTI-E"><s docid="A-1" num="10"> Late\nnews.</s>
<s docid="B" num="3"> Other.</s><s docid="A-\n1" num="9"> Early.</s></SUM>"""
    assert [found[1:] for found in parse_extracts(text)] == [("A-1", "Early.\nLate news."), ("B", "Other.")]
