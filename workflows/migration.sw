# Change a database schema. Touching a migration stops all other work until a person has seen it.
workflow migration

use std.safety
use std.suite
use std.tools
use "project.sw"

var attempts: int = 0

interrupt schema on "**/migrations/**", "**/db/migrate/**", "**/alembic/versions/**" -> inspecting

allow Reading
hide DATABASE_URL, *_DATABASE_URL, *_DB_URL
on GIVE_UP -> failed

state planning {
  "Describe the schema change, what becomes of existing rows, and the way back."
  limit 30 calls, 2 rereads
  on READY -> migrating ask "Go ahead with this plan?"
}

state migrating {
  "Write the migration, and update the code that uses the schema."
  allow Editing
  ask TestChanges, TestSettingChanges
  limit 12 files
  on DONE -> testing
}

state inspecting {
  "Read the migration back. Say whether it can lose data, lock a busy table or fail to roll back."
  on SAFE -> return ask "Keep this migration?"
  on REPLAN -> planning if attempts < 3 set attempts += 1
}

state testing {
  "Run the tests."
  allow Tests
  on PASS -> completed if tests_pass
  on RETRY -> migrating if attempts < 3 set attempts += 1
}

final completed
failure failed

prove Edit only after approval
prove completed requires tests_pass
prove terminates

test "a migration is seen before work goes on" {
  send READY
  approve -> migrating
  accept Edit("app/models.py") -> migrating
  accept Write("app/migrations/0007_add_email.py") -> inspecting
  refuse Edit("app/models.py")
  send DONE -> refused
  send SAFE
  approve -> migrating
  send DONE -> testing
  given tests_pass = true
  send PASS -> completed
}

test "a rejected migration goes back to planning" {
  send READY
  approve -> migrating
  accept Write("db/migrate/drop_users.rb") -> inspecting
  send SAFE
  reject -> inspecting
  send REPLAN -> planning
}
