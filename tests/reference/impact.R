# Writes impact.json: made-up tables of counts, and what R's own tests say of them. Run it in this folder.
library(jsonlite)
set.seed(7)
chisq <- function(fit, row) list(statistic = fit$Deviance[row], df1 = fit$Df[row], p = fit$`Pr(>Chi)`[row])
# Any tighter, and glm() diverges on a saturated model with zero counts.
exact <- glm.control(epsilon = 1e-9, maxit = 200)

# Koopman's interval from its definition, with the constrained rates found by numerical search.
koopman <- function(x, n) {
  excess <- function(log_ratio) {
    ratio <- exp(log_ratio)
    slope <- function(p) sum(x) / p - (n[1] - x[1]) * ratio / (1 - ratio * p) - (n[2] - x[2]) / (1 - p)
    top <- min(1, 1 / ratio) * (1 - 1e-13)
    base <- if (slope(top) > 0) top else uniroot(slope, c(1e-300, top), tol = 1e-16)$root
    p <- c(ratio, 1) * base
    sum((x - n * p)^2 / (n * p * (1 - p))) - qchisq(0.95, 1)
  }
  centre <- max(log(x[1] / n[1] / (x[2] / n[2])), -20)
  root <- function(ends) exp(uniroot(excess, ends, tol = 1e-13)$root)
  c(if (x[1] > 0) root(c(-20, centre)) else 0, root(c(centre, 20)))
}

pair <- function(x, n) {
  chances <- dhyper(0:n[1], n[1], n[2], sum(x))
  seen <- chances[x[1] + 1]
  tied <- abs(chances - seen) <= 1e-7 * seen
  squared <- suppressWarnings(prop.test(x, n, correct = FALSE))$statistic
  list(x = x, n = n, fisher_p = fisher.test(cbind(x, n - x))$p.value, interval = koopman(x, n),
       mid_p = sum(chances[chances < seen & !tied]) + sum(chances[tied]) / 2,
       z = unname(sign(x[1] / n[1] - x[2] / n[2]) * sqrt(squared)))
}
pairs <- list(
  pair(c(0, 9), c(1, 20)), pair(c(1, 9), c(1, 20)), pair(c(0, 40), c(15, 60)), pair(c(3, 7), c(10, 10)),
  pair(c(12, 30), c(20, 30)), pair(c(5, 5), c(10, 10)), pair(c(1, 2), c(4000, 900)),
  pair(c(24000, 151000), c(50000, 300000)), pair(c(2500, 9000), c(10000, 20000)))
for (i in 1:25) {
  n <- sample(5:400, 2)
  pairs <- c(pairs, list(pair(rbinom(2, n - 1, runif(1, 0.1, 0.9)) + 0:1, n)))
}

# Each row of `cells` is a stratum: the group's selected and rejected, then the comparator's.
stratified <- function(cells) {
  mh <- mantelhaen.test(array(t(cells[rowSums(cells) > 1, c(1, 3, 2, 4)]), c(2, 2, sum(rowSums(cells) > 1))))
  rows <- data.frame(yes = c(cells[, c(1, 3)]), no = c(cells[, c(2, 4)]), stratum = factor(seq_len(nrow(cells))),
                     group = rep(c("a", "b"), each = nrow(cells)))
  fit <- suppressWarnings(anova(glm(cbind(yes, no) ~ stratum * group, binomial, rows[rows$yes + rows$no > 0, ],
                                    control = exact), test = "Chisq"))
  terms <- apply(cells, 1, function(k) {
    n1 <- k[1] + k[2]; n2 <- k[3] + k[4]; m <- k[1] + k[3]
    if (min(n1, n2, m, n1 + n2 - m) == 0) return(NA)
    a <- uniroot(function(a) a * (n2 - m + a) - mh$estimate * (n1 - a) * (m - a), c(max(0, m - n2), min(n1, m)),
                 tol = 1e-13)$root
    (k[1] - a)^2 * sum(1 / c(a, n1 - a, m - a, n2 - m + a))
  })
  list(cells = cells, statistic = unname(mh$statistic), p = mh$p.value, odds_ratio = unname(mh$estimate),
       interval = c(mh$conf.int), group = chisq(fit, 3), interaction = chisq(fit, 4),
       breslow_day = list(statistic = sum(terms, na.rm = TRUE), df1 = sum(!is.na(terms)) - 1))
}
strata <- list(
  stratified(rbind(c(5, 5, 6, 5), c(4, 6, 4, 6))),
  stratified(rbind(c(8, 12, 15, 5), c(0, 0, 9, 4), c(0, 6, 0, 9), c(3, 9, 7, 7), c(0, 0, 0, 0), c(1, 0, 0, 0))),
  stratified(rbind(c(0, 10, 6, 4), c(7, 0, 9, 2), c(4, 4, 5, 0))),
  stratified(rbind(c(90000, 3, 70000, 1), c(2, 50000, 900, 60000))))
for (k in c(2, 3, 5, 8, 20)) strata <- c(strata, list(stratified(matrix(rpois(4 * k, runif(4 * k, 2, 60)), k))))

# Three factors: complete, and then with an empty cell and a cell in which nobody is selected.
factorial <- function(holes) {
  rows <- expand.grid(c = factor(1:3), b = factor(1:2), a = factor(1:3))
  rows$yes <- rpois(18, 14); rows$no <- rpois(18, runif(18, 5, 30))
  if (holes) { rows[4, c("yes", "no")] <- 0; rows$yes[11] <- 0 }
  fit <- function(terms) suppressWarnings(glm(reformulate(c("1", terms), "cbind(yes, no)"), binomial,
                                              rows[rows$yes + rows$no > 0, ], control = exact))
  terms <- c("a", "b", "c", "a:b", "a:c", "b:c", "a:b:c")
  tests <- lapply(terms, function(term) {
    others <- Filter(function(other) !all(strsplit(term, ":")[[1]] %in% strsplit(other, ":")[[1]]), terms)
    chisq(anova(fit(others), fit(c(others, term)), test = "Chisq"), 2)
  })
  list(counts = cbind(rows$yes, rows$no), tests = tests)
}

# Other cuts: the common line's mean over those who pass, and the gap between two lines.
people <- data.frame(group = rep(c("A", "B"), c(90, 60)), score = round(rnorm(150, rep(c(52, 47), c(90, 60)), 9)))
people$rating <- ifelse(people$score >= 44, round(1 + people$score / 25 + rnorm(150, 0, 0.5), 2), NA)
people$success <- as.integer(people$rating > 3.1)
cuts <- c(40, 50, 56)
forecast <- function(criterion, family) {
  common <- predict(glm(reformulate("score", criterion), family, people, control = exact), people, type = "response")
  lines <- glm(reformulate("score * group", criterion), family, people, control = exact)
  at <- function(group) unname(predict(lines, data.frame(score = cuts, group = group), type = "response"))
  list(expected = sapply(cuts, function(cut) mean(common[people$score >= cut])), gaps = at("B") - at("A"))
}

write_json(list(pairs = pairs, strata = strata, factorial = list(factorial(FALSE), factorial(TRUE)),
                cuts = list(people = as.list(people), cuts = cuts, rating = forecast("rating", gaussian),
                            success = forecast("success", binomial))),
           "impact.json", digits = NA, auto_unbox = TRUE, na = "null")
