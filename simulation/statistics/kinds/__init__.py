"""One file for each kind of hypothesis. A new kind is one file and one line here."""

KINDS = {
    "contrast": "firstwords.simulation.statistics.kinds.contrast:Contrast",
    "trend": "firstwords.simulation.statistics.kinds.trend:Trend",
    "trend_difference": "firstwords.simulation.statistics.kinds.trend_difference:TrendDifference",
    "best": "firstwords.simulation.statistics.kinds.best:Best",
}
