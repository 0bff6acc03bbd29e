# Sourced by the shell scripts: stops at the first error, moves to the top of
# the checkout, and provides a directory $scratch that is removed on exit.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The files that match the given patterns and that git does not ignore.
project_files() {
  git ls-files --cached --others --exclude-standard -- "$@"
}

# Copies the project, without build products, to $scratch/fermat.
copy_project() {
  mkdir "$scratch/fermat"
  project_files | tar -cf - -T - | tar -xf - -C "$scratch/fermat"
}

# Makes a new empty library the first that R searches and installs into.
use_scratch_library() {
  R_LIBS="$(mktemp -d -p "$scratch")${R_LIBS:+:$R_LIBS}"
  export R_LIBS
}

# Installs a copy of the project into a scratch library. Each argument is a line
# of Makevars for that build alone, such as "CXX17 = clang++".
install_scratch_build() {
  copy_project
  use_scratch_library
  printf '%s\n' "$@" > "$scratch/Makevars"
  R_MAKEVARS_USER="$scratch/Makevars" \
    R CMD INSTALL --no-test-load "$scratch/fermat"
}

# A compiler flag on each line for the headers of R and the LinkingTo packages.
# As system headers, they give no warnings.
dependency_headers() {
  Rscript -e '
    linked <- desc::desc_get_deps()
    linked <- linked$package[linked$type == "LinkingTo"]
    headers <- c(R.home("include"), file.path(find.package(linked), "include"))
    writeLines(paste0("-isystem", headers))
  '
}

# Stops unless -march=native lets the compiler fuse multiply and add.
require_fused_processor() {
  g++ -march=native -dM -E -x c++ /dev/null | grep __FP_FAST_FMA > /dev/null || {
    echo "This processor has no fused multiply-add." >&2
    exit 1
  }
}
