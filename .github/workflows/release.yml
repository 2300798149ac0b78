name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pythons:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python packaging/run.py test
      - if: matrix.python == '3.11'
        run: python packaging/run.py check

  systems:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library at least as new as the one that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python packaging/run.py test
      - name: Build the bundle and run its self-test, on an X server
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: xvfb-run --auto-servernum python packaging/run.py bundle
      - name: Build the app, run its self-test, and make its disk image
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: python packaging/run.py bundle
      - name: Build the installer, install it, run its self-test, and uninstall it
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: |
          choco install nsis --yes --no-progress
          python packaging/run.py installer
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.os }}
          path: |
            dist/flatfoot-*
            dist/*.png
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [pythons, systems]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that the tag names this version
        run: ls "flatfoot-${GITHUB_REF_NAME#v}-windows-setup.exe"
      - run: gh release create "$GITHUB_REF_NAME" flatfoot-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
