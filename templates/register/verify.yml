# Checks each change to the register, and puts the diff in the job summary.
#
# Set the repository variable PUBLISH_SOURCE to what pip should install: a git URL pinned to a commit, or a wheel's URL.
# Set PUBLISH_FINGERPRINT to the fingerprint that `publish verify` prints, once the first revision is approved.
# A pull request can edit this file, so require a code owner's review for .github/.
name: Verify the register

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      SOURCE: ${{ vars.PUBLISH_SOURCE }}
      FINGERPRINT: ${{ vars.PUBLISH_FINGERPRINT }}
      BASE: ${{ github.event.pull_request.base.sha || (!github.event.created && github.event.before) || '' }}
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Before the checkout, so that nothing in the pull request can stand in for the tool.
      - name: Install publish
        run: python -m pip install "${SOURCE:?Set the repository variable PUBLISH_SOURCE}"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Verify
        run: publish verify ${BASE:+--base "$BASE"} ${FINGERPRINT:+--fingerprint "$FINGERPRINT"}
      - name: Show what would change
        if: ${{ !cancelled() }}
        run: publish diff --format markdown ${BASE:+--base "$BASE"} >> "$GITHUB_STEP_SUMMARY"
