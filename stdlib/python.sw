# Python: pytest, Ruff and mypy.

tools PythonTests = Bash("pytest", "python -m pytest", "python -m unittest")
tools PythonChecks = Bash("ruff check", "ruff format --check", "mypy", "pyright")
tools PythonFormat = Bash("ruff format", "ruff check --fix", "black", "isort")
tools PythonInstall = Bash(
  "pip install", "python -m pip install", "uv add", "uv pip install", "poetry add"
)
tools PythonPublish = Bash("twine upload", "uv publish", "poetry publish", "hatch publish")

evidence python_tests_pass = "pytest -q"
# Status 1 means that tests ran and failed. A usage error or an empty suite gives another.
evidence python_tests_fail = "pytest -q" exits 1
evidence python_lint_clean = "ruff check ."
evidence python_formatted = "ruff format --check ."
evidence python_types_clean = "mypy ."
evidence python_coverage: number = "coverage run -m pytest -q && coverage report --format=total"
