# Installs fermat, and those of its dependencies that are missing or too old.
# Usage: Rscript tools/install.R

source("tools/lib/dependencies.R")
install_required()
install_fermat()
