# Builds and tests with GBDK on Linux, macOS and Windows. A tag such as v1.0 also gets a release.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      GBDK_VERSION: 4.5.0
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Choose where GBDK goes
        run: echo "CARTSMITH_CACHE=$RUNNER_TEMP/cartsmith" >> "$GITHUB_ENV"
      - uses: actions/cache@v5
        with:
          path: ${{ env.CARTSMITH_CACHE }}/toolchains/gbdk-${{ env.GBDK_VERSION }}
          key: gbdk-${{ env.GBDK_VERSION }}-${{ runner.os }}-${{ runner.arch }}
      - name: Install the second emulator
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libretro-gambatte libretro-mgba
      - name: Build
        run: python doit strict=1 web
        env:
          # If the cache lacks it, the build downloads it.
          CARTSMITH_TOOLCHAIN: gbdk ${{ env.GBDK_VERSION }}
      - uses: actions/upload-artifact@v6
        with:
          name: roms-${{ runner.os }}
          path: |
            build/minesweeper.gb
            build/minesweeper.gbc
            build/minesweeper.sym
            build/minesweeper.html
            build/minesweeper-web.zip
          if-no-files-found: error
      - name: Test
        run: python doit test
        env:
          GBDK_HOME: ${{ env.CARTSMITH_CACHE }}/toolchains/gbdk-${{ env.GBDK_VERSION }}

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
          name: roms-Linux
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
