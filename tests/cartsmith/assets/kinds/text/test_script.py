"""A script's lines, from a sheet or from .po files."""

import random
import unicodedata
from types import SimpleNamespace

import polib
import pytest

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text.script import read_ids, read_script
from cartsmith.base.errors import CartsmithError
from tests.files import write

SHEET = "id,en,fr\nhello,Hello!,Salut !\nbye,Bye.,\n"
BOTH = {"hello": {"en": "Hello!", "fr": "Salut !"}, "bye": {"en": "Bye."}}
EN = 'msgid "hello"\nmsgstr "Hello!"\n\nmsgid "bye"\nmsgstr "Bye."\n'
FR = 'msgid "hello"\nmsgstr "Salut !"\n'
IN_CONTEXT = (
    'msgctxt "hello"\nmsgid "Hello!"\nmsgstr "{}"\n\nmsgctxt "bye"\nmsgid "Bye."\nmsgstr ""\n'
)


def header(*fields):
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + "\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def script_of(files, languages=None):
        files = files if isinstance(files, dict) else {"lines.csv": files}
        write(tmp_path, files)
        first, *others = (tmp_path / name for name in sorted(files))
        options = SimpleNamespace(kind="text", languages=languages, sheet=None)
        asset = Asset("lines", first, options, other_files=tuple(others))
        script = read_script(asset)
        assert read_ids(asset) == [line.id for line in script.lines]
        return script

    return script_of


def texts(script):
    return {
        line.id: {language: each.text for language, each in line.translations.items()}
        for line in script.lines
    }


@pytest.mark.parametrize(
    "files",
    [
        SHEET,
        "\ufeffOur game;;\r\n ID ; EN ;Fr\r\n\r\nhello; Hello! ;Salut !\r\nbye;Bye.;\r\n",
        "Speaker,id,Notes,en,#x,fr,Max length\n"
        "Ann,hello,,Hello!,,Salut !,9\n,,Act 2,,,,\n,bye,,Bye.,,,",
        SHEET.replace("en,fr", "English (en),French(fr)"),
        SHEET.replace("en,fr", "EN (max 36 characters),fr (36 chars)"),
        {"en.po": EN, "fr.po": FR},
        {"lines.en.po": EN, "lines_fr.po": FR},
        {"en/LC_MESSAGES/lines.po": EN, "fr/game.po": FR},
        {"b.po": header("Language: en") + EN, "a.po": header("Language: FR") + FR},
        {"en.po": "\ufeff" + EN.replace("\n", "\r\n"), "fr.po": FR.encode("utf-16")},
        {"en.po": "#note\n" + EN + "#:\n", "fr.po": FR + '#, fuzzy\nmsgid "bye"\nmsgstr "Non"\n'},
        {"en.po": EN, "fr.po": '#, fuzzy\n#~ msgid "bye"\n#~ msgstr "Non"\n\n' + FR},
        {"en.po": EN, "fr.po": FR, "a.pot": 'msgid "hello"\nmsgstr ""\nmsgid "bye"\nmsgstr ""'},
        {"fr.po": IN_CONTEXT.format("Salut !")},
        {"fr.po": IN_CONTEXT.format("Salut !"), "en.po": IN_CONTEXT.format("")},
        {"fr.po": IN_CONTEXT.format("Salut !"), "lines.pot": IN_CONTEXT.format("")},
    ],
)
def test_every_form_gives_the_same_script(read, files):
    script = read(files)
    assert (script.languages, script.fallback, script.warnings) == (("en", "fr"), "en", ())
    assert list(texts(script).items()) == list(BOTH.items())


@pytest.mark.parametrize("seed", range(3))
def test_random_text_comes_back_from_po_files(read, seed):
    chance = random.Random(seed)
    words = ["a", '"', "\\", "\n", "e\u0301", "勇者", "#", "msgid ", "{name}", "long " * 20]
    wanted = {
        f"line{n}": {
            code: "<{}>".format("".join(chance.choices(words, k=6))) for code in ("en", "ja")
        }
        for n in range(40)
    }
    files = {code: polib.POFile() for code in ("en", "ja")}
    for name, translations in wanted.items():
        for code, text in translations.items():
            files[code].append(polib.POEntry(msgid=name, msgstr=text))
            translations[code] = unicodedata.normalize("NFC", text)
    assert texts(read({f"{code}.po": str(file) for code, file in files.items()})) == wanted


def test_languages_are_spelled_for_c(read):
    script = read("id,French,PT-br,zh-hans,Español,日本語\na,b,c,d,e,f\n")
    assert script.languages == ("french", "pt_BR", "zh_Hans", "espanol", "u65e5u672cu8a9e")
    assert not script.warnings


@pytest.mark.parametrize("files", [SHEET, {"en.po": EN, "fr.po": FR}])
@pytest.mark.parametrize("languages", [("FR",), ("fr", "en")])
def test_chosen_languages_still_fall_back_on_the_source(read, files, languages):
    script = read(files, languages)
    assert (script.languages, script.fallback) == (tuple(map(str.lower, languages)), "en")
    assert texts(script) == BOTH


def test_the_source_need_not_be_english(read):
    assert read("id,en,fr\na,,b\n", ("fr",)).fallback == "fr"
    assert read({"de.po": FR, "fr.po": EN}).languages == ("fr", "de")
    assert read({"en.po": FR, "fr.po": EN}, ("fr", "en")).fallback == "fr"
    in_context = header("X-Source-Language: de") + IN_CONTEXT.format("Hi")
    assert texts(read({"en.po": in_context}))["hello"] == {"de": "Hello!", "en": "Hi"}


def test_a_msgid_that_is_a_sentence_is_both_the_id_and_the_text(read):
    script = read({"fr.po": 'msgid "Good day"\nmsgstr "Bonjour"\n'})
    assert texts(script) == {"Good day": {"en": "Good day", "fr": "Bonjour"}}
    assert texts(read({"fr.po": 'msgid "Yes"\nmsgstr "Oui"\n'})) == {
        "Yes": {"en": "Yes", "fr": "Oui"}
    }


def test_one_column_of_any_name_is_the_language(read):
    script = read("id,speaker,text\na,Ann,Hi\n")
    assert (texts(script), script.warnings) == ({"a": {"text": "Hi"}}, ())
    assert '"name": this is taken for a' in str(read("id,name,text\na,Ann,Hi\n").warnings[0])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_the_headers_charset(read, encoding):
    text = header("Content-Type: text/plain; charset=ISO-8859-1") + 'msgid "a"\nmsgstr "été"\n'
    assert texts(read({"fr.po": text.encode(encoding)})) == {"a": {"fr": "été"}}


def test_places(read):
    hello, bye = read(SHEET).lines
    assert str(hello.translations["fr"].problem("x")) == 'lines.csv:2: row 2, column C "fr": x'
    assert str(bye.places["fr"].warning("x")) == 'lines.csv:3: warning: row 3, column C "fr": x'
    hello, bye = read({"en.po": header("Language: en") + "# note\n" + EN, "fr.po": FR}).lines
    assert str(hello.translations["en"].problem("x")) == "en.po:7: x"
    assert str(hello.translations["fr"].problem("x")) == "fr.po:2: x"
    assert str(bye.places["fr"].problem("x")) == "fr.po: x"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ("id,en,pirate\na,b,c\n", 'column C "pirate": this is taken for a language'),
        (
            {"en.po": EN, "fr.po": FR.replace("hello", "helo")},
            "fr.po:1: warning: 'helo' is no line",
        ),
        (
            {"a.pot": IN_CONTEXT.format(""), "fr.po": IN_CONTEXT.format("x").replace("o!", "o?")},
            "fr.po:2: warning: 'hello' translates a msgid that has changed",
        ),
    ],
)
def test_warnings(read, files, said):
    script = read(files)
    assert said in str(*script.warnings)
    assert "fr" not in script.lines[0].translations


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ("key,en\na,b\n", "lines.csv:1: there is no column 'id', only 'key', 'en'"),
        ("id,notes\na,b\n", "there is no column for a language"),
        ("id,mood,en\na,b,c\n", 'column B "mood": this may be the first language'),
        ("id,map,eng\na,cave,c\n", 'column B "map": this may be the first language'),
        ("No.,id,en\n1,a,c\n", 'column A "No.": this may be the first language'),
        ("id,fr,French (fr)\na,b,c\n", "the same language as 'fr'"),
        ("id,en\n", "there is no line of text"),
        ("id,en\na,b\n,c\n", 'lines.csv:3: row 3, column A "id": this text has no id'),
        ("id,en\na,b\na,c\n", "the id 'a' is used twice: see row 2"),
        ("id,en\na b,b\nA-b,c\n", "the id 'A-b' is too like 'a b'"),
        ("id,en\nCOUNT,b\n", "one of the entry's own macros"),
        ("id,en,fr\na,,c\n", "row 2, column B \"en\": 'a' has no text in en"),
        (
            {"en.po": EN + 'msgid "bye"\nmsgstr "x"'},
            "en.po:6: the id 'bye' is used twice: see line 4",
        ),
        ({"en.po": EN.replace('Hello!"', "Hello!")}, "en.po:2: this line lacks the closing quote"),
        ({"en.po": EN.replace("Bye.", 'a "b"')}, "en.po:5: there is more after the closing quote"),
        ({"en.po": EN + "<<<<<<< HEAD\n"}, "en.po:6: '<<<<<<< HEAD' is not a line of a .po"),
        ({"en.po": EN + 'msgstr "x"\n'}, "en.po:6: this line cannot come here"),
        ({"en.po": EN + 'msgid "x"\n'}, "'x' has no text in en"),
        (
            {"en.po": 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"'},
            "en.po:2: a line cannot have plu",
        ),
        (
            {"en.po": EN.replace("Bye", "é").encode("latin-1")},
            "en.po:5: a character here is damaged",
        ),
        (
            {"en.po": EN, "fr.po": header("Language: en")},
            "fr.po: this file is in en, and so is en.po",
        ),
        ({"text/story.po": EN}, "nothing tells which language"),
        ({"en.po": EN, "lines.csv": SHEET}, "lines.csv: this is not a .po file"),
        ({"en.po": ""}, "there is no line of text"),
    ],
)
def test_mistakes(read, files, said):
    with pytest.raises(CartsmithError) as caught:
        read(files)
    assert said in str(caught.value)


@pytest.mark.parametrize("files", [SHEET, {"en.po": EN, "fr.po": FR}])
def test_a_language_that_is_not_there(read, files):
    with pytest.raises(
        CartsmithError, match="'languages' has 'de', but the text is only in en, fr"
    ):
        read(files, ("en", "de"))
