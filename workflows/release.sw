# Cut a release. What is pushed is what was tested, and a person agrees to each push.
workflow release

use std.git
use std.safety
use std.tools
use "project.sw"

var attempts: int = 0

allow Reading, GitRead
on GIVE_UP -> failed

state preparing {
  "Update the version number, and add this release's entry to the changelog."
  allow Editing(
    "CHANGELOG*", "CHANGES*", "NEWS*", "VERSION", "version.*", "_version.py", "__init__.py"
  )
  allow Edit("pyproject.toml", "package.json", "package-lock.json", "Cargo.toml", "Cargo.lock")
  limit 6 files
  on PREPARED -> verifying
}

state verifying {
  "Run the tests, and read the diff once more."
  allow Tests
  on SHIP -> publishing if tests_pass ask "Commit and tag this release?"
  on AMEND -> preparing if attempts < 3 set attempts += 1
}

state publishing {
  "Commit the changes, tag the commit with the version, and push both."
  allow GitCommit, GitTag
  ask GitPush
  limit 15 calls
  on PUBLISHED -> released if git_clean
}

final released
failure failed

prove Bash("git push") requires tests_pass and approved
prove Bash("git commit") only after approval
prove never Edit after publishing
prove terminates

test "only release files change" {
  accept Edit("CHANGELOG.md")
  refuse Edit("src/cart.py")
  refuse Bash("git push")
}

test "shipping takes green tests and a yes" {
  send PREPARED -> verifying
  given tests_pass = false
  send SHIP -> refused
  given tests_pass = true
  send SHIP
  reject -> verifying
  send SHIP
  approve -> publishing
  refuse Edit("CHANGELOG.md")
  accept Bash("git tag v1.2.0")
  accept Bash("git push --follow-tags")
  approve
  given git_clean = true
  send PUBLISHED -> released
}
