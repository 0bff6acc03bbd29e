# Maps against uwot's, and trajectories against diffusion pseudotime.
#
# Usage: Rscript bench/maps.R [case ...]
# Cases: accuracy roll families stages trees mnist mixture million switch
# (default: all).
# FERMAT_SCALE, a number below 1, shrinks the timed cases for a trial.

common <- new.env()
sys.source("bench/common.R", common)
trees <- new.env()
sys.source("tests/testthat/helper-trees.R", trees)

threads <- getOption("fermat.threads")
scaled <- function(n) round(n * as.numeric(Sys.getenv("FERMAT_SCALE", "1")))

real_sets <- c(
  "coil20", "isolet1", "mnist_test", "olivetti", "pendigits", "salinas_a",
  "sc_baron", "sc_buettner", "sc_cellbench_5cl", "sc_mouse_bladder",
  "sc_pbmc700", "sc_pollen", "sc_rnamix_celseq2", "sc_samusik", "sc_worm_neuron"
)

components <- function(x, count) {
  if (ncol(x) <= count) {
    return(x)
  }
  set.seed(1)
  # It warns when the components are most of the columns.
  suppressWarnings(irlba::prcomp_irlba(x, count))$x
}

# The share of labelled rows that their 10 nearest on the map vote right. Nearer
# rows break ties.
neighbor_accuracy <- function(points, y) {
  labels <- matrix(y[FNN::get.knn(points, 10)$nn.index], ncol = 10)
  votes <- vapply(seq_len(max(y)), function(label) {
    drop((labels == label) %*% (1 + 1e-3 / 1:10))
  }, numeric(length(y)))
  mean((max.col(votes, "first") == y)[y > 0])
}

peer_map <- function(x, ...) uwot::umap(x, n_threads = threads, ...)

over_seeds <- function(count, f) {
  rowMeans(sapply(seq_len(count), function(seed) {
    set.seed(seed)
    f()
  }))
}

accuracy_case <- function() {
  rows <- lapply(real_sets, function(name) {
    data <- common$read_public(name)
    if (is.null(data)) {
      return(NULL)
    }
    x <- components(data$x + 0, 30)
    # The smaller the set, the more its score varies with the seed.
    scores <- over_seeds(ceiling(5000 / nrow(x)), function() {
      maps <- list(fermat = fermat_embed(x)$points, uwot = peer_map(x))
      vapply(maps, neighbor_accuracy, numeric(1), data$y)
    })
    rbind(c(scores, lead = scores[[1]] - scores[[2]])) |> `rownames<-`(name)
  })
  common$show_table(
    "10-neighbour accuracy, on 30 components",
    common$with_means(do.call(rbind, rows))
  )
}

roll_case <- function() {
  rows <- lapply(c(1000, 3000), function(n) {
    over_seeds(5, function() {
      roll <- swiss_roll(n)
      turn <- 15 * roll$unrolled[, "u"]
      arc <- (turn * sqrt(1 + turn^2) + asinh(turn)) / 30
      some <- sample.int(n, 500)
      truth <- cbind(
        surface = stats::dist(cbind(arc, roll$x[, 2])[some, ]),
        uv = stats::dist(roll$unrolled[some, ])
      )
      score <- function(points) {
        stats::cor(stats::dist(points[some, ]), truth, method = "spearman")[1, ]
      }
      c(
        n = n, fermat = score(fermat_embed(roll$x)$points),
        uwot = score(peer_map(roll$x))
      )
    })
  })
  common$show_table("Rank correlation on the roll", do.call(rbind, rows))
}

# Three families of four clusters. The score is the share of the clusters whose
# nearest on the map is of their own family.
families_case <- function() {
  family <- rep(1:3, each = 4)
  cluster <- rep(1:12, each = 100)
  score <- function(points) {
    apart <- as.matrix(stats::dist(rowsum(points, cluster))) + diag(Inf, 12)
    mean(family[max.col(-apart)] == family)
  }
  cases <- expand.grid(columns = c(10, 50), gap = c(2, 10), wider = c(2, 5))
  scores <- t(mapply(function(columns, gap, wider) {
    over_seeds(5, function() {
      noise <- function(n) matrix(stats::rnorm(n * columns), n)
      x <- gap * (wider * noise(3)[family, ] + noise(12))[cluster, ]
      x <- x + noise(1200)
      c(
        data = score(x), fermat = score(fermat_embed(x)$points),
        uwot = score(peer_map(x, init = "pca"))
      )
    })
  }, cases$columns, cases$gap, cases$wider))
  rownames(scores) <- do.call(paste, cases)
  common$show_table(
    "Clusters beside their family, by columns, gap and the families' wider gap",
    common$with_means(scores)
  )
}

time_map <- function(name, x) {
  x <- components(x, 30)
  seconds <- function(f) common$timed(f, times = 1)$seconds
  ours <- seconds(function() fermat_embed(x))
  peers <- c(
    uwot = seconds(function() peer_map(x)),
    `uwot, threaded layout` = seconds(function() {
      peer_map(x, batch = TRUE, n_sgd_threads = threads)
    })
  )
  common$show_table(
    paste("Seconds for a map of 30 components of", name),
    data.frame(fermat = ours, peer = peers, ratio = ours / peers)
  )
}

# Diffusion pseudotime from the nearest of some rows.
peer_pseudotime <- function(x) {
  set.seed(1)
  dpt <- destiny::DPT(destiny::DiffusionMap(x, n_pcs = NA))
  function(start) {
    do.call(pmin, lapply(start, function(row) as.vector(dpt[row, ])))
  }
}

stages_case <- function() {
  rows <- lapply(c("chu", "guo", "hsmm"), function(name) {
    data <- common$read_public(file.path("stages", name))
    if (is.null(data)) {
      return(NULL)
    }
    x <- stats::prcomp(data$x, rank. = 10)$x
    stage <- as.numeric(data$stage)
    first <- which(stage == min(stage))
    central <- first[which.min(colSums(as.matrix(stats::dist(x[first, ]))))]
    fit <- suppressMessages(fermat_trajectory(data$x, first))$fit
    methods <- list(
      fermat = function(start) {
        suppressMessages(fermat_trajectory(fit, start))$pseudotime
      },
      DPT = peer_pseudotime(x)
    )
    scores <- vapply(methods, function(method) {
      score <- function(start) {
        stats::cor(method(start), stage, method = "spearman")
      }
      c(score(first), score(central), mean(vapply(first, score, numeric(1))))
    }, numeric(3))
    starts <- c("the first stage", "its central cell", "any one of its cells")
    data.frame(set = name, start = starts, scores)
  })
  rows <- do.call(rbind, rows)
  common$show_table("Spearman of pseudotime with the stage", rows)
  common$show_table("Means", stats::aggregate(rows[3:4], rows[2], mean))
}

trees_case <- function() {
  rows <- lapply(c(0.02, 0.05, 0.08, 0.1, 0.15), function(noise) {
    cases <- expand.grid(n_tips = 2:5, size = c(100, 300), seed = 101:103)
    scores <- mapply(function(n_tips, size, seed) {
      set.seed(seed)
      tree <- trees$noisy_tree(n_tips, size, noise)
      found <- suppressMessages(fermat_trajectory(tree$x, tree$start))
      set.seed(seed)
      clean <- trees$noisy_tree(n_tips, size, 0)
      nearest <- RANN::nn2(clean$x, tree$x, k = 1)$nn.idx
      accuracy <- trees$branch_accuracy(found$branch, tree$segment)
      c(
        accuracy = accuracy, `of a Y` = if (n_tips == 2) accuracy else NA,
        `on the true tree` = mean(clean$segment[nearest] == tree$segment),
        `right number of tips` = length(found$tips) == n_tips,
        `false cycle` = found$has_cycle
      )
    }, cases$n_tips, cases$size, cases$seed)
    c(`noise a column` = noise, rowMeans(scores, na.rm = TRUE))
  })
  common$show_table("Branches of 24 trees in 50 columns", do.call(rbind, rows))
}

million_case <- function() {
  x <- common$load_points("roll", scaled(1e6))
  fit <- common$timed(function() fermat(x), times = 3)
  path <- common$timed(function() fermat_trajectory(fit$value, 1), times = 3)
  common$show_table("Seconds on the roll", data.frame(
    n = nrow(x), fit = fit$seconds, trajectory = path$seconds,
    ratio = path$seconds / fit$seconds
  ))
}

mds_switch_case <- function() {
  sizes <- c(8000, 10000, 10001, 12000, 14000, 16000, 20000)
  seconds <- vapply(sizes, function(n) {
    x <- common$load_points("roll", n)
    common$timed(function() fermat_mds(x), times = 1)$seconds
  }, numeric(1))
  common$show_table("Seconds for fermat_mds()", data.frame(n = sizes, seconds))
}

common$run_cases(list(
  accuracy = accuracy_case, roll = roll_case, families = families_case,
  stages = stages_case, trees = trees_case,
  mnist = function() {
    x <- common$load_points("MNIST", scaled(10000))
    if (!is.null(x)) time_map("MNIST", x)
  },
  mixture = function() {
    time_map("mixture", common$load_points("mixture", scaled(2e5)))
  },
  million = million_case, switch = mds_switch_case
))
