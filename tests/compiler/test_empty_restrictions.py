"""A rule or proof that cannot mean what its author meant does not pass, and its fix mends it."""

import json

import pytest

from swc.compiler import compile_text, policy_state
from swc.editing.draft import Splice, spliced
from swc.sources import Sources, compile_file


def flow(top):
    return f"workflow main\n{top}\nstate work {{\nallow Read, Edit, Bash\non DONE -> done\n}}\nfinal done\n"


def mended(text, diagnostic):
    fix = diagnostic.fixes[0]
    return spliced(text, [Splice(fix.span, fix.text)])


@pytest.fixture
def check(save):
    return lambda text, name="main.sw": compile_file(save(name, text)).diagnostics


@pytest.mark.parametrize(
    ("top", "use"),
    [
        ("deny GitPush\nprove never GitPush", "use std.git"),
        ("use std.tools\ndeny TestChanges\nprove never TestChanges", "use std.suite"),
        ("allow Reading", "use std.tools"),
        ('deny Editing("tests/**")', "use std.tools"),
        ("tools Risky = GitPush, WebFetch\nask Risky", "use std.git"),
        ("prove never Network", "use std.tools"),
        ('test "offline" { refuse Network }', "use std.tools"),
        ("on CLEAN -> work if git_clean", "use std.git"),
        ("allow Tests", 'use "project.sw"'),
        ("on AGAIN -> work if tests_pass", 'use "project.sw"'),
    ],
)
def test_a_name_from_a_library_needs_its_use_line(save, check, top, use):
    save("project.sw", 'tools Tests = Bash("pytest")\nevidence tests_pass = "pytest -q"\n')

    (error,) = check(flow(top))

    assert (error.code, use in error.help) == ("undefined-name", True)
    assert check(mended(flow(top), error)) == ()


def test_the_policy_cannot_lean_on_the_use_line_of_a_workflow(save, check):
    save(".swc/config.toml", 'policy = ["policy.sw"]')
    save(".swc/policy.sw", "deny GitPush\n")

    (error,) = check(flow("use std.git"))

    assert (error.code, error.span.file) == ("undefined-name", ".swc/policy.sw")
    assert [each.code for each in policy_state(".", Sources())[1]] == ["undefined-name"]


def test_a_library_may_lean_on_the_use_line_of_its_user(check):
    assert [each.code for each in check("deny GitPush\n", "rules.sw")] == ["unknown-tool"]
    assert check(flow('use std.git\nuse "rules.sw"')) == ()


def test_json_may_name_any_tool(check):
    work = {"allowed_tools": ["Reading", "Network"], "on": {"DONE": "done"}}
    text = json.dumps({"id": "a", "initial": "work", "states": {"work": work, "done": {"type": "final"}}})

    assert check(text, "a.json") == ()


def test_a_workflow_named_project_offers_nothing(save, check):
    save("project.sw", flow("tools Deploy = Bash\nallow Deploy"))

    assert check(flow("allow Deploy")) == ()


def test_the_usual_check_reads_no_other_library(save):
    sources = Sources()

    compile_file(save("main.sw", flow("deny WebFetch, mcp__github__*\nprove never WebFetch")), sources)

    assert [path for path in sources.touched if path.endswith(".sw") and "main" not in path] == []


@pytest.mark.parametrize(
    ("top", "codes"),
    [
        ("allow network, git_push, Deploy\ndeny Destroy", []),
        ("deny GitPsuh", ["unknown-tool"]),
        ("deny curl", ["unknown-tool"]),
        ("deny Skill", ["unknown-tool"]),
        ("allow mcp__github", ["unknown-tool"]),
        ("deny Push\nprove never Push", ["vacuous-property"]),
        ("allow deploy*\ndeny deploy_prod\nprove never deploy_prod", []),
        ("prove never mcp__github__merge", []),
        ('deny Edit("!tests/**")', ["ignored-restriction"]),
        ('deny Bash\nprove never Bash("curl * | sh")', ["ignored-restriction"]),
        ('deny Bash("vercel deploy:*")', ["unused"]),
        ('deny Edit("src, docs")', ["unused"]),
    ],
)
def test_what_other_names_and_scopes_give(check, top, codes):
    assert [each.code for each in check(flow(top))] == codes


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(
            (f'Bash("{stem}:*")', f'Bash("{stem}")')
            for stem in (
                *("npm publish", "npm test", "npm run", "rm", "rm -rf", "git push --force", "./deploy.sh"),
                *("gh pr create", "docker compose up", "terraform apply", "yarn publish", "make deploy"),
                *("python -m pytest", "uv run pytest", "docker push", "kubectl apply", "git commit -m"),
            )
        ),
        ('Bash("git push, git tag")', 'Bash("git push", "git tag")'),
        ('Bash("git push:*, git tag:*")', 'Bash("git push", "git tag")'),
        ('Bash("git {push,tag}")', 'Bash("git push", "git tag")'),
        ('Bash("^git (push|tag).*")', 'Bash("git push", "git tag")'),
        (r'Bash("git\\s+push")', 'Bash("git push")'),
        ('Bash("Bash(git push:*)")', 'Bash("git push")'),
        ('Bash("$ git push")', 'Bash("git push")'),
        ('Edit("tests/**, docs/**")', 'Edit("tests/**", "docs/**")'),
        ('Edit("tests/** docs/**")', 'Edit("tests/**", "docs/**")'),
        ('Edit("src/**, !src/gen/**")', 'Edit("src/**", "!src/gen/**")'),
        ('Edit("*.js,*.ts")', 'Edit("*.js", "*.ts")'),
        ('Edit("{a,b}/*.{js,ts}")', 'Edit("a/*.js", "a/*.ts", "b/*.js", "b/*.ts")'),
        ('Edit("*.(js|ts)")', 'Edit("*.js", "*.ts")'),
        ('Edit(" tests/**")', 'Edit("tests/**")'),
        (r'Edit("src\\**")', 'Edit("src/**")'),
        (r'Edit("src\\app\\*.py")', 'Edit("src/app/*.py")'),
        ('Edit("^tests/.*$")', 'Edit("tests/**")'),
        (r'Edit("src/.*\\.py")', 'Edit("src/**/*.py")'),
        ('Edit("src/**.py")', 'Edit("src/**/*.py")'),
        ('Edit("**", "!src/**.py")', 'Edit("**", "!src/**/*.py")'),
        ('Read("$HOME/.ssh/**")', 'Read("~/.ssh/**")'),
        ("mcp__github", "mcp__github__*"),
        ("`WebFetch|WebSearch`", "WebFetch, WebSearch"),
    ],
)
def test_another_notation_is_an_error_with_the_mended_text(written, meant):
    text = flow(f"deny {written}")

    (error,) = compile_text(text).errors

    assert mended(text, error) == flow(f"deny {meant}")
    assert compile_text(flow(f"deny {meant}")).diagnostics == ()


@pytest.mark.parametrize(
    "top",
    [
        'allow Edit("**", "!a/**, b/**")',
        'ask Bash("npm test:*")',
        'tools T = Bash("npm test:*")\nallow T',
        'interrupt i on "db/**, sql/**" -> work',
    ],
)
def test_another_notation_is_an_error_wherever_it_could_leave_something_open(top):
    assert [each.code for each in compile_text(flow(top), verify=False).errors] == ["ignored-restriction"]


@pytest.mark.parametrize("tool", ['Bash("npm test:*")', 'Write("src/**.py")'])
def test_where_it_only_grants_less_it_is_a_warning(tool):
    (warning,) = compile_text(flow(f"allow {tool}")).diagnostics

    assert (warning.severity, bool(warning.fixes)) == ("warning", True)


@pytest.mark.parametrize(
    "tool",
    [
        'Bash("npm run test:*", "yarn test:*", "pnpm run build:*", "npm -w web run lint:*", "rake db:*")',
        'Bash("php artisan migrate:*", "./gradlew :app:*", "docker pull node:*", "dotnet build -p:*")',
        'Bash("git push origin HEAD:*", "curl http://localhost:*", "pytest a.py::*", "chown root:*")',
        """Bash("npm 'publish:'*", "grep 'a, b'", "jq '{a,b}'", "cut -d, -f1", "echo ${A}")""",
        'Bash("npm publish", "npm publish:*")',
        'Bash("git add .*", "git tag v1.*", "git config user.*", "sudo mkfs.*", "go test ./...")',
        'Edit("./src/**", ".*", "src/.*", ".*.swp", "**.py", "src/**/**.py", "*,v", "~$*", "My Notes/**")',
        r'Edit("app/(auth)/**", "routes/$id/**", "app/\\[id\\]/**", "a\\.py", "a[,] b", "Shot * at *")',
    ],
)
def test_what_means_what_it_says_passes(tool):
    assert compile_text(flow(f"deny {tool}")).diagnostics == ()


def test_a_proof_calls_a_yes_approved():
    text = flow('ask Bash("git push")\nprove Bash("git push") requires approval')

    (error,) = compile_text(text).diagnostics

    assert error.help == "did you mean `approved`?"
    assert compile_text(mended(text, error)).diagnostics == ()


@pytest.mark.parametrize(
    ("top", "advice"),
    [
        ("on GO -> done if approval", "`ask`"),
        ("prove done requires human_ok", "`approved`"),
        ("prove done requires work", "only after work"),
    ],
)
def test_a_yes_or_a_state_is_not_to_be_declared_as_data(top, advice):
    (error,) = compile_text(flow(top)).diagnostics

    assert advice in error.help
    assert "claim" not in error.help


@pytest.mark.parametrize(
    ("before", "after", "quoted"),
    [
        ("allow Read", 'allow Read, Edit("src/**")', 'Edit("src/**")'),
        ('allow Edit("docs/**")', 'allow Edit("docs/*.md", "src/**")', 'Edit("src/**")'),
        ("allow Read", 'allow Read, Bash("npm run test*")', 'Bash("npm run test*")'),
        ("allow Read", 'ask Edit("src/**")', 'Edit("src/**")'),
        ('allow Edit\ndeny Edit("src/**")', "allow Edit", 'Edit("src/**")'),
    ],
)
def test_an_unverified_claim_is_told_in_the_authors_words(before, after, quoted):
    text = f"""
        workflow main
        claim bump: "major" | "minor"
        on STOP -> failed
        state first {{
          {before}
          on GO -> second if bump == "minor"
        }}
        state second {{
          {after}
          on DONE -> done
        }}
        final done
        failure failed
    """

    (warning,) = compile_text(text).diagnostics

    assert warning.message.startswith(f"{quoted} in `second`")
    assert '`evidence bump: string = "COMMAND"`' in warning.help
