# lme4's intervals for the stored data sets, at each level. It writes CSV to the screen.
#
#   Rscript benchmarks/lme4.R > tests/stored/lme4/intervals.csv

suppressPackageStartupMessages(library(lmerTest))

effects <- c(
  items = "(1 | replicate) + (1 | item)",
  words = "(1 | word) + (1 | replicate:word)",
  speakers = "(1 | speaker) + (1 | replicate:speaker)"
)

interval <- function(scores, terms) {
  formula <- paste("first - second ~ 1 +", paste(terms, collapse = " + "))
  # A component of zero is no fault, so the message about a singular fit is left out.
  model <- suppressMessages(lmer(as.formula(formula), scores, control = lmerControl("bobyqa")))
  test <- contest1D(model, 1, confint = TRUE)
  data.frame(estimate = test$Estimate, se = test$`Std. Error`, df = test$df,
             low = test$lower, high = test$upper)
}

rows <- NULL
for (file in Sys.glob("tests/stored/lme4/*.csv.gz")) {
  scores <- read.csv(file)
  # Where the items are words, they have no speakers, and there is one level.
  levels <- if (all(is.na(scores$speaker))) 1 else 3
  for (level in seq_len(levels)) {
    name <- data.frame(data = sub(".csv.gz", "", basename(file)), level = names(effects)[level])
    rows <- rbind(rows, cbind(name, signif(interval(scores, effects[1:level]), 5)))
  }
}
write.csv(rows, row.names = FALSE, quote = FALSE)
