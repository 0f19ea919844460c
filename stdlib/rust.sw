# Rust: Cargo, Clippy and rustfmt.

tools RustTests = Bash("cargo test", "cargo nextest run")
tools RustChecks = Bash("cargo check", "cargo clippy", "cargo fmt --check")
tools RustBuild = Bash("cargo build")
tools RustFormat = Bash("cargo fmt")
tools RustInstall = Bash("cargo add", "cargo install", "cargo update")
tools RustPublish = Bash("cargo publish")

evidence rust_tests_pass = "cargo test --quiet"
evidence rust_lint_clean = "cargo clippy --quiet --all-targets -- -D warnings"
evidence rust_formatted = "cargo fmt --check"
evidence rust_builds = "cargo build --quiet"
