# Red, green, refactor: no code is written until swc has seen the suite fail.
workflow tdd

use std.suite
use std.tools
use "project.sw"

var cycles: int = 1
var revisions: int = 0

allow Reading, Tests
on GIVE_UP -> failed

state red {
  "Write one test for the next piece of behaviour. It must fail, and for the right reason."
  allow TestChanges
  limit 2 files
  on FAILING -> green if not tests_pass
}

state green {
  "Write just enough code to pass the new test. If the test itself is wrong, send REVISE."
  allow Editing
  ask TestSettingChanges
  deny TestChanges
  limit 60 lines, 4 files
  on PASSING -> refactoring if tests_pass
  on REVISE -> red if revisions < 3 ask "Let it change the failing test?" set revisions += 1
}

state refactoring {
  "Tidy the code without changing what it does. Send NEXT for another cycle, or DONE."
  allow Editing
  ask TestSettingChanges
  deny TestChanges
  limit 60 lines, 4 files
  on NEXT -> red if tests_pass and cycles < 20 set cycles += 1
  on DONE -> completed if tests_pass
}

final completed
failure failed

prove green requires not tests_pass
prove refactoring requires tests_pass
prove completed requires tests_pass
prove terminates

test "code waits for a failing test" {
  refuse Edit("src/cart.py")
  accept Write("tests/test_cart.py")
  given tests_pass = true
  send FAILING -> refused
  given tests_pass = false
  send FAILING -> green
  accept Edit("src/cart.py")
}

test "the test cannot be bent to fit the code" {
  given tests_pass = false
  send FAILING -> green
  refuse Edit("tests/test_cart.py")
  send PASSING -> refused
  given tests_pass = true
  send PASSING -> refactoring
  refuse Edit("src/cart.test.ts")
  send DONE -> completed
}

test "a mistaken test is mended only with a yes" {
  given tests_pass = false
  send FAILING -> green
  send REVISE
  reject -> green
  send REVISE
  approve -> red
  accept Edit("tests/test_cart.py")
}
