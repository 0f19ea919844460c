"""The manual's examples compile, its links lead somewhere, and the tutorial does what it says."""

import re
import subprocess
from pathlib import Path

import pytest

from swc.sources import compile_file
from swc.syntax.parser import parse

ROOT = Path(__file__).parents[2]
# The examples of diagnostics.md are held to their own codes in tests/compiler.
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs" / "diagnostics.md"})]


def fences(page):
    """Yield each fenced block's words after the backticks, and its text."""
    for info, text in re.findall(r"^```(.*)\n((?:.*\n)*?)```$", page.read_text(), re.MULTILINE):
        yield info.split(), text


def file_named(words):
    return next((word.removeprefix("file=") for word in words if word.startswith("file=")), None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_compiles_or_fails_as_it_is_marked(page, tmp_path):
    for words, text in fences(page):
        if words[:1] != ["sw"]:
            continue
        if "fragment" in words:
            readings = (text, f"state s {{\n{text}}}", f'test "t" {{\n{text}}}')
            assert any(not parse(each, "fragment.sw")[1] for each in readings), text
            continue
        path = tmp_path / (file_named(words) or "example.sw")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        assert compile_file(str(path)).ok == ("error" not in words), text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())

    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def play(transcript, folder):
    """Run the commands of a `console` block. In what each should print, `...` stands for anything."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        done = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        pattern = ".*".join(re.escape(part.strip("\n")) for part in shown.split("..."))
        assert re.fullmatch(pattern, done.stdout.strip("\n"), re.DOTALL), f"$ {command}\n{done.stdout}"


def test_the_tutorial_can_be_followed(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (project := tmp_path / "project").mkdir()

    for words, text in fences(ROOT / "docs" / "tutorial.md"):
        if name := file_named(words):
            (project / name).write_text(text)
        elif words == ["console"]:
            play(text, project)


def test_the_readme_shows_what_swc_really_prints(tmp_path):
    blocks = list(fences(ROOT / "README.md"))
    words, text = next(block for block in blocks if file_named(block[0]))
    (tmp_path / file_named(words)).write_text(text)

    play(next(text for words, text in blocks if words == ["console"]), tmp_path)
