#!/usr/bin/env bash
# Sourced by bash scripts: puts the editors and linters on the PATH, and installs those that are missing.

tools=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")/.tools/editors
PATH="$tools/bin:$PATH"

missing=()
command -v nvim > /dev/null || missing+=(nvim=0.12)
command -v code-server > /dev/null || missing+=(code-server=4.114)
command -v tree-sitter > /dev/null || missing+=(tree-sitter-cli=0.26)
command -v lua-language-server > /dev/null || missing+=(lua-language-server=3.17)
command -v stylua > /dev/null || missing+=(stylua=2.5)
if ((${#missing[@]})); then
  if ! command -v micromamba > /dev/null; then
    echo "Install micromamba, or put these on the PATH: ${missing[*]}" >&2
    exit 2
  fi
  verb=$([[ -d $tools/conda-meta ]] && echo install || echo create)
  micromamba "$verb" --quiet --yes --prefix "$tools" --override-channels --channel conda-forge "${missing[@]}"
fi
# code-server starts no extension under an older Node than the one beside it, and the tests need Node 22.18 too.
PATH="$(dirname "$(command -v code-server)"):$PATH"

missing=()
command -v chromium > /dev/null || missing+=(chromium fonts-dejavu-core)
command -v dot > /dev/null || missing+=(graphviz)
command -v cc > /dev/null || missing+=(gcc libc6-dev)
if ((${#missing[@]})); then
  if ((EUID != 0)); then
    echo "Run this first: sudo apt-get install ${missing[*]}" >&2
    exit 2
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" > /dev/null
fi
