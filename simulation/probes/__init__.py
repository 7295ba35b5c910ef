"""Probes look inside a memory without changing it. A new probe is one file and one line here."""

KINDS = {
    "accuracy": "firstwords.simulation.probes.recognition.accuracy:Accuracy",
    "forced-choice": "firstwords.simulation.probes.recognition.forced_choice:ForcedChoice",
    "locate": "firstwords.simulation.probes.recognition.locate:Locate",
    "acquisition": "firstwords.simulation.probes.recognition.acquisition:Acquisition",
    "head-turn": "firstwords.simulation.probes.lab.head_turn:HeadTurn",
    "looking": "firstwords.simulation.probes.lab.looking:Looking",
    "switch": "firstwords.simulation.probes.lab.switch:Switch",
    "categories": "firstwords.simulation.probes.meanings.categories:Categories",
    "neighbours": "firstwords.simulation.probes.meanings.neighbours:Neighbours",
    "production": "firstwords.simulation.probes.children.production:Production",
    "norms": "firstwords.simulation.probes.children.norms:Norms",
    "vectors": "firstwords.simulation.probes.meanings.vectors:Vectors",
    "word-drift": "firstwords.simulation.probes.meanings.word_drift:WordDrift",
    "keyword-columns": "firstwords.simulation.probes.columns.keyword_columns:KeywordColumns",
    "concepts": "firstwords.simulation.probes.columns.concepts:Concepts",
    "clusters": "firstwords.simulation.probes.columns.clusters:Clusters",
    "drift": "firstwords.simulation.probes.columns.drift:Drift",
    "regression": "firstwords.simulation.probes.columns.regression:Regression",
    "specificity": "firstwords.simulation.probes.columns.specificity:Specificity",
}
