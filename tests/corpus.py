"""Check a folder of workflow JSON in place: `python tests/corpus.py FOLDER EXPECTED.json`.

EXPECTED.json maps each file's name to the error codes that it `must` give and those that it `may`.
A file without errors must also build to the same bytes after `swc import`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SWC = Path(sys.executable).parent / "swc"


def swc(*arguments):
    return subprocess.run([SWC, *arguments], capture_output=True, encoding="utf-8", check=False)


def errors_of(path):
    result = swc("check", "--format", "json", path)
    if not result.stdout:
        sys.exit(f"{path}: {result.stderr}")
    return {each["code"] for each in json.loads(result.stdout)["diagnostics"] if each["severity"] == "error"}


def faults(path, must, may, scratch):
    errors = errors_of(path)
    if missing := set(must) - errors:
        yield f"did not give {', '.join(sorted(missing))}"
    if extra := errors - {*must, *may}:
        yield f"gave {', '.join(sorted(extra))}"

    # The source goes beside the other imports, so that it finds the same callees.
    source = scratch / f"{path.stem}.sw"
    if errors_of(source) != errors:
        yield "has other errors once imported"
    elif not errors:
        direct, again = swc("build", path), swc("build", source)
        if direct.returncode or direct.stdout != again.stdout:
            yield "does not come back the same from import and build"


def main(folder, expectations):
    expected = json.loads(Path(expectations).read_text(encoding="utf-8-sig"))
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in expected:
            imported = swc("import", Path(folder, name)).stdout
            Path(scratch, name).with_suffix(".sw").write_text(imported, encoding="utf-8")
        for name, codes in expected.items():
            found = list(faults(Path(folder, name), codes["must"], codes["may"], Path(scratch)))
            print(f"{name}: {'; '.join(found) or 'ok'}")
            failed += bool(found)
    print(f"{len(expected) - failed} of {len(expected)} as expected")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
