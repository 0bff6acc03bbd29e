#!/usr/bin/env bash
# Builds the tarball and fails on any finding of R CMD check --as-cran but two
# notes. The package needs GNU make, as RcppParallel's link flags do. And Debian
# lacks the tidymodels packages below, which test-current.sh covers.
source "$(dirname "$0")/../lib/common.sh"

# These two parts of the check ask web services: CRAN, URLs, and a clock.
export _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
absent="modelenv parsnip rsample tidyclust tune workflows"
export _R_CHECK_FORCE_SUGGESTS_=false
# A third part asks CRAN whether the absent packages are orphaned. It has no
# switch under --as-cran, so it reads an empty list.
export R_CRAN_WEB="file://$scratch"
mkdir -p "$scratch/web/packages"
Rscript -e 'none <- data.frame(Package = character(), Maintainer = character())' \
  -e 'saveRDS(none, commandArgs(TRUE))' "$scratch/web/packages/packages.rds"
# An example may take 5 seconds, and the other lane of CI doubles elapsed times.
export _R_CHECK_EXAMPLE_TIMING_THRESHOLD_=10
# Otherwise the installed size would be mostly that of R's own -g.
export R_STRIP_SHARED_LIB="strip --strip-debug"

copy_project
cd "$scratch"
R CMD build fermat
R CMD check --as-cran --no-manual --install-args=--strip fermat_*.tar.gz
log=fermat.Rcheck/00check.log
grep -qx 'Status: 2 NOTEs' $log
grep -qx 'GNU make is a SystemRequirements.' $log
# The whole of the other note, without its punctuation.
note=$(sed -n '/^\* checking package dependencies/,/^\* /{/^\* /!p}' $log |
  LC_ALL=C tr -cs '[:alnum:]' ' ')
[[ $note == "Packages suggested but not available for checking $absent " ]]
