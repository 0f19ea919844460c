# Restructure code in small steps. Each starts and ends on green tests, which the agent may not change.
workflow refactor

use std.suite
use std.tools
use "project.sw"

var steps: int = 1
var repairs: int = 0

allow Reading, Tests
deny TestChanges
on GIVE_UP -> failed

state mapping {
  "Find every use of the code that will move, and plan steps that each leave it working."
  limit 30 calls, 2 rereads
  on READY -> changing if tests_pass
}

state changing {
  "Make the next change in your plan, and only that one."
  allow Editing
  ask TestSettingChanges
  limit 80 lines, 6 files
  on STEP_DONE -> verifying
}

state verifying {
  "Run the tests. If they are green, send NEXT or DONE. If not, send REPAIR."
  on NEXT -> changing if tests_pass and steps < 20 set steps += 1, repairs = 0
  on REPAIR -> changing if repairs < 2 set repairs += 1
  on DONE -> completed if tests_pass
}

final completed
failure failed

prove Edit only after mapping
prove never TestChanges
prove completed requires tests_pass
prove terminates

test "does not start on a red suite" {
  given tests_pass = false
  send READY -> refused
  refuse Edit("src/cart.py")
}

test "a step that breaks the tests is repaired before the next" {
  given tests_pass = true
  send READY -> changing
  accept Edit("src/cart.py")
  refuse Edit("tests/test_cart.py")
  send STEP_DONE -> verifying
  given tests_pass = false
  send NEXT -> refused
  send REPAIR -> changing
  send STEP_DONE -> verifying
  given tests_pass = true
  send DONE -> completed
}
