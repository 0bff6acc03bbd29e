#!/usr/bin/env bash
# Builds the whole package for Debian's arm64 R, and runs its oracle and learner
# tests under qemu. Then that build and the installed one trade saved objects.
# It needs an x86-64 host with mmdebstrap, qemu-user and g++-aarch64-linux-gnu.
# Usage: tools/release/test-arm.sh [regular expression for the test files]
source "$(dirname "$0")/../lib/common.sh"

oracle='fit-(pitfalls|properties|saved)|input-metrics|query-(cross|dense|dist|knn|path)'
learners='cluster-(kmedoids|levels)|embed-(map|mds)|learn-(density|kernel|propagate|saved)'
tests=${1:-"^($oracle|$learners)\$"}

root="$scratch/arm64"
r_home="$root/usr/lib/R"
packages=(
  r-base-core libtbb-dev libstdc++-12-dev
  r-cran-{cli,cluster,generics,mass,matrix,parallelly,rcppparallel}
  r-cran-{rlang,rspectra,testthat,withr}
)
mmdebstrap --quiet --variant=extract --architectures=arm64 \
  --include="${packages[*]}" bookworm "$root"

# Point links and R's scripts into that tree, whose packages are not configured.
find "$root" -type l -lname '/*' -printf '%p %l\n' |
  while read -r link target; do ln -sfn "$root$target" "$link"; done
sed -i '/^if test "${R_HOME_DIR}" = /,/^fi/d' "$r_home/bin/R"
cp "$r_home/etc/Renviron.ucf" "$root/etc/R/Renviron"
: > "$root/etc/R/Renviron.site"
sed -i -E "s#([=\"':{ -]|-I|-L)/usr/(local/)?(lib|share)/R#\1$root/usr/\2\3/R#g" \
  "$r_home/bin/R" "$root"/etc/R/{Makeconf,Renviron,ldpaths}
sed -i -E "s#^(CC|CXX[0-9]*) = [a-z0-9_-]*(gcc|g\+\+)#\1 = aarch64-linux-gnu-\2 --sysroot=$root#" \
  "$root/etc/R/Makeconf"

# Only R itself is emulated. The compiler and the shell are the host's.
libraries=$(printf "%s:" "$r_home/lib" "$root"/{,usr/}lib/aarch64-linux-gnu{,/blas,/lapack})
mv "$r_home/bin/exec/R" "$root/R"
cat > "$r_home/bin/exec/R" <<END
#!/bin/sh
exec qemu-aarch64 -L "$root" -E LD_LIBRARY_PATH="${libraries%:}" "$root/R" "\$@"
END
cat > "$r_home/bin/Rscript" <<END
#!/bin/sh
[ "\$1" = -e ] && exec "$r_home/bin/R" --no-echo "\$@"
script=\$1
shift
exec "$r_home/bin/R" --no-echo --file="\$script" --args "\$@"
END
chmod +x "$r_home/bin/exec/R"
library=$(mktemp -d -p "$scratch")
on_arm() {
  # Debian's RcppParallel finds TBB by the architecture.
  DEB_HOST_MULTIARCH=aarch64-linux-gnu R_LIBS="$library" \
    R_LIBS_USER="$library" "$r_home/bin/$1" "${@:2}"
}

# Of these only the headers are used, so the host's copies serve.
for package in RcppArmadillo RcppEigen Rnanoflann; do
  cp -rL "$(Rscript -e "cat(find.package('$package'))")" "$library"
done
Rscript -e "invisible(download.packages('Rcpp', '$scratch', quiet = TRUE))"
copy_project
on_arm R CMD INSTALL --no-docs --no-byte-compile -l "$library" \
  "$scratch"/Rcpp_*.tar.gz "$scratch/fermat"

# The hot loops must work on vectors of doubles.
aarch64-linux-gnu-objdump -dC "$library/fermat/libs/fermat.so" |
  awk '/^[0-9a-f]+ </ { name = $0 } /fadd\tv[0-9]+\.2d/ { print name }' |
  sort -u > "$scratch/neon"
for loop in lengths unwitnessed min_plus push pull sweep envelope; do
  grep -q "baseline::$loop" "$scratch/neon" || {
    echo "$loop has no NEON instructions." >&2
    exit 1
  }
done

on_arm Rscript -e 'stopifnot(R.version$arch == "aarch64")'
on_arm Rscript tools/dev/run-tests.R "$tests"
on_arm Rscript tools/ci/exchange.R save "$scratch/arm64.rds"
Rscript tools/ci/exchange.R save "$scratch/host.rds"
on_arm Rscript tools/ci/exchange.R open "$scratch/host.rds"
Rscript tools/ci/exchange.R open "$scratch/arm64.rds"
