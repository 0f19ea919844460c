"""The commit hooks, the CI example, the pictures and the TextMate grammar, each with its real consumer."""

import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".live/tooling"
PICTURED = [ROOT / "tests/graph/everything.sw", ROOT / "tests/graph/odd-names.sw"]
SOUND = "workflow w\n\nstate work {\n  allow Read\n  on DONE -> done\n}\n\nfinal done\n"


@pytest.fixture(autouse=True)
def tools(isolated, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{TOOLS / 'tools/bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")


def attempt(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    return attempt("git", "commit", "-m", "Change", cwd=folder)


def words(svg):
    return sorted(text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text"))


def node(script, *arguments, input):
    return json.loads(run("node", "--input-type=module", "-e", script, *arguments, cwd=TOOLS, input=input))


def test_pre_commit_installs_swc_blocks_a_broken_workflow_and_passes_a_sound_one(tmp_path):
    source, project = tmp_path / "swc", tmp_path / "project"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "node_modules", "tests")
    )
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", source)
    commit(source, {})
    revision = run("git", "rev-parse", "HEAD", cwd=source).strip()
    config = {
        "repos": [{"repo": str(source), "rev": revision, "hooks": [{"id": "swc-fmt"}, {"id": "swc-check"}]}]
    }
    commit(project, {".pre-commit-config.yaml": json.dumps(config)})
    run(TOOLS / "python/bin/pre-commit", "install", cwd=project)

    broken = commit(project, {"w.sw": SOUND + "\nstate lost {\n  on DONE -> done\n}\n"})
    untidy = commit(project, {"w.sw": SOUND.replace("  ", "\t")})

    assert broken.returncode == 1 and "dead-state" in broken.stderr
    assert untidy.returncode == 1 and (project / "w.sw").read_text() == SOUND
    assert commit(project, {}).returncode == 0
    (installed,) = tmp_path.glob("pre-commit/repo*/py_env*/lib/python3.*/site-packages/swc_docs/language.md")
    assert installed.read_bytes() == (ROOT / "docs/language.md").read_bytes()


@pytest.mark.parametrize(("library", "status"), [("deny Edit\n", 0), ("allow Edit\n", 1)])
def test_the_actions_example_is_valid_and_fails_when_a_library_loosens_a_workflow(tmp_path, library, status):
    example, project = ROOT / "examples/github-actions.yml", tmp_path / "project"
    commit(
        project, {".swc/workflows/w.sw": SOUND + '\nuse "rules.sw"\n', ".swc/workflows/rules.sw": "# None.\n"}
    )
    commit(project, {".swc/workflows/rules.sw": library})
    script = textwrap.dedent(example.read_text().rpartition("run: |\n")[2])

    result = attempt(
        "bash", "-ec", script, cwd=project, env={**os.environ, "BASE": "HEAD~", "RUNNER_TEMP": str(tmp_path)}
    )

    run("actionlint", example)
    assert result.returncode == status and ("looser" if status else "equivalent") in result.stdout


@pytest.mark.parametrize("file", PICTURED, ids=lambda file: file.stem)
def test_graphviz_shows_the_same_words_as_the_svg(swc, file):
    drawn = run("dot", "-Tsvg", input=swc("graph", file, "--trace", "--format", "dot").stdout)

    assert words(drawn) == words(swc("graph", file, "--trace", "--format", "svg").stdout)


@pytest.mark.parametrize("file", PICTURED, ids=lambda file: file.stem)
def test_mermaid_shows_all_text_as_written(swc, file):
    script = """
        import { readFileSync } from "fs";
        import mermaid from "mermaid";
        console.log(JSON.stringify(await mermaid.render("picture", readFileSync(0, "utf8"))));
    """

    drawn = node(script, input=swc("graph", file, "--trace").stdout)["svg"]

    # Mermaid wraps lines where it likes.
    shown = "".join(
        part for text in ElementTree.fromstring(drawn).iterfind(".//{*}text") for part in text.itertext()
    )
    lines = words(swc("graph", file, "--trace", "--format", "svg").stdout)
    assert lines and all(line.replace(" ", "") in shown.replace(" ", "") for line in lines)


def test_vs_codes_highlighter_tells_keywords_from_names():
    script = """
        import { readFileSync } from "fs";
        import textmate from "vscode-textmate";
        import onig from "vscode-oniguruma";
        await onig.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm").buffer);
        const loadGrammar = async () => JSON.parse(readFileSync(process.argv[1], "utf8"));
        const grammar = await new textmate.Registry({ onigLib: Promise.resolve(onig), loadGrammar })
          .loadGrammar("source.sw");
        const line = readFileSync(0, "utf8");
        const pairs = grammar.tokenizeLine(line, null).tokens.filter((token) => token.scopes[1])
          .map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes[1].split(".")[0]]);
        console.log(JSON.stringify(Object.fromEntries(pairs)));
    """
    line = 'state test { on next -> model if not all-in ask "#1" } # allow'

    scopes = node(script, ROOT / "grammar/vscode/sw.tmLanguage.json", input=line)

    assert [word for word in scopes if scopes[word] == "keyword"] == ["state", "on", "->", "if", "not", "ask"]
    assert [word for word in scopes if scopes[word] == "entity"] == ["test", "next", "model"]
    assert (scopes["all-in"], scopes["#1"], scopes["# allow"]) == ("variable", "string", "comment")
