# The built-in tools, by what they do. `Editing("src/**")` scopes a whole set.

tools Reading = Read, Grep, Glob
tools Editing = Edit, Write
tools Network = WebFetch, WebSearch

# Programs that reach another machine. Deny these beside `Network` in a state that has a shell.
tools NetworkCommands = Bash(
  "curl", "wget", "ssh", "scp", "sftp", "rsync", "nc", "ncat", "telnet", "ftp"
)
