# Find the cause of a bug, make a small fix, and finish only on green tests.
workflow bugfix

use std.suite
use "project.sw"

var attempts: int = 0

allow Read, Grep, Glob
on GIVE_UP -> failed

state planning {
  "Trace the bug to its cause by reading the code. Change nothing until you can name it."
  limit 12 calls, 2 rereads
  on READY -> implementing
}

state implementing {
  "Correct the cause, in as few lines as you can. The tests stay as they are."
  allow Edit, Write
  ask TestSettingChanges
  deny TestChanges
  limit 20 lines, 3 files
  on DONE -> testing
}

state testing {
  "Run the tests. Send PASS when they are green, or RETRY for another attempt."
  allow Tests
  on PASS -> completed if tests_pass
  on RETRY -> implementing if attempts < 3 set attempts += 1
}

final completed
failure failed

prove completed requires tests_pass
prove Edit only after planning
prove never TestChanges
prove terminates

test "looks before it edits, and leaves the tests alone" {
  accept Read("src/cart.py")
  refuse Edit("src/cart.py")
  send READY -> implementing
  accept Edit("src/cart.py")
  refuse Edit("tests/test_cart.py", "test_cart.py", "src/cart.test.ts", "cart_test.go")
}

test "finishes only when the tests pass" {
  send READY -> implementing
  send DONE -> testing
  given tests_pass = false
  send PASS -> refused
  send RETRY -> implementing
  send DONE -> testing
  given tests_pass = true
  send PASS -> completed
}
