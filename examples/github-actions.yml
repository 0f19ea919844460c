# Copy to .github/workflows/swc.yml, and set the repository variable SWC_SOURCE to where pip finds swc:
# a path in the repository, or a git+https address that ends in @COMMIT.
name: swc

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install swc
        env:
          SOURCE: ${{ vars.SWC_SOURCE }}
        run: pip install "$SOURCE"
      - name: Verify, with each diagnostic as an annotation
        run: swc check --strict --format github .swc
      - name: Run the scenario tests
        run: swc test .swc
      - name: Check the formatting
        run: swc fmt --diff .swc
      - name: Fail if the agent may do anything new
        if: ${{ !contains(github.event.pull_request.labels.*.name, 'loosens-workflow') }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # The whole base is checked out, so that each old workflow gets its old libraries and policy.
        run: |
          git worktree add --quiet --detach "$RUNNER_TEMP/base" "$BASE"
          shopt -s nullglob
          status=0
          for new in .swc/workflows/*.sw .swc/workflows/*.json; do
            old=$RUNNER_TEMP/base/$new
            if [[ -f $old ]] && { [[ $new == *.json ]] || grep -Eq '^[^#[:alnum:]"]*workflow[[:space:]]' "$new"; }; then
              echo "$new"
              swc diff "$old" "$new" || status=1
            fi
          done
          exit $status
