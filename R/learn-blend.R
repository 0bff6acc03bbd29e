# Every method but the vote: learn some models, and blend them by their held-out
# error. No random numbers are drawn. A model spreads labels (learn-propagate.R)
# or is a `kernel` fit (learn-kernel.R). One in the learned metric has a `map`.

# Gives the `averages` at each point, the `held_out` ones of each of the
# `dealt_labels()`, and the `fields` of a result. R evaluates `nn_graph` and
# `wide`, a result of `unprojected_fit()`, only if they are needed.
learn_blend <- function(fit, labels, task, nn_graph, wide, run) {
  choices <- candidate_models(fit, labels, task)
  if (!any(choices$learned | choices$method == "kernel")) wide <- NULL
  source <- wide %||% fit
  chart <- if (any(choices$learned)) learn_chart(source, 50, run, most = 250)
  spaces <- list(plain = source$space)
  if (!is.null(chart)) spaces$chart <- charted_space(chart, source$space, run)
  train <- model_trainer(fit, labels, task, choices, spaces, nn_graph, run)
  # 1. Learn each model from all labels.
  whole <- train(TRUE, seq_len(fit$n_points))
  # 2. Learn each again without each fold, metric and all.
  held_out <- held_out_scores(labels, fit, function(kept, points) {
    lapply(train(kept, points, whole)$models, `[[`, "values")
  })
  held_out <- held_out %||% rep(list(labels$values * NA), nrow(choices))
  # 3. Calibrate and weigh the models.
  values <- lapply(whole$models, `[[`, "values")
  sizes <- if (is_classes(labels)) {
    lapply(values, function(shares) colSums(shares * point_masses(fit)))
  }
  blend <- learn_weights(held_out, labels, sizes)
  choices[c("loss", "weight")] <- blend[c("loss", "weight")]
  averages <- blended(values, blend$parts)
  if (is_classes(labels)) {
    sites <- label_sites(fit, labels)
    averages[sites$nodes, ] <- sites$means
  }
  # 4. Judge the blend, which each fold's own labels must not have shaped.
  judged <- labels$values * NA
  for (fold in split(seq_along(labels$rows), labels$fold)) {
    others <- lapply(held_out, function(x) `[<-`(x, fold, , NA))
    parts <- learn_weights(others, labels, sizes)$parts
    judged[fold, ] <- blended(take_lists(held_out, fold), parts)
  }
  # Labels that only the order of the rows tells apart share their predictions.
  twins <- labels$twins %||% seq_along(labels$rows)
  judged <- unname(rowsum(judged / tabulate(twins)[twins], twins))
  models <- Map(c, lapply(whole$models, `[[<-`, "values", NULL), blend$parts)
  list(
    averages = averages, held_out = judged[twins, , drop = FALSE],
    fields = list(
      choices = choices, models = models, chart = chart, unprojected = wide,
      on_cells = any(unlist(lapply(models, `[[`, "is_coarse"))),
      importance = column_importance(source, chart, spaces$chart, whole$metric)
    )
  )
}

# A data frame of each model's `method`, and whether its metric is `learned`.
candidate_models <- function(fit, labels, task) {
  methods <- task$method
  if (methods == "blend") methods <- c("propagate", "kernel")
  learned <- task$learn_metric %||% c(FALSE, if ("kernel" %in% methods) TRUE)
  models <- data.frame(method = rep(methods, each = length(learned)), learned)
  n_sites <- length(unique(fit$point_of_row[labels$rows]))
  # Many labels leave no doubt that the learned metric is the kernel's best. For
  # spreading, it costs a neighbour graph for each fold, which repays only among
  # unlabelled rows.
  is_wasted <- length(learned) > 1 & ifelse(
    models$method == "kernel",
    !models$learned & n_sites > 5 * most_kernel_sites,
    models$learned & (fit$n_points > 5000 || 2 * n_sites > fit$n_points)
  )
  # Where the labels cannot judge, they are few, and the paths are the best bet.
  can_judge <- can_validate(labels) && !all(is.na(labels$fold))
  `rownames<-`(models[if (can_judge) !is_wasted else 1, ], NULL)
}

# A function that learns all of `choices` from the labels `kept`. It gives the
# `metric`, and the `models` with their `values` at `points`. An earlier result,
# as `like`, saves choosing the kernels' shapes and ridges.
model_trainer <- function(fit, labels, task, choices, spaces, nn_graph, run) {
  delayedAssign("plain", label_spreader(fit, labels, task, run, nn_graph))
  unit <- max(abs(labels$values), .Machine$double.xmin)
  function(kept, points, like = NULL) {
    sites <- label_sites(fit, some_labels(labels, kept))
    sites$means <- sites$means / unit
    metric <- NULL
    if (any(choices$learned)) {
      metric <- fit_metric(spaces$chart, sites, run, like$metric)
      learned <- charted_space(list(), spaces$chart, run, metric$map)
    }
    models <- lapply(seq_len(nrow(choices)), function(i) {
      is_learned <- choices$learned[i]
      if (choices$method[i] == "kernel") {
        space <- if (is_learned) learned else spaces$plain
        kernel <- fit_kernel(space, sites, run, like$models[[i]]$kernel)
        kernel <- with_all_sites(kernel, space, sites, run)
        model <- list(kernel = kernel, unit = unit)
        model$values <- kernel_scores(model, labels, space, points, run)
      } else {
        spread <- if (is_learned) {
          label_spreader(refit_in(learned, fit, task, run), labels, task, run)
        } else {
          plain
        }
        model <- spread(kept)
        nodes <- model$node_of_row[first_rows(fit)[points]]
        model$values <- model$scores[nodes, , drop = FALSE]
      }
      c(model, if (is_learned) list(map = metric$map))
    })
    list(metric = metric, models = models)
  }
}

# A fit of the same rows at the points of a `charted_space()`, whose steps are
# just enough for the neighbour graph.
refit_in <- function(space, fit, task, run) {
  settings <- changed_settings(
    fit, metric = "euclidean", disconnected = "connect", k = task$n_neighbors
  )
  quietly({
    merged <- merge_points(as_points(space$values), "euclidean", settings, run)
    space <- index_space(merged$space, settings, run)
    finish_fit(with_parts(
      fit, settings = settings, space = space, graph = NULL,
      point_of_row = merged$point_of_row[fit$point_of_row]
    ), run)
  })
}

# A kernel model's numbers or class shares at a space's points `at`.
kernel_scores <- function(model, response, space, at, run) {
  values <- kernel_values(model$kernel, space, at, run)
  if (!is_classes(response)) {
    largest <- .Machine$double.xmax
    return(pmin(pmax(values * model$unit, -largest), largest))
  }
  is_seen <- rep(colSums(response$values) > 0, each = length(at))
  sharpen(exp(4 * (values - row_max(values))) * is_seen, 1)
}

# `fitted` is the matrix of answers at the rows, and `nearest` the new points'
# `weighted_neighbors()`.
predict_blend <- function(object, fitted, nearest, newdata, run) {
  fit <- open_fit(object$unprojected %||% object$fit, "object")
  models <- Filter(function(model) model$weight > 0, object$models)
  delayedAssign("plain", with_new_points(
    fit$space, quietly(as_new_points(fit, newdata, run))$points
  ))
  at <- fit$n_points + seq_len(nrow(nearest$index))
  values <- lapply(models, function(model) {
    map <- model[["map"]]
    space <- if (!is.null(map)) charted_space(object$chart, plain, run, map)
    if (!is.null(model$kernel)) {
      return(kernel_scores(model, object$response, space %||% plain, at, run))
    }
    if (!is.null(map)) {
      # In the learned metric, the nearest points by the base distance serve.
      count <- min(object$n_neighbors, space$n_points)
      lists <- base_lists(space, space$new_points, count, run)
      nearest$index <- t(matrix(first_rows(object$fit)[lists$to], count))
      nearest$weights <- neighbor_weights(t(matrix(lists$length, count)))
    }
    nodes <- values_at(model$node_of_row, nearest$index)
    neighbor_mean(nodes, nearest$weights, model$scores)
  })
  values <- blended(values, models)
  values[nearest$is_row, ] <- fitted[nearest$index[nearest$is_row, 1], ]
  label_rows(values, rownames(nearest$index))
}
