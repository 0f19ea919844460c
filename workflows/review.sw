# Review a change without touching it. A change whose tests fail cannot be accepted.
workflow review

use std.git
use std.safety
use std.tools
use "project.sw"

allow Reading, GitRead
on GIVE_UP -> failed

state surveying {
  "Read the whole diff, then the code that calls what it changes."
  limit 40 calls, 2 rereads
  on UNDERSTOOD -> checking
}

state checking {
  "Run the tests. Look for behaviour that the change adds and no test covers."
  allow Tests
  limit 20 calls
  on CHECKED -> reporting
}

state reporting {
  "Give your findings in your reply, the worst first, each with its file and line."
  limit 10 calls
  on ACCEPT -> accepted if tests_pass
  on REQUEST_CHANGES -> changes_requested
}

final accepted
final changes_requested
failure failed

prove never Edit
prove accepted requires tests_pass
prove terminates

test "the reviewer looks and does not touch" {
  accept Bash("git diff main")
  refuse Edit("src/cart.py")
  refuse Bash("git commit -m wip")
  refuse Read(".env")
}

test "a red change can only be sent back" {
  send UNDERSTOOD -> checking
  send CHECKED -> reporting
  given tests_pass = false
  send ACCEPT -> refused
  send REQUEST_CHANGES -> changes_requested
}
