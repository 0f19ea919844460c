# What makes up a test suite. An agent that may change these can turn any suite green.

use std.tools

tools TestChanges = Editing(
  "test/", "tests/", "__tests__/", "spec/", "testdata/", "__snapshots__/", "__mocks__/", "*.Tests/",
  "test_*", "*_test.*", "*_spec.*", "*.test.*", "*.spec.*", "test.*", "tests.*", "conftest.py"
)

# These say which tests run, and how. Most have other uses too, so `ask` suits them better than `deny`.
tools TestSettingChanges = Editing(
  "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg",
  "tox.ini", "package.json", "deno.json*", "jest.config.*", "vite.config.*", "vitest.config.*",
  ".mocharc*", "Cargo.toml", ".cargo/", "pom.xml", "mvnw", "build.gradle*", "gradlew", "*.sln",
  "*.csproj", "mix.exs", "Package.swift", "build.zig", ".rspec", "phpunit.xml*", "Makefile",
  "makefile", "justfile"
)
