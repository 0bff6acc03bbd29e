test_that("the top of a tree has the branches of cutree(), in its order", {
  tree <- hclust(dist(withr::with_seed(1, gaussian_points(60, 2))), "average")
  for (count in c(2, 7, 59)) {
    top <- tree_top(tree, count)
    groups <- cutree(tree, count)[tree$order]
    expect_identical(top$size, rle(groups)$lengths)
    heights <- as.matrix(cophenetic(tree))[tree$order, tree$order]
    inner <- vapply(unique(groups), function(group) {
      max(heights[groups == group, groups == group])
    }, numeric(1))
    expect_equal(top$top, inner)
    first <- !duplicated(groups)
    small <- structure(c(top, list(order = seq_len(count))), class = "hclust")
    expect_equal(
      unname(as.matrix(cophenetic(small))), unname(heights[first, first])
    )
  }
})

test_that("a large tree is drawn by its branches, and a small one whole", {
  tree <- fermat_hclust(withr::with_seed(2, gaussian_points(200, 2)), 2)
  sizes <- function(drawn) drawn[names(drawn) == "C_axis"][[3]][[3]]
  expect_length(sizes(drawn_by(plot(tree, main = "top"))), 30)
  five <- sizes(drawn_by(plot(tree, n_branches = 5)))
  expect_equal(sum(as.numeric(five)), 200)
  expect_true("C_dend" %in% names(drawn_by(plot(tree, n_branches = Inf))))
  withr::local_pdf(NULL)
  for (x in list(1:2, 1:9, rep(1:2, 100))) {
    small <- fermat_hclust(x, 2)
    expect_identical(plot(small), small)
  }
  expect_fermat_error(plot(tree, n_branches = 1), "argument", "n_branches")
})
