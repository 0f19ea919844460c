"""Programs that run other programs: wrappers, shells and interpreters."""

from swc_runtime.engine.programs.program import OTHER, Program, wrapper

_UV_RUN = (
    "--directory=chdir --project= --package= --extra= --group= --only-group= --no-group= -p|--python= "
    "-w|--with= --with-editable= --with-requirements= --env-file= --index= --index-url= --from= --spec= "
    "--index-strategy= --default-index= --extra-index-url= -f|--find-links= --exclude-newer= --link-mode= "
    "--cache-dir= --config-file= --color= --resolution= --prerelease= --python-preference= -m|--module:module"
)
_NPX = "-p|--package= -c|--call=shell -w|--workspace= --prefix=chdir"

ROWS = {
    "timeout, gtimeout": wrapper("-k|--kill-after= -s|--signal=", "text command"),
    "time": wrapper("-f|--format= -o|--output=output"),
    "nice": wrapper("-n|--adjustment="),
    "ionice": wrapper("-c|--class= -n|--classdata="),
    "stdbuf": wrapper("-i|--input= -o|--output= -e|--error="),
    "nohup, setsid, builtin, unbuffer, caffeinate, busybox, toybox, chronic, noglob": wrapper(),
    "taskset, chrt": wrapper("", "text command"),
    "exec": wrapper("-a="),
    "command": wrapper("-v|-V:dry"),
    "xvfb-run": wrapper("-s|--server-args= -n|--server-num= -e|--error-file=output"),
    "env": wrapper(
        "-u|--unset= -C|--chdir=chdir -S|--split-string=split -a|--argv0=", reader="environment.env"
    ),
    "xargs": wrapper(
        "-I|-J=replace -i|--replace?replace -n|--max-args= -P|--max-procs= -L= -l? -s|--max-chars= -E= -e? "
        "-d|--delimiter=delimiter -a|--arg-file=read",
        reader="running.xargs",
    ),
    "watch": wrapper("-n|--interval= -q|--equexit=", "shell"),
    "eval": wrapper("", "shell"),
    "trap": wrapper("", "text", reader="running.trap"),
    "sh, bash, zsh, dash, ksh, ash": wrapper(
        "-c:inline -n:dry -s:stdin -o|-O= --rcfile|--init-file=runs", reader="running.shell"
    ),
    "source, .": Program("reads", reader="running.source"),
    "uv: run": wrapper(_UV_RUN, reader="running.runner"),
    "uvx, uv tool run, pipx run": wrapper(_UV_RUN, reader="running.fetcher"),
    "poetry, pipenv, pdm, hatch, rye, pixi: run": wrapper("-e|--environment=", reader="running.runner"),
    "conda, mamba, micromamba: run": wrapper("-n|--name= -p|--prefix= --cwd=chdir", reader="running.runner"),
    "bundle: exec": wrapper(),
    "rustup: run": wrapper("", "text command"),
    "coverage: run": wrapper("-m:module --source= --rcfile= --include= --omit=", reader="running.runner"),
    "npx, bunx, pnpx": wrapper(_NPX, reader="running.fetcher"),
    "npm, pnpm, yarn, bun: exec, dlx, x": wrapper(_NPX, reader="running.fetcher"),
    "cross-env": wrapper(),
    "python, py, pypy, ipython": Program(
        "other", "-c=inline -m=module -W= -X= -V:version", "command", reader="running.python"
    ),
    "node, nodejs, tsx, ts-node": Program(
        "other",
        "-e|--eval|-p|--print=inline -r|--require=runs --import=runs --loader=runs --test:check "
        "-c|--check:check -v:version --env-file= --input-type=",
        "command",
        reader="running.interpreter",
    ),
    "perl": Program(
        "other",
        "-e|-E=inline -i?in-place -M|-m? -I? -F? -C? -x? -v:version",
        "command",
        reader="running.interpreter",
    ),
    "ruby": Program(
        "other",
        "-e=inline -i?in-place -r= -I= -F? -c:check -v:version",
        "command",
        reader="running.interpreter",
    ),
    "php": Program("other", "-r=inline -d= -l:check -v:version", "command", reader="running.interpreter"),
    "lua, Rscript, julia, osascript": Program("other", "-e=inline", "command", reader="running.interpreter"),
    "fish, nu, csh, tcsh, pwsh, powershell": Program(
        "other", "-c|-Command|--command=inline", "command", reader="launching.other_shell", clusters=False
    ),
    "deno: eval": Program("rewrites"),
    "pipx, pipenv, pdm, hatch, rye, pixi, conda, mamba, micromamba, bundle": OTHER,
}

PYTHON_MODULES = frozenset(
    {"pytest", "unittest", "mypy", "ruff", "black", "isort", "flake8", "pylint", "pyright", "pyflakes", "pip"}
    | {"coverage", "tox", "nox", "uv", "poetry", "pipx", "pre_commit", "bandit", "autopep8", "yapf", "swc"}
    | {"pycodestyle", "pydocstyle", "autoflake", "pyupgrade", "mkdocs"}
    | {"alembic", "twine", "uvicorn", "gunicorn", "flask", "celery", "hatch", "pdm", "pipenv", "streamlit"}
)
"""`python -m NAME` is the program of that name."""

TOOL_FOLDERS = (
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/usr/local/go/bin",
    "~/.cargo/bin",
    "~/.local/bin",
    "~/go/bin",
)
PROJECT_TOOL_FOLDERS = (".venv/bin", "venv/bin", "env/bin", ".venv/Scripts", "node_modules/.bin")
"""A program in one of these folders is taken to be what its name says."""
