# The README's opening on the installed fermat: a real table is clustered as it
# is, and its dist goes on into pam(), hclust() and Rtsne(). Runs from any
# directory, and leaves a picture there.

library(fermat)

cat("\nfermat_cluster() on a table of 1,000 earthquakes near Fiji:\n")
groups <- fermat_cluster(quakes)
print(groups)
print(summary(groups), n_columns = 2)
stopifnot(groups$n_clusters > 1)

d <- fermat_dist(quakes, prep = "auto", root = TRUE)
medoids <- cluster::pam(d, 4)
tree <- hclust(d, "ward.D2")
cat("\nFour clusters of its dist, by pam() and by hclust():\n")
print(table(pam = medoids$clustering, hclust = cutree(tree, 4)))

set.seed(1)
map <- Rtsne::Rtsne(d, is_distance = TRUE)
png("fermat-demo.png", width = 1400, height = 700, res = 120)
par(mfrow = c(1, 2))
plot(groups, columns = c("long", "lat"), main = "Earthquakes near Fiji")
plot(groups, map = map$Y, main = "Rtsne() of the dist")
invisible(dev.off())
cat("\nThe picture is in ", normalizePath("fermat-demo.png"), "\n", sep = "")
