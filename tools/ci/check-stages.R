# Fails if a stage calls a later one, directly or through a file of no stage,
# or if two files define one name.
# Usage: Rscript tools/ci/check-stages.R

ranks <- c(
  utils = 0, input = 1, prep = 2, fit = 3, query = 4, graph = 5, cluster = 6,
  embed = 6, learn = 6
)

# The settings are those of every stage, so their file is left out.
files <- setdiff(list.files("R", "[.]R$"), "aaa-settings.R")
home <- character()
uses <- list()
for (file in files) {
  for (code in parse(file.path("R", file), keep.source = FALSE)) {
    if (is.call(code) && identical(code[[1]], quote(`<-`))) {
      name <- as.character(code[[2]])
      if (name %in% names(home)) stop(name, " is defined twice.")
      home[name] <- file
      uses[[name]] <- codetools::findGlobals(as.function(list(code[[3]])))
    }
  }
}
rank <- stats::setNames(ranks[sub("-.*", "", home)], names(home))

faults <- unlist(lapply(names(which(!is.na(rank))), function(name) {
  reached <- intersect(uses[[name]], names(home))
  repeat {
    through <- reached[is.na(rank[reached])]
    more <- setdiff(intersect(unlist(uses[through]), names(home)), reached)
    if (length(more) == 0) break
    reached <- c(reached, more)
  }
  later <- reached[which(rank[reached] > rank[name])]
  sprintf("%s of %s reaches %s of %s", name, home[name], later, home[later])
}))
writeLines(faults)
if (length(faults) > 0) quit(status = 1)
