# Writes items.json from the made-up item example. Run it in this folder; it needs psychotools, sandwich and jsonlite.
library(psychotools)
people <- na.omit(read.csv("../../examples/data/items.csv"))
x <- as.matrix(people[-1])
men <- people$Sex == "Men"
total <- rowSums(x)

# Item-pair DIF, from each group's partial credit model.
steps <- lapply(list(men, !men), function(rows) {
  threshpar(pcmodel(x[rows, ], reltol = 1e-14), ref = 1, vcov = TRUE)
})
shift <- unlist(steps[[1]]) - unlist(steps[[2]])
covariance <- vcov(steps[[1]]) + vcov(steps[[2]])
dif <- drop(shift[-1] %*% solve(covariance[-1, -1], shift[-1]))
z <- (shift[2] - shift[20]) / sqrt(covariance[2, 2] + covariance[20, 20] - 2 * covariance[2, 20])

# Profile analysis of three domains, from the common model's symmetric functions.
weights <- lapply(threshpar(pcmodel(x, reltol = 1e-14)), cumsum)
deviation <- sapply(list(1:12, 13:18, 19:24), function(domain) {
  inside <- elementary_symmetric_functions(weights[domain])[[1]]
  outside <- elementary_symmetric_functions(weights[-domain])[[1]]
  joint <- outer(inside, outside)
  sums <- row(joint) + col(joint)
  expected <- tapply(joint * (row(joint) - 1), sums, sum) / tapply(joint, sums, sum)
  unname(rowSums(x[, domain]) - expected[total + 1])
})
wald <- function(fit) {
  at <- grep("men", rownames(vcov(fit)))
  b <- coef(fit)["menTRUE", ]
  list(estimates = unname(b), wald = drop(b %*% solve(sandwich::vcovHC(fit, "HC3")[at, at], b)))
}

# The interaction model of a short test, as a Poisson model of the response patterns' counts.
short <- c("Mech1", "Mech2", "Mech9", "Read1", "Read2", "Read9")
cells <- as.data.frame(table(people[men, short]))
scores <- sapply(cells[short], function(column) as.numeric(as.character(column)))
s <- rowSums(scores)
design <- cbind(model.matrix(~ 0 + factor(s)), model.matrix(~., cells[short])[, -c(1, 2)], (scores * s)[, -1])
fitted <- glm.fit(design, cells$Freq, family = poisson(), control = list(epsilon = 1e-13))$fitted.values
first <- rowSums(scores[, 1:3])

jsonlite::write_json(list(
  dif = list(statistic = dif, df = length(shift) - 1, z_2_20 = unname(z)),
  deviations = list(Men = colMeans(deviation[men, ]), Women = colMeans(deviation[!men, ])),
  plain = wald(lm(deviation[, -1] ~ men)),
  adjusted = wald(lm(deviation[, -1] ~ men + poly(total, 3))),
  alpha = ncol(x) / (ncol(x) - 1) * (1 - sum(diag(cov(x[men, ]))) / sum(cov(x[men, ]))),
  short = list(
    items = short,
    expected = as.vector(tapply(fitted * first, s, sum) / tapply(fitted, s, sum)),
    modes = unname(apply(xtabs(fitted ~ s + first), 1, which.max) - 1)
  )
), "items.json", digits = NA, auto_unbox = TRUE, pretty = TRUE)
