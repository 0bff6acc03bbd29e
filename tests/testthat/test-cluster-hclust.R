test_that("a small tree is hclust() of the same distance", {
  set.seed(1)
  x <- gaussian_points(80, 3)
  rownames(x) <- paste0("p", 1:80)
  for (method in c("ward", "single")) {
    linkage <- c(ward = "ward.D2", single = "single")[[method]]
    peer <- hclust(as.dist(rooted_oracle(x, 2.5)), linkage)
    for (input in list(x, dist(x))) {
      tree <- fermat_hclust(input, 2.5, method = method)
      expect_equal(tree$height, peer$height)
      expect_identical(tree[c("merge", "order")], peer[c("merge", "order")])
      expect_identical(tree$labels, rownames(x))
    }
  }
})

test_that("repeated rows weigh as they do in hclust()", {
  set.seed(2)
  x <- gaussian_points(30, 2)[sample(30, 90, TRUE), ]
  peer <- hclust(as.dist(rooted_oracle(x, 3)), "ward.D2")
  tree <- fermat_hclust(x, 3, method = "ward")
  expect_equal(c(cophenetic(tree)), c(cophenetic(peer)))
})

test_that("a tree on cells serves cutree(), as.dendrogram() and plot()", {
  withr::local_pdf(NULL)
  withr::local_options(fermat.max_bytes = 8 * 250^2)
  set.seed(3)
  rings <- two_rings(1000)
  expect_same_partition(
    cutree(fermat_hclust(rings$x, 8, method = "ward"), 2), rings$ring
  )
  tree <- fermat_hclust(rings$x, 8)
  expect_true(tree$approximate)
  expect_same_partition(cutree(tree, 2), rings$ring)
  expect_false(is.unsorted(tree$height))
  expect_setequal(tree$merge, c(-(1:1000), 1:998))
  expect_identical(order.dendrogram(as.dendrogram(tree)), tree$order)
  plot(tree, labels = FALSE)
  expect_output(print(tree), "1,000 rows\n  alpha: 8")
})

test_that("the automatic tree is the one behind the clusters", {
  set.seed(4)
  for (d in c(2, 40)) {
    data <- gaussian_groups(c(50, 30, 20), d, 14)
    result <- fermat_cluster(data$x)
    tree <- fermat_hclust(data$x)
    expect_identical(fermat_hclust(result)$merge, tree$merge)
    expect_identical(cutree(tree, 3), result$cluster)
  }
})

test_that("bad arguments are refused", {
  x <- c(1:10, 21:30)
  refuses <- function(code, text) {
    expect_error(code, text, class = "fermat_error_argument")
  }
  refuses(fermat_hclust(x, method = "kmedoids"), "method")
  refuses(fermat_hclust(x, "high"), "alpha")
  refuses(fermat_hclust(kmedoids(x, 2, 3)), "no tree")
  refuses(fermat_hclust(fermat_cluster(x), alpha = 2), "alpha")
})
