# Builds and tests the game on GitHub. A tag such as v1.0 also gets a release with the ROMs.
#
# First say where cartsmith is: in the repository's Settings > Secrets and variables > Actions,
# add a variable named CARTSMITH. Its value is what `pip install` takes, such as git+ and the
# address of your copy of cartsmith, or the path of a wheel in this repository.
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
        env:
          SOURCE: ${{ vars.CARTSMITH }}
        run: |
          if [ -z "$SOURCE" ]; then
            echo "::error::Set the repository variable CARTSMITH to cartsmith's git address or path, as the top of .github/workflows/build.yml explains."
            exit 1
          fi
          python -m pip install "$SOURCE"
      # Without this, a download that fails would leave the build to SDCC.
      - run: cartsmith toolchain install gbdk
      - run: doit
      - uses: actions/upload-artifact@v6
        with:
          name: roms
          path: |
            build/*.gb
            build/*.gbc
            build/*.sym
          if-no-files-found: error
      - run: doit test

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
      - name: Attach the ROMs to the release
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
