#!/usr/bin/env bash
# Fails on any warning of g++ or clang-tidy in src/ and the headers it includes.
# Usage: tools/ci/lint-cpp.sh [src/file.cpp ...]
source "$(dirname "$0")/../lib/common.sh"

mapfile -t dependencies < <(dependency_headers)
flags=(-std=gnu++17 -DNDEBUG -Wall -Wextra -Werror -Iinst/include
  "${dependencies[@]}")
(($# > 0)) || set -- $(project_files 'src/*.cpp' ':!src/RcppExports.cpp')

for_each_source() {
  printf '%s\n' "${sources[@]}" | xargs -P "${JOBS:-2}" -I {} "$@"
}
sources=("$@")
for_each_source g++ -O2 "${flags[@]}" -c {} -o /dev/null
for_each_source clang-tidy --quiet {} -- "${flags[@]}"
