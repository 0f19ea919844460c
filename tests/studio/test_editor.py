"""The editor's requests, and the files that they may and may not touch."""

import json
from pathlib import Path

import pytest

from swc.canonical.emit import emit
from swc.compiler import compile_text
from swc.sources import Sources, compile_file

ROOT = Path(__file__).parents[2]
BUGFIX, BROKEN = ((ROOT / f"examples/{name}.sw").read_text() for name in ("bugfix", "broken"))


def edit(studio, text, edit, **arguments):
    return studio.post("edit", name="w.sw", text=text, edit=edit, arguments=arguments)


def test_a_file_keeps_its_byte_order_mark_and_line_endings(studio):
    path = studio.folder / "w.sw"
    path.write_bytes(BUGFIX.replace("\n", "\r\n").encode("utf-8-sig"))
    opened = studio.get("open", name="w.sw")
    assert opened["text"] == BUGFIX

    text = edit(studio, opened["text"], "add_state", name="extra")["text"]
    studio.post("save", name="w.sw", text=text, version=opened["version"])

    assert path.read_bytes() == text.replace("\n", "\r\n").encode("utf-8-sig")


def test_a_file_changed_on_disk_is_never_written_over(studio):
    version = studio.post("save", name="w.sw", text=BUGFIX, version=None)["version"]
    (studio.folder / "w.sw").write_text(BROKEN)

    assert "changed on disk" in studio.post("save", 409, name="w.sw", text="# mine", version=version)["error"]
    assert "already exists" in studio.post("save", 409, name="w.sw", text="# mine", version=None)["error"]
    assert (studio.folder / "w.sw").read_text() == BROKEN


@pytest.mark.parametrize(
    "name",
    [
        "../../other.sw",
        "../config.toml",
        "{outside}",
        "out.sw",
        "code.sw",
        "keys.json",
        "a\0.sw",
        "notes.txt",
        "",
    ],
)
def test_no_other_file_is_read_or_written(studio, tmp_path, name):
    outside = tmp_path / "outside.sw"
    private = [
        outside,
        studio.world.root / "other.sw",
        studio.world.root / "keys.json",
        studio.folder / "notes.txt",
    ]
    for path in private:
        path.write_text("private")
    (studio.folder / "out.sw").symlink_to(outside)
    (studio.folder / "code.sw").symlink_to(studio.world.root / "calc.py")
    (studio.folder / "keys.json").symlink_to(studio.world.root / "keys.json")
    name = name.format(outside=outside)

    studio.get("open", 403, name=name)
    studio.post("changes", 403, name=name, text="")
    studio.post("save", 403, name=name, text="", version=None)
    assert studio.get("listing")["files"] == []
    assert {path.read_text() for path in private} == {"private"}


def test_use_reads_nothing_outside_the_project(studio, tmp_path):
    (tmp_path / "outside.sw").write_text("allow PrivateTool\nprivate words")

    found = studio.post("check", name="w.sw", text=f'{BUGFIX}use "../../../outside.sw"\nuse std.git\n')

    assert ["outside the project" in each["message"] for each in found["problems"]] == [True]
    assert "private" not in json.dumps(found).lower().replace(str(tmp_path).lower(), "")
    studio.post("check", 403, name="../w.sw", text="")


def test_proofs_counterexamples_and_the_verdict(studio):
    sound, broken = (studio.post("check", name="w.sw", text=text) for text in (BUGFIX, BROKEN))
    assert [each["status"] for each in sound["proofs"]] == ["proved"] * 3
    assert [each["failure"] for each in sound["tests"]] == [None, None]
    assert [each["status"] for each in broken["proofs"]] == ["refuted"]
    assert [(step["state"], step["to"]) for step in broken["problems"][0]["trace"]][-1] == (
        "polishing",
        "shipped",
    )

    assert studio.post("verdict", name="w.sw", text=BUGFIX)["verdict"] == "new"
    (studio.folder / "w.sw").write_text(BUGFIX)
    looser = edit(studio, BUGFIX, "add_tool", state="planning", kind="allow", tool="WebFetch")["text"]
    found = studio.post("verdict", name="w.sw", text=looser)
    assert (found["verdict"], "WebFetch" in found["newly_allowed"][-1]) == ("looser", True)
    assert studio.post("verdict", name="w.sw", text="state {")["verdict"] == "not compared"


def test_a_dragged_position_is_kept_and_changes_nothing_that_is_built(studio):
    moved = edit(studio, BUGFIX, "move_state", state="testing", x=1, y=1)
    moved = edit(studio, moved["text"], "move_state", state="testing", x=-400, y=300)
    x, y, width, height = next(node["box"] for node in moved["graph"]["nodes"] if node["state"] == "testing")

    assert (x + width / 2, y + height / 2) == pytest.approx((-400, 300), abs=0.2)
    assert emit(compile_text(moved["text"]).program) == emit(compile_text(BUGFIX).program)
    assert edit(studio, moved["text"], "forget_positions")["text"] == BUGFIX
    assert "studio:" not in edit(studio, moved["text"], "delete_state", state="testing")["text"]


def test_the_form_tells_what_is_written_from_what_is_in_effect(studio):
    text = f'{BUGFIX}limit 7 calls\nmodel "small"\n'

    state = studio.post("outline", name="w.sw", text=text)["forms"]["states"][2]

    assert (state["limits"], state["in_effect"]["limits"]) == ({}, {"calls": "7"})
    assert (state["model"], state["in_effect"]["model"]) == ("", "small")
    assert state["tools"] == [{"kind": "allow", "tool": "Bash", "scope": "pytest"}]
    assert state["in_effect"]["tools"] == ["Read", "Grep", "Glob"]
    assert state["in_effect"]["inherited_lines"] == ["GIVE_UP → failed"]
    assert (state["transitions"][1]["condition"], state["transitions"][1]["sets"]) == (
        "attempts < 3",
        "attempts += 1",
    )


def test_states_dragged_onto_each_other_are_still_drawn(studio):
    text = "workflow w\nstate a {\n on GO -> b\n on STAY -> a\n}\nstate b { on BACK -> a }\nfinal c\n"
    for state in "ab":
        moved = edit(studio, text, "move_state", state=state, x=0, y=0)
        text = moved["text"]

    assert len(moved["graph"]["edges"]) == 4


@pytest.mark.parametrize(
    "text",
    [
        "",
        "state a {",
        '"""open',
        "\0",
        "{}",
        "workflow w\nstate a { on GO -> typo }  # 😀 \n",
        BUGFIX.replace("\n", "\r\n"),
    ]
    + [path.read_text() for path in sorted((ROOT / "workflows").glob("*.sw"))],
    ids=lambda text: repr(text[:20]),
)
def test_any_text_has_an_outline_whose_colours_spell_it(studio, text):
    (studio.folder / "project.sw").write_text((ROOT / "workflows/project.sw").read_text())

    found = studio.post("outline", name="w.sw", text=text)

    assert "\n".join("".join(piece for _, piece in line) for line in found["lines"]) == found["text"]
    assert [node["state"] for node in found["graph"]["nodes"] if node["state"]] == [
        state["name"] for state in found["forms"]["states"]
    ]


def test_json_is_imported_with_its_callees_and_replaces_nothing(studio, tmp_path):
    (tmp_path / "bugfix.sw").write_text(BUGFIX)
    (tmp_path / "outer.sw").write_text(
        "workflow outer\nstate a { on GO -> call bugfix then b else b }\nfinal b\n"
    )
    built = json.dumps(emit(compile_file(tmp_path / "outer.sw").program))
    (studio.folder / "outer.sw").write_text("# mine")

    drafts = studio.post("import", name="built.json", text=built)["drafts"]

    assert list(drafts) == ["outer-2.sw", "bugfix.sw"]
    overlays = {studio.folder / name: text for name, text in drafts.items()}
    assert compile_file(studio.folder / "outer-2.sw", Sources(overlays)).ok
    (studio.folder / "bugfix.sw").write_text(BROKEN)
    studio.post("import", 409, name="built.json", text=built)
    assert "line 1" in studio.post("import", 422, name="bad.json", text="{,")["error"]


def test_a_wrong_request_gets_a_reason(studio):
    (studio.folder / "latin.sw").write_bytes(b"# caf\xe9")

    assert "UTF-8" in studio.get("open", 422, name="latin.sw")["error"]
    assert "no edit" in studio.post("edit", 422, name="w.sw", text="", edit="open", arguments={})["error"]
    limit = {"state": None, "unit": "calls", "number": "many"}
    assert (
        "integer"
        in studio.post("edit", 400, name="w.sw", text="", edit="set_limit", arguments=limit)["error"]
    )
    studio.post("save", 400, name="w.sw", text=1, version=None)
    studio.post("answer", 400, request=1, approval="a", yes=True)
    for body in (b"", b"[]", b"\xff", b'{"name": "w.sw", "text": "\\ud800"}', b"[" * 100_000):
        assert studio.client.post("/api/outline", content=body).status_code == 400


def test_a_name_that_the_system_refuses_gets_its_cause(studio):
    long, loop = f"{'n' * 300}.sw", "loop.sw"
    (studio.folder / loop).symlink_to(loop)

    assert "too long" in studio.post("new", 422, workflow=long)["error"]
    for name, cause in ((long, "too long"), (loop, "symbolic links")):
        assert cause in studio.get("open", 422, name=name)["error"]
        assert cause in studio.post("save", 422, name=name, text="", version=None)["error"]
        assert cause in studio.post("verdict", 422, name=name, text="")["error"]


def test_names_may_have_the_spaces_of_other_scripts(studio):
    (studio.folder / "共\u3000有.sw").write_text("deny WebFetch\n")
    text = 'workflow w\nuse "共\u3000有.sw"\nstate s { on DONE -> done }\nfinal done\n'

    assert studio.get("listing")["files"] == ["共\u3000有.sw"]
    assert studio.post("check", name="w.sw", text=text)["errors"] == 0
