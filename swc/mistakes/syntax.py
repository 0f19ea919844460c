"""The text is not in the workflow language, or is not JSON.

The message says what could have come at that place. Reading goes on at the next statement, so one run
shows every such mistake. Names and proofs are checked once the whole file can be read.

```sw error
workflow review

evidence problems: int = "./count-problems"

state reading {
  allow Read
  on DONE -> done if problems = 0
  on DONE -> failed
}

final done
failure failed
```

A comparison is written `==`. A single `=` only gives a value.

```sw
workflow review

evidence problems: int = "./count-problems"

state reading {
  allow Read
  on DONE -> done if problems == 0
  on DONE -> failed
}

final done
failure failed
```
"""
