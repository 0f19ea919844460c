# Answer a question from the code and the web. The agent never has the network and an editor at once.
workflow research

use std.safety
use std.tools

var rounds: int = 1

allow Reading
on GIVE_UP -> failed

state scoping {
  "Split the question into a few smaller ones, and note what the code already answers."
  limit 20 calls, 2 rereads
  on SCOPED -> gathering
}

state gathering {
  "Search the web for primary sources. Keep the address of each page that you rely on."
  allow Network
  limit 30 calls
  on GATHERED -> weighing
}

state weighing {
  "Compare the sources. Send MORE if they leave a gap, or ENOUGH."
  limit 10 calls
  on MORE -> gathering if rounds < 3 set rounds += 1
  on ENOUGH -> writing
}

state writing {
  "Write the answer to a Markdown file in docs/research/, with a source for each claim."
  allow Editing("docs/research/**")
  limit 15 calls, 2 files
  on DONE -> completed
}

final completed
failure failed

prove never WebFetch after writing
prove Edit only after gathering
prove never Edit("src/**")
prove terminates

test "the web and the editor are never open together" {
  refuse WebSearch
  send SCOPED -> gathering
  accept WebSearch
  refuse Read(".env")
  refuse Write("docs/research/queues.md")
  send GATHERED -> weighing
  send ENOUGH -> writing
  refuse WebFetch
  accept Write("docs/research/queues.md")
  refuse Edit("README.md")
  send DONE -> completed
}
