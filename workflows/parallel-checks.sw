# Check a change three ways at once. One failing branch fails the whole.
workflow parallel-checks

use std.git
use std.safety
use std.tools
use "project.sw"

allow Reading, GitRead
on GIVE_UP -> failed

state scoping {
  "List the files that the change touches."
  limit 10 calls
  on SPLIT -> fork all {
    tests: testing -> tested
    security: auditing -> audited
    docs: proofreading -> proofread
  } then reporting else failed
}

state testing {
  "Run the tests."
  allow Tests
  limit 10 calls
  on PASS -> tested if tests_pass
}

state auditing {
  "Look for unchecked input, leaked secrets and missing access checks. Send GIVE_UP if one blocks the change."
  limit 25 calls
  on CLEAR -> audited
}

state proofreading {
  "Check that the documentation still says what the code does. Send GIVE_UP if it misleads."
  limit 25 calls
  on ACCURATE -> proofread
}

state reporting {
  "Sum up what each check found, in your reply."
  limit 5 calls
  on DONE -> passed if tests_pass
}

final tested
final audited
final proofread
final passed
failure failed

prove never Edit
prove passed requires tests_pass
prove terminates

test "the report waits for every branch" {
  given tests_pass = true
  send SPLIT -> testing
  send PASS -> tested
  send CLEAR -> audited
  send DONE -> refused
  send ACCURATE -> reporting
  send DONE -> passed
}

test "one failing branch fails the run" {
  given tests_pass = false
  send SPLIT
  send PASS -> refused
  send GIVE_UP -> failed
}
