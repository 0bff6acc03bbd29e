#!/usr/bin/env bash
# Compiles fermat.h alone, with the names that it promises. Then every header
# with MinGW after <windows.h>, whose macros take common words.
source "$(dirname "$0")/../lib/common.sh"

flags=(-std=c++17 -fsyntax-only -Wall -Wextra -Werror -Iinst/include)

{
  echo "#include <fermat.h>"
  printf 'using fermat::%s;\n' DenseSpace SparseSpace TableSpace Executor \
    exact_dist exact_edges make_graph make_solver Queries nearest_rows \
    path_tree faster_pam
} | g++ "${flags[@]}" -x c++ -

# kernels/dispatch.h includes the rest of its folder.
{
  echo "#include <windows.h>"
  project_files 'inst/include/*.h' ':!inst/include/fermat/kernels/*' |
    sed 's|inst/include/\(.*\)|#include <\1>|'
} | x86_64-w64-mingw32-g++-posix "${flags[@]}" -x c++ -
echo "fermat.h compiles alone, and every header after <windows.h>."
