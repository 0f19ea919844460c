"""The studio as a person uses it."""

import getpass
import json
import re
from pathlib import Path

from playwright.sync_api import expect

from swc.canonical.emit import emit
from swc.compiler import compile_text

EXAMPLES = Path(__file__).parents[3] / "examples"
BUGFIX, BROKEN = ((EXAMPLES / f"{name}.sw").read_text() for name in ("bugfix", "broken"))
MARKUP = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def node(page, state):
    return page.locator(f'[data-state="{state}"]')


def text(page):
    return page.get_by_label("Workflow text")


def has(page, words):
    expect(text(page)).to_have_value(re.compile(re.escape(words)))


def enter(field, value):
    field.fill(value)
    field.press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def put(world, source, name="flow.sw"):
    world.write(f".swc/workflows/{name}", source)
    return world.root / ".swc/workflows" / name


def test_a_workflow_is_built_by_pointing_and_clicking(visit, world, swc):
    page = visit()
    status, problems = page.locator(".status"), page.get_by_role("region", name="Problems")
    button(page, "New workflow").click()
    enter(page.get_by_label("Name"), "hotfix")
    expect(status).to_have_text("Verified")
    page.get_by_label("Evidence name").fill("green")
    enter(page.get_by_label("Evidence command"), "pytest -q")
    has(page, "evidence green")

    button(page, "Add state").click()
    enter(page.get_by_role("dialog").get_by_label("Name"), "fixing")
    expect(problems).to_contain_text("dead-state")
    expect(node(page, "fixing")).to_have_class(re.compile("error"))
    button(page, "Edit").click()
    enter(page.get_by_label("New command"), "pytest")
    enter(page.get_by_label("lines", exact=True), "20")
    enter(page.get_by_label("Model", exact=True), "small")
    has(page, 'model "small"')
    drag(page, middle(node(page, "fixing").locator(".port")), middle(node(page, "done")))
    enter(page.get_by_role("dialog").get_by_label("Event"), "FIXED")
    enter(page.get_by_label("Guard"), "green")
    page.get_by_label("A person must approve").click()
    enter(page.get_by_label("Question"), "Ship it?")
    has(page, "Ship it?")

    page.locator(".label", has_text="DONE").click()
    page.get_by_label("Target").select_option("fixing")
    enter(page.get_by_label("State name"), "looking")
    expect(node(page, "looking")).to_have_class(re.compile("selected"))
    expect(problems).not_to_contain_text("dead-state")
    button(page, "Workflow settings").click()
    enter(page.get_by_label("New proof"), "done requires green")
    expect(page.get_by_role("region", name="Proofs")).to_contain_text("done requires green proved")
    button(page, "Save").click()
    button(page, "Save file").click()
    expect(button(page, "Save")).to_be_disabled()

    assert (world.root / ".swc/workflows/hotfix.sw").read_text() == (
        'workflow hotfix\n\nevidence green = "pytest -q"\n\n'
        "state looking {\n  allow Read\n  on DONE -> fixing\n}\n\n"
        'state fixing {\n  allow Edit, Bash("pytest")\n  limit 20 lines\n  model "small"\n'
        '  on FIXED -> done if green ask "Ship it?"\n}\n\n'
        "final done\n\nprove done requires green\n"
    )
    assert swc("check", ".swc/workflows/hotfix.sw", cwd=world.root).returncode == 0


def test_the_keyboard_alone_edits_undoes_and_saves(visit, world):
    path = put(world, BUGFIX)
    page = visit()
    keys = page.keyboard
    expect(node(page, "planning")).to_be_visible()
    for _ in range(20):
        if not page.evaluate("document.activeElement.dataset.state"):
            keys.press("Tab")
    keys.press("ArrowDown")
    expect(node(page, "implementing")).to_be_focused()

    keys.press("Delete")
    expect(node(page, "implementing")).to_have_count(0)
    keys.press("Control+z")
    expect(text(page)).to_have_value(BUGFIX)
    keys.press("n")
    keys.type("paused\n")
    expect(node(page, "paused")).to_be_focused()
    keys.press("t")
    keys.type("RESUME")
    for key in ("Tab", "Home", "Tab", "Tab", "Enter"):
        keys.press(key)
    has(page, "state paused {\n  on RESUME -> planning\n}")
    expect(node(page, "paused")).to_be_focused()
    keys.press("Shift+ArrowRight")
    has(page, "# studio: at")
    keys.press("/")
    keys.type("test\n")
    expect(node(page, "testing")).to_be_focused()
    keys.press("F2")
    expect(page.get_by_label("State name")).to_be_focused()
    keys.type("checking")
    keys.press("Control+s")
    expect(page.get_by_role("dialog")).to_contain_text("equivalent")
    expect(page.get_by_role("dialog")).to_contain_text("1 error")
    keys.press("Enter")
    expect(page.get_by_text("Saved flow.sw: equivalent")).to_be_visible()

    assert "on DONE -> checking" in path.read_text()
    assert path.read_text().startswith(BUGFIX.partition("\n")[0])


def test_a_counterexample_is_stepped_through_and_goes_when_mended(visit, world):
    put(world, BROKEN)
    page = visit()
    button(page, "Step through").first.click()
    expect(page.locator(".node.step")).to_have_attribute("data-state", "polishing")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".node.step")).to_have_attribute("data-state", "shipped")
    expect(page.locator(".edge.traced")).to_have_count(2)
    expect(page.locator(".lines .step")).to_contain_text("on DONE -> shipped")

    text(page).fill(BROKEN.replace("-> shipped", "-> shipped if tests_pas"))
    expect(page.get_by_role("region", name="Problems")).to_contain_text("undefined-name")
    expect(node(page, "polishing")).to_be_visible()
    page.get_by_role("region", name="Problems").get_by_role("button", name="tests_pass").click()
    expect(page.locator(".status")).to_have_text("Verified · 1 proof")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("tighter")
    expect(page.get_by_label("Workflow file")).to_have_value("flow.sw")


def test_a_state_stays_where_it_is_dragged(visit, world):
    put(world, BUGFIX)
    page = visit()
    expect(page.locator(".status")).to_contain_text("Verified")
    x, y = middle(node(page, "testing").locator(".box"))

    drag(page, (x, y), (x - 90, y + 15))

    has(page, "# studio: at")
    expect(page.locator(".band")).to_have_count(0)
    now = middle(node(page, "testing").locator(".box"))
    assert (abs(now[0] - x + 90) < 2, abs(now[1] - y - 15) < 2) == (True, True)
    button(page, "Tidy").click()
    expect(text(page)).to_have_value(BUGFIX)


def test_a_change_on_disk_is_followed_and_never_written_over(visit, world):
    path = put(world, BUGFIX)
    page = visit()
    expect(text(page)).to_have_value(BUGFIX)
    path.write_text(BROKEN)
    expect(text(page)).to_have_value(BROKEN)

    text(page).fill(f"{BROKEN}# mine\n")
    path.write_text(f"{BROKEN}# theirs\n")
    button(page, "Save").click()
    button(page, "Save file").click()
    expect(page.get_by_role("dialog")).to_contain_text("changed on disk")
    assert path.read_text().endswith("# theirs\n")

    button(page, "Cancel").click()
    button(page, "Load it").click()
    has(page, "# theirs")
    button(page, "Undo").click()
    has(page, "# mine")


def test_json_is_imported(visit, world, tmp_path):
    (tmp_path / "built.json").write_text(json.dumps(emit(compile_text(BUGFIX).program)), "utf-8-sig")
    page = visit()

    with page.expect_file_chooser() as chosen:
        button(page, "Import JSON").click()
    chosen.value.set_files(tmp_path / "built.json")

    expect(page.locator(".status")).to_have_text("Verified · 3 proofs")
    expect(page.get_by_label("Workflow file")).to_have_value("bugfix.sw")


def test_a_waiting_run_is_approved_and_moves(visit, world, swc):
    source = f"""workflow flow
        evidence green = "echo '{MARKUP}'; grep -q + calc.py"
        state `{MARKUP}` {{
          allow Read, Edit
          on SHIP -> shipped if green ask "Ship {MARKUP}?"
        }}
        final shipped
    """
    put(world, source)
    assert swc("start", ".swc/workflows/flow.sw", "--session", "session", cwd=world.root).returncode == 0
    page = visit("runs")
    timeline = page.get_by_role("log")
    expect(page.locator(".node.current")).to_have_attribute("data-state", MARKUP)

    world.before("Bash", f"curl '{MARKUP}'")
    swc("send", "SHIP", cwd=world.root)
    expect(timeline).to_contain_text(f"deny Bash curl {MARKUP}")
    expect(timeline.get_by_label("Output")).to_have_text(MARKUP)
    world.write("calc.py", f"return a + b  # {MARKUP}\n")
    swc("send", "SHIP", cwd=world.root)
    expect(page).to_have_title("(1) project · swc studio")

    page.get_by_role("link", name="Approvals").click()
    asked = page.get_by_role("article")
    expect(asked).to_contain_text(f"Ship {MARKUP}?")
    expect(asked).to_contain_text("green = true")
    expect(asked.locator(".added").first).to_have_text(f"+return a + b  # {MARKUP}")
    page.get_by_label("Reason for rejecting").fill("not yet")
    button(page, "Reject").click()
    expect(asked).to_have_count(0)
    swc("send", "SHIP", cwd=world.root)

    page.get_by_role("link", name="Runs").click()
    expect(timeline).to_contain_text("not yet")
    button(page, "Approve").click()
    expect(page.locator(".node.current")).to_have_attribute("data-state", "shipped")
    expect(timeline).to_contain_text(f"approved by {getpass.getuser()}")
    assert json.loads(swc("status", "--json", cwd=world.root).stdout)["state"] == "shipped"

    page.get_by_role("link", name="Refusals").click()
    button(page, f"Edit {MARKUP} of flow").click()
    expect(page.get_by_label("State name")).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_saving_a_library_rechecks_the_workflow_that_uses_it(visit, world):
    put(world, f'{BUGFIX}use "rules.sw"\n')
    put(world, "deny WebFetch\n", "rules.sw")
    page = visit()
    expect(page.locator(".status")).to_contain_text("Verified")

    page.get_by_label("Workflow file").select_option("rules.sw")
    expect(page.locator(".status")).to_have_text("A library")
    enter(page.get_by_label("New proof"), "never Edit")
    button(page, "Save").click()
    button(page, "Save file").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Workflow file").select_option("flow.sw")

    expect(page.get_by_role("region", name="Proofs")).to_contain_text("never Edit refuted")


def test_a_reload_comes_back_to_the_same_file(visit, world):
    put(world, BUGFIX)
    put(world, "deny WebFetch\n", "rules.sw")
    page = visit()
    page.get_by_label("Workflow file").select_option("rules.sw")
    expect(page.locator(".status")).to_have_text("A library")

    page.reload()

    expect(page.get_by_label("Workflow file")).to_have_value("rules.sw")


def test_a_lost_request_or_a_late_answer_leaves_no_stale_verdict(visit, world):
    put(world, f'{BUGFIX}use "rules.sw"\n')
    put(world, "deny WebFetch\n", "rules.sw")
    page = visit("refusals")
    for request in ("outline", "check"):
        page.route(f"**/api/{request}", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Editor").click()
    expect(page.locator(".status")).to_contain_text("Verified")

    def overtaken(route):
        answer = route.fetch()
        put(world, "prove never Edit\n", "rules.sw")
        page.evaluate("dispatchEvent(new Event('focus'))")
        route.fulfill(response=answer)

    page.route("**/api/check", overtaken, times=1)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_role("region", name="Proofs")).to_contain_text("never Edit refuted")


def test_older_runs_and_earlier_entries_are_a_click_away(visit, world):
    for number in range(52):
        world.start("workflow w\nstate a {\n allow Read\n on GO -> b\n}\nfinal b", session=f"s{number}")
    with world.runs.changing(world.runs.store.run(world.run_id)) as run:
        for _ in range(249):
            run.log("reminded")
    page = visit("runs")
    runs, entries = page.locator(".list a"), page.locator(".timeline li")
    expect(entries).to_have_count(200)
    expect(entries.last).to_be_in_viewport()

    button(page, "Show earlier entries").click()
    expect(entries).to_have_count(250)
    button(page, "Older runs").click()
    expect(runs).to_have_count(2)
    runs.last.click()
    expect(entries).to_have_count(1)
    button(page, "Newer runs").click()
    expect(runs).to_have_count(50)


def test_a_hundred_states_are_readable_and_do_not_overlap(visit, world):
    states = "".join(
        f"state s{n} {{\n on GO -> s{n + 1}\n on BACK{n} -> s{n // 10 * 10}\n}}\n" for n in range(100)
    )
    put(world, f"workflow long\nallow Read\non QUIT -> failed\n{states}final s100\nfailure failed\n")
    page = visit()
    expect(node(page, "s0")).to_be_in_viewport()

    enter(page.get_by_label("Find a state"), "s77")

    expect(node(page, "s77")).to_be_in_viewport(ratio=1)
    assert node(page, "s77").locator(".title").bounding_box()["height"] >= 12
    boxes = page.locator(".node .box, .label rect").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect())"
    )
    assert not [
        (a, b)
        for index, a in enumerate(boxes)
        for b in boxes[:index]
        if a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    ]
