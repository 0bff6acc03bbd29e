#!/usr/bin/env bash
# Compiles every file of src/ with MinGW, against this R's headers, and runs
# oracle.cpp under wine with each set of kernels that the processor has.
# It needs g++-mingw-w64-x86-64-posix, wine and wine64.
source "$(dirname "$0")/../lib/common.sh"

compile=(x86_64-w64-mingw32-g++-posix -std=gnu++17 -O2 -Iinst/include)

"${compile[@]}" -static tools/ci/oracle.cpp -o "$scratch/oracle.exe"
# A crash from an aligned move depends on where the stack happens to be, so the
# program must hold none.
x86_64-w64-mingw32-objdump -d "$scratch/oracle.exe" > "$scratch/code"
grep -q '%zmm' "$scratch/code"
if grep -E 'vmov(ap[sd]|dqa).*%[yz]mm' "$scratch/code"; then
  echo "The kernels have aligned moves." >&2
  exit 1
fi
WINEPREFIX="$scratch/wine" WINEDEBUG=-all wine "$scratch/oracle.exe"

read -ra headers < <(Rscript -e '
  linked <- trimws(strsplit(read.dcf("DESCRIPTION", "LinkingTo"), ",")[[1]])
  folders <- file.path(find.package(sub(" .*", "", linked)), "include")
  cat(paste0("-isystem", c(R.home("include"), folders)), "\n")
')
read -ra defines < <(grep -o -- '-D[A-Z_=0-9]*' src/Makevars.win | xargs)
mkdir "$scratch/objects"
project_files 'src/*.cpp' | xargs -P "$(nproc)" -I {} sh -c \
  '"$@" -c {} -o "$0/$(basename {}).o"' "$scratch/objects" \
  "${compile[@]}" -DNDEBUG "${defines[@]}" "${headers[@]}"
echo "MinGW compiles all $(find "$scratch/objects" -type f | wc -l) files of src/."
