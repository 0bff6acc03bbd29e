shop <- withr::with_seed(1, data.frame(
  price = round(runif(40, 900, 3000), 2), items = sample(30, 40, TRUE) + 0,
  day = as.Date("2023-01-01") + sample(700, 40),
  kind = sample(c("F", "M", "caf\u00e9"), 40, TRUE)
))
shop$price[3] <- shop$items[5] <- shop$kind[8] <- NA

# The table with one column as text, and `blank` for its missing values.
spelt <- function(column, text, blank = "") {
  replace(shop, column, list(replace(text, is.na(shop[[column]]), blank)))
}

test_that("text is read as what it spells, in the sample and in new rows", {
  skip_on_cran()
  amount <- function(...) formatC(shop$price, 2, format = "f", ...)
  withr::local_locale(c(LC_TIME = "C"))
  days <- c("%F", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y")
  variants <- c(
    lapply(days, function(form) spelt("day", format(shop$day, form))),
    list(
      spelt("price", amount(), "n/a"), spelt("price", amount(), "#DIV/0!"),
      spelt("price", amount(decimal.mark = ",")),
      spelt("price", amount(decimal.mark = ",", big.mark = ".")),
      spelt("price", paste0("$", amount(big.mark = ",")), "-"),
      spelt("items", paste(shop$items), "?"),
      spelt("items", paste(shop$items, "kg")),
      spelt("items", paste(shop$items, c(rep("kg", 9), ""))),
      spelt("kind", paste0(shop$kind, c("", " ", "\u00a0", "")), " ")
    )
  )
  for (metric in c("euclidean", "gower")) {
    clean <- prepared(shop, metric = metric)
    for (x in variants) {
      factors <- data.frame(as.list(x), stringsAsFactors = TRUE)
      expect_close(prepared_dist(factors, metric = metric), fermat_dist(clean))
      fit <- prepared(x, metric = metric)
      expect_close(quietly(predict(fit, x[2:3, ])), predict(clean)[2:3, ])
      expect_close(quietly(predict(fit, shop)), predict(clean))
      expect_close(quietly(predict(clean, x)), predict(clean))
    }
  }
})

test_that("times of day are read", {
  times <- as.POSIXct("2024-03-13", "UTC") + 60 * c(0, 61, 800, 5000)
  withr::local_locale(c(LC_TIME = "C"))
  for (form in c("%FT%TZ", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p")) {
    x <- data.frame(at = format(times, form))
    expect_close(prepared_dist(x), dist(as.double(times)))
  }
  seconds <- 60 * (0:11 * 127 + 7)
  clean <- data.frame(at = as.difftime(seconds, units = "secs"))
  for (form in c("%H:%M", "%T", "%I:%M %p")) {
    x <- data.frame(at = format(times[1] + seconds, form))
    expect_close(prepared_dist(x), prepared_dist(clean))
    new <- x[2:3, , drop = FALSE]
    expect_close(predict(prepared(clean), new), predict(prepared(x))[2:3, ])
  }
  ratios <- data.frame(dilution = rep(c("1:10", "1:20", "1:50"), 4))
  expect_length(unique(c(prepared_dist(ratios))), 2)
})

test_that("a stray time of day is missing, in the sample and in new rows", {
  x <- data.frame(at = sprintf("%d:15", 6:20), size = sqrt(1:15))
  stray <- data.frame(at = c("9.12", "9:15"), size = 2)
  blank <- data.frame(at = c("", "9:15"), size = 2)
  for (metric in c("euclidean", "gower")) {
    expect_identical(
      fermat_dist(prepared(rbind(x, stray), metric = metric)),
      fermat_dist(prepared(rbind(x, blank), metric = metric))
    )
    fit <- prepared(x, metric = metric)
    quietly(expect_message(
      distances <- predict(fit, stray), "at.*9[.]12",
      class = "fermat_message_levels"
    ))
    expect_identical(distances, quietly(predict(fit, blank)))
  }
})

test_that("every reader of a file gives the same result", {
  skip_if_not_installed("readr")
  skip_if_not_installed("data.table")
  x <- rbind(transform(shop, kind = substr(kind, 1, 1)), NA)
  file <- withr::local_tempfile()
  utils::write.csv2(x, file, row.names = FALSE, na = "")
  tables <- list(
    utils::read.csv2(file), utils::read.csv(file, sep = ";"),
    suppressMessages(readr::read_csv2(file, progress = FALSE)),
    data.table::fread(file), data.table::fread(file, dec = ",")
  )
  for (table in tables) expect_close(prepared_dist(table), prepared_dist(x))
})

test_that("a stray or ambiguous entry is named", {
  refuses <- function(x, cause) {
    for (metric in c("euclidean", "gower")) {
      expect_fermat_error(prepared(x, metric = metric), "input", cause)
    }
  }
  stray <- spelt("price", replace(paste(shop$price), 7, "{tbc}"))
  refuses(stray, "price.*\\{tbc\\}.*row 7")
  weights <- replace(paste(shop$items, "kg"), 9, "unknown")
  refuses(spelt("items", weights), "items.*unknown.*row 9")
  refuses(spelt("items", replace(paste(shop$items), 9, "5k")), "5k.*row 9")
  refuses(spelt("day", paste0("0", 1:8, "/02/2024")), "day.*01/02/2024.*two")
  refuses(spelt("items", paste0(1:40, ",250")), "items.*1,250.*two")
  expect_close(
    prepared_dist(stray, fermat_prep(drop = "price", auto = TRUE)),
    prepared_dist(shop[-1])
  )
  expect_fermat_error(predict(prepared(shop), stray), "input", "`newdata`.*tbc")
})

test_that("codes stay levels, and levels that differ in case are pointed out", {
  ranks <- c("1st", "2nd", "3rd", paste0(4:18, "th"))
  kinds <- list(factor(1:12), sprintf("%03d", 1:12), c("1", "5", "9"), ranks)
  for (codes in kinds) {
    x <- data.frame(code = rep_len(codes, 36))
    expect_setequal(c(fermat_dist(x, 1, metric = "gower")), 0:1)
  }
  expect_message(
    fermat(data.frame(a = c("Male", "male", "x")), metric = "gower"),
    "\"Male\", \"male\"",
    class = "fermat_message_levels"
  )
})

test_that("a new row that a reader typed otherwise finds its level", {
  x <- data.frame(sex = c("F", "M", "M"), zone = c("100000", "7", "100000"))
  for (metric in c("euclidean", "gower")) {
    fit <- prepared(x, metric = metric)
    for (sex in list(FALSE, " f")) {
      expect_identical(predict(fit, data.frame(sex = sex, zone = 1e5))[1], 0)
    }
  }
})

test_that("a factor of whole numbers and codes such as X stays levels", {
  for (odd in c("X", "c168")) {
    x <- data.frame(size = sqrt(1:92), site = factor(c(1:22, odd)))
    expected <- abs(outer(x$size, x$size, `-`)) / diff(range(x$size)) +
      outer(x$site, x$site, `!=`)
    expect_close(as.matrix(fermat_dist(x, 1, metric = "gower")), expected / 2)
  }
  levels(x$site)[23] <- "unknown"
  expect_fermat_error(fermat_cluster(x), "input", "put a letter")
})
