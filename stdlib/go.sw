# Go: the standard toolchain.

tools GoTests = Bash("go test")
tools GoChecks = Bash("go vet", "staticcheck", "golangci-lint run")
tools GoBuild = Bash("go build")
tools GoFormat = Bash("go fmt", "gofmt -w")
tools GoInstall = Bash("go get", "go install", "go mod tidy")

evidence go_tests_pass = "go test ./..."
evidence go_lint_clean = "go vet ./..."
# gofmt lists the files that it would change, and succeeds either way.
evidence go_formatted = "files=$(gofmt -l .) && test -z \"$files\""
evidence go_builds = "go build ./..."
