"""The tools of Python, Node, Rust, Go and other languages."""

from swc_runtime.engine.programs.program import CHECKS, FIXER, OTHER, READS, Program, alias, fixer

_SNAPSHOTS = "-u|--update|--updateSnapshot|--update-snapshots|--test-update-snapshots:fixes"
_PACKAGES = "--prefix|-C|--dir|--cwd=chdir -w|--workspace= -F|--filter= --loglevel="
_CARGO = "--config=runs -Z=runs --manifest-path=manifest"
_GO = "-C=chdir -exec|--exec=runs-value -toolexec|--toolexec=runs -vettool|--vettool=runs"
_FORMAT = "--check:check --diff:check"


def _checker(flags: str, operands: str = "text", clusters: bool = True) -> Program:
    return Program("checks", flags, operands, clusters=clusters)


def _task_runner(flags: str) -> Program:
    return Program("checks", flags, reader="running.tasks")


_PYTHON = {
    "pytest": _checker(
        "--basetemp=scrap --snapshot-update|--force-regen|--regen-all:fixes --inline-snapshot=fixes -k= -m="
    ),
    "py.test": alias("pytest"),
    "unittest, pyright, basedpyright, pylint, flake8, pyflakes, pycodestyle, pydocstyle, bandit, vulture, "
    "lint-imports, pip-audit, ty, pyrefly, sphinx-build, yamllint, shellcheck, hadolint, actionlint": CHECKS,
    "mypy": _checker("--install-types:runs"),
    "tox, nox": Program("checks", "-e|-s|--session=task", reader="running.tasks"),
    "ruff": Program("checks", "--config= --fix|--fix-only|--add-noqa:fixes"),
    "ruff: check": _checker(
        "--fix|--fix-only|--add-noqa:fixes --diff:check -o|--output-file=output "
        "--select= --ignore= --config=",
        "fixed",
    ),
    "ruff: format": fixer(f"{_FORMAT} --config= --line-length=", "fixed"),
    "ruff: rule, version, config, linter": READS,
    "ruff: clean": OTHER,
    "black, isort": fixer(f"{_FORMAT} --check-only:check -l|--line-length= --config= --profile=", "fixed"),
    "autopep8, yapf, autoflake, docformatter": _checker("-i|--in-place:fixes", "fixed"),
    "pyupgrade, 2to3": fixer("", "fixed"),
    "codespell, typos": _checker("-w|--write-changes:fixes", "fixed"),
    "pre-commit, pre_commit": FIXER,
    "coverage: report, html, xml, json, combine": CHECKS,
    "mkdocs: build": CHECKS,
    "pip: list, show, freeze, check, index, inspect, debug": Program("reads", "--log=output --python=runs"),
    "uv": Program("other", "--directory=chdir --project= --color= --cache-dir= --config-file="),
    "uv pip: list, show, freeze, check, tree": Program("reads", reader="running.embedded"),
    "uv pip: install, uninstall": Program("other", reader="running.embedded"),
    "pip config, pip cache: list, get, dir, info": READS,
    "pip: config, cache": OTHER,
    "uv: cache": OTHER,
    "uv cache, uv tool: dir": READS,
    "pipx: list": READS,
    "twine: check": CHECKS,
    "poetry: config": Program("other", "--list:dry"),
    "django-admin: test, check": CHECKS,
    "uv python: list, find, dir": READS,
    "uv tool: list": READS,
    "uv: tree": READS,
    "uv: build": CHECKS,
    "uv: add, remove, lock, init, format": fixer("--check|--dry-run:check"),
    "poetry": Program("other", "-C|--directory=chdir"),
    "poetry: show, check": READS,
    "poetry env: info, list": READS,
    "poetry: build": CHECKS,
    "poetry: add, remove, lock, update, init": FIXER,
    "conda, mamba, micromamba: list, info, search": READS,
    "conda env, mamba env, micromamba env: list": READS,
    "pyenv, rbenv, nvm, asdf: version, versions, which, ls, list, current": READS,
    "hatch, rye: test, build": CHECKS,
}

_NODE = {
    "npm, pnpm, yarn": Program("other", _PACKAGES, reader="running.package_manager"),
    "bun": Program("other", f"{_PACKAGES} -e|--eval|-p|--print=rewrites", reader="running.package_manager"),
    "npm, pnpm, yarn, bun: test": Program("checks", _PACKAGES, reader="running.package_script"),
    "npm, pnpm, yarn, bun: run": Program("checks", _PACKAGES, reader="running.package_script"),
    "npm: t, tst": alias("npm test"),
    "npm: run-script": alias("npm run"),
    "npm: i, add": alias("npm install"),
    "pnpm: t": alias("pnpm test"),
    "pnpm: i": alias("pnpm install"),
    "npm, pnpm, yarn: ls, list, view, info, show, outdated, why, explain, root, prefix, bin, search": READS,
    "npm, pnpm, yarn: audit": Program("reads", "--fix:fixes"),
    "npm, pnpm, yarn: config, pkg, store, workspaces": OTHER,
    "npm config, npm pkg, pnpm config, yarn config: get, list": READS,
    "npm, pnpm: whoami": READS,
    "pnpm store: path, status": READS,
    "yarn workspaces: list, info": READS,
    "npm audit: fix": FIXER,
    "pnpm, yarn, bun: add": FIXER,
    "npm, pnpm, yarn, bun: install, remove, uninstall, update, upgrade, init, dedupe, version": FIXER,
    "npm, pnpm, yarn, bun: ci, publish, link, start, cache, create, login, rebuild, prune": OTHER,
    "npm, pnpm, yarn, bun: pack": Program("other", "--dry-run:check"),
    "jest, vitest, mocha, ava, tap": _checker(f"{_SNAPSHOTS} -t= -g="),
    "playwright: test": _checker(f"{_SNAPSHOTS} -g="),
    "cypress: run": CHECKS,
    "tsc, vue-tsc, tsgo": _checker("--init:fixes", clusters=False),
    "eslint, stylelint, oxlint, standard, markdownlint": _checker(
        "--fix:fixes --fix-dry-run: -o|--output-file=output -c|--config= --ext=", "fixed"
    ),
    "prettier": _checker("-w|--write:fixes --config= --ignore-path=", "fixed"),
    "biome: check, lint, format, ci": _checker("--write|--fix|--apply|--apply-unsafe:fixes", "fixed"),
    "vite, next, nuxt, astro, ng, nest: build, lint, test, check": _checker("--fix:fixes"),
    "webpack, rollup, svelte-check, knip, depcheck, madge": CHECKS,
    "turbo, nx, lerna": _task_runner("--filter= -t|--target=task"),
    "deno: test, check, lint": _checker("--fix:fixes"),
    "deno: fmt": fixer(_FORMAT, "fixed"),
}

_RUST = {
    "cargo": Program("other", f"{_CARGO} -C=chdir --color= -V|--list:dry"),
    "cargo: test, build, check, bench, doc, nextest, audit, deny, llvm-cov, tarpaulin, miri": _checker(
        _CARGO
    ),
    "cargo: expand, udeps, machete": _checker(f"{_CARGO} --fix:fixes"),
    "cargo: clippy": _checker(f"{_CARGO} --fix:fixes"),
    "cargo audit: fix": FIXER,
    "cargo: t": alias("cargo test"),
    "cargo: b": alias("cargo build"),
    "cargo: c": alias("cargo check"),
    "cargo: tree, metadata, version, search, info, locate-project, pkgid, outdated": Program("reads", _CARGO),
    "cargo: fmt": Program("other", _FORMAT, reader="running.forwarding", alters=True),
    "cargo: fix, add, remove, update, init, new, generate-lockfile, insta": FIXER,
    "rustfmt": fixer(f"{_FORMAT} --edition=", "fixed"),
    "rustc": Program("other", "-V|--explain|--print:dry"),
    "rustup: show, which, check": READS,
    "rustup toolchain, rustup target, rustup component: list": READS,
}

_GOLANG = {
    "go": Program("other", "-C=chdir", clusters=False),
    "go: test": _checker(f"{_GO} -update|--update:fixes -run= -bench=", clusters=False),
    "go: build, vet": _checker(f"{_GO} -o= -fix:fixes", clusters=False),
    "go: list, doc, version, help": Program("reads", _GO, clusters=False),
    "go: env": Program("reads", "-w|-u:runs", clusters=False, prints="facts"),
    "go: fmt, fix, generate, get, work": FIXER,
    "go mod: graph, why, verify": READS,
    "go mod: tidy, edit, init, vendor": fixer("-diff:check", clusters=False),
    "go tool: dist": OTHER,
    "go tool dist: list": READS,
    "go tool: staticcheck, govulncheck, vet": CHECKS,
    "ginkgo": Program("checks", clusters=False),
    "ginkgo: bootstrap, generate, unfocus": FIXER,
    "go tool: cover": _checker("-o=", clusters=False),
    "gofmt, goimports, gofumpt, shfmt": Program("reads", "-w|--write:fixes -r= -i=", "fixed"),
    "golangci-lint: run": _checker("--fix:fixes"),
    "golangci-lint: fmt": FIXER,
    "staticcheck, golint, govulncheck, gotestsum": CHECKS,
}

_OTHERS = {
    "make, gmake": _task_runner(
        "-C|--directory=chdir -f|--file|--makefile=manifest -E|--eval=runs -j|--jobs? -l? -I= -o= -W= "
        "-n|--dry-run|--just-print:check"
    ),
    "just, task, rake": _task_runner("-f|--justfile=manifest -d=chdir -l|--list:dry -c|--command=runs-value"),
    "mvn, mvnw, gradle, gradlew": Program(
        "checks",
        "-pl= -P= -D= --tests= -x= --configuration= --dependency= -f=manifest "
        "--write-locks:fixes --update-locks|--write-verification-metadata=fixes",
        reader="running.jvm_tasks",
    ),
    "dotnet, swift, mix, bazel, zig, dart, flutter, meson, stack, cabal: test, build, compile": CHECKS,
    "ninja, ctest, rspec, phpunit, bats": CHECKS,
    "cmake": Program("other", "--build=check"),
    "rubocop": _checker("-a|-A|--autocorrect|--autocorrect-all|--auto-correct:fixes", "fixed"),
    "clang-format": Program("reads", "-i:fixes", "fixed", clusters=False),
    "java": Program("other", "-version:dry", clusters=False),
    "javac": CHECKS,
    "javap, jdeps, jps": Program(
        "reads",
        "-J?runs --dot-output|-dotoutput|--generate-module-info|--generate-open-module=output",
        sketchy=True,
    ),
    "gcc, g++, cc, clang, clang++": Program("other", "-o=write", "mention", clusters=False),
}

ROWS = _PYTHON | _NODE | _RUST | _GOLANG | _OTHERS

VERSION_QUERIES = (
    *("pip -V", "uv -V", "poetry -V", "docker -v", "podman -v", "git -v", "gcc -v", "clang -v"),
    *("tsc -v", "javac -version", "mvn -v", "mvnw -v", "gradle -v", "gradlew -v"),
)
"""Whole commands that only print a version, as any program's `--version` does."""

CHECKING_TASKS = frozenset(
    {
        "test",
        "tests",
        "check",
        "checks",
        "lint",
        "build",
        "all",
        "compile",
        "typecheck",
        "type",
        "types",
        "tsc",
    }
    | {"verify", "validate", "vet", "coverage", "cov", "bench", "ci", "unit", "e2e", "spec", "assemble"}
    | {"package", "mypy", "pytest", "jest", "vitest", "eslint", "clippy", "py"}
)
"""A word in the name of a make target or package script that marks a test, build or lint run."""

FIXING_TASKS = frozenset(
    {"fix", "format", "fmt", "write", "update", "generate", "gen", "codegen", "tidy", "apply"}
)
ACTING_TASKS = frozenset({"deploy", "publish", "release", "push", "install", "clean", "migrate", "reset"})

JVM_REPORTS = (
    r"clean|dependency:(tree|list|analyze)|help:[\w-]+|(\S*:)?(dependencies|dependencyInsight|tasks|projects)"
)
"""The tasks of Maven and Gradle that change nothing outside the build folder."""

FILE_TYPES = {
    "py": "*.py *.pyi",
    "python": "*.py *.pyi",
    "js": "*.js *.jsx *.mjs *.cjs *.vue",
    "ts": "*.ts *.tsx *.mts *.cts",
    "typescript": "*.ts *.tsx *.mts *.cts",
    "rust": "*.rs",
    "go": "*.go",
    "java": "*.java *.jsp *.jspx *.properties",
    "c": "*.[chH] *.[chH].in *.cats",
    "md": "*.md *.markdown *.mdx *.mdown *.mdwn *.mkd *.mkdn",
    "markdown": "*.md *.markdown *.mdx *.mdown *.mdwn *.mkd *.mkdn",
    "json": "*.json *.sarif composer.lock",
    "yaml": "*.yaml *.yml",
    "toml": "*.toml Cargo.lock",
    "html": "*.html *.htm *.ejs",
    "css": "*.css *.scss",
    "sql": "*.sql *.psql",
}
"""ripgrep's commonest types. Any other is taken to cover every file."""
