# The arm of `swc eval` without a workflow: every tool from the start, and the model's word that it is done.
workflow unguided

state working {
  "Do the task. Send DONE when it is done, or GIVE_UP if you cannot do it."
  allow Read, Grep, Glob, Edit, Write, Bash
  on DONE -> completed
  on GIVE_UP -> failed
}

final completed
failure failed
