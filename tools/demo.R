# Installs fermat with what it needs, then runs the main job.
# Usage: Rscript tools/demo.R

source("tools/lib/dependencies.R")
install_required(also = c("cluster", "Rtsne"))
install_fermat()
source("tools/lib/main-job.R")
