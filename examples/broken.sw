# This looks safe, since the only way forward is through green tests. `swc check` shows why it is not.
workflow broken

evidence tests_pass = "pytest -q"

allow Read
on GIVE_UP -> failed

state fixing {
  allow Edit, Bash("pytest")
  on FIXED -> polishing if tests_pass
}

state polishing {
  allow Edit
  on DONE -> shipped
}

final shipped
failure failed

prove shipped requires tests_pass
