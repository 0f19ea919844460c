# Git, from looking to publishing.

tools GitRead = Bash("git status", "git diff", "git log", "git show", "git blame")
tools GitCommit = Bash("git add", "git commit")
tools GitTag = Bash("git tag")
tools GitPush = Bash("git push")
tools GitRewrite = Bash(
  "git reset", "git rebase", "git restore", "git checkout", "git clean", "git stash"
)

# Nothing is modified, staged or untracked. False outside a repository.
evidence git_clean = "changes=$(git status --porcelain) && test -z \"$changes\""
# The changes hold no conflict marker and no whitespace error.
evidence git_diff_clean = "git diff --check HEAD"
evidence git_branch: string = "git branch --show-current"
