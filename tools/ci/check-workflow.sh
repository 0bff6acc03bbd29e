#!/usr/bin/env bash
# Checks the GitHub workflow with actionlint. It needs micromamba.
source "$(dirname "$0")/../lib/common.sh"

micromamba create -y -q -p "$scratch/actionlint" -c conda-forge actionlint
"$scratch/actionlint/bin/actionlint" .github/workflows/*.yaml
