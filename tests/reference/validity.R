# Writes validity.json from the made-up validity example. Run it in this folder.
everyone <- read.csv("../../examples/data/validity.csv", na.strings = "")
d <- na.omit(everyone)
parts <- c("Reasoning", "Interview", "Dependability")
d$square <- (d$Reasoning - mean(d$Reasoning))^2
d$finished <- d$Training == "Finished"

first <- lm(Rating ~ Reasoning, d)
second <- update(first, ~ . + Interview + Dependability)
full <- update(second, ~ . + square + log(Interview))
r2 <- function(fit) summary(fit)$r.squared
terms <- attr(terms(full), "term.labels")
left_out <- function(fit, ...) {
  sapply(seq_len(nrow(d)), function(i) predict(update(fit, data = d[-i, ]), d[i, ], ...))
}
logit <- glm(finished ~ Sex + Reasoning + Interview + Dependability, binomial, d, control = list(epsilon = 1e-13))

white <- everyone$Race == "White"
black <- everyone$Race == "Black"
weighting <- function(score) {
  within <- sigma(lm(score ~ white, subset = white | black))
  list(validity = cor(score, everyone$Rating, "complete"), d = (mean(score[white]) - mean(score[black])) / within)
}
pair <- with(d[d$Race == "Hispanic", ], cor.test(Interview, Rating))

jsonlite::write_json(list(
  coefficients = unname(coef(summary(full))),
  beta = unname(coef(full)[-1] * apply(model.matrix(full)[, -1], 2, sd) / sd(d$Rating)),
  semipartial = unname(sapply(terms, function(term) {
    x <- model.matrix(full)
    cor(d$Rating, lm.fit(x[, colnames(x) != term], x[, term])$residuals)
  })),
  r2 = sapply(list(first, second, full), r2),
  change_f = c(summary(first)$fstatistic[[1]], anova(first, second)$F[2], anova(second, full)$F[2]),
  adjusted = summary(full)$adj.r.squared,
  cross_validated = 1 - sum((d$Rating - left_out(full))^2) / sum((d$Rating - mean(d$Rating))^2),
  logistic = list(
    coefficients = unname(coef(summary(logit))[parts, ]),
    r2 = 1 - logit$deviance / logit$null.deviance,
    statistic = update(logit, ~Sex)$deviance - logit$deviance,
    cross_validated = 1 + 2 * sum(dbinom(d$finished, 1, left_out(logit, type = "response"), TRUE)) / logit$null.deviance
  ),
  in_use = weighting(drop(as.matrix(everyone[parts]) %*% c(0.7, 0.2, 0.1))),
  equal = weighting(rowSums(scale(everyone[parts]))),
  hispanic = c(pair$estimate[[1]], pair$conf.int, pair$p.value),
  wilson = as.vector(prop.test(31, 140, correct = FALSE)$conf.int)
), "validity.json", digits = NA, auto_unbox = TRUE, pretty = TRUE)
