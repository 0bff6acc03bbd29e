#!/usr/bin/env bash
# Runs the tests that touch other packages on conda-forge's R, with the current
# Seurat, ggplot2 and tidymodels that Debian's R lacks. It needs micromamba.
source "$(dirname "$0")/../lib/common.sh"

# The bounds keep the solver from settling for old versions. The last line has
# what tidyclust needs and is slow to compile.
micromamba create -y -q -p "$scratch/r" -c conda-forge \
  'r-base>=4.5' 'r-seurat>=5' 'r-ggplot2>=4' 'r-parallelly>=1.43' \
  r-{rcpp,rcpparmadillo,rcppeigen,rcppparallel,rnanoflann,rspectra,withr} \
  r-{callr,cluster,dbscan,matrix,rtsne,testthat,uwot} \
  r-{modelenv,parsnip,recipes,rsample,tune,workflows} \
  r-{flexclust,mclust,philentropy}

# No library of another R may be seen. Compiling takes longer than the tests, so
# nothing is optimised.
export PATH="$scratch/r/bin:$PATH" R_MAKEVARS_USER="$scratch/Makevars"
export {R_LIBS,R_LIBS_USER,R_LIBS_SITE}="$scratch/r/lib/R/library"
printf '%sFLAGS = -O0 -w\n' C CXX CXX17 > "$R_MAKEVARS_USER"

# conda-forge has no tidyclust, and CRAN's brings newer parsnip and tune. tune
# asks for GauPro, which takes minutes to compile and serves only tune_bayes(),
# so that gets R's minimal install.
Rscript - <<'R'
source("tools/lib/dependencies.R")
install <- function(package, ...) {
  unmet <- function() setdiff(package, .packages(all.available = TRUE))
  options <- c("--no-docs", "--no-byte-compile", "--no-test-load", ...)
  stopifnot(install_from_cran(unmet, INSTALL_opts = options))
}
install("GauPro", "--fake")
install("tidyclust")
R
copy_project
MAKEFLAGS="-j$(nproc)" \
  R CMD INSTALL --no-docs --no-byte-compile "$scratch/fermat"

# Nor has it Bioconductor. A test that lacks any other package fails the stage.
FERMAT_MAY_SKIP='SingleCellExperiment|Too few cores' Rscript tools/dev/run-tests.R \
  '^(compat-.*|input-(neighbors|sparse)|utils-run)$'
