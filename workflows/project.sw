# How this project runs its tests. Every ready workflow takes these two names from here.

# What the agent may run.
tools Tests = Bash("pytest")

# What swc runs, to see for itself.
evidence tests_pass = "pytest -q"
