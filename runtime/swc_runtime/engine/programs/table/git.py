"""git."""

from swc_runtime.engine.programs.program import DESTROYS, FACTS, FIXER, OTHER, READS, Program, fixer

_DIFF = (
    "--output=output --ext-diff:runs -S= -G= -O= -L=range -n|--max-count=count -U? -M? -C? -B? -I= "
    "--author= --grep= --since= --until= --after= --before= --cached|--staged:staged --no-index:no-index "
    "-p|-u|--patch:full --stat|--numstat|--shortstat|--name-status|--quiet|--no-patch|-s|--raw:summary "
    "--name-only:names --all:all --format|--pretty?format"
)
_FILTERS = "--contains|--no-contains|--merged|--no-merged|--points-at:list --sort= --format= -l|--list:list"
_NAMING = (
    "-q --quiet --verify --short --abbrev-ref --symbolic-full-name --show-toplevel --show-prefix --show-cdup "
    "--git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree --path-format --name-only --tags"
)
_COUNTING = (
    "-- -n --max-count --count --all --tags --branches --reverse --first-parent --max-parents --merges "
    "--no-merges --left-right --since --until --before --after --author --grep --skip --abbrev-commit"
)
_REMOTE = "--upload-pack|--receive-pack|--exec=runs-value"

ROWS = {
    "git": Program(
        "other",
        "-C=chdir -c=setting --config-env=elsewhere --git-dir=elsewhere --work-tree=elsewhere "
        "--exec-path?elsewhere --namespace=",
        reader="git.git",
    ),
    "git: diff, show, log, whatchanged, diff-tree, diff-index, diff-files, range-diff": Program(
        "reads", _DIFF, reader="git.git_diff"
    ),
    "git: status, shortlog, reflog, show-branch, for-each-ref, cherry, count-objects, check-ignore, "
    "check-attr, ls-tree, version, var, verify-commit, verify-tag, patch-id, check-ref-format": Program(
        "reads", "--output=output"
    ),
    "git: merge-tree": READS,
    "git: merge-base, describe, show-ref": FACTS,
    "git: rev-parse, name-rev": Program("reads", prints="facts", plain=_NAMING),
    "git: rev-list": Program("reads", "--output=output", prints="facts", plain=_COUNTING),
    "git: help": Program("reads", "-w|--web:runs"),
    "git: fsck": Program("reads", "--lost-found:runs"),
    "git: ls-remote": Program("reads", _REMOTE),
    "git: ls-files": Program("reads", "-o|--others|-i|--ignored:untracked -x=", reader="git.git_files"),
    "git: blame, annotate": Program("reads", "-L= --contents=read --output=output", "mention"),
    "git: cat-file": Program("reads", "-e|-t|-s:summary", reader="git.git_objects"),
    "git: grep": Program(
        "reads",
        "-O|--open-files-in-pager?runs -e=script -f=scriptfile -A= -B= -C= -m= -l|--name-only:names "
        "--untracked|--no-index:untracked",
        reader="git.git_grep",
    ),
    "git: branch": Program(
        "reads",
        f"{_FILTERS} -D|-M|-C|-f|--force:destroys "
        "-d|--delete|-m|--move|-c|--copy|-u|--set-upstream-to|--unset-upstream|--edit-description:runs",
        reader="queries.lists_when_bare",
        prints="facts",
        plain="--show-current -a --all -r --remotes -l --list --merged --no-merged --contains --sort",
    ),
    "git: tag": Program(
        "reads",
        f"{_FILTERS} -n?list -d|--delete:runs -f|--force:runs -m= -F=read",
        reader="queries.lists_when_bare",
    ),
    "git: symbolic-ref": Program("reads", "-d|--delete:runs", reader="git.git_config", prints="facts"),
    "git: config": Program(
        "reads",
        "--get|--get-all|--get-regexp|-l|--list:list -f|--file=file --type= --default= "
        "--unset|--unset-all|--add|--replace-all|--rename-section|--remove-section|-e|--edit:runs",
        reader="git.git_config",
    ),
    "git: remote, submodule, notes": Program("reads", reader="queries.lists_when_bare"),
    "git remote: show, get-url": READS,
    "git submodule: status, summary": READS,
    "git submodule: foreach": Program("other", "", "shell"),
    "git submodule: update, add, deinit": FIXER,
    "git notes: list, show": READS,
    "git reflog: expire, delete, drop": DESTROYS,
    "git: stash": fixer("-m|--message="),
    "git stash: list, show": Program("reads", "--output=output --ext-diff:runs"),
    "git stash: drop, clear": DESTROYS,
    "git worktree: list": READS,
    "git worktree: remove": Program("other", "-f|--force:destroys"),
    "git lfs: ls-files, status": READS,
    "git: bisect": FIXER,
    "git bisect: log": READS,
    "git bisect: run": Program("other", "", "command", alters=True),
    "git: add": Program("other", "-n|--dry-run:dry"),
    "git: commit": Program("other", "-m|--message= -F|--file=read -C= -c= --author= --dry-run:dry"),
    "git: fetch, clone": Program("other", _REMOTE),
    "git: push": Program(
        "other",
        f"{_REMOTE} -f|--force:destroys --force-with-lease?destroys --mirror:destroys -d|--delete:destroys "
        "--prune:destroys -o|--push-option=",
        reader="git.git_push",
    ),
    "git: pull": fixer(_REMOTE),
    "git: merge, cherry-pick, revert, sparse-checkout, mergetool": FIXER,
    "git: difftool": Program("other", "-x|--extcmd=shell"),
    "git: rebase": fixer("-x|--exec=shell"),
    "git: switch": fixer("-f|--force|--discard-changes:destroys -c= -C="),
    "git: checkout": Program(
        "other", "-f|--force:destroys -b|-B|--orphan=branch", reader="git.git_checkout", alters=True
    ),
    "git: restore": Program(
        "other", "-S|--staged:staged -W|--worktree:worktree -s|--source=", reader="git.git_restore"
    ),
    "git: reset": Program("other", "--hard:destroys --merge|--keep:fixes"),
    "git: clean": Program(
        "other",
        "-f|--force:destroys -n|--dry-run:dry -e|--exclude= -x|-X:ignored",
        reader="git.git_clean",
        alters=True,
    ),
    "git: rm": Program("other", "-r:deep --cached:staged -n|--dry-run:dry", reader="git.git_remove"),
    "git: mv": Program("files", "-n|--dry-run:dry", "move"),
    "git: apply, am": Program(
        "rewrites",
        "--check|--stat|--numstat|--summary:dry --apply:really -p=strip --directory=chdir",
        "patch",
        default="-",
    ),
    "git: checkout-index, read-tree, merge-file": Program("rewrites"),
    "git: filter-branch, filter-repo, prune": DESTROYS,
    "git: update-ref": Program("other", "-d:destroys"),
    "git: gc": Program("other", "--prune?destroys"),
    "git: archive, format-patch": Program("other", "-o|--output=write --stdout:dry"),
    "git: worktree, lfs, init": OTHER,
}

HARMLESS_SETTINGS = (
    "color.",
    "advice.",
    "user.",
    "log.",
    "status.",
    "column.",
    "grep.",
    "i18n.",
    "init.defaultbranch",
    "commit.gpgsign",
    "safe.directory",
    "core.quotepath",
    "core.abbrev",
    "core.autocrlf",
    "core.filemode",
    "core.whitespace",
    "diff.renames",
    "diff.algorithm",
    "diff.noprefix",
    "diff.context",
    "diff.mnemonicprefix",
)
"""How the keys begin that `git -c` may set without changing what runs."""
