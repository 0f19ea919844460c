# What makes up a test suite. An agent that may change these can turn any suite green.

use std.tools

tools TestChanges = Editing(
  "test/", "tests/", "__tests__/", "spec/", "testdata/", "__snapshots__/", "__mocks__/", "*.Tests/",
  "test_*", "*_test.*", "*_spec.*", "*.test.*", "*.spec.*", "test.*", "tests.*", "conftest.py"
)

# Settings, build files and installed tools decide which tests run, and how. They have other uses
# too, so `ask` suits them better than `deny`.
tools TestSettingChanges = Editing(
  ".*", "*.toml", "*.ini", "*.cfg", "*.config.*", "*.setup.*", "*akefile", "*.mk", "justfile",
  "setup.py", "noxfile.py", "sitecustomize.py", "venv/", "package.json", "tsconfig*.json",
  "deno.json*", "setupTests.*", "node_modules/", "build.rs", "go.mod", "go.work", "pom.xml", "mvnw",
  "*.gradle*", "gradlew", "*.sln", "*.csproj", "mix.exs", "Package.swift", "build.zig",
  "CMakeLists.txt", "Gemfile", "composer.json", "phpunit.xml*", "vendor/"
)
