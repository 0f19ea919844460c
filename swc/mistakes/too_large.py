"""A file is past a limit of size or nesting.

A file may have 20,000,000 characters. In `.sw` it may have 2,000,000 words, signs and line breaks, which is
room for about 50,000 states. Brackets and `not` nest 64 deep, and a number has at most 400 digits. A
state's instructions, or a command, may have 200,000 characters, and a condition 10,000 comparisons. Past a
limit the file is refused at once, so that a wrong file cannot use up the machine's memory.

```sw error
workflow deep

evidence ok = "make test"
guard ready = (
  ((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((
  ok
  ))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))))
)

state work {
  allow Read
  on DONE -> done if ready
  on GIVE_UP -> failed
}

final done
failure failed
```

Flatten what is nested. Split a file that is too long into libraries, or into workflows that call each other.

```sw
workflow deep

evidence ok = "make test"
guard ready = ok

state work {
  allow Read
  on DONE -> done if ready
  on GIVE_UP -> failed
}

final done
failure failed
```
"""
