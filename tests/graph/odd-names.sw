workflow `a "name" \\`

claim note: string

state end {
  allow Bash("echo <b>&amp;</b> `x` $$y$$ \\N **z** fa:fa-car")
  on `%%{init: {}}%% | "` -> `<script>alert(1)</script>` if note contains "]) --> x; #35;"
  on `direction LR` -> start
}

state `<script>alert(1)</script>` {
  on `\u001b[31m\u000a` -> start
}

final start
