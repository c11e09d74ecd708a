# Builds and tests the game on GitHub. A tag such as v1.0 also gets a release.
# .github/requirements.txt says which cartsmith it installs.
name: build

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install cartsmith
        run: |
          if ! grep -q '^[[:space:]]*[^#[:space:]]' .github/requirements.txt; then
            echo "::error file=.github/requirements.txt::Add a line to .github/requirements.txt that says where cartsmith is. Its top shows how."
            exit 1
          fi
          python -m pip install -r .github/requirements.txt
      # @TOOLCHAIN_STEPS@
      # Any warning fails the build.
      - run: doit strict=1
      - run: cartsmith web --strict
      - uses: actions/upload-artifact@v6
        with:
          name: roms
          path: |
            build/*.gb
            build/*.gbc
            build/*.sym
            build/*.html
            build/*-web.zip
          if-no-files-found: error
      - run: doit test
      # The same frames and seed give the same findings here as on your computer.
      - run: cartsmith fuzz --frames 200000 --seed 0
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: findings
          path: build/fuzz
          if-no-files-found: ignore

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: roms
          path: roms
      - name: Attach the ROMs and the page to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # The release is already there if the tag was made on GitHub's releases page.
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" roms/* --clobber
          else
            gh release create "$GITHUB_REF_NAME" roms/* --verify-tag --generate-notes
          fi
