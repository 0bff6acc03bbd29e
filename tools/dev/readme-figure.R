# Draws the pictures in README.md with the installed fermat, and rewrites the
# answer that it prints.
# Usage: Rscript tools/dev/readme-figure.R

library(fermat)

groups <- fermat_cluster(quakes)
readme <- readLines("README.md")
answer <- grep("^#> ", readme)
printed <- paste("#>", capture.output(groups))
writeLines(append(readme[-answer], printed, answer[1] - 1), "README.md")

png("man/figures/quakes.png", width = 1200, height = 480, res = 120)
par(mfrow = c(1, 2), mar = c(4, 4, 1, 1))
plot(groups, columns = c("long", "lat"))
plot(groups, columns = c("long", "depth"))
invisible(dev.off())

set.seed(1)
roll <- swiss_roll(2000)
side <- roll$x[, c(1, 3)]
fit <- fermat(roll$x)
nearest_to <- function(u, v) which.min(colSums((t(roll$unrolled) - c(u, v))^2))
ends <- c(nearest_to(0.27, 0.3), nearest_to(0.69, 0.3))
colours <- c("#0072B2", "#E69F00", "#009E73", "#CC79A7")

draw <- function(xy, col, title, ...) {
  plot(xy, col = col, pch = 20, cex = 0.6, axes = FALSE, main = title, ...)
}
draw_clusters <- function(d, name) {
  groups <- cluster::pam(d, 4, cluster.only = TRUE, variant = "faster")
  draw(roll$unrolled, colours[groups], paste(name, "K-medoids, unrolled"))
}

png("man/figures/swiss-roll.png", width = 1200, height = 400, res = 130)
par(mfrow = c(1, 3), mar = c(0.5, 0.5, 2.5, 0.5), font.main = 1)
draw(side, "grey70", "A straight line, and the Fermat path", asp = 1)
lines(side[ends, ], lty = 3, lwd = 2)
lines(side[fermat_path(fit, ends[1], ends[2])$index, ], col = "red3", lwd = 2)
points(side[ends, ], pch = 19)
draw_clusters(dist(roll$x), "Euclidean")
draw_clusters(fermat_dist(fit, root = TRUE), "Fermat")
invisible(dev.off())
