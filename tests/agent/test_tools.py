"""The six built-in tools, called through the judge."""

import ctypes
import os
import subprocess
import sys
import time

import pytest

from swc_runtime.agent.tools.use import use_builtin
from swc_runtime.runs.types import Caller

EVERYTHING = "allow Read, Grep, Glob, Edit, Write, Bash"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def test_read_numbers_lines_and_says_how_to_go_on(site):
    site.allow(EVERYTHING)
    site.write("a.txt", "\ufeffone\r\ntwo\x0c2\r\nthree\r\n")
    assert site.use("Read", file_path="a.txt").text == "1\tone\n2\ttwo\x0c2\n3\tthree"
    assert site.use("Read", path="a.txt", offset="2", limit=1).text.endswith("Read on with offset=3.]")
    assert "calc.py" in site.use("Read", file_path=".").text
    assert site.use("Read", file_path="src/calc.py").text.endswith("There is calc.py.")


def test_what_is_not_text_is_an_error_and_no_hang(site):
    site.allow(EVERYTHING)
    site.write("image", b"\x89\0")
    os.mkfifo(site.root / "pipe")
    for name, cause in [("image", "binary"), ("pipe", "not a regular"), ("absent", "no file")]:
        assert cause in site.use("Read", file_path=name).text
    assert site.use("Write", file_path="pipe", content="x").failed
    assert site.use("Read", file_path="a\0b").failed
    assert "file_path" in site.use("Read", file_path=["a"]).text


@pytest.mark.parametrize(
    "rules", ['allow Read, Grep, Glob\ndeny Read("keys/")', 'allow Read("*.py"), Grep, Glob']
)
def test_searches_leave_out_denied_files(site, rules):
    site.allow(rules)
    site.write("keys/a.txt", "return SECRET")
    (site.root / "link.py").symlink_to("keys/a.txt")
    assert site.use("Grep", pattern="return").text == "calc.py:2:    return a - b"
    assert site.use("Glob", pattern="**/*").text == "calc.py"
    assert site.use("Grep", pattern="return", path="link.py").refused
    assert "SECRET" not in site.use("Grep", pattern="return", path="keys").text


def test_with_no_run_the_policy_sieves_a_search(site):
    site.write(".swc/config.toml", 'policy = ["policy.sw"]')
    site.write(".swc/policy.sw", 'deny Read(".env")\n')
    site.write(".env", "return SECRET")
    assert (
        use_builtin(site.runs, Caller(), "Grep", {"pattern": "return"}).text == "calc.py:2:    return a - b"
    )


def test_grep_and_glob_options(site):
    site.allow(EVERYTHING)
    site.write("src/deep/b.js", "one\nADD(x\nthree\n")
    assert site.use("Grep", pattern="add(", glob="*.{js,ts}", **{"-i": True, "-B": 1}).text == (
        "src/deep/b.js-1-one\nsrc/deep/b.js:2:ADD(x"
    )
    assert site.use("Grep", pattern="^[[:alpha:]]+$", output_mode="count").text == "src/deep/b.js:2"
    assert site.use("Grep", pattern="e", type="py", output_mode="files_with_matches").text == "calc.py"
    for pattern in ("*.js", "src/**/*.js", f"{site.root}/src/*/b.js", "src/deep/b.js"):
        assert site.use("Glob", pattern=pattern).text == "src/deep/b.js"
    assert site.use("Glob", pattern="src/*.js").text == "No file matches."


def test_grep_shows_each_line_around_its_hits_once(site):
    site.allow(EVERYTHING)
    site.write("a.txt", "\n".join("..x.x....x."))
    shown = site.use("Grep", pattern="x", path="a.txt", **{"-C": 1}).text
    assert shown.replace("a.txt", "").split() == [
        "-2-.",
        ":3:x",
        "-4-.",
        ":5:x",
        "-6-.",
        "-9-.",
        ":10:x",
        "-11-.",
    ]


def test_an_edit_that_fits_everywhere_is_refused_without_counting_on(site):
    site.allow(EVERYTHING)
    site.write("a.txt", "x\r\n" * 2000)
    assert (
        "many times, at lines 1, 2,"
        in site.use("Edit", file_path="a.txt", old_string="x", new_string="y").text
    )
    site.use("Edit", file_path="a.txt", old_string="x", new_string="y\nz", replace_all=True)
    assert site.read("a.txt") == "y\r\nz\r\n" * 2000


def test_an_edit_keeps_endings_bytes_mode_and_links(site):
    site.allow(EVERYTHING)
    path = site.write("a.sh", b"\xef\xbb\xbfone\r\ntwo\r\ncaf\xe9\nlast")
    path.chmod(0o751)
    (site.root / "link").symlink_to("a.sh")
    assert not site.use("Edit", file_path="link", old_string="one\ntwo", new_string="1\n2\n3").failed
    assert path.read_bytes() == b"\xef\xbb\xbf1\r\n2\r\n3\r\ncaf\xe9\nlast"
    site.use("Write", file_path="link", content="x\ny\n")
    assert path.read_bytes() == b"\xef\xbb\xbfx\r\ny\r\n"
    assert path.stat().st_mode & 0o777 == 0o751
    assert (site.root / "link").is_symlink()


SOURCE = "class A:\n    def f(self, x):\n        if x:\n            return x+1\n        return 0\n"


@pytest.mark.parametrize(
    ("old", "new", "was", "now"),
    [
        ("return x + 1", "return x + 2", "x+1", "x + 2"),
        (
            "if x:\n    return x+1",
            "if x:\n    x += 1\n    return x",
            "return x+1",
            "x += 1\n            return x",
        ),
        (
            "\tif x:\n\t\treturn x+1\n",
            "\tif not x:\n\t\treturn 1\n",
            "x:\n            return x+1",
            "not x:\n            return 1",
        ),
        ("4\t            return x+1", "4\t            return 2", "x+1", "2"),
        ("return  0", "", "        return 0\n", ""),
        (
            "return  0",
            "if y:\n    return 1\nreturn 2",
            "return 0",
            "if y:\n            return 1\n        return 2",
        ),
        ("( self,x )", "(self)", "(self, x)", "(self)"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_loose_edit_lands_with_the_files_own_indentation(site, old, new, was, now, ending):
    site.allow(EVERYTHING)
    site.write("a.py", SOURCE.replace("\n", ending))
    assert not site.use("Edit", file_path="a.py", old_string=old, new_string=new).failed
    assert site.read("a.py") == SOURCE.replace(was, now).replace("\n", ending)


def test_an_edit_that_fits_no_one_place_changes_nothing(site):
    site.allow(EVERYTHING)
    site.write("a.py", "x = 1\nx = 1\n")
    assert "at lines 1, 2" in site.use("Edit", file_path="a.py", old_string="x = 1", new_string="y").text
    assert site.use("Edit", file_path="a.py", old_string="x=1", new_string="y").failed
    assert site.use("Edit", file_path="a.py", old_string="", new_string="y").failed
    assert site.read("a.py") == "x = 1\nx = 1\n"
    assert (
        "2\t    return a - b"
        in site.use("Edit", file_path="calc.py", old_string="return a * b", new_string="").text
    )
    site.use("Edit", file_path="a.py", old_string="x", new_string="y", replace_all="True")
    assert site.read("a.py") == "y = 1\ny = 1\n"


def test_a_loose_edit_is_measured_as_it_will_be_made(site):
    site.allow(f"{EVERYTHING}\nlimit 2 lines")
    site.write("a.txt", "a\nb\nc\nd\n")
    assert site.use("Edit", file_path="a.txt", old_string="a b c d", new_string="e").refused


def test_an_edit_shows_nothing_of_a_file_that_may_not_be_read(site):
    site.allow('allow Read("docs/"), Edit')
    assert "a - b" not in site.use("Edit", file_path="calc.py", old_string="return", new_string="yield").text


def test_a_syntax_error_is_reported_at_once(site):
    site.allow(EVERYTHING)
    assert "calc.py, line 1" in site.use("Edit", file_path="calc.py", old_string="b):", new_string="b)").text
    assert "syntax error" in site.use("Write", file_path="new/a.json", content="{").text
    assert "syntax error" not in site.use("Edit", file_path="calc.py", old_string="b)", new_string="b):").text


def test_python_sees_an_edit_of_the_same_size_in_the_same_second(site):
    site.allow(EVERYTHING)
    for old, new, result in [("-", "+", "5"), ("+", "*", "6")]:
        site.use("Edit", file_path="calc.py", old_string=old, new_string=new)
        shown = subprocess.check_output(
            [sys.executable, "-c", "import calc; print(calc.add(2, 3))"], cwd=site.root
        )
        assert shown.decode().strip() == result


def test_commands_get_the_states_variables_and_bounded_output(site, monkeypatch):
    monkeypatch.setenv("API_KEY", "s3cret")
    site.allow(f'{EVERYTHING}\nhide API_KEY\nenv MODE = "test"')
    site.write("show.sh", 'seq 100000; echo "[$API_KEY] [$MODE]"; exit 3').chmod(0o755)
    result = site.use("Bash", command="./show.sh")
    assert result.failed
    assert result.text.endswith("[] [test]\n[The command exited with 3.]")
    assert len(result.text) < 31_000


@on_linux
@pytest.mark.parametrize("rest", ["", "sleep 30"])
def test_no_process_outlives_a_command(site, rest):
    site.allow(EVERYTHING)
    script = f"setsid sh -c 'echo $$ > pid; exec sleep 30' & until [ -s pid ]; do :; done; {rest}"
    site.write("spawn.sh", script).chmod(0o755)
    result = site.use("Bash", command="./spawn.sh", timeout=2000 if rest else 20_000)
    assert ("timed out" in result.text) == bool(rest)
    deadline = time.monotonic() + 10
    while os.path.exists(f"/proc/{site.read('pid').strip()}"):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@on_linux
def test_landlock_keeps_a_script_from_writing_elsewhere(site, tmp_path, monkeypatch):
    if ctypes.CDLL(None).syscall(444, None, 0, 1) < 2:
        pytest.skip("this kernel has no Landlock")
    from swc_runtime.effects.paths import site_of

    scratch = tmp_path / "scratch"
    scratch.mkdir()
    # The test's own folders are all in the system's scratch space, so a smaller one stands in for that.
    narrowed = site_of(str(site.root))._replace(scratch=(str(scratch),))
    monkeypatch.setattr("swc_runtime.agent.tools.use.site_of", lambda root: narrowed)
    site.allow(EVERYTHING)
    site.write("spread.sh", "for f in inside ../scratch/a ../outside /dev/null; do echo x > $f; done").chmod(
        0o755
    )
    assert site.use("Bash", command="./spread.sh").text.count("Permission denied") == 1
    assert (site.root / "inside").exists()
    assert (scratch / "a").exists()
    assert not (tmp_path / "outside").exists()
