workflow everything

evidence ok = "pytest"
var tries: int = 0
interrupt schema on "db/**" -> validate

state plan {
  allow Read, Grep
  on GO -> work
  on SPLIT -> fork all {
    lint: linting -> linted
    docs: 文書 -> written
  } then test else failed
}

state linting {
  on OK -> linted
}

state 文書 {
  on OK -> written
}

state work {
  allow Read, Edit("src/**", "db/**")
  deny Edit("tests/**")
  on AGAIN -> work
  on DONE -> test
  on STOP -> failed
}

state test {
  allow Bash("pytest")
  on PASS -> done if ok ask "Ship?"
  on RETRY -> work if tries < 3 set tries += 1
  on ODD -> orphan if tries > 7
  otherwise -> done
}

state orphan {
  on X -> done
}

state validate {
  on OK -> return
}

final linted
final written
final done
failure failed
prove done requires ok
