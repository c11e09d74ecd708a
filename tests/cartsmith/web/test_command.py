"""The files that `cartsmith web` writes."""

import zipfile

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.project.cart import load_cart
from tests.cartsmith.project.tiny import doit, make_tiny, replace
from tests.files import write


def test_a_small_page_and_its_zip_which_clean_removes(tmp_path):
    page, archive = tmp_path / "build/tiny.html", tmp_path / "build/tiny-web.zip"
    doit(make_tiny(tmp_path), "web")
    assert (tmp_path / "build/tiny.gb").stat().st_size == 32 * 1024
    assert page.stat().st_size < 200_000
    with zipfile.ZipFile(archive) as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == {
            "index.html": page.read_bytes()
        }
    before = page.read_bytes(), archive.read_bytes()
    assert main(["web", str(tmp_path)]) == 0
    assert (page.read_bytes(), archive.read_bytes()) == before
    assert main(["clean", str(tmp_path)]) == 0
    assert not (tmp_path / "build").exists()


def test_a_failed_build_leaves_no_old_page(tmp_path):
    assert main(["web", str(make_tiny(tmp_path))]) == 0
    write(tmp_path, {"src/main.c": "oops"})
    assert main(["web", str(tmp_path)]) == 1
    assert not [*tmp_path.glob("build/*.html"), *tmp_path.glob("build/*.zip")]


def test_a_page_of_the_users_own_outlasts_web_and_clean(tmp_path, capsys):
    write(make_tiny(tmp_path), {"build/tiny.html": "<p>mine, and made by hand"})
    assert main(["web", str(tmp_path)]) == 1
    assert "tiny.html: this is a text file" in capsys.readouterr().err
    assert main(["web", str(tmp_path), "-o", str(tmp_path / "site/index.html")]) == 0
    assert (tmp_path / "site/index-web.zip").is_file()
    assert main(["clean", str(tmp_path)]) == 0
    assert (tmp_path / "build/tiny.html").read_text() == "<p>mine, and made by hand"


def test_what_cannot_be_played_is_refused(tmp_path, capsys):
    write(make_tiny(tmp_path), {"notes.txt": "no ROM"})
    replace(tmp_path / "cart.yaml", "name:", "cartridge_type: 0xFC\nname:")
    for path, cause in [
        ("", "mapper"),
        ("notes.txt", "no cartridge has"),
        ("no.gb", "cannot read"),
    ]:
        assert main(["web", str(tmp_path / path)]) == 1
        assert cause in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.html"))


def test_a_folder_is_no_page(make_page, capsys):
    assert main(["web", str(make_page().with_suffix(".gb")), "-o", "."]) == 1
    assert "this is a folder" in capsys.readouterr().err


def test_two_new_games_of_one_name_have_ids_of_their_own(tmp_path):
    for author in "ab":
        create_project(tmp_path / author / "game")
    assert len({load_cart(tmp_path / author / "game").web["id"] for author in "ab"}) == 2
