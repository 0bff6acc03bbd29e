# The data behind the saved objects. It needs no random numbers, and rows 1 and
# 25 are equal.
saved_data <- function() {
  x <- outer(c(1:24, 1), 1:18, function(i, j) (i * j^2 + i^2) %% 29)
  x[x < 12] <- 0
  dimnames(x) <- list(paste0("r", 1:25), paste0("c", 1:18))
  x
}

# One object of each kind, as tools/release/save-fixtures.R stores them.
objects_to_save <- function() {
  x <- saved_data()
  dense <- fermat(x[, 1:3])
  list(
    dense = dense,
    sparse = fermat(Matrix::Matrix(x, sparse = TRUE), 2, metric = "cosine"),
    dist = fermat(dist(x), Inf),
    restricted = quietly(fermat(x, k = 1, metric = "manhattan")),
    direct = fermat(x * 1e40, 1),
    landmarks = fermat_landmarks(dense, landmarks = c(2, 9)),
    path = fermat_path(dense, "r1", "r7"),
    neighbors = fermat_knn(dense, 3)
  )
}

# Everything that a saved object says of its rows and of new points.
answers_of <- function(object, newdata) {
  printed <- utils::capture.output(print(object))
  if (inherits(object, "fermat")) {
    return(list(
      printed = printed, pairs = fermat_pairs(object, 1:5, 6:10),
      new = predict(object, newdata)
    ))
  }
  if (inherits(object, "hclust")) {
    return(list(printed = printed, cut = stats::cutree(object, 3)))
  }
  answers <- list(printed = printed, rows = predict(object))
  answers$new <- predict(object, newdata)
  if (inherits(object, "fermat_classifier")) {
    answers$prob <- predict(object, newdata, type = "prob")
    answers$novelty <- predict(object, newdata, type = "novelty")
    answers$row_novelty <- predict(object, type = "novelty")
  }
  answers
}

# The results of the methods that a later release must repeat, on seeded data.
named_method_results <- function() {
  lapply(1:4, function(seed) {
    set.seed(seed)
    columns <- c(2, 3, 5, 12)[seed]
    group <- rep_len(1:3, 90)
    x <- matrix(stats::rnorm(90 * columns), 90) + 2.5 * group
    if (seed == 2) x[81:90, ] <- x[1:10, ]
    new <- x[1:6, ] + 0.3
    hidden <- -seq_len(c(3, 12, 30, 85)[seed])
    alpha <- list("auto", "auto", 2, "auto")[[seed]]
    learn <- function(learner, y, method) {
      set.seed(seed)
      model <- learner(x, y, alpha, method = method)
      kept <- c(
        "alpha", "n_neighbors", "cluster", "medoids", "probabilities",
        "fitted", "held_out"
      )
      c(model[intersect(kept, names(model))], list(new = predict(model, new)))
    }
    list(
      kmedoids = learn(fermat_cluster, 3, "kmedoids"),
      classes = learn(fermat_classifier, replace(group, hidden, NA), "vote"),
      values = learn(fermat_regression, replace(x[, 1], hidden, NA), "vote")
    )
  })
}
