"""`swc check` and `swc build`, as people and CI call them."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parents[1] / "cases" / "language").glob("*.sw"))
SOUND = 'workflow main\nstate work {\n  "Prüfen."\n  allow Read\n  on DONE -> done\n}\nfinal done\n'
MEASURED = f'{SOUND}evidence green = "pytest"\non PASS -> done if green\n'.replace(
    "DONE -> done", "NO -> failed"
)
MEASURED += "failure failed\n"
BROKEN = SOUND.replace("-> done", "-> dne")


def diagnostics(result):
    return json.loads(result.stdout)["diagnostics"]


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_a_case_gives_the_diagnostics_that_it_names(cli, case):
    named = dict(re.findall(r"^# (error|warning)s: (.*)$", case.read_text(encoding="utf-8"), re.MULTILINE))
    errors, warnings = (set(named.get(kind, "none").split(", ")) - {"none"} for kind in ("error", "warning"))

    result = cli("check", "--format", "json", case)

    found = diagnostics(result)
    assert {each["code"] for each in found if each["severity"] == "error"} == errors
    assert {each["code"] for each in found} >= warnings
    assert all({"state", "event"} <= step.keys() for each in found for step in each["trace"])
    assert result.exit_code == bool(errors)


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.sw", b"", "syntax"),
        ("a.json", b"", "syntax"),
        ("a.sw", bytes(range(256)), "syntax"),
        ("a.sw", b"\0" * 99, "syntax"),
        ("a.sw", SOUND.encode("utf-16"), "syntax"),
        ("a.sw", "workflow a", "unreachable-final"),
        ("a.sw", "meta x = " + "[" * 50_000, "too-large"),
        ("a.sw", "guard g = " + "not " * 50_000 + "x", "too-large"),
        ("a.sw", b"#" * 21_000_000, "too-large"),
        ("a.json", "[" * 40_000 + "]" * 40_000, "too-large"),
        ("a.json", '{"id": "a", "initial": "s", "states": []}', "type-mismatch"),
        (
            "a.json",
            '{"id": "a", "id": "b", "initial": "s", "states": {"s": {"type": "final"}}}',
            "duplicate-name",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_one_diagnostic(save, cli, name, content, code):
    result = cli("check", "--format", "json", save(name, content))

    assert ([each["code"] for each in diagnostics(result)], result.exit_code) == ([code], 1)
    assert len(cli("check", name).stdout) < 1000


def test_a_missing_file_is_named_and_the_rest_are_still_checked(save, cli):
    result = cli("check", "gone.sw", save("a.sw", BROKEN))

    assert result.exit_code == 2
    assert result.stderr == "error: cannot read gone.sw: No such file or directory\n"
    assert "undefined-name" in result.stdout


def test_warnings_fail_only_when_strict(save, cli):
    save("a.sw", f"{SOUND}claim idle: int")

    assert (cli("check", "a.sw").exit_code, cli("check", "--strict", "a.sw").exit_code) == (0, 1)


def test_a_folder_gives_its_workflows_and_libraries_and_each_fault_once(save, cli):
    save("lib.sw", "claim n: int\nguard g = n == true")
    for name in ("a.sw", "deep/b.sw", ".swc/workflows/c.sw"):
        save(name, f'{SOUND}use "{os.path.relpath("lib.sw", Path(name).parent)}"')
    save("package.json", '{"name": "x"}')
    save("tsconfig.json", "{ // not even JSON")
    save("node_modules/x/d.sw", BROKEN)

    assert cli("check").stdout.endswith("1 error in 4 files\n")


def test_a_folder_with_nothing_to_check_does_not_pass(save, cli):
    assert cli("check", ".").exit_code == 2


def test_the_bytes_built_do_not_depend_on_layout_or_path(save, cli):
    odd = "\ufeff# A comment.\n" + MEASURED.replace("  ", "\t").replace("\n", "\r\n\r\n")

    plain, other = cli("build", save("a.sw", MEASURED)), cli("build", save("x y/ü.sw", odd.encode()))

    assert json.loads(plain.stdout)["initial"] == "work"
    assert other.stdout_bytes == plain.stdout_bytes
    assert "evidence `green`" in plain.stderr


def test_statewright_refuses_what_it_cannot_enforce_unless_weakened(save, cli):
    command = ("build", save("a.sw", MEASURED), "--target", "statewright")

    refused, weakened = cli(*command), cli(*command, "--weaken")

    assert (refused.exit_code, refused.stdout, weakened.exit_code) == (1, "", 0)
    assert "`green`" in refused.stderr and "`green`" in weakened.stderr
    assert "x-swc" not in weakened.stdout


def test_a_failed_build_leaves_the_old_output(save, cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    output = save("out/a.json", "old")
    monkeypatch.setattr(os, "fsync", full)

    assert cli("build", save("a.sw", BROKEN), "-o", output).exit_code == 1
    assert cli("build", save("a.sw", SOUND), "-o", output).exit_code == 2
    assert (output.read_text(), os.listdir("out")) == ("old", ["a.json"])


def test_building_writes_through_a_link_and_keeps_the_mode(save, cli):
    real = save("real.json", "old")
    real.chmod(0o640)
    Path("link.json").symlink_to(real)

    cli("build", save("a.sw", SOUND), "-o", "link.json")

    assert json.loads(real.read_bytes())["id"] == "main"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_building_never_writes_over_source(save, cli):
    source = save("a.sw", SOUND)
    Path("link.json").symlink_to(source)

    assert (
        cli("build", source, "-o", source).exit_code == cli("build", source, "-o", "link.json").exit_code == 2
    )
    assert source.read_bytes() == SOUND.encode()


def test_checking_source_loads_no_library_that_it_does_not_need(save):
    command = [sys.executable, "-X", "importtime", "-m", "swc", "check", save("a.sw", MEASURED)]

    result = subprocess.run(command, capture_output=True, text=True, check=True)

    loaded = {line.split()[-1] for line in result.stderr.splitlines()}
    assert not {"pydantic", "jsonschema", "rich"} & loaded


def test_a_terminal_that_is_not_utf8_gets_escapes(save, swc):
    result = swc("check", save("a.sw", BROKEN.replace("dne", "完了")), env={"PYTHONIOENCODING": "ascii"})

    assert (result.returncode, result.stderr) == (1, "")
    assert "\\u5b8c" in result.stdout
