# Installs the packages that DESCRIPTION names, and fermat itself. Sourced by
# the scripts that need them, which run from the top of the checkout.

# The packages under `fields` of DESCRIPTION that are missing or too old.
unmet_dependencies <- function(fields) {
  entries <- trimws(unlist(strsplit(read.dcf("DESCRIPTION", fields), ",")))
  packages <- sub("[ (].*", "", entries)
  minimum <- ifelse(grepl(">=", entries), gsub(".*>= *|\\)", "", entries), "0")
  is_met <- function(package, minimum) {
    nzchar(system.file(package = package)) &&
      utils::packageVersion(package) >= minimum
  }
  unique(packages[!mapply(is_met, packages, minimum)])
}

# Rscript does not offer to create the personal library, as a console would.
use_personal_library <- function() {
  paths <- function(name) strsplit(Sys.getenv(name), .Platform$path.sep)[[1]]
  personal <- paths("R_LIBS_USER")[1]
  dir.create(personal, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(paths("R_LIBS"), personal, .libPaths()))
}

n_cores <- max(1, parallel::detectCores(), na.rm = TRUE)

# Runs R with `arguments` on every core, and prints a line for each package that
# it starts to install. If `is_done()` is then false, it shows the end of the
# rest of the output and gives FALSE.
run_installer <- function(arguments, is_done) {
  Sys.setenv(
    MAKEFLAGS = paste0("-j", n_cores), CMAKE_BUILD_PARALLEL_LEVEL = n_cores,
    # Otherwise fs, which testthat needs, asks for the system's libuv headers.
    USE_BUNDLED_LIBUV = "1"
  )
  command <- shQuote(c(file.path(R.home("bin"), "R"), arguments))
  output <- pipe(paste(c(command, "2>&1"), collapse = " "), "r")
  log <- file("install.log", "a")
  start <- "^(begin installing|\\* installing \\*[a-z]+\\*) package "
  started <- character()
  while (length(line <- readLines(output, 1)) > 0) {
    writeLines(line, log)
    package <- if (grepl(start, line, useBytes = TRUE)) {
      gsub("[^A-Za-z0-9.]| [.]+$", "", sub(start, "", line))
    }
    if (!all(package %in% started)) message("Installing ", package)
    started <- c(started, package)
  }
  status <- close(output)
  close(log)
  if (identical(status, 0L) && is_done()) {
    return(TRUE)
  }
  lines <- readLines("install.log")
  errors <- grep("error:|ERROR|not available", lines, useBytes = TRUE)
  writeLines(lines[union(utils::head(errors, 20), utils::tail(
    seq_along(lines), 40
  ))])
  message("The whole output is in install.log.")
  FALSE
}

# Installs what `unmet()` lists, and tells whether that is then nothing. `...`
# goes to install.packages().
install_from_cran <- function(unmet, ...) {
  use_personal_library()
  if (length(unmet()) == 0) {
    return(TRUE)
  }
  repos <- getOption("repos")
  repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
  script <- tempfile(fileext = ".R")
  dput(bquote(utils::install.packages(
    .(unmet()), .(.libPaths()[1]), .(repos),
    Ncpus = .(n_cores), ..(list(...))
  ), splice = TRUE), script)
  run_installer(c("--no-echo", "-f", script), function() length(unmet()) == 0)
}

# What fermat needs to build and load, and the suggested packages in `also`.
install_required <- function(also = character()) {
  unlink("install.log")
  unmet <- function() {
    c(
      unmet_dependencies(c("Imports", "LinkingTo")),
      intersect(also, unmet_dependencies("Suggests"))
    )
  }
  if (!install_from_cran(unmet)) {
    stop("Could not install ", toString(unmet()), ".", call. = FALSE)
  }
}

# The small suggested packages that tests use. The tests skip what is missing.
install_optional <- function() {
  large <- c(
    "ggplot2", "haven", "igraph", "readr", "rmarkdown", "Seurat",
    "SeuratObject", "units", "uwot",
    # Bioconductor
    "BiocParallel", "DelayedArray", "HDF5Array", "S4Vectors",
    "SingleCellExperiment", "SummarizedExperiment",
    # tidymodels
    "modeldata", "modelenv", "parsnip", "recipes", "rsample", "tidyclust",
    "tune", "workflows"
  )
  invisible(install_from_cran(function() {
    setdiff(unmet_dependencies("Suggests"), large)
  }))
}

# make does not track headers, so objects of an earlier build are never reused.
install_fermat <- function() {
  arguments <- c("CMD", "INSTALL", "--preclean", "--clean", "-l")
  if (!run_installer(c(arguments, .libPaths()[1], "."), function() TRUE)) {
    stop("Could not install fermat.", call. = FALSE)
  }
}
