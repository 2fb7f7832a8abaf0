name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x64, binary: bnet }
          - { os: ubuntu-22.04-arm, platform: linux-arm64, binary: bnet }
          - { os: macos-latest, platform: darwin-arm64, binary: bnet }
          - { os: windows-latest, platform: win32-x64, binary: bnet.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BINARY: target/release/${{ matrix.binary }}
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
      # The Windows image comes with Visual C++ and LLVM.
      - if: runner.os != 'Windows'
        run: scripts/setup
      - name: Build the wheel and the extension
        run: |
          MATURIN_PEP517_ARGS="--locked --compatibility pypi" pip wheel --no-deps --wheel-dir dist .
          editors/vscode/package "$BINARY" "dist/bnet-$PLATFORM.vsix" "$PLATFORM"
      - if: matrix.platform == 'linux-x64'
        run: cargo package --locked --no-verify --workspace --exclude bnet-fuzz --exclude bnet-python && cp target/package/*.crate dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          cd "$RUNNER_TEMP"
          bnet init
          bnet calibrate examples/pathway/pathway.bnet -o examples/pathway/pathway.bnet
          bnet check examples
          python -c "import bnet; print(bnet.load('examples/damage.bnet').fates())"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
