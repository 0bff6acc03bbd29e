#!/usr/bin/env bash
# Compiles every file of src/ with MinGW, against this R's headers, and runs
# oracle.cpp under wine with each set of kernels that the processor has.
# It needs g++-mingw-w64-x86-64-posix, wine and wine64.
source "$(dirname "$0")/../lib/common.sh"

compile=(x86_64-w64-mingw32-g++-posix -std=gnu++17 -O2 -Iinst/include)

"${compile[@]}" -static tools/ci/oracle.cpp -o "$scratch/oracle.exe"
export WINEPREFIX="$scratch/wine" WINEDEBUG=-all
wine "$scratch/oracle.exe"
wineserver --wait

# Debian's MinGW is patched to avoid aligned moves, and others are not. So the
# macros of dispatch.h are tried on plain g++, which spills most at -O0.
aligned_moves() {
  {
    sed "s/defined(_WIN32)/$1/" inst/include/fermat/kernels/dispatch.h
    echo "const void* kernels() { return &fermat::best_kernels(); }"
  } | g++ -std=c++17 -O0 -Iinst/include -x c++ -c - -o "$scratch/kernels.o"
  objdump -d "$scratch/kernels.o" | grep -cE 'vmov(ap[sd]|dqa).*%[yz]mm' || true
}
without=$(aligned_moves 0)
with=$(aligned_moves 1)
echo "The kernels have $without aligned moves, and $with with the macros."
[[ $without -gt 0 && $with -eq 0 ]]

mapfile -t headers < <(dependency_headers)
read -ra defines < <(grep -o -- '-D[A-Z_=0-9]*' src/Makevars.win | xargs)
mkdir "$scratch/objects"
project_files 'src/*.cpp' | xargs -P "$(nproc)" -I {} sh -c \
  '"$@" -c {} -o "$0/$(basename {}).o"' "$scratch/objects" \
  "${compile[@]}" -DNDEBUG "${defines[@]}" "${headers[@]}"
echo "MinGW compiles all $(find "$scratch/objects" -type f | wc -l) files of src/."
